"""Each treebank's train, dev and test sentences."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import DiscoError
from ..formats import read
from ..trees import Tree

SPLITS = ("train", "dev", "test")

Assigned = Iterator[tuple[str, Tree]]


@dataclass(frozen=True)
class Recipe:
    language: str
    assign: Callable[[Path], Assigned]


def _alpino(folder: Path) -> Assigned:
    for tree in read(folder / "Treebank" / "cdb", "alpino"):
        yield _by_digit(int(tree.id or 0) // 100), tree


def _sample(folder: Path) -> Assigned:
    for split in SPLITS:
        for tree in read(folder / f"{split}.discbracket"):
            yield split, tree


def _by_digit(number: int) -> str:
    return {8: "dev", 9: "test"}.get(number % 10, "train")


RECIPES = {
    "alpino": Recipe("nl", _alpino),
    "sample": Recipe("nl", _sample),
}


def recipe(name: str) -> Recipe:
    if name not in RECIPES:
        raise DiscoError(f"unknown treebank {name!r}; use one of {', '.join(RECIPES)}")
    return RECIPES[name]


def split_treebank(name: str, folder: Path) -> dict[str, list[Tree]]:
    """The trees of each split. Training loses the sentences that also stand in dev or test."""
    splits: dict[str, list[Tree]] = {split: [] for split in SPLITS}
    for split, tree in recipe(name).assign(folder):
        splits[split].append(tree)
    held_out = {tree.words for tree in splits["dev"] + splits["test"]}
    splits["train"] = [tree for tree in splits["train"] if tree.words not in held_out]
    for split, trees in splits.items():
        if not trees:
            raise DiscoError(f"{folder}: it holds no sentence of {name}'s {split} split")
    return splits
