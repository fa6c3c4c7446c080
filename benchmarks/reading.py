"""Times the readers on a big file, and watches their memory. Run it on an idle Linux machine.

    python benchmarks/reading.py corpus/alpino/train.spacy

The file is the treebank over and over. The readers keep nothing from one sentence to the next, so
the repeats don't help them.
"""

import mmap
import tempfile
import time
import warnings
from pathlib import Path

import typer

from spacy_disco import DiscoWarning, read, write


def main(treebank: str, sentences: int = 500_000, formats: str = "export,discbracket") -> None:
    warnings.simplefilter("ignore", DiscoWarning)
    for format in formats.split(","):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "treebank")
            count = write(read(treebank), path, format)
            once = path.read_bytes()
            with path.open("ab") as file:
                for _ in range((sentences - 1) // count):
                    file.write(once)
            del once
            _measure(path, format)


def _measure(path: Path, format: str) -> None:
    sentences = words = 0
    memory = []
    start = time.perf_counter()
    for tree in read(path, format):
        if sentences % 10_000 == 0:
            memory.append(_resident_megabytes())
        sentences += 1
        words += len(tree)
    seconds = time.perf_counter() - start
    print(
        f"{format}: {sentences:,} sentences of {words / sentences:.1f} words in "
        f"{path.stat().st_size / 1e6:.0f} MB, {sentences / seconds:,.0f} sentences/s; "
        f"memory {memory[0]:.0f} MB at the start and at most {max(memory):.0f} MB"
    )


def _resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6


if __name__ == "__main__":
    typer.run(main)
