"""A sentence's dependencies, open to change."""

from collections.abc import Iterator
from dataclasses import dataclass

from .tags import FINITE, VERBS


@dataclass
class Arcs:
    words: list[str]
    """In lower case."""
    tags: list[str]
    heads: list[int | None]
    relations: list[str]
    """In capitals, as TIGER's functions are."""
    morphology: list[str]

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        """Each word that has a head, with the head that it has when its turn comes."""
        for word in range(len(self)):
            if (head := self.heads[word]) is not None:
                yield word, head

    def dependents(self, head: int, *relations: str) -> list[int]:
        """In sentence order; those with one of the relations, if any is given."""
        return [
            word
            for word, other in enumerate(self.heads)
            if other == head and (not relations or self.relations[word] in relations)
        ]

    def upwards(self, word: int | None) -> Iterator[int]:
        """The word, its head, and so on."""
        while word is not None:
            yield word
            word = self.heads[word]

    def start(self, top: int) -> int:
        """The first of the words under this one."""
        return next(word for word in range(len(self)) if top in self.upwards(word))

    def clause(self, word: int) -> int | None:
        """The nearest finite verb at or above the word."""
        return next((above for above in self.upwards(word) if self.tags[above] in FINITE), None)

    def is_set_off(self, first: int, second: int) -> bool:
        """Whether a comma or a stop stands between the two words."""
        return not {"$,", "$."}.isdisjoint(self.tags[min(first, second) : max(first, second)])

    def main_verb(self, verb: int) -> int:
        """The end of the chain of auxiliaries and modals that starts here."""
        while self.tags[verb].startswith(("VA", "VM")):
            below = [
                word
                for word in self.dependents(verb, "OC")
                if self.tags[word] in VERBS - FINITE
                and not (self.dependents(word, "PM") and self.is_set_off(verb, word))
            ]
            if not below:
                break
            verb = below[0]
        return verb

    def feature(self, word: int, name: str) -> str | None:
        pairs = (pair.partition("=") for pair in self.morphology[word].split("|"))
        return next((value for key, _, value in pairs if key == name), None)

    def attach(self, word: int, head: int | None, relation: str | None = None) -> None:
        """Does nothing where that would make a cycle."""
        if word not in self.upwards(head):
            self.heads[word] = head
            self.relations[word] = relation or self.relations[word]
