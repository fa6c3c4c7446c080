"""Separable verbs. Dutch treebanks give "kwam ... binnen" the lemma "binnenkomen".

An edit tree would have to guess the particle, so it is taken from the dependencies. Which verbs
are joined to theirs is learned, as most languages' treebanks join none.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...trees import Dependency

Arcs = Sequence[Dependency | None]
Lemmas = Sequence[str | None]
_PARTICLE = "compound:prt"
PARTICIPLE_PREFIX = "ge"
_LONGEST_PARTICLE = 20


def particles_of(words: Sequence[str], arcs: Arcs) -> dict[int, str]:
    """By their verbs' indices. One with dependents is part of an idiom, as in "tot stand komen"."""
    found = [(word, arc.head) for word, arc in enumerate(arcs) if arc and arc.label == _PARTICLE]
    heads = {arc.head for arc in arcs if arc} if found else ()
    return {
        verb: words[word].lower() for word, verb in found if verb is not None and word not in heads
    }


def without_particles(words: Sequence[str], lemmas: Lemmas, arcs: Arcs) -> Lemmas:
    """Each lemma less the particle that stands apart from its word."""
    bare = list(lemmas)
    for verb, particle in particles_of(words, arcs).items():
        if (lemma := lemmas[verb]) and not words[verb].lower().startswith(particle):
            bare[verb] = lemma.removeprefix(particle) or lemma
    return bare


@dataclass(frozen=True)
class SeparableVerbs:
    particles: frozenset[str] = frozenset()
    verbs: frozenset[str] = frozenset()
    """Their lemmas without a particle."""

    def with_those_of(
        self, sentences: Iterable[tuple[Sequence[str], Lemmas, Arcs]]
    ) -> "SeparableVerbs":
        """From words, lemmas and arcs. A verb counts if it is joined more often than not."""
        particles, votes = set[str](), Counter[str]()
        for words, lemmas, arcs in sentences:
            bare = without_particles(words, lemmas, arcs)
            for verb, particle in particles_of(words, arcs).items():
                if lemma := bare[verb]:
                    is_joined = lemma != lemmas[verb]
                    votes[lemma] += 1 if is_joined else -1
                    particles |= {particle} if is_joined else set()
        return SeparableVerbs(self.particles | particles, self.verbs.union(+votes))

    def bare(self, word: str, lemma: str) -> str:
        """Without a particle that was added to the word."""
        word = word.lower()
        for cut in range(1, len(lemma)):
            particle, verb = lemma[:cut], lemma[cut:]
            is_added = particle in self.particles and not word.startswith(particle)
            if is_added and (verb in self.verbs or verb[0] == word[0]):
                return verb
        return lemma

    def split_participle(self, word: str) -> tuple[str, str] | None:
        """As "aan" and "gevraagd", from "Aangevraagd"."""
        word = word.lower()
        for cut in range(min(len(word), _LONGEST_PARTICLE), 0, -1):
            if word.startswith(PARTICIPLE_PREFIX, cut) and word[:cut] in self.particles:
                return word[:cut], word[cut:]
        return None

    def joined(self, particle: str, verb: str) -> str:
        return particle + verb if particle in self.particles and verb in self.verbs else verb
