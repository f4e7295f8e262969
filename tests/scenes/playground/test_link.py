import json
import zlib
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnbook.scenes.playground import (
    Change,
    Refused,
    Settings,
    State,
    make_data,
    make_features,
    read_link,
    replay,
    write_link,
)
from nnbook.scenes.playground.link import MAX_LINK_LENGTH
from nnbook.scenes.playground.state import CHOICES, MAX_CHANGES, MAX_EPOCHS

# Users have stored links in this format. Never regenerate this file: fix the code.
REFERENCE = json.loads(
    (Path(__file__).parents[2] / "reference/playground_link_v1.json").read_bytes()
)
REFERENCE_V2 = json.loads(
    (Path(__file__).parents[2] / "reference/playground_link_v2.json").read_bytes()
)
LINK = REFERENCE["link"]


def edit_link(old, new):
    """Return the frozen link with ``old`` replaced by ``new``, and a valid checksum."""
    body = LINK[1:].partition("&check=")[0]
    assert old in body
    body = body.replace(old, new)
    return f"#{body}&check={zlib.crc32(body.encode()):08x}"


def test_v1_link_reproduces_run():
    state = read_link(LINK)
    assert state.settings.dataset == "spiral"
    assert (state.settings.sizes, state.epoch) == ((3, 5, 3, 3), 12)
    assert state.changes == (
        Change(0, "point", (-1.5, 0.25, 2)),
        Change(5, "weight", (1, 2, 0, -0.75)),
        Change(8, "rate", (0.01,)),
    )
    assert replay(state).scores() == pytest.approx(REFERENCE["scores"], rel=1e-6)


def test_run_without_removal_is_written_in_format_1():
    assert write_link(read_link(LINK)) == LINK


def test_v2_link_reproduces_run():
    state = read_link(REFERENCE_V2["link"])
    assert Change(6, "remove", (2,)) in state.changes
    run = replay(state)
    assert run.points == [(-1.5, 0.25, 2), (0.5, 0.5, 1)]
    assert run.scores() == pytest.approx(REFERENCE_V2["scores"], rel=1e-6)


def test_v1_choices_datasets_and_features_are_unchanged():
    for name, values in REFERENCE["choices"].items():
        assert set(values) <= set(CHOICES[name]), name
    for dataset, row in REFERENCE["first_rows"].items():
        X, y = make_data(dataset, rows=50, noise=0.1, classes=3, seed=1)
        assert [*X[0], y[0]] == pytest.approx(row, abs=1e-8), dataset
    columns = make_features(np.array([[0.3, -1.1]]), list(REFERENCE["features"]))
    assert columns[0] == pytest.approx(list(REFERENCE["features"].values()))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.fixed_dictionaries({name: st.sampled_from(values) for name, values in CHOICES.items()}),
    st.lists(st.integers(1, 8), max_size=6),
    st.floats(-2, 2),
)
def test_link_round_trip(values, hidden, x):
    changes = (Change(0, "point", (x, -x, 1)), Change(3, "weight", (0, 0, 1, x)))
    state = State(Settings(hidden=hidden, **values), changes, 7)
    assert read_link(write_link(state)) == state


def test_read_link_accepts_url_and_percent_encoding():
    encoded_url = f" https://example.org/book/13.html?a=b#{quote(LINK[1:], safe='=&')}\n"
    assert read_link(encoded_url) == read_link(LINK)


def test_link_holds_max_changes():
    change = Change(MAX_EPOCHS, "point", (-1.234, -1.234, -1))
    removal = Change(MAX_EPOCHS, "remove", (1,))
    state = State(Settings(dataset="plane"), (change, removal) * MAX_CHANGES, MAX_EPOCHS)
    assert read_link("x" * 2000 + write_link(state)) == state


def test_read_link_rejects_truncation_and_deletion():
    for index in range(1, len(LINK)):
        for corrupt_link in LINK[:index], LINK[:index] + LINK[index + 1 :]:
            with pytest.raises(Refused):
                read_link(corrupt_link)


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        (LINK + "0" * MAX_LINK_LENGTH, "too long"),
        ("#summary", "not a link to a playground run"),
        (edit_link("playground=1", "playground=3"), "format 3, which needs a newer nnbook"),
        (edit_link("rate:0.01", "remove:1"), "format 1 cannot remove points"),
        (edit_link("rate:0.01", "remove:2"), "Cannot remove 2 of 1"),
        (edit_link("rate:0.01", "remove:0"), "A change must"),
        (edit_link("&seed=7", ""), "missing"),
        (edit_link("rows=200", "rows=many"), "unreadable"),
        (edit_link("rows=200", "rows=1000000000"), "rows must be in"),
        (edit_link("noise=0.05", "noise=nan"), "noise must be in"),
        (edit_link("hidden=5,3", "hidden=5,9"), "1 to 8 units"),
        (edit_link("x1,x2,sin1", ""), "at least one input"),
        (edit_link("sin1", "tan1"), "features must be among"),
        (edit_link("epoch=12", "epoch=10001"), "epoch must be from 0 to 10,000, not 10001"),
        (edit_link("epoch=12", "epoch=6"), r"ascending order, not \[0, 5, 8, 6\]"),
        (edit_link("weight:1:2:0", "weight:1:3:0"), "no such weight"),
        (edit_link("weight:1:2:0", "weight:0.5:2:0"), "no such weight"),
        (edit_link("-0.75", "inf"), "between"),
        (edit_link("-1.5:0.25:2", "nan:0.25:2"), "on the map"),
        (edit_link("-1.5:0.25:2", "-1.5:0.25:3"), "target"),
        (edit_link("rate:0.01", "rate"), "A change must"),
        (edit_link("changes=", "changes=" + "0:rate:1," * MAX_CHANGES), "at most 400"),
    ],
    ids=lambda value: value[:30],
)
def test_read_link_rejects_invalid_link(link, reason):
    with pytest.raises(Refused, match=reason):
        read_link(link)
