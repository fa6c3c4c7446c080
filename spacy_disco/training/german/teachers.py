"""spaCy's German pipelines, which parse the text into dependencies."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ...errors import DiscoError
from ...trees.words import plain_spelling

TEACHERS = ("de_core_news_lg", "de_core_news_md", "de_core_news_sm")
"""The best comes first."""
_UNUSED = ["ner", "lemmatizer", "senter", "attribute_ruler"]


class Parse(NamedTuple):
    """One sentence, as `tiger_tree` takes it."""

    words: Sequence[str]
    tags: Sequence[str]
    heads: Sequence[int | None]
    relations: Sequence[str]
    morphology: Sequence[str]


def check_teachers(names: Iterable[str]) -> None:
    """Each must be an installed pipeline, or a pipeline's folder."""
    for name in names:
        if not spacy.util.is_package(name) and not Path(name, "config.cfg").is_file():
            wanted = name if name in TEACHERS else TEACHERS[0]
            raise DiscoError(
                f"German trees are made with spaCy's pipelines, and {name} is neither installed "
                f"nor a pipeline's folder; run `python -m spacy download {wanted}`"
            )


def load_teacher(name: str) -> Language:
    check_teachers([name])
    nlp = spacy.load(name, exclude=_UNUSED)
    if "nk" not in nlp.pipe_labels.get("parser", ()):
        raise DiscoError(f"{name} has no parser with TIGER's functions, as {TEACHERS[0]} has")
    return nlp


def parse_sentences(nlp: Language, sentences: Sequence[Sequence[str]]) -> Iterator[Parse]:
    """The words stay as they are cut, and each sentence stays one."""
    docs = (
        Doc(
            nlp.vocab,
            words=[plain_spelling(word) for word in words],
            sent_starts=[index == 0 for index in range(len(words))],
        )
        for words in sentences
    )
    for words, doc in zip(sentences, nlp.pipe(docs), strict=True):
        yield Parse(
            words,
            [token.tag_ for token in doc],
            [None if token.head.i == token.i else token.head.i for token in doc],
            [token.dep_ for token in doc],
            [str(token.morph) for token in doc],
        )
