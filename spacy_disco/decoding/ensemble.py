"""Several networks as one."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy


class Mean:
    """The mean of several networks' scores for one batch. Any decoder takes it as one network's.

    The networks must have the same labels.
    """

    def __init__(self, members: Sequence[Any]) -> None:
        self._members = members

    def __getattr__(self, question: str) -> Callable[..., Any]:
        def ask(*arguments: Any) -> Any:
            answers = [getattr(member, question)(*arguments) for member in self._members]
            is_array = isinstance(answers[0], numpy.ndarray)
            return numpy.mean(answers, axis=0) if is_array else Mean(answers)

        return ask
