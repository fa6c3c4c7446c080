"""Times parsing beside the bare encoder, on the same sentences. Run it on an idle machine.

python benchmarks/parsing.py corpus/alpino/dev.spacy --model nl
"""

import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Annotated, Any

import torch
import typer
from spacy.language import Language
from spacy.tokens import Doc
from transformers import AutoModel, AutoTokenizer

from spacy_disco import read
from spacy_disco.cli.loading import load_pipeline
from spacy_disco.modules.precision import choose_dtype

_BATCH_PIECES = 1024
_WARM_UP = 20


def main(
    treebank: str,
    model: str = "nl",
    encoder: Annotated[
        str, typer.Option(help="The model's encoder.")
    ] = "FacebookAI/xlm-roberta-base",
    sentences: int = 300,
    repeats: Annotated[int, typer.Option(help="The fastest run counts.")] = 3,
) -> None:
    texts = [list(tree.words) for tree in islice(read(treebank), sentences)]
    nlp = load_pipeline(model)
    parsing = _fastest(lambda part: _parse(nlp, part), texts, repeats)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e9
    native = choose_dtype("auto", torch.device("cpu"))

    tokenizer = AutoTokenizer.from_pretrained(encoder)
    pieces = [tokenizer(" ".join(words))["input_ids"] for words in texts]
    print(f"{len(texts)} sentences, {sum(map(len, texts))} words, {sum(map(len, pieces))} pieces")
    print(f"{torch.cpu.get_capabilities()['cpu_name']}, {torch.get_num_threads()} threads")
    print(f"parser, {native}: {len(texts) / parsing:.1f} sentences/s, peak {gigabytes:.2f} GB")
    for dtype in (torch.float32, torch.bfloat16):
        bare = AutoModel.from_pretrained(encoder, dtype=dtype).eval()
        is_emulated = dtype == torch.bfloat16 != native
        seconds = _fastest(partial(_encode, bare, tokenizer), pieces, 1 if is_emulated else repeats)
        print(
            f"bare encoder, {dtype}{' (emulated)' * is_emulated}: {len(texts) / seconds:.1f} "
            f"sentences/s; the parser reaches {seconds / parsing:.0%} of that"
        )


def _fastest(run: Callable[[list[Any]], None], items: list[Any], repeats: int) -> float:
    run(items[:_WARM_UP])
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        run(items)
        times.append(time.perf_counter() - start)
    return min(times)


def _parse(nlp: Language, texts: list[list[str]]) -> None:
    """From words to trees, with making the Docs and reading the trees off them."""
    docs = (
        Doc(nlp.vocab, words=words, sent_starts=[index == 0 for index in range(len(words))])
        for words in texts
    )
    for doc in nlp.pipe(docs):
        doc._.disco_tree.constituents()


def _encode(bare: Any, tokenizer: Any, pieces: list[list[int]]) -> None:
    """Nothing but forward passes, over wordpieces that are cut already and sorted by length."""
    pending = sorted(pieces, key=len, reverse=True)
    while pending:
        size = max(1, _BATCH_PIECES // len(pending[0]))
        batch, pending = pending[:size], pending[size:]
        with torch.inference_mode():
            bare(**tokenizer.pad({"input_ids": batch}, return_tensors="pt"))


if __name__ == "__main__":
    typer.run(main)
