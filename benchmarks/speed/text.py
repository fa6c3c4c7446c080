"""Times both sizes of parser, and a spaCy pipeline, from raw text to finished Docs.

    python -m benchmarks.speed.text FILE --language en --peer en_core_web_sm

The file has a document on each line. Run it on an idle machine. Each system has two processes of
one thread. The systems take turns, first with one process at work and then with both.
"""

import statistics
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from random import Random
from typing import Annotated, Any

import spacy
import torch
import typer

from spacy_disco.formats.sources import open_sources
from spacy_disco.formats.text import numbered_lines
from spacy_disco.senter.splitting import split_sentences

from .turns import started

_THINNING = {"fast": 1, "accurate": 15, "peer": 2}
"""A slower system gets each so manieth document, so that all turns take about as long."""
_ALONE = 10


def main(
    text: Path,
    language: str = "en",
    peer: Annotated[str | None, typer.Option(help="A pipeline with a tagger and parser.")] = None,
    words: Annotated[int, typer.Option(help="Of a fast parser's turn.")] = 40_000,
    repeats: Annotated[int, typer.Option(min=1, help="The median counts.")] = 3,
) -> None:
    lines = shuffled_lines(text)
    size = round(words * len(lines) / sum(len(line.split()) for line in lines))
    if len(lines) < 2 * repeats * size:
        sys.exit(f"{text} has fewer than {2 * repeats * words:,} words")
    shared = {"language": language, "alone": _of_twenty_tokens(lines, language)}
    jobs = {
        name: {
            **shared,
            "parser": name,
            "peer": peer if name == "peer" else None,
            "rounds": [lines[n * size : (n + 1) * size : step] for n in range(2 * repeats)],
        }
        for name, step in _THINNING.items()
        if peer or name != "peer"
    }
    results = _take_turns(jobs, repeats)
    print(f"{text.name}, {torch.cpu.get_capabilities()['cpu_name']}\n")
    print(
        "| System | Tokens/s, one core | Fast is | Two cores | Fast is | 20 tokens alone "
        "| `spacy.blank` | Loading | First result | Memory |\n" + "|---" * 10 + "|"
    )
    for name, found in results.items():
        speeds = (
            f"{found[cores]:,.0f} | {results['fast'][cores] / found[cores]:.2f}×"
            for cores in ("speed", "both")
        )
        print(
            f"| {name} | {' | '.join(speeds)} | {found['latency'] * 1000:.1f} ms "
            f"| {found['blank']:.2f} s | {found['loaded']:.2f} s | {found['first']:.2f} s "
            f"| {found['gigabytes'] * 1000:,.0f} MB |"
        )


def shuffled_lines(text: Path) -> list[str]:
    lines = [line.strip() for source in open_sources(text) for _, line in numbered_lines(source)]
    Random(0).shuffle(lines)
    return lines


def _of_twenty_tokens(lines: list[str], language: str) -> list[str]:
    docs = list(spacy.blank(language).pipe(lines[-1000:]))
    split_sentences(docs)
    sentences = (sentence for doc in docs for sentence in doc.sents)
    return [each.text for each in sorted(sentences, key=lambda s: abs(len(s) - 20))[:_ALONE]]


def _take_turns(jobs: dict[str, dict[str, Any]], repeats: int) -> dict[str, dict[str, float]]:
    with ExitStack() as stack:
        pairs: dict[str, list[Callable[[], Any]]] = {name: [] for name in jobs}
        results = {}
        for name in [*jobs, *jobs]:  # The second start finds the files' caches warm.
            pairs[name].append(stack.enter_context(started(sys.executable, "text", jobs[name])))
            results[name] = pairs[name][-1]()
        threads = stack.enter_context(ThreadPoolExecutor(2))
        rounds: dict[str, list[dict[str, float]]] = {name: [] for name in jobs}
        for number in range(repeats):
            for name, pair in pairs.items():
                alone = pair[number % 2]()
                both = sum(found["speed"] for found in threads.map(lambda ask: ask(), pair))
                rounds[name].append({**alone, "both": both})
    for name, turns in rounds.items():
        results[name] |= {key: statistics.median(turn[key] for turn in turns) for key in turns[0]}
    return results


if __name__ == "__main__":
    typer.run(main)
