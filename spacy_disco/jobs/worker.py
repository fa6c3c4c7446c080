"""Parsing one shard, in whichever process."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from spacy.language import Language

from ..errors import DiscoError
from ..trees import Tree
from .documents import Document, Shard, in_groups
from .folder import Folder

_BATCH_CHARACTERS = 50_000


class Done(NamedTuple):
    documents: int
    sentences: int


@dataclass
class Worker:
    """It is pickled before it loads its pipeline, which it does for its first shard."""

    load: Callable[[], Language]
    folder: Folder

    @cached_property
    def nlp(self) -> Language:
        # oneDNN would keep a kernel for each of 1,024 batch shapes, scattered over the heap.
        os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16")
        nlp = self.load()
        nlp("Ready.")  # A model that can't parse at all is no fault of the documents.
        return nlp

    def __call__(self, shard: Shard) -> Done:
        rejects: list[dict[str, str]] = []
        # Without a zone, the vocabulary would keep every word that it has seen.
        with self.nlp.memory_zone():
            sentences = self.folder.save(shard.number, self._trees(shard, rejects), rejects)
        return Done(len(shard.documents), sentences)

    def _trees(self, shard: Shard, rejects: list[dict[str, str]]) -> Iterator[Tree]:
        for batch in in_groups(shard.documents, _BATCH_CHARACTERS):
            yield from self._parse_or_reject(batch, rejects)

    def _parse_or_reject(self, batch: list[Document], rejects: list[dict[str, str]]) -> list[Tree]:
        try:
            for document in batch:
                _check(document)
            docs = self.nlp.pipe([document.text for document in batch], batch_size=len(batch))
            return [
                tree.replace(id=f"{document.id}#{number}")
                for document, doc in zip(batch, docs, strict=True)
                for number, tree in enumerate(doc._.disco_trees, 1)
            ]
        except Exception as error:
            if len(batch) == 1:
                reason = str(error) if isinstance(error, DiscoError) else repr(error)
                rejects.append({"id": batch[0].id, "reason": reason, "text": batch[0].text})
                return []
        halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
        return [tree for half in halves for tree in self._parse_or_reject(half, rejects)]


def _check(document: Document) -> None:
    if document.fault is not None:
        raise DiscoError(document.fault)
    if not document.text.strip():
        raise DiscoError("it has no words")
    if "\0" in document.text:
        raise DiscoError("it is no text: it has a zero byte")
    try:
        (document.id + document.text).encode()
    except UnicodeError:
        raise DiscoError("it is not valid UTF-8") from None
