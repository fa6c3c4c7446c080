"""A course's parts as arrays. Making those takes longer than a GPU takes to learn from them."""

import multiprocessing
from collections.abc import Iterator
from typing import Any

from torch.utils.data import DataLoader, Dataset

from ...errors import DiscoError
from .lessons import Course
from .student import Batch, Student


def feed(
    course: Course, student: Student, start: int = 0, workers: int = 0
) -> Iterator[list[Batch]]:
    """The batches of each part from `start` on. So many forked processes work ahead."""
    ahead: dict[str, Any] = {}
    if workers and "fork" in multiprocessing.get_all_start_methods():
        ahead = {"num_workers": workers, "prefetch_factor": 1, "multiprocessing_context": "fork"}
    parts = range(start, len(course))
    for part in DataLoader(_Parts(course, student), None, sampler=parts, collate_fn=_same, **ahead):
        if isinstance(part, DiscoError):
            raise part
        yield part


class _Parts(Dataset[list[Batch] | DiscoError]):
    def __init__(self, course: Course, student: Student) -> None:
        self.course, self.student = course, student

    def __getitem__(self, index: int) -> list[Batch] | DiscoError:
        """An error that is raised in a worker would get a traceback into its message."""
        try:
            batches = self.course.batches(index, self.student.batch_words)
        except DiscoError as error:
            return error
        return list(map(self.student.prepare, batches))


def _same(part: Any) -> Any:
    return part
