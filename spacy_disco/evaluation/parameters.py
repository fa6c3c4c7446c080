"""What counts in scoring, and the parameter files of evalb and disco-dop that say so."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from ..trees.words import PUNCTUATION_TAGS, PUNCTUATION_WORDS

_SUFFIX = re.compile(r"[-=].*", re.DOTALL)
_ROUND_BRACKETS = {"-LRB-": "(", "-RRB-": ")"}


@dataclass(frozen=True)
class Parameters:
    """Each field is a key of a parameter file. `PROPER` is the default for scoring."""

    deleted_labels: frozenset[str] = frozenset()
    """Phrases with these labels don't count, nor do words with these gold tags."""
    deleted_words: frozenset[str] = frozenset()
    equal_labels: Mapping[str, str] = field(default_factory=dict)
    """For a label or tag, the one that it counts as."""

    def label(self, label: str) -> str:
        """A label or tag as it is compared."""
        label = bare_label(label)
        return self.equal_labels.get(label, label)

    def counts_label(self, label: str) -> bool:
        return bare_label(label) not in self.deleted_labels

    def counts_word(self, word: str, tag: str) -> bool:
        return self.counts_label(tag) and scoring_spelling(word) not in self.deleted_words


PROPER = Parameters(
    PUNCTUATION_TAGS | {"NOPARSE", "TOP", "ROOT", "VROOT", "-NONE-"},
    PUNCTUATION_WORDS,
    {"PRT": "ADVP"},
)
"""Those of disco-dop's `proper.prm`."""


@lru_cache(maxsize=4096)
def bare_label(label: str) -> str:
    return label if label.startswith(("-", "=")) else _SUFFIX.sub("", label)


def scoring_spelling(word: str) -> str:
    return _ROUND_BRACKETS.get(word, word)
