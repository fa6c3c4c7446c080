"""The figures of an evaluation. All are in percent, and `None` where there is nothing to count."""

from dataclasses import dataclass, field

from .counts import Counts, percent
from .orders import OrderScores


@dataclass
class Scores:
    """Sums over a corpus. `scores.f1` and `scores["f1"]` are the same."""

    sentences: int = 0
    exact_sentences: int = 0
    brackets: Counts = field(default_factory=Counts)
    disco_brackets: Counts = field(default_factory=Counts)
    words: int = 0
    """The gold words that count, so without punctuation."""
    correct_tags: int = 0
    unaligned_words: int = 0
    """When scoring from raw text: the gold words that the tokenizer cut otherwise."""
    orders: OrderScores = field(default_factory=OrderScores)
    """Of the sentences that both sides cut into the same words."""

    @property
    def f1(self) -> float | None:
        return self.brackets.f1

    @property
    def recall(self) -> float | None:
        return self.brackets.recall

    @property
    def precision(self) -> float | None:
        return self.brackets.precision

    @property
    def disco_f1(self) -> float | None:
        return self.disco_brackets.f1

    @property
    def disco_recall(self) -> float | None:
        return self.disco_brackets.recall

    @property
    def disco_precision(self) -> float | None:
        return self.disco_brackets.precision

    @property
    def exact_match(self) -> float | None:
        return percent(self.exact_sentences, self.sentences)

    @property
    def tag_accuracy(self) -> float | None:
        return percent(self.correct_tags, self.words)

    def to_dict(self) -> dict[str, float | None]:
        return {name: getattr(self, name) for name in _REPORTED} | self.orders.to_dict()

    def __getitem__(self, name: str) -> float | None:
        return self.to_dict()[name]


_REPORTED = (
    "f1",
    "recall",
    "precision",
    "disco_f1",
    "disco_recall",
    "disco_precision",
    "exact_match",
    "tag_accuracy",
    "sentences",
    "words",
    "unaligned_words",
)
