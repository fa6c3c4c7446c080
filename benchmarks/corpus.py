"""Times `spacy-disco corpus` on a tenth of a text and on all of it. Run it on an idle machine.

    python benchmarks/corpus.py FOLDER --model de-fast [--workers 2] [--ray local] [--gpu-id 0]

The text has a document on each line. Options are handed on to `corpus`.
"""

import gzip
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from random import Random

import psutil
import typer

from spacy_disco.formats.sources import open_sources
from spacy_disco.formats.text import numbered_lines

app = typer.Typer(add_completion=False)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def main(context: typer.Context, text: Path, share: float = 1.0) -> None:
    lines = [line.strip() for source in open_sources(text) for _, line in numbered_lines(source)]
    lines = Random(0).sample(lines, round(share * len(lines)))
    runs = []
    for part in (lines[::10], lines):
        with tempfile.TemporaryDirectory() as folder:
            source, output = Path(folder, "in.txt"), Path(folder, "out")
            source.write_text("\n".join(part), "utf8")
            seconds, gigabytes = _run(source, output, "--input-format=lines", *context.args)
            shards = list(output.glob("trees/*"))
            trees = sum(gzip.decompress(shard.read_bytes()).count(b"\n") for shard in shards)
            megabytes = sum(shard.stat().st_size for shard in shards) / 1e6
        words = sum(len(line.split()) for line in part)
        runs.append((seconds, words, trees))
        print(
            f"{words:,} words, {trees:,} trees of {megabytes:.0f} MB, in {seconds:.1f} s; "
            f"the largest process had {gigabytes:.2f} GB",
            flush=True,
        )
    seconds, more_words, more_trees = (whole - tenth for tenth, whole in zip(*runs, strict=True))
    print(
        f"Past the start: {more_words / seconds:,.0f} words/s, {more_trees / seconds:,.0f} trees/s"
    )


def _run(*arguments: object) -> tuple[float, float]:
    """The seconds, and the most gigabytes that any of the job's processes had."""
    start, peak = time.perf_counter(), 0
    job = psutil.Popen([sys.executable, "-m", "spacy_disco", "corpus", *map(str, arguments)])
    while job.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, *(each.memory_info().rss for each in [job, *job.children(True)]))
        time.sleep(0.2)
    if job.returncode:
        raise subprocess.CalledProcessError(job.returncode, job.args)
    return time.perf_counter() - start, peak / 1e9


if __name__ == "__main__":
    app()
