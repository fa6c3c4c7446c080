"""The trees that a student learns from, and those that it is measured on."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import DiscoError
from ...formats import read
from ...transforms import move_punctuation
from ...trees import Tree
from ..sentences import letters

_SPLITS = ("train", "dev", "test", "calibration")
_MOST_HELD_OUT = 1000


@dataclass(frozen=True)
class Material:
    gold: list[Tree]
    dev: list[Tree]
    calibration: list[Tree]
    avoided: frozenset[str]
    """The `letters` of all sentences that are for measuring."""


def check_treebank(folder: Path) -> None:
    for name in ("train.spacy", "dev.spacy"):
        if not (folder / name).is_file():
            raise DiscoError(
                f"{folder}: it has no {name}; `spacy-disco split` writes such a folder"
            )


def checksum(trees: Iterable[Tree]) -> str:
    """Of their words, for the name of a file that is made from them."""
    return f"{zlib.crc32(' '.join(word for tree in trees for word in tree.words).encode()):08x}"


def gather(treebank: Path | None, shard: Path, avoid: Iterable[Sequence[str]]) -> Material:
    """With no treebank, a part of the teacher's first shard is held out."""
    if treebank is None:
        taught = list(read(shard, "json"))
        splits = {"dev": taught[: min(_MOST_HELD_OUT, -(-len(taught) // 5))]}
    else:
        files = {name: treebank / f"{name}.spacy" for name in _SPLITS}
        splits = {name: list(read(path)) for name, path in files.items() if path.is_file()}
    gold = list(map(move_punctuation, splits.pop("train", ())))
    measured = [*(tree.words for trees in splits.values() for tree in trees), *avoid]
    dev = splits["dev"]
    return Material(gold, dev, splits.get("calibration", dev), frozenset(map(letters, measured)))
