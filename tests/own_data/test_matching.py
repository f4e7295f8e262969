import numpy as np
import pandas as pd
import pytest

from nnbook.notices import Notice
from nnbook.own_data import SameColumns

X_TRAIN = pd.DataFrame(
    {
        "area": [50, 60],
        "rooms": pd.Categorical(["3", "4+"]),
        "lift": pd.Categorical(["yes", None]),
        "sold": pd.to_datetime(["2024-01-01", "2024-07-02"]),
    }
)
TRANSFORMER = SameColumns().fit(X_TRAIN)


@pytest.mark.filterwarnings("error")
def test_transform_ignores_order_case_and_dtype():
    X_new = pd.DataFrame(
        {
            "Sold": X_TRAIN["sold"],
            "extra": 1,
            "LIFT": ["YES", None],
            "rooms": [3, np.nan],
            "area": None,
        }
    )
    result = TRANSFORMER.transform(X_new)
    assert list(result) == list(X_TRAIN)
    assert result.loc[0, ["rooms", "lift"]].tolist() == ["3", "yes"]
    assert result.loc[1, ["area", "rooms", "lift"]].isna().all()
    assert result["sold"].tolist() == pytest.approx([2024, 2024.5], abs=0.01)


def test_transform_reports_unseen_level():
    with pytest.warns(Notice, match="'lift' has levels that the model has not seen: 'broken'"):
        TRANSFORMER.transform(X_TRAIN.assign(lift="broken"))


def test_transform_rejects_missing_or_retyped_column():
    with pytest.raises(ValueError, match="no column 'area'. Did you mean 'areas'"):
        TRANSFORMER.transform(X_TRAIN.rename(columns={"area": "areas"}))
    with pytest.raises(ValueError, match="'area' held numbers in training.*'big'"):
        TRANSFORMER.transform(X_TRAIN.assign(area="big"))
    with pytest.raises(ValueError, match="'sold' held dates in training"):
        TRANSFORMER.transform(X_TRAIN.assign(sold=45292))
