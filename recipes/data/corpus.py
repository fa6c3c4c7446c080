"""From a recipe's parts to the files that a training reads."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from random import Random

import spacy
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_disco import DiscoError, Tree, use_tokenizer
from spacy_disco.annotation import tree_to_doc
from spacy_disco.cli.terminal import note
from spacy_disco.files.writing import write_whole
from spacy_disco.training.german.selection import has_gap
from spacy_disco.training.treebanks.catalog import OPEN_TREEBANKS

from ..augmenting.recutting import recut
from ..held_out import HeldOut, checks, textbook_sentences
from ..recipe import Part, Recipe
from ..work import Work
from .kinds import part_trees, treebank_split
from .text import draw_lines
from .universal import (
    read_splits,
    retokenized,
    spellings,
    universal_treebanks,
    with_whole_tokens,
    without_lemmas_of_pieces,
)
from .variants import VARIANTS, english_headlines

_ATTRIBUTES = ["TAG", "SENT_START", "LEMMA", "MORPH", "POS", "HEAD", "DEP"]
_LONGEST = 150
_UNIVERSAL_DEV_WORDS = 2500
"""Of each treebank."""
_CALIBRATION_WORDS = 60_000
"""Of all together, if that is more. Phrases with a gap are too rare to be fitted on less."""
_AS_IN_THE_TREEBANK, _ONLY_JOINED = 0.1, 0.1
"""The shares of dependency trees that keep "zu dem", and that get "zum" but no other change."""
_RECASED = {"capitals": str.upper, "lower_case": str.lower}


def write_corpus(work: Work, recipe: Recipe, folder: Path) -> None:
    """`train.spacy`, `dev.spacy` and `calibration.spacy`. For a student also its text."""
    folder.mkdir()
    held = held_out(work, recipe)
    train = (_training_docs(work, recipe, name, held) for name in recipe.train)
    _write_docs(chain.from_iterable(train), folder / "train.spacy")
    dev = _docs(recipe, {}, split_trees(work, recipe, "dev"))
    if recipe.has_own_phrases:
        dev = chain(dev, _docs(recipe, {"kind": "dependencies"}, _universal_dev(work, recipe)))
    _write_docs(dev, folder / "dev.spacy")
    calibration = split_trees(work, recipe, "calibration")
    _write_docs(_docs(recipe, {}, calibration), folder / "calibration.spacy")
    if recipe.teacher:
        _write_lines(held.texts, folder / "held-out.txt")
        _write_lines(_student_text(work, recipe, held), folder / "text.txt")


def split_trees(work: Work, recipe: Recipe, split: str) -> list[Tree]:
    """The trees of dev or calibration, in the parser's own scheme."""
    parts = (getattr(recipe, split) or recipe.dev).values()
    if not recipe.has_own_phrases:
        return _universal_dev(work, recipe, _CALIBRATION_WORDS if split == "calibration" else 0)
    return [tree for part in parts for tree in part_trees(work, recipe.language, part)]


def universal_part(treebank: str, split: str) -> Part:
    return {"kind": "dependencies", "treebanks": [treebank], "split": split}


def _universal_dev(work: Work, recipe: Recipe, all_words: int = 0) -> list[Tree]:
    found: list[Tree] = []
    for name in (names := universal_treebanks(recipe.languages)):
        trees = part_trees(work, recipe.language, universal_part(name, "dev"))
        words = max(_UNIVERSAL_DEV_WORDS, all_words / len(names))
        stride = max(1, round(sum(map(len, trees)) / words))
        found += map(with_whole_tokens, trees[::stride])
    return found


def held_out(work: Work, recipe: Recipe) -> HeldOut:
    """Of every open treebank in its languages, also of those that the recipe doesn't use."""
    texts: list[str] = []
    for name, treebank in OPEN_TREEBANKS.items():
        for split in ("dev", "test") if treebank.language in recipe.languages else ():
            if treebank.is_universal:
                texts += chain.from_iterable(map(spellings, read_splits(work.fetched(name))[split]))
            else:
                texts += map(_text, treebank_split(work, name, split, work.stride))
    for part in chain(recipe.dev.values(), recipe.test.values(), recipe.calibration.values()):
        texts += map(_text, part_trees(work, recipe.language, part))
    for language in recipe.languages:
        texts += map(" ".join, textbook_sentences(language))
        texts += (text for check in checks(language).values() for text in check["sentences"])
    return HeldOut(texts)


def _text(tree: Tree) -> str:
    return " ".join(tree.words)


def _training_docs(work: Work, recipe: Recipe, name: str, held: HeldOut) -> Iterator[Doc]:
    part, random = recipe.train[name], Random(name)
    language = part.get("language", recipe.language)
    whole = part_trees(work, language, part)
    free = [tree for tree in whole if len(tree) <= _LONGEST and _text(tree) not in held]
    if not free and work.scale == 1:
        raise DiscoError(f"{recipe.name}: the part {name} has no sentence to train on")
    trees = draw(free, work.scaled(part.get("words", 0)), part.get("gaps", 1), random)
    if part["kind"] == "dependencies":
        trees = [_with_tokens(without_lemmas_of_pieces(it), language, random) for it in trees]
    elif part["kind"] in ("phrases", "rare_gaps"):
        # CRAFT has words with a thin space inside, which spaCy cuts out as a token.
        trees = [it for it in recut(trees, language) if not any(map(str.isspace, it.words))]
    copies = (
        VARIANTS[variant](tree)
        for variant, share in recipe.variants.items()
        for tree in trees
        if random.random() < share
    )
    trees += [tree for tree in copies if tree and _text(tree) not in held]
    note(
        f"{name}: {sum(map(len, trees)):,} words in {len(trees):,} sentences, from {len(free):,} "
        f"distinct ones; {len(whole) - len(free):,} were held out or too long."
    )
    return _docs(recipe, part, trees)


def draw(trees: Sequence[Tree], words: int, gaps: float, random: Random) -> list[Tree]:
    """About so many words, or with 0 all. A tree with a gap is taken `gaps` times as often."""
    weights = [gaps if gaps != 1 and has_gap(tree) else 1 for tree in trees]
    total = sum(weight * len(tree) for weight, tree in zip(weights, trees, strict=True))
    factor = words / total if words and total else 1
    counts = (int(weight * factor + random.random()) for weight in weights)
    return [tree for tree, count in zip(trees, counts, strict=True) for _ in range(count)]


def _with_tokens(tree: Tree, language: str, random: Random) -> Tree:
    chance = random.random()
    if chance < _AS_IN_THE_TREEBANK:
        return tree
    if chance < _AS_IN_THE_TREEBANK + _ONLY_JOINED:
        return with_whole_tokens(tree)
    return retokenized(tree, _tokenizer(language, is_ours=random.random() < 0.5))


@cache
def _tokenizer(language: str, is_ours: bool) -> Tokenizer:
    """`spacy_disco.load` gives ours, and `spacy.blank` spaCy's own."""
    nlp = spacy.blank(language)
    return (use_tokenizer(nlp) if is_ours else nlp).tokenizer


def _docs(recipe: Recipe, part: Part, trees: Iterable[Tree]) -> Iterator[Doc]:
    """A dependency treebank teaches neither its phrases nor its tags to a parser with its own."""
    vocab = Vocab()
    for tree in trees:
        doc = tree_to_doc(tree.replace(multiword_tokens=None), vocab)
        if part.get("kind") == "dependencies" and recipe.has_own_phrases:
            doc.user_data.clear()
            for token in () if part.get("xpos") else doc:
                token.tag = 0
        yield doc


def _write_docs(docs: Iterable[Doc], path: Path) -> None:
    write_whole([DocBin(_ATTRIBUTES, store_user_data=True, docs=docs).to_bytes()], path)


def _student_text(work: Work, recipe: Recipe, held: HeldOut) -> list[str]:
    """The teacher labels the retyped lines as they are."""
    lines, random = draw_lines(work, recipe.text, avoid=held), Random(0)
    recased = [
        recase(line)
        for name, recase in _RECASED.items()
        for line in lines
        if random.random() < recipe.variants.get(name, 0) / 2
    ]
    headlines = english_headlines(lines, random) if "title_case" in recipe.variants else ()
    return [*lines, *recased, *(line for line in headlines if line not in held)]


def _write_lines(lines: Iterable[str], path: Path) -> None:
    write_whole((f"{line}\n".encode() for line in lines), path)
