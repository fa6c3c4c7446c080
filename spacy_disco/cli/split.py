"""`spacy-disco split`"""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ..errors import DiscoError
from ..formats import write
from ..formats.catalog import format_named
from ..transforms import remove_words
from ..trees import Tree
from .reading import FORMAT_NAMES, Encoding, From, SkipErrors, Traces, Treebank, read_treebank
from .terminal import note, track


def split(
    input: Treebank,
    output: Annotated[Path, typer.Argument(help="The folder for train, dev and test.")],
    dev: Annotated[
        float, typer.Option(min=0, help="A share of the sentences, or from 1 on their number.")
    ] = 0.1,
    test: Annotated[float, typer.Option(min=0, help="The same. With 0 there is no test.")] = 0.1,
    seed: Annotated[int, typer.Option(help="For drawing the sentences of dev and test.")] = 0,
    in_order: Annotated[
        bool, typer.Option("--in-order", help="Draw nothing: dev and test are the last sentences.")
    ] = False,
    from_: From = None,
    to: Annotated[str, typer.Option(help=f"Training reads spacy. Of: {FORMAT_NAMES}.")] = "spacy",
    traces: Traces = True,
    encoding: Encoding = None,
    skip_errors: SkipErrors = False,
) -> None:
    """Cut a treebank into train, dev and test. Train keeps no sentence of the other two."""
    suffix = next(iter(format_named(to).suffixes), f".{to}")
    read = track(read_treebank(input, from_, encoding, traces, skip_errors), "Reading")
    trees = [tree for tree in map(_without_blanks, read) if tree.words]
    parts = _cut(trees, dev, test, None if in_order else seed)
    if not parts["train"]:
        raise DiscoError(
            f"{input}: of its {len(trees):,} sentence(s), dev and test leave none to train on"
        )
    paths = {name: output / f"{name}{suffix}" for name in parts}
    for name, path in paths.items():
        if path.exists() and not parts[name]:
            raise DiscoError(f"{path} is from another split, and may overlap this one; remove it")
        if path.exists() and Path(input).exists() and path.samefile(input):
            raise DiscoError(f"{path} is the input; choose another folder")
    output.mkdir(parents=True, exist_ok=True)
    for name, path in paths.items():
        if parts[name]:
            note(f"Wrote {write(parts[name], path, to):,} tree(s) to {path}.")
    if repeats := len(trees) - sum(map(len, parts.values())):
        note(f"Left out {repeats:,} of train, since dev or test has the same words.")


def _without_blanks(tree: Tree) -> Tree:
    """On a Doc, whitespace is no word."""
    return remove_words(tree, (index for index, word in enumerate(tree.words) if word.isspace()))


def _cut(trees: Sequence[Tree], dev: float, test: float, seed: int | None) -> dict[str, list[Tree]]:
    """Each part keeps the treebank's order."""
    order = list(range(len(trees)))
    if seed is not None:
        random.Random(seed).shuffle(order)
    test_start = max(len(trees) - _count(test, len(trees)), 0)
    dev_start = max(test_start - _count(dev, len(trees)), 0)
    held_out = {trees[number].words for number in order[dev_start:]}
    parts = {
        "train": [number for number in order[:dev_start] if trees[number].words not in held_out],
        "dev": order[dev_start:test_start],
        "test": order[test_start:],
    }
    return {name: [trees[number] for number in sorted(part)] for name, part in parts.items()}


def _count(size: float, total: int) -> int:
    if 0 < size < 1:
        return max(round(size * total), 1)
    if not size.is_integer():
        raise DiscoError(f"{size} is neither a share below 1 nor a number of sentences")
    return int(size)
