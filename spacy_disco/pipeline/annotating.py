"""Which of the tokens' attributes a parser may fill in: those that a Doc lacks, or has from it."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any

import numpy
from spacy.tokens import Doc

from ..annotation.storage import written_by_us
from ..errors import ModelError
from ..parser.tasks import Task


def named_tasks(tasks: Sequence[type[Task]], names: Iterable[str]) -> list[type[Task]]:
    """A task goes by its own name, and by those of its attributes, such as `lemma_` or `head`."""
    known = {name.lower(): task for task in tasks for name in (*task.attributes, task.name)}
    wanted = {name.lower().removesuffix("_") for name in names}
    if unknown := sorted(wanted - known.keys()):
        raise ModelError(
            f"annotate names {unknown[0]!r}, and this parser has learned only: {', '.join(known)}"
        )
    return [task for task in tasks if task in map(known.get, wanted)]


def free_tasks(doc: Doc, tasks: Sequence[type[Task]]) -> list[type[Task]]:
    names: Any = [name for task in tasks for name in task.attributes]
    if not names or not numpy.count_nonzero(table := doc.to_array(names)):
        return list(tasks)
    is_set: Any = table.reshape(len(doc), len(names)).any(axis=0)
    taken, ours = set(compress(names, is_set)), written_by_us(doc)
    return [task for task in tasks if task.name in ours or taken.isdisjoint(task.attributes)]
