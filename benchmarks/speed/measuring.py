"""Time and memory. The peers' Python runs this too, so it imports only the standard library."""

import resource
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Job = dict[str, Any]
Sentences = Sequence[Sequence[str]]
Parse = Callable[[Sentences], object]


def seconds_of(function: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def peak_gigabytes() -> float:
    """Linux hands its count on to a child process, so there the process's own is read."""
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e9
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9
