"""The splits of a German corpus that is made from raw text."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

from ...errors import DiscoError
from ...transforms import remove_words
from ...trees import Tree
from ..sentences import letters
from .sampling import sample_sentences
from .selection import select_trees
from .teachers import TEACHERS, Parse, check_teachers, load_teacher, parse_sentences
from .voting import voted_tree

WORDS = 500_000
DRAWN = 2.4
"""How many words are parsed for each one that is kept."""
_HELD_OUT = 0.02
_UNSTOPPED = 0.06
"""The share of sentences that lose their last mark, as headlines and typed examples do."""

Tracker = Callable[[Iterator[Parse], str, int], Iterable[Parse]]


def german_splits(
    text: Path,
    gold: Mapping[str, list[Tree]] | None = None,
    *,
    teachers: Sequence[str] = TEACHERS,
    words: int = WORDS,
    avoid: Iterable[Sequence[str]] = (),
    seed: int = 0,
    track: Tracker = lambda parses, title, total: parses,
) -> dict[str, list[Tree]]:
    """Automatic trees of about this many words as `train`, and others as `calibration`.

    `gold` has a treebank's splits, such as PCC's. Its train split becomes `dev`, and its test split
    `test`; without it, these are automatic too. No sentence of `gold` or `avoid` is taken.
    """
    if not text.exists():
        raise DiscoError(f"{text}: no such file or folder; give German text as the source")
    check_teachers(teachers)
    sentences = sample_sentences(text, round(words * DRAWN), seed)
    parses = []
    for name in teachers:
        parsed = parse_sentences(load_teacher(name), sentences)
        parses.append(list(track(parsed, f"Parsing with {Path(name).name}", len(sentences))))
    return _split(zip(*parses, strict=True), gold or {}, words, avoid, seed)


def _split(
    sentences: Iterable[Sequence[Parse]],
    gold: Mapping[str, list[Tree]],
    words: int,
    avoid: Iterable[Sequence[str]],
    seed: int,
) -> dict[str, list[Tree]]:
    """What is held out is not selected: scores that are fitted to easy sentences are too sure."""
    taken = {letters(tree.words) for trees in gold.values() for tree in trees}
    taken.update(map(letters, avoid))
    free = [parses for parses in sentences if letters(parses[0].words) not in taken]
    splits = {"dev": gold["train"], "test": gold["test"]} if gold else {}
    size = max(1, round(len(free) * _HELD_OUT))
    for name in ("dev", "test", "calibration"):
        if name not in splits:
            splits[name], free = [voted_tree(parses) for parses in free[:size]], free[size:]
    trees = select_trees(free, words / max(words, sum(len(parses[0].words) for parses in free)))
    if not trees:
        raise DiscoError("the text has too few whole sentences to train on; give more of it")
    random = Random(seed)
    random.shuffle(trees)
    train = [_unstopped(tree) if random.random() < _UNSTOPPED else tree for tree in trees]
    return {"train": train, **splits}


def _unstopped(tree: Tree) -> Tree:
    return remove_words(tree, [len(tree) - 1]) if tree.tags[-1] == "$." else tree
