"""The treebanks in memory, with the searches and comparisons that were last made of them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from os.path import abspath
from typing import Any

from ..errors import DiscoError
from ..evaluation import evaluate
from ..search import Pattern
from ..trees import Node, Tree
from .differences import differences
from .recent import Recent
from .requests import Cancelled, Request

Hits = dict[int, list[Node]]


class Treebanks:
    def __init__(self, treebanks: Mapping[str, Sequence[Tree]], time_limit: float) -> None:
        self.names = list(treebanks)
        self.trees = list(treebanks.values())
        self._time_limit = time_limit
        # Turning a page asks the same again.
        self._hits = Recent[Hits](8)
        self.comparison = lru_cache(maxsize=4)(self._compare)

    def number(self, request: Request, field: str) -> int:
        """A request gives a treebank's name or its place. A name is only compared, never opened."""
        value = request.get(field, 0)
        if type(value) not in (int, str):
            raise DiscoError(f"{field} must be of type int or str")
        for number, name in enumerate(self.names):
            if value == number or (isinstance(value, str) and abspath(value) == abspath(name)):
                return number
        raise DiscoError(f"there is no treebank {value!r}; name it when starting the program")

    def search(self, number: int, text: str, cancelled: Cancelled) -> Hits:
        """With no pattern, every sentence is found."""
        trees = self.trees[number]
        if not text:
            return {place: [] for place in range(len(trees))}

        def work() -> Hits:
            pattern = Pattern(text, time_limit=self._time_limit)
            found = (pattern.search(tree, cancelled=cancelled) for tree in trees)
            return {place: hits for place, hits in enumerate(found) if hits}

        return self._hits.get((number, text), work)

    def _compare(self, gold: int, predicted: int) -> tuple[dict[str, Any], list[int]]:
        """The scores, and for each sentence how many phrases are missed or extra."""
        sides = self.trees[gold], self.trees[predicted]
        scores = evaluate(*sides)
        errors = [
            sum(not node.is_leaf for nodes in differences(*pair) for node in nodes)
            for pair in zip(*sides, strict=True)
        ]
        return {name: scores[name] for name in ("f1", "disco_f1", "exact_match")}, errors
