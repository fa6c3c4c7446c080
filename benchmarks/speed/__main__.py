"""Times our parser beside others, on the same sentences and encoder. Run it on an idle machine.

    python -m venv peers && peers/bin/pip install -r benchmarks/speed/peers.txt
    python -m benchmarks.speed corpus/alpino/dev.spacy --peers peers/bin/python

Each system runs in a process of its own. All but ours have untrained heads, with the treebank's
labels.
"""

import json
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import torch
import typer

from spacy_disco import read
from spacy_disco.chart.spans import tree_to_spans
from spacy_disco.cli.terminal import note

SYSTEMS = {
    "default": "Our default",
    "float32": "Our default in float32",
    "paper": "Sun et al.: two encoders in float32",
    "benepar": "benepar",
    "supar": "supar's CRF parser",
    "bare": "The bare encoder, at our precision",
    "bare_float32": "The bare encoder, as transformers runs it",
}
PEERS = ("benepar", "supar")


def main(
    treebank: str,
    model: str = "nl",
    encoder: Annotated[str, typer.Option(help="The model's.")] = "FacebookAI/xlm-roberta-base",
    peers: Annotated[str | None, typer.Option(help="A Python with benepar and supar.")] = None,
    sentences: int = 200,
    repeats: Annotated[int, typer.Option(help="The fastest run counts.")] = 2,
    long_doc: Annotated[int, typer.Option(help="Also parse one Doc of so many sentences.")] = 0,
    long_text: Annotated[str | None, typer.Option(help="Another treebank for that Doc.")] = None,
) -> None:
    trees = list(read(treebank))
    job = {
        "treebank": treebank,
        "model": model,
        "encoder": encoder,
        "repeats": repeats,
        "long_doc": long_doc,
        "long_text": long_text or treebank,
        "sentences": [tree.words for tree in islice(trees, sentences)],
        "labels": sorted({"+".join(c) for tree in trees for c in tree_to_spans(tree).values()}),
        "tags": sorted({tag for tree in trees for tag in tree.tags}),
    }
    _run(sys.executable, "warm_up", job)
    results = {
        name: _run(str(peers) if name in PEERS else sys.executable, name, job)
        for name in SYSTEMS
        if peers or name not in PEERS
    }
    details = _run(sys.executable, "details", job)

    words = sum(map(len, trees[:sentences]))
    cpu = f"{torch.cpu.get_capabilities()['cpu_name']}, {torch.get_num_threads()} threads"
    print(f"{len(trees[:sentences])} sentences, {words:,} words, {encoder}, {cpu}\n")
    print("| System | Sentences/s | Ours is | One sentence | Loaded | First result | Memory |")
    print("|---|---|---|---|---|---|---|")
    for name, found in results.items():
        print(
            f"| {SYSTEMS[name]} | {found['speed']:.1f} "
            f"| {results['default']['speed'] / found['speed']:.2f}× "
            f"| {found['latency'] * 1000:.0f} ms | {found['loaded']:.1f} s "
            f"| {found['first']:.1f} s | {found['gigabytes']:.2f} GB |"
        )
    for title, figures in details.items():
        print(f"\n{title}: " + "; ".join(f"{name} {value}" for name, value in figures.items()))


def _run(python: str, system: str, job: dict[str, Any]) -> dict[str, Any]:
    note(f"Running {system}.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "job.json")
        path.write_text(json.dumps({**job, "folder": folder, "start": time.time()}))
        command = [python, "-m", "benchmarks.speed.measuring", system, str(path)]
        subprocess.run(command, check=True, stdout=sys.stderr)
        return dict(json.loads(path.read_text()))


if __name__ == "__main__":
    typer.run(main)
