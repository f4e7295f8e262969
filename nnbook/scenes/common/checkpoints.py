"""Checkpoints at which a scene draws a training run."""

from collections.abc import Iterable, Iterator


def iterate_checkpoints[Record](epochs: Iterable[Record], interval: int) -> Iterator[list[Record]]:
    """Yield the history after the first epoch, every ``interval`` epochs, and after the last."""
    records: list[Record] = []
    yielded_count = 0
    for record in epochs:
        records.append(record)
        if len(records) == 1 or len(records) % interval == 0:
            yielded_count = len(records)
            yield records.copy()
    if len(records) > yielded_count:
        yield records
