"""Times one system in this process. Each line of input asks for one more line of figures.

The peers' Python runs this too, so at the top it imports only the standard library.
"""

import json
import os
import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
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


def measure(system: str, job: Job) -> Iterator[dict[str, Any]]:
    """The times to load and to the first result, and then a pass over the sentences at a time."""
    if system == "details":
        from .details import details

        yield details(job)
        return
    from . import systems

    sentences = job["sentences"]
    parse: Parse = getattr(systems, system)(job)
    loaded = time.time() - job["start"]
    parse(sentences[:1])
    yield {"loaded": loaded, "first": time.time() - job["start"]}
    while True:
        latency = statistics.median(seconds_of(parse, [words]) for words in sentences[:_ALONE])
        speed = len(sentences) / seconds_of(parse, sentences)
        yield {"latency": latency, "speed": speed, "gigabytes": peak_gigabytes()}


if __name__ == "__main__":
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Some systems print.
    results = measure(sys.argv[1], json.loads(Path(sys.argv[2]).read_text()))
    for _ in sys.stdin:
        print(json.dumps(next(results)), file=answers, flush=True)
