"""Time and memory. The peers' Python runs this too, so it imports only the standard library."""

import resource
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest.mock import patch

Job = dict[str, Any]
Sentences = Sequence[Sequence[str]]
Parse = Callable[[Sentences], object]


def seconds_of(function: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def shares_of(
    stages: Mapping[str, Sequence[tuple[Any, str]]], rest: str, work: Callable[[], object]
) -> dict[str, float]:
    """A stage is some functions, by owner and name. Time in one inside another is the inner's."""
    seconds = dict.fromkeys(stages, 0.0)

    def timed(stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(*arguments: Any, **options: Any) -> Any:
            before, start = sum(seconds.values()), time.perf_counter()
            result = function(*arguments, **options)
            own = time.perf_counter() - start - (sum(seconds.values()) - before)
            seconds[stage] += own
            return result

        return wrapper

    with ExitStack() as stack:
        for stage, places in stages.items():
            for owner, name in places:
                stack.enter_context(patch.object(owner, name, timed(stage, getattr(owner, name))))
        total = seconds_of(work)
    seconds[rest] = total - sum(seconds.values())
    return {stage: spent / total for stage, spent in seconds.items()}


def peak_gigabytes() -> float:
    """Linux hands its count on to a child process, so there the process's own is read."""
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e9
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9
