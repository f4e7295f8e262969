import numpy as np
import pandas as pd
import pytest

from nnbook import datasets


def test_computers_match_their_published_summary():
    computers = datasets.load_computers()
    assert " ".join(computers) == "price speed hd ram screen cd multi premium ads trend"
    assert len(computers) == 6259
    assert computers.duplicated().sum() == 76
    assert computers["price"].mean() == pytest.approx(2219.6, abs=0.05)
    assert computers["price"].std() == pytest.approx(580.8, abs=0.05)
    assert list(computers.select_dtypes("category")) == ["cd", "multi", "premium"]


def test_insurance_matches_its_published_summary():
    customers = datasets.load_insurance()
    assert " ".join(customers) == "age sex bmi children smoker region charges"
    assert len(customers) == 1338
    assert list(customers.iloc[0]) == [19, "female", 27.9, 0, "yes", "southwest", 16884.924]
    assert list(customers.select_dtypes("category")) == ["sex", "smoker", "region"]


def test_computers_split_partitions_rows():
    train, test = datasets.computers_split()
    assert (len(train), len(test)) == (1564, 4695)
    assert list(train.index[:3]) == [5, 10, 14]
    assert pd.concat([train, test]).sort_index().equals(datasets.load_computers())


def test_each_repeat_validates_on_every_training_row_once():
    folds = datasets.computers_folds()
    indices = list(range(1564))
    assert len(folds) == 20
    assert all(sorted([*fit, *validate]) == indices for fit, validate in folds)
    for repeat in (folds[:10], folds[10:]):
        assert sorted(np.concatenate([validate for _, validate in repeat])) == indices
    # The first training row is in fold 7 of the first repeat and fold 3 of the second.
    assert [index for index, (_, validate) in enumerate(folds) if 0 in validate] == [7, 13]


def test_insurance_split_has_the_reference_class_counts():
    train, test = datasets.insurance_split()
    assert "charges" not in train
    assert train["cost"].cat.ordered
    assert list(train["cost"].cat.categories) == ["low", "medium", "high"]
    assert list(train["cost"].value_counts(sort=False)) == [285, 304, 349]
    assert list(test["cost"].value_counts(sort=False)) == [144, 113, 143]
    assert train.index.intersection(test.index).empty


def test_medium_class_includes_both_bounds(monkeypatch):
    customers = datasets.load_insurance()
    customers.loc[:3, "charges"] = [5999.99, 6000, 12000, 12000.01]
    monkeypatch.setattr(datasets, "load_insurance", lambda: customers)
    cost = pd.concat(datasets.insurance_split())["cost"].sort_index()
    assert list(cost[:4]) == ["low", "medium", "medium", "high"]


def test_data_loads_from_any_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(datasets.load_insurance()) == 1338
