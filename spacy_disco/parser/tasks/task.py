"""What every task has to offer, and the task that gives each word a class.

A fast parser parses without torch, so a task imports its PyTorch layers only inside `layers`.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, pairwise
from typing import TYPE_CHECKING, Any, ClassVar

import numpy
from spacy.scorer import Scorer
from spacy.tokens import Doc, Token
from spacy.training import Example

from ...trees import Tree
from ..decoding.analysis import PADDING, Floats, Labels, Sentence, numbered, padded
from ..decoding.calibration import Scalings
from ..numpy_layers import Classifier, Weights
from ..settings import Settings

if TYPE_CHECKING:
    from torch import Tensor, nn


@dataclass
class Batch:
    """Sentences that are being parsed."""

    sentences: Sequence[Sentence]
    ask: Callable[..., Any]
    """Takes a layer's name and its further arguments, and gives its scores in either runtime."""
    scalings: Scalings | None = None
    answers: dict[str, list[Any]] = field(default_factory=dict)
    """Of the tasks that are decoded already: by the task's name, one for each sentence."""
    kept: dict[str, Any] = field(default_factory=dict)
    """What a task has computed, and a later one needs too."""

    def by_sentence(self, of_words: list[Any]) -> list[list[Any]]:
        starts = accumulate((len(sentence.words) for sentence in self.sentences), initial=0)
        return [of_words[start:end] for start, end in pairwise(starts)]


class Task(ABC):
    """One kind of answer about a sentence: how it is read, learned, decoded, written and scored."""

    name: ClassVar[str]
    attributes: ClassVar[tuple[str, ...]] = ()
    """The tokens' attributes that it writes, as `Doc.to_array` names them."""
    needs: tuple[str, ...] = ()
    """The tasks whose answers it reads in `decode`."""
    follows: ClassVar[tuple[str, ...]] = ()
    """Tasks that it reads if the parser has them. They are decoded before it, in any config."""
    draft: ClassVar["type[Task] | None"] = None
    """For a task that makes the trees last: the one that gives earlier tasks their phrases."""

    def __init__(self, settings: Settings, labels: Labels) -> None:
        self.settings, self.labels = settings, labels

    @classmethod
    @abstractmethod
    def read(cls, tokens: Sequence[Token], tree: Tree | None) -> Any:
        """The answer that a gold sentence gives, or `None` if it is not annotated for this task."""

    @classmethod
    @abstractmethod
    def collect_labels(cls, sentences: Sequence[Sentence], known: Labels) -> Labels:
        """The classes that these gold sentences need, together with those that are `known`."""

    @classmethod
    def is_learned(cls, labels: Labels) -> bool:
        return cls.name in labels

    @abstractmethod
    def layers(self) -> "dict[str, nn.Module]":
        """By their names in the network. Each answers `Batch.ask` with its method `predict`."""

    @abstractmethod
    def numpy_layers(self, weights: Weights) -> dict[str, Callable[..., Any]]:
        """The same layers from their weights, for a fast parser on a CPU."""

    @abstractmethod
    def label_rows(self) -> dict[str, Sequence[Hashable]]:
        """For each linear layer that has a row for each class, what its rows stand for."""

    @abstractmethod
    def targets(self, network: Any, sentences: Sequence[Sentence]) -> Any:
        """The gold answers as numpy arrays, which any process can make."""

    @abstractmethod
    def loss(self, network: Any, states: "Tensor", lengths: "Tensor", targets: Any) -> "Tensor":
        """Summed over the sentences. `states`: (batch, n, width)"""

    @abstractmethod
    def decode(self, batch: Batch) -> list[Any]:
        """An answer for each sentence."""

    @classmethod
    def join(cls, pieces: Sequence[Any], alternatives: int) -> Any:
        """One answer from those for the pieces of a sentence that was too long to parse whole."""
        return list(chain.from_iterable(pieces))

    @classmethod
    @abstractmethod
    def write(cls, doc: Doc, sentences: Sequence[Sequence[Token]], answers: Sequence[Any]) -> None:
        """Put the answers for all of a Doc's sentences on it."""

    @classmethod
    def score(cls, examples: Sequence[Example]) -> dict[str, Any]:
        """For `nlp.evaluate` and the training log, as fractions."""
        return {}


class WordTask(Task):
    """Gives each word a string. A subclass needs only a `name`, `attributes` and `value`."""

    min_count: ClassVar[int] = 1
    """A class that the training data has less often is not learned."""

    def __init__(self, settings: Settings, labels: Labels) -> None:
        super().__init__(settings, labels)
        self.classes = [self.class_of_label(label) for label in labels[self.name]]
        self.numbers = numbered(self.classes)
        self.layer, self.hidden_width = self.name, settings.word_width

    @classmethod
    @abstractmethod
    def value(cls, token: Token) -> str | None:
        """What the token has, or `None` if that is not annotated."""

    @classmethod
    def label(cls, word: str, value: str) -> list[str]:
        """How the class of a word with this value is stored."""
        return [value]

    @classmethod
    def class_of_label(cls, label: list[str]) -> Hashable:
        return label[0]

    def values(self, scores: Floats, batch: Batch) -> list[Any]:
        """For each word of the batch. `scores`: (words, classes), on a GPU as a `DeviceArray`"""
        return [self.classes[number] for number in scores.argmax(axis=1).tolist()]

    @classmethod
    def read(cls, tokens: Sequence[Token], tree: Tree | None) -> list[str | None] | None:
        values = list(map(cls.value, tokens))
        return values if values.count(None) < len(values) else None

    @classmethod
    def collect_labels(cls, sentences: Sequence[Sentence], known: Labels) -> Labels:
        counts: Counter[Hashable] = Counter()
        found: dict[Hashable, list[str]] = {}
        for pair, count in Counter(chain.from_iterable(map(cls._pairs, sentences))).items():
            if pair[1] is not None:
                label = cls.label(*pair)
                found.setdefault(key := cls.class_of_label(label), label)
                counts[key] += count
        least = cls.min_count if counts.total() > _MANY_WORDS else 1
        found = {key: label for key, label in found.items() if counts[key] >= least}
        found |= {cls.class_of_label(label): label for label in known.get(cls.name, ())}
        return {cls.name: sorted(found.values())} if found else {}

    def layers(self) -> "dict[str, nn.Module]":
        from ..layers.classifier import Classifier

        return {self.layer: Classifier(self.settings.width, len(self.classes), self.hidden_width)}

    def numpy_layers(self, weights: Weights) -> dict[str, Callable[..., Any]]:
        return {self.layer: Classifier(weights.of(self.layer))}

    def label_rows(self) -> dict[str, Sequence[Hashable]]:
        return {f"{self.layer}.output": self.classes}

    def targets(self, network: Any, sentences: Sequence[Sentence]) -> Any:
        """A word whose class is unknown has none."""

        def target(word: str, value: str | None) -> int:
            key = None if value is None else self.class_of_label(self.label(word, value))
            return self.numbers.get(key, PADDING)

        return padded([[target(*pair) for pair in self._pairs(each)] for each in sentences])

    def loss(self, network: Any, states: "Tensor", lengths: "Tensor", targets: Any) -> "Tensor":
        return network[self.layer].loss(states, targets)

    def decode(self, batch: Batch) -> list[Any]:
        return batch.by_sentence(self.values(batch.ask(self.layer), batch))

    @classmethod
    def write(cls, doc: Doc, sentences: Sequence[Sequence[Token]], answers: Sequence[Any]) -> None:
        (attribute,) = cls.attributes
        add = doc.vocab.morphology.add if attribute == "MORPH" else doc.vocab.strings.add
        column: Any = numpy.zeros(len(doc), numpy.uint64)
        ids = ids_of(list(chain.from_iterable(answers)), add)
        column[slice(None) if len(ids) == len(doc) else token_indices(sentences)] = ids
        doc.from_array([attribute], column)

    @classmethod
    def score(cls, examples: Sequence[Example]) -> dict[str, Any]:
        name = cls.attributes[0].lower() if cls.attributes else cls.name
        return Scorer.score_token_attr(
            examples, name, getter=lambda token, _: cls.value(token), missing_values={None}
        )

    @classmethod
    def _pairs(cls, sentence: Sentence) -> Iterable[tuple[str, Any]]:
        return zip(sentence.words, sentence.gold[cls.name], strict=True)


_MANY_WORDS = 10_000
"""From less data than this, such as a few corrected sentences, every class is learned."""


def ids_of(values: list[str], add: Callable[[str], int]) -> Any:
    """`add` puts a string into spaCy's vocabulary, and gives its id."""
    ids = {value: add(value) for value in set(values)}
    return numpy.fromiter(map(ids.get, values), numpy.uint64, len(values))


def token_indices(sentences: Sequence[Sequence[Token]]) -> list[int]:
    return [token.i for tokens in sentences for token in tokens]
