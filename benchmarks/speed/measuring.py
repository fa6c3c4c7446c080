"""Times one system in this process, and writes the figures over the job's file.

The peers' Python runs this too, so at the top it imports only the standard library.
"""

import json
import resource
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Job = dict[str, Any]
Sentences = Sequence[Sequence[str]]
Parse = Callable[[Sentences], object]

_ALONE = 20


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


def measure(system: str, job: Job) -> dict[str, Any]:
    if system == "details":
        from .details import details

        return details(job)
    from . import systems

    sentences = job["sentences"]
    parse: Parse = getattr(systems, "default" if system == "warm_up" else system)(job)
    loaded = time.time() - job["start"]
    parse(sentences[:1])
    first = time.time() - job["start"]
    if system == "warm_up":
        parse(sentences[:_ALONE])
        return {}
    latency = statistics.median(seconds_of(parse, [words]) for words in sentences[:_ALONE])
    speed = len(sentences) / min(seconds_of(parse, sentences) for _ in range(job["repeats"]))
    figures = {"loaded": loaded, "first": first, "latency": latency, "speed": speed}
    return {**figures, "gigabytes": peak_gigabytes()}


if __name__ == "__main__":
    path = Path(sys.argv[2])
    path.write_text(json.dumps(measure(sys.argv[1], json.loads(path.read_text()))))
