import pytest

from nnbook.scenes.common.checkpoints import iterate_checkpoints


@pytest.mark.parametrize(
    ("epoch_count", "lengths"), [(0, []), (1, [1]), (6, [1, 3, 6]), (4, [1, 3, 4])]
)
def test_checkpoints_include_first_and_last_epoch_once(epoch_count, lengths):
    assert list(iterate_checkpoints(range(epoch_count), interval=3)) == [
        list(range(length)) for length in lengths
    ]
