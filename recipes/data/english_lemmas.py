"""A dictionary of English lemmas. The treebanks lack many forms, such as "fled" and "geese"."""

import gzip
from collections.abc import Iterable, Iterator
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from spacy_disco import DiscoError, Tree
from spacy_disco.bundles.credit import Source

SOURCE = Source(
    "LemmInflect's dictionary",
    "MIT",
    "Jascob, from the SPECIALIST Lexicon of the US National Library of Medicine",
    "https://github.com/bjascob/LemmInflect",
)
_FILE = "lemminflect/resources/lemma_lu.csv.gz"
_POS = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}


def dictionary() -> list[list[str]]:
    """Rows such as `lay,verb,lie/lay`. Only the English recipes need its package."""
    try:
        packed = Path(str(distribution("lemminflect").locate_file(_FILE))).read_bytes()
    except PackageNotFoundError as error:
        raise DiscoError('this recipe needs lemminflect; run `pip install ".[recipes]"`') from error
    return [line.split(",") for line in gzip.decompress(packed).decode().splitlines()]


def entries(treebank: Iterable[Tree]) -> Iterator[tuple[str, str, str]]:
    """Parts of speech, words and lemmas, for the plain words that the treebank doesn't have."""
    seen = {
        (pos, word.lower())
        for tree in treebank
        for pos, word in zip(tree.pos, tree.words, strict=True)
    }
    for word, kind, lemmas in dictionary():
        if word.isalpha() and word.islower() and kind in _POS and (_POS[kind], word) not in seen:
            yield from ((_POS[kind], word, lemma) for lemma in lemmas.split("/") if lemma.isalpha())
