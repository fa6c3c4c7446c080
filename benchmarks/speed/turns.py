"""A system in a process of its own, which measures itself each time that it is asked."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spacy_disco.cli.terminal import note


@contextmanager
def started(python: str, system: str, job: dict[str, Any]) -> Iterator[Callable[[], Any]]:
    """A function that has the system's process take its next measurement."""
    note(f"Starting {system}.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "job.json")
        path.write_text(json.dumps({**job, "folder": folder, "start": time.time()}))
        command = [python, "-m", "benchmarks.speed.process", system, str(path)]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:

            def ask() -> Any:
                assert process.stdin and process.stdout
                print(file=process.stdin, flush=True)
                return json.loads(process.stdout.readline() or sys.exit(f"{system} failed"))

            yield ask
