"""A corpus job that keeps the teacher's other answers and its states beside each shard."""

import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc

from ...errors import DiscoError
from ...files.versions import Versions
from ...files.writing import write_whole
from ...formats import read
from ...jobs.documents import Shard
from ...jobs.worker import Worker
from ...loading import parser_of
from ...models.parser import STATES
from ...parser.decoding.analysis import Sentence
from ...parser.tasks import Phrases, Tags
from ...pipeline.component import Parsed
from ...trees import Dependency, Tree

_VERSIONS = Versions("file of answers")


class Sample(NamedTuple):
    sentence: Sentence
    states: NDArray[numpy.float16] | None = None
    """The teacher's, with a row for each word."""


def states_file(trees: Path) -> Path:
    """Of a shard: a row for each word of its trees, which is all zeros where none is known."""
    return trees.parent.with_name("states") / f"{trees.name.partition('.')[0]}.npy"


def _answers_file(trees: Path) -> Path:
    """Of a shard: for each tree, the answers of the tasks besides phrases and tags."""
    return states_file(trees).with_suffix(".json")


def read_shard(shard: Path) -> Iterator[Sample]:
    trees = list(read(shard, "json"))
    try:
        rows = numpy.load(path) if (path := states_file(shard)).exists() else None
        if rows is not None and len(rows) != sum(map(len, trees)):
            raise ValueError("it doesn't fit the shard's trees")
        stored = json.loads(path.read_bytes()) if (path := _answers_file(shard)).exists() else None
    except (ValueError, EOFError) as error:
        raise DiscoError(f"{path}: it is damaged ({error}); remove it and {shard}") from error
    answers = _VERSIONS.upgrade(stored, path)["answers"] if stored else [{}] * len(trees)
    start = 0
    for tree, own in zip(trees, answers, strict=True):
        gold = {**own, Phrases.name: tree, Tags.name: tree.tags}
        if "dep" in gold:
            gold["dep"] = [Dependency(*arc) for arc in gold["dep"]]
        states = None if rows is None else rows[start : start + len(tree)]
        yield Sample(Sentence(tree.words, gold=gold, is_taught=True), states)
        start += len(tree)


@dataclass
class Teacher(Worker):
    """The states are the context's vectors, from which each task is scored.

    The published systems have none, and teach by their trees alone.
    """

    _answers: dict[tuple[str, ...], dict[str, Any]] = field(default_factory=dict)

    @cached_property
    def nlp(self) -> Language:
        nlp = super().nlp
        parser = parser_of(nlp)

        def predict(docs: Iterable[Doc]) -> list[list[Parsed]]:
            results = parser.analyse(docs, [*(task.name for task in parser.tasks), STATES])
            for parsed in chain.from_iterable(results):
                self._answers[parsed.answers[Phrases.name].tree.words] = parsed.answers
            return results

        parser.predict = predict
        return nlp

    def _trees(self, shard: Shard, rejects: list[dict[str, str]]) -> Iterator[Tree]:
        self._answers.clear()
        trees = list(super()._trees(shard, rejects))
        found = [self._answers.get(tree.words, {}) for tree in trees]
        path = self.folder.trees(shard.number)
        states_file(path).parent.mkdir(exist_ok=True)
        if width := next((len(own[STATES][0]) for own in found if STATES in own), 0):
            pairs = zip(found, trees, strict=True)
            rows = [own.get(STATES, numpy.zeros((len(tree), width))) for own, tree in pairs]
            data = io.BytesIO()
            numpy.save(data, numpy.concatenate(rows).astype(numpy.float16))
            write_whole([data.getvalue()], states_file(path))
        stored = {STATES, Phrases.name, Tags.name}
        answers = [{name: own[name] for name in own if name not in stored} for own in found]
        record = {"version": _VERSIONS.current, "answers": answers}
        write_whole([json.dumps(record).encode()], _answers_file(path))
        return iter(trees)
