"""What counts in scoring."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from ..trees import Tree
from ..trees.words import PUNCTUATION_TAGS, PUNCTUATION_WORDS

_SUFFIX = re.compile(r"[-=].*", re.DOTALL)
_ROUND_BRACKETS = {"-LRB-": "(", "-RRB-": ")"}


@dataclass(frozen=True)
class Parameters:
    """What a parameter file of evalb or disco-dop says. `PROPER` is the default for scoring."""

    deleted_labels: frozenset[str] = frozenset()
    """Phrases with these labels don't count, nor do words with these gold tags."""
    deleted_words: frozenset[str] = frozenset()
    equal_labels: Mapping[str, str] = field(default_factory=dict)
    """For a label or tag, the one that it counts as."""
    equal_words: Mapping[str, str] = field(default_factory=dict)
    labelled: bool = True
    discontinuous_only: bool = False
    cutoff_length: int | None = None
    """Sentences up to this length are also scored by themselves."""
    lengthless_tags: frozenset[str] = frozenset()
    """Words with these gold tags don't count towards that length."""

    def label(self, label: str) -> str:
        """A label or tag as it is compared."""
        label = _bare(label)
        return self.equal_labels.get(label, label)

    def word(self, word: str) -> str:
        """A word as it is compared."""
        word = scoring_spelling(word)
        return self.equal_words.get(word, word)

    def counts_label(self, label: str) -> bool:
        return label not in self.deleted_labels and _bare(label) not in self.deleted_labels

    def counts_word(self, word: str, tag: str) -> bool:
        return self.counts_label(tag) and scoring_spelling(word) not in self.deleted_words

    def is_short(self, gold: Tree) -> bool:
        length = sum(tag not in self.lengthless_tags for tag in gold.tags)
        return self.cutoff_length is not None and length <= self.cutoff_length


PROPER = Parameters(
    PUNCTUATION_TAGS | {"NOPARSE", "TOP", "ROOT", "VROOT", "-NONE-"},
    PUNCTUATION_WORDS,
    {"PRT": "ADVP"},
)
"""Those of disco-dop's `proper.prm`, without its cutoff."""


def scoring_spelling(word: str) -> str:
    return _ROUND_BRACKETS.get(word, word)


@lru_cache(maxsize=4096)
def _bare(label: str) -> str:
    return label if label.startswith(("-", "=")) else _SUFFIX.sub("", label)
