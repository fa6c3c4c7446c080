"""Times parsers and a spaCy pipeline, from raw text to finished Docs. Run it on an idle machine.

    python -m benchmarks.speed.text FILE en-fast en --peer en_core_web_sm

The file has a document on each line. Each system runs in new processes of one thread, with an
empty home folder. The systems take turns, as a shared machine's speed drifts.
"""

import os
import statistics
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Annotated, Any

import spacy
import typer
from huggingface_hub.constants import HF_HOME

from spacy_disco.bundles import catalog
from spacy_disco.cli.terminal import note
from spacy_disco.formats.sources import open_sources
from spacy_disco.formats.text import numbered_lines
from spacy_disco.senter.splitting import split_sentences

from .turns import started

_ALONE = 10
_ACCURATE_SHARE, _PEER_SHARE = 1 / 25, 1 / 2
"""Of a turn's documents. A slower system gets fewer, so that all turns take about as long."""


def main(
    text: Path,
    models: list[str],
    peer: Annotated[str | None, typer.Option(help="A spaCy pipeline. It runs without ner.")] = None,
    words: Annotated[int, typer.Option(help="Of a fast parser's turn, in each process.")] = 40_000,
    repeats: Annotated[int, typer.Option(min=1, help="The median counts.")] = 3,
    processes: Annotated[int, typer.Option(min=1, help="Their speeds are summed.")] = 1,
    gpu_id: int = -1,
) -> None:
    lines = shuffled_lines(text)
    size = round(words * len(lines) / sum(len(line.split()) for line in lines))
    if len(lines) < repeats * size:
        note(
            f"{text} is too short, so it is repeated, and the caches of words help more than usual."
        )
    stream = cycle(lines)
    rounds = [list(islice(stream, size)) for _ in range(repeats)]
    shared = {"alone": _of_twenty_tokens(lines), "gpu_id": gpu_id}
    jobs = {}
    for model in [*models, *([peer] if peer else [])]:
        bundle = catalog.find_bundle(*catalog.language_and_parser(model))
        is_slow = gpu_id < 0 and bundle and bundle.manifest.encoder
        share = _PEER_SHARE if model == peer else _ACCURATE_SHARE if is_slow else 1
        own = [texts[: 1 + int(size * share)] for texts in rounds]
        jobs[model] = {**shared, "model": model, "is_peer": model == peer, "rounds": own}
    results = _take_turns(jobs, repeats, processes)

    print("| System | Tokens/s | Sentences/s | Ratio | 20 tokens alone | First result | Memory |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, found in results.items():
        print(
            f"| `{name}` | {found['tokens']:,.0f} | {found['sentences']:,.0f} "
            f"| {found['tokens'] / results[peer or models[0]]['tokens']:.2f}× "
            f"| {found['latency'] * 1000:.1f} ms | {found['first']:.1f} s "
            f"| {found['gigabytes'] * 1000:,.0f} MB |"
        )


def shuffled_lines(text: Path) -> list[str]:
    lines = [line.strip() for source in open_sources(text) for _, line in numbered_lines(source)]
    Random(0).shuffle(lines)
    return list(filter(None, lines))


def _of_twenty_tokens(lines: list[str]) -> list[str]:
    docs = list(spacy.blank("xx").pipe(lines[-300:]))
    split_sentences(docs)
    sentences = (sentence for doc in docs for sentence in doc.sents)
    return [each.text for each in sorted(sentences, key=lambda s: abs(len(s) - 20))[:_ALONE]]


def _take_turns(jobs: dict[str, Any], repeats: int, processes: int) -> dict[str, dict[str, float]]:
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        os.environ.update(HOME=home, HF_HOME=HF_HOME, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
        threads = stack.enter_context(ThreadPoolExecutor(processes))

        def measure(name: str) -> list[Any]:
            return list(threads.map(lambda ask: ask(), asks[name]))

        asks, results = {}, {}
        for name, job in jobs.items():
            each = (started(sys.executable, "text", job) for _ in range(processes))
            asks[name] = list(map(stack.enter_context, each))
            results[name] = measure(name)[0]
        rounds = [{name: measure(name) for name in jobs} for _ in range(repeats)]
    for name, found in results.items():
        for figure, join in (("tokens", sum), ("sentences", sum), ("latency", max)):
            turns = (join(each[figure] for each in turn[name]) for turn in rounds)
            found[figure] = statistics.median(turns)
    return results


if __name__ == "__main__":
    typer.run(main)
