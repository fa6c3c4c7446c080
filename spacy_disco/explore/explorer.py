"""The answers to the page's questions. The trees are in memory, so no question opens a file."""

import re
import threading
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from spacy.language import Language
from spacy.tokens import Doc

from ..documents.orders import ordered_sentences
from ..errors import DiscoError, ModelError
from ..evaluation import evaluate
from ..trees import Node, Tree
from .differences import differences
from .views import View, parsed_view, treebank_view

MAX_CHARACTERS = 5000
PAGE_SIZE = 10
MODEL = -1
"""Stands for the pipeline, where a request names the treebank of predicted trees."""

Request = Mapping[str, Any]
Value = TypeVar("Value")


class Explorer:
    """Requests name a treebank by its place in `treebanks`. A bad one raises `DiscoError`."""

    def __init__(
        self, treebanks: Mapping[str, Sequence[Tree]], nlp: Language | None = None, model: str = ""
    ) -> None:
        self._names = list(treebanks)
        self._treebanks = list(treebanks.values())
        self._nlp = nlp
        self._model = model
        self._parsing = threading.Lock()
        # Turning a page asks the same again.
        self._hits = lru_cache(maxsize=8)(self._search)
        self._comparison = lru_cache(maxsize=4)(self._compare)

    def overview(self, request: Request) -> View:
        return {
            "treebanks": [
                {"name": name, "size": len(trees)}
                for name, trees in zip(self._names, self._treebanks, strict=True)
            ],
            "model": None if self._nlp is None else self._model,
            "max_characters": MAX_CHARACTERS,
        }

    def parse(self, request: Request) -> View:
        """The sentences of `text`. None runs across a blank line."""
        text = _field(request, "text", str, "")
        if len(text) > MAX_CHARACTERS:
            raise DiscoError(f"the page parses {MAX_CHARACTERS:,} characters at most")
        docs = self._parsed([part for part in re.split(r"\n\s*\n", text) if part.strip()])
        return {
            "sentences": [
                parsed_view(tree, ordered)
                for doc in docs
                for tree, ordered in zip(
                    doc._.disco_trees, ordered_sentences(doc) or [], strict=True
                )
            ]
        }

    def browse(self, request: Request) -> View:
        """A `page` of the sentences of `treebank` that match `pattern`, beside any `predicted`.

        With a treebank of predicted trees, `show` may be `different` or `worst`.
        """
        gold = self._treebank(request, "treebank")
        hits = self._hits(gold, _field(request, "pattern", str, "").strip())
        numbers, scores, predicted = list(hits), None, request.get("predicted")
        show = _field(request, "show", str, "all")
        if predicted not in (None, MODEL):
            scores, errors = self._comparison(gold, self._treebank(request, "predicted"))
            numbers = _chosen(numbers, errors, show)
        elif show != "all":
            raise DiscoError("only a treebank of predicted trees can be sorted by its differences")
        pages = max(1, -(-len(numbers) // PAGE_SIZE))
        page = min(max(_field(request, "page", int, 1), 1), pages)
        shown = numbers[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
        trees = [self._treebanks[gold][number] for number in shown]
        others: Sequence[Tree | None] = [None] * len(shown)
        if predicted == MODEL:
            others = self._predictions(trees)
        elif predicted is not None:
            others = [self._treebanks[predicted][number] for number in shown]
        return {
            "count": len(numbers),
            "hits": sum(len(hits[number]) for number in numbers),
            "scores": scores,
            "page": page,
            "pages": pages,
            "sentences": [
                treebank_view(number + 1, tree, hits[number], other)
                for number, tree, other in zip(shown, trees, others, strict=True)
            ],
        }

    def _treebank(self, request: Request, name: str) -> int:
        number = _field(request, name, int, 0)
        if number not in range(len(self._treebanks)):
            raise DiscoError(f"there is no treebank {number}; name them when starting the program")
        return number

    def _search(self, treebank: int, pattern: str) -> dict[int, list[Node]]:
        trees = self._treebanks[treebank]
        if not pattern:
            return {number: [] for number in range(len(trees))}
        return {number: hits for number, tree in enumerate(trees) if (hits := tree.search(pattern))}

    def _compare(self, gold: int, predicted: int) -> tuple[View, list[int]]:
        """The scores, and for each sentence how many phrases are missed or wrong."""
        sides = self._treebanks[gold], self._treebanks[predicted]
        scores = evaluate(*sides)
        errors = [
            sum(not node.is_leaf for nodes in differences(*pair) for node in nodes)
            for pair in zip(*sides, strict=True)
        ]
        return {name: scores[name] for name in ("f1", "disco_f1", "exact_match")}, errors

    def _predictions(self, trees: Sequence[Tree]) -> list[Tree]:
        vocab = self._pipeline().vocab
        docs = [
            Doc(vocab, words=list(tree.words), sent_starts=[i == 0 for i in range(len(tree))])
            for tree in trees
        ]
        found = [doc._.disco_tree for doc in self._parsed(docs)]
        for tree, other in zip(trees, found, strict=True):
            if other.words != tree.words:
                raise ModelError(f"the pipeline changes the words of {' '.join(tree.words)!r}")
        return found

    def _parsed(self, texts: Sequence[str | Doc]) -> list[Doc]:
        with self._parsing:
            return list(self._pipeline().pipe(texts))

    def _pipeline(self) -> Language:
        if self._nlp is None:
            raise ModelError("there is no parser; start the program with --model")
        return self._nlp


def _chosen(numbers: list[int], errors: Sequence[int], show: str) -> list[int]:
    if show == "all":
        return numbers
    different = [number for number in numbers if errors[number]]
    if show == "different":
        return different
    if show == "worst":
        return sorted(different, key=lambda number: -errors[number])
    raise DiscoError(f"show must be all, different or worst, not {show!r}")


def _field(request: Request, name: str, kind: type[Value], default: Value) -> Value:
    value = request.get(name, default)
    if type(value) is not kind:
        raise DiscoError(f"{name} must be of type {kind.__name__}")
    if isinstance(value, str) and re.search("[\ud800-\udfff]", value):
        raise DiscoError(f"{name} has half of a surrogate pair, which is no character")
    return value
