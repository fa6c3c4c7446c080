"""The kinds of part that a recipe can name. Each is a function from its arguments to trees."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import chain
from pathlib import Path
from urllib.parse import unquote

from spacy.language import Language

from spacy_disco import Tree
from spacy_disco.training.german.sampling import whole_sentences
from spacy_disco.training.treebanks.catalog import open_treebank

from ..augmenting.english import english_additions
from ..parsing import BATCH_SIZE, bundle_pipeline
from ..recipe import Part, arguments, digest
from ..treebanks.splits import craft_articles, treebank_named, worded
from ..work import Work, kept_trees
from . import excerpts as excerpting
from . import german
from .commands import CommandFinder, Words, command_tree
from .german_lemmas import LemmaChecker
from .text import draw_lines
from .universal import read_splits, universal_tree, universal_treebanks

_SHARD_LINES = 500
_LONGEST_LABELLED = 60


def part_trees(work: Work, language: str, part: Part) -> list[Tree]:
    """A part is made once, for all the recipes that have it, and again if its teacher changes."""
    given = arguments(part)
    language = given.pop("language", language)
    teacher = part.get("of", part).get("teacher")
    name = f"{part['kind']}-{digest(language, given, teacher and work.steps(teacher)['training'])}"
    make = partial(KINDS[given.pop("kind")], work, language, **given)
    return kept_trees(work.folder / "parts" / f"{name}.jsonl", make)


def treebank_split(work: Work, treebank: str, split: str, stride: int = 1) -> list[Tree]:
    """Of a phrase treebank. `extra` is the split of Alpino's other folders."""

    def read() -> Iterable[Tree]:
        folder = work.fetched(treebank)
        if treebank == "craft":
            return craft_articles(folder, split) if split != "test" else ()
        known = treebank_named(treebank)
        if split == "extra" and known.read_extra:
            return known.read_extra(folder)
        return (tree for own, tree in _assigned(treebank, folder) if own == split)

    path = work.root / "treebanks" / f"{treebank}-{split}.jsonl"
    return kept_trees(path, lambda: worded(read()), stride)


@lru_cache(maxsize=1)
def _assigned(treebank: str, folder: Path) -> list[tuple[str, Tree]]:
    return list(treebank_named(treebank).assign(folder))


def phrases(
    work: Work, language: str, treebank: str, split: str = "train", dependencies: str = ""
) -> Iterator[Tree]:
    """A phrase treebank's trees. `dependencies` has the same sentences in Universal Dependencies.

    The treebank's own lemmas and features follow other rules, and are dropped.
    """
    twins = read_splits(work.fetched(dependencies))["train"] if dependencies else []
    by_id = {line.partition("= ")[2]: twin for twin in twins for line in _id_lines(twin)}
    for tree in treebank_split(work, treebank, split, work.stride):
        columns = dict.fromkeys(["lemmas", "morphology", "pos", "arcs"])
        text = by_id.get(unquote(str(tree.id))) or by_id.get(f"cdb-{tree.id}")
        if text and (twin := universal_tree(text, language)).words == tree.words:
            columns = {name: getattr(twin, name) for name in columns}
        yield tree.replace(**columns)


def _id_lines(sentence: str) -> list[str]:
    """Alpino's are `FOLDER-FILE`, and with a backslash in some releases."""
    return [
        line.replace("\\", "-") for line in sentence.split("\n") if line.startswith("# sent_id")
    ]


def dependencies(
    work: Work,
    language: str,
    treebanks: Sequence[str] = (),
    split: str = "train",
    xpos: bool = False,
) -> Iterator[Tree]:
    """By default, of all the language's treebanks. With `xpos` they also teach their own tags."""
    for name in treebanks or universal_treebanks([language]):
        for sentence in read_splits(work.fetched(name))[split][:: work.stride]:
            yield universal_tree(sentence, open_treebank(name).language, xpos)


def rare_gaps(work: Work, language: str, of: Part, treebank: str) -> list[Tree]:
    """English sentences with the gaps that `of` has few of, some from another treebank."""
    return english_additions(
        part_trees(work, language, of), list(phrases(work, language, treebank))
    )


def excerpts(
    work: Work, language: str, of: Part, pattern: str, under: str = "", capital: float = 0.7
) -> Iterator[Tree]:
    return excerpting.excerpts(part_trees(work, language, of), pattern, under, capital)


def amounts(work: Work, language: str, of: Part) -> Iterator[Tree]:
    return excerpting.amounts(part_trees(work, language, of))


def labelled(work: Work, language: str, teacher: str, text: dict[str, int]) -> Iterator[Tree]:
    """Raw text with all that another recipe's parser says of it. It is saved every few minutes."""
    lines = draw_lines(work, text, seed=1)
    folder = work.folder / "parts" / f"shards-{digest(lines, work.steps(teacher)['training'])}"
    pipeline: Callable[[], Language] = cache(
        lambda: bundle_pipeline(work.bundle(teacher), language)
    )

    def label(shard: list[str]) -> Iterator[Tree]:
        docs = pipeline().pipe(shard, batch_size=BATCH_SIZE // 4)
        for tree in chain.from_iterable(doc._.disco_trees for doc in docs):
            if len(tree) <= _LONGEST_LABELLED:
                yield tree.replace(scores=None)

    trees = chain.from_iterable(
        kept_trees(folder / f"{start}.jsonl", partial(label, lines[start : start + _SHARD_LINES]))
        for start in range(0, len(lines), _SHARD_LINES)
    )
    return _with_checked_lemmas(work, trees) if language == "de" else trees


def votes(
    work: Work, language: str, teacher: str, text: dict[str, int], keep: float = 1, seed: int = 0
) -> Iterator[Tree]:
    """German text with automatic phrases, and the dependencies of the recipe `teacher`."""
    trees = kept_trees(
        work.folder / "parts" / f"statements-{digest(text, keep, seed)}.jsonl",
        lambda: german.statement_trees(*_german_text(work, text, seed), keep),
    )
    return _with_german_columns(work, language, teacher, trees)


def commands(work: Work, language: str, teacher: str, text: dict[str, int]) -> Iterator[Tree]:
    """The same for the commands in German text."""
    sentences, finder = _german_text(work, text)
    found = list(filter(finder.has_one_command, filter(None, map(finder, sentences))))
    trees = kept_trees(
        work.folder / "parts" / f"statements-{digest(text)}.jsonl",
        lambda: german.agreed_trees([command.statement for command in found]),
    )
    by_words = {tree.words: tree for tree in _with_german_columns(work, language, teacher, trees)}
    pairs = ((command, by_words.get(tuple(command.statement))) for command in found)
    return filter(None, (command_tree(command, tree) for command, tree in pairs if tree))


def _with_german_columns(
    work: Work, language: str, teacher: str, trees: Sequence[Tree]
) -> Iterator[Tree]:
    universal = bundle_pipeline(work.bundle(teacher), language)
    return _with_checked_lemmas(work, german.with_columns(trees, universal))


def _with_checked_lemmas(work: Work, trees: Iterable[Tree]) -> Iterator[Tree]:
    return map(LemmaChecker(dependencies(work, "de")), trees)


def _german_text(
    work: Work, text: dict[str, int], seed: int = 0
) -> tuple[list[Words], CommandFinder]:
    """The finder learns its verbs from more of the same files."""
    finder = CommandFinder(draw_lines(work, dict.fromkeys(text, 1_000_000)))
    return list(dict.fromkeys(whole_sentences(draw_lines(work, text, seed)))), finder


_KINDS = phrases, dependencies, rare_gaps, excerpts, amounts, labelled, votes, commands
KINDS: dict[str, Callable[..., Iterable[Tree]]] = {kind.__name__: kind for kind in _KINDS}
