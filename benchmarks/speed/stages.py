"""Where a fast parser spends its time, from raw text to finished Docs. Run it on an idle machine.

    python -m benchmarks.speed.stages FILE --model en-fast

The file has a document on each line.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from random import Random
from time import perf_counter
from typing import Any
from unittest.mock import patch

import torch
import typer
from spacy.language import Language

from spacy_disco.cli.loading import load_pipeline
from spacy_disco.decoding.trees import TreeDecoder
from spacy_disco.formats.sources import open_sources
from spacy_disco.formats.text import numbered_lines
from spacy_disco.networks.fast.rounded import scores, sums
from spacy_disco.networks.fast.words import WordTable
from spacy_disco.pipeline import component
from spacy_disco.pipeline.constituency import DiscoConstituency

from .measuring import seconds_of

_STAGES: dict[str, list[tuple[Any, str]]] = {
    "Tokens": [(Language, "make_doc")],
    "Sentences": [(component, "split_sentences")],
    "The words' table": [(WordTable, "forward")],
    "LSTMs: products and gates": [(scores, "add_lstm")],
    "Other products": [(scores, "linear"), (sums, "action_scores"), (sums, "span_odds")],
    "Decoding": [(TreeDecoder, "__call__")],
    "Storing on Docs": [(DiscoConstituency, "set_annotations")],
}


class _Clock:
    """Time in a stage inside another counts for the inner one alone."""

    def __init__(self) -> None:
        self.seconds: Counter[str] = Counter()
        self._inner = 0.0

    def timed(self, stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(*arguments: Any, **options: Any) -> Any:
            before, start = self._inner, perf_counter()
            result = function(*arguments, **options)
            spent = perf_counter() - start
            self.seconds[stage] += spent - (self._inner - before)  # type: ignore[assignment]
            self._inner = before + spent
            return result

        return wrapper


def main(text: Path, model: str = "en-fast", documents: int = 8000) -> None:
    torch.set_num_threads(1)
    lines = [line.strip() for source in open_sources(text) for _, line in numbered_lines(source)]
    Random(0).shuffle(lines)
    nlp, clock = load_pipeline(model), _Clock()

    def parse(texts: list[str]) -> int:
        return sum(map(len, nlp.pipe(texts)))

    parse(lines[documents : 2 * documents] or lines)
    with ExitStack() as stack:
        for stage, places in _STAGES.items():
            for owner, name in places:
                timed = clock.timed(stage, getattr(owner, name))
                stack.enter_context(patch.object(owner, name, timed))
        total = seconds_of(parse, lines[:documents])
    shares = {stage: clock.seconds[stage] for stage in _STAGES}
    for stage, seconds in {**shares, "The rest": total - clock.seconds.total()}.items():
        print(f"| {stage} | {seconds / total:.0%} |")


if __name__ == "__main__":
    typer.run(main)
