"""Batches of sentences of like length, bounded by what they cost."""

from collections.abc import Iterator, Sequence

MAX_WORDS = 1024
MAX_CELLS = 48_000


def batch_by_cost(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Indices into `lengths`. Padded, a batch stays within both limits or is one sentence.

    Cells are pairs of words, as charts and edge scores have one for each.
    """
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        words = (len(batch) + 1) * lengths[index]
        if batch and (words > MAX_WORDS or words * lengths[index] > MAX_CELLS):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
