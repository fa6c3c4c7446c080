"""Each language's sentences to train on and to choose on, from treebanks and raw text."""

import lzma
import re
import tarfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import spacy

from spacy_disco import DiscoError, use_tokenizer

from .phrases import conventions
from .reader import typist_of
from .sources import (
    CarefulSplitter,
    Paragraph,
    sentence_key,
    treebank_paragraphs,
    untokenized,
    without,
)

_LGPL = ("fr_sequoia", "nl_alpino")
"""These are only scored on, so that the weights can have one licence."""
_WHOLE_TWEETS, _INNER_STOP = "it_twittiro", re.compile(r"[.?!]\W* \W*\w")
"""It counts a tweet as one sentence, so only the tweets with no stop inside are learned from."""
_WITH_RAW_TEXT = ("de", "en", "fr", "nl")
_SOURCE_CHARACTERS = 6_000_000
_COUNTED_DOCUMENTS = 15_000
_RUN = 25
"""A longer paragraph is cut into runs of so many sentences."""
_LEAF = re.compile(r"\((?!-NONE-|CODE)[^\s()]+ (?!-[LR].B-)([^\s()]+)\)")


def treebank_files(source: Path, language: str) -> dict[tuple[str, str], list[Paragraph]]:
    """The paragraphs of the language's UD files, by treebank and split."""
    paths = (source / "treebanks" / "ud").glob(f"{language.replace('nb', 'no')}_*.conllu.xz")
    files = {}
    for path in sorted(paths):
        name, split = path.name.removesuffix(".conllu.xz").split("-")
        files[name, split] = list(treebank_paragraphs(_unpacked(path)))
    if not files:
        raise DiscoError(f"{source / 'treebanks' / 'ud'} has no treebank for {language!r}")
    return files


def prepared(source: Path, language: str) -> dict[str, dict[str, list[Paragraph]]]:
    """The paragraphs of `train` and of `dev`, by source.

    A treebank with no train file gives its dev file, less a tenth. No sentence of `train` stands in
    `dev`, or in a file that a splitter or a parser is scored on.
    """
    train: dict[str, list[Paragraph]] = {"treebank": []}
    dev: dict[str, list[Paragraph]] = {"treebank": []}
    held_out = set(map(sentence_key, _masc_held_out(source) if language == "en" else ()))
    files = treebank_files(source, language)
    for (name, split), paragraphs in files.items():
        runs = [texts[at : at + _RUN] for texts in paragraphs for at in range(0, len(texts), _RUN)]
        if name == _WHOLE_TWEETS and split != "test":
            runs = [[text for text in run if not _INNER_STOP.search(text)] for run in runs]
            runs = list(filter(None, runs))
        if split == "dev" and (name, "train") in files:
            dev["treebank"] += runs
        elif split not in ("train", "dev"):
            held_out.update(sentence_key(text) for texts in runs for text in texts)
        elif name not in _LGPL:
            for number, run in enumerate(runs):
                (dev if split == "dev" and number % 10 == 5 else train)["treebank"].append(run)
    for name, paragraphs in _raw_text(source, language).items():
        for number, paragraph in enumerate(paragraphs):
            # Runs of paragraphs go together, as neighbours share their words.
            (dev if number // 10 % 12 == 5 else train).setdefault(name, []).append(paragraph)
    held_out.update(sentence_key(text) for texts in dev["treebank"] for text in texts)
    return {"train": {name: without(some, held_out) for name, some in train.items()}, "dev": dev}


def frequent_words(corpus: Path, languages: Sequence[str]) -> list[str]:
    """The words of typed documents, the most frequent first."""
    counts: Counter[str] = Counter()
    for language in languages:
        typist, nlp = typist_of(corpus, language, "train"), use_tokenizer(spacy.blank(language))
        texts = (typist().text for _ in range(_COUNTED_DOCUMENTS // len(languages)))
        stretches = Counter(word for text in texts for word in text.split())
        for stretch, count in stretches.most_common(40_000 // len(languages)):
            for token in nlp.tokenizer(stretch):
                counts[token.lower_] += count
    return [word for word, _ in counts.most_common()]


def _raw_text(source: Path, language: str) -> dict[str, list[Paragraph]]:
    lines = {}
    for name in conventions(language)["sources"]:
        path = source / "text" / language / f"{name}.txt.xz"
        if name != "treebank" and language in _WITH_RAW_TEXT:
            text = _unpacked(path)
            spread = text.splitlines()[:: 1 + len(text) // _SOURCE_CHARACTERS]
            lines[name] = list(map(untokenized, spread)) if name.endswith("tokenized") else spread
    splitter = CarefulSplitter(
        (line for some in lines.values() for line in some),
        spacy.util.get_lang_class(language).Defaults.tokenizer_exceptions,
        ordinals=language == "de",
    )
    return {name: [run for line in some for run in splitter(line)] for name, some in lines.items()}


def _masc_held_out(source: Path) -> Iterator[str]:
    """The sentences of MASC's dev and test files."""
    with tarfile.open(source / "treebanks" / "masc.tar.gz") as archive:
        for member in archive:
            path, file = Path(member.name), archive.extractfile(member)
            if file and path.suffix == ".mrg" and zlib.crc32(path.stem.encode()) % 10 >= 8:
                trees = re.split(r"(?m)^\(", file.read().decode("utf8", "replace"))
                yield from (" ".join(_LEAF.findall(tree)) for tree in trees)


def _unpacked(path: Path) -> str:
    return lzma.decompress(path.read_bytes()).decode()
