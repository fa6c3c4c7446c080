"""Lemmas. A word's class is the edit tree (Müller et al. 2015) that makes its lemma from it."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import Any

import numpy
from spacy.pipeline._edit_tree_internals.edit_trees import EditTrees
from spacy.strings import StringStore
from spacy.tokens import Token

from ...trees.words import normalized
from ..decoding.analysis import Floats, Labels, Sentence
from ..decoding.endings import LONGEST, ClassEndings, EndingRules
from ..decoding.particles import PARTICIPLE_PREFIX, SeparableVerbs, particles_of, without_particles
from ..settings import Settings
from .dep import Dep
from .pos import Pos
from .task import Batch, WordTask

_CASES: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "capital": str.capitalize,
    "kept": str,
}
"""A lemma's case. Most trees edit the lower-cased word, so "Ran" and "ran" share a class."""
_KNOWN, _RULES, _SEPARABLE = "lemma.known", "lemma.rules", "lemma.separable"
_KNOWN_BONUS, _RULE_BONUS = 5.0, 6.0
"""What a lemma gains by being one of the training data's, and by following the rules for endings.
They are in log-odds, as chosen on dev."""
_TRIES = 32
_LONGEST_ACRONYM = 4
_SHORTEST = 3
"""Of a participle's verb, so that "volgende" is not "vol" and "g"."""
_Ranking = list[tuple[float, int]]
"""The scores and numbers of a word's likeliest trees, best first."""


class Lemma(WordTask):
    """A class is stored as its case, and one word and lemma that have its tree.

    The network hardly sees a word's letters, so its best tree may make no word, as "creatiev" from
    Dutch "creatieve", or the wrong one, as "not" from "noted". So the labels also list the training
    data's lemmas, and rules for the endings of each part of speech. Both are favoured.
    A separable verb gets its particle from the dependencies.
    """

    name = "lemma"
    attributes = ("LEMMA",)
    follows = (Pos.name, Dep.name)
    min_count = 2

    def __init__(self, settings: Settings, labels: Labels) -> None:
        super().__init__(settings, labels)
        trees = EditTrees(StringStore())
        edits = [(case, trees.add(*pair)) for case, *pair in labels[self.name]]
        self._apply = lru_cache(maxsize=1 << 16)(partial(_apply, trees, edits))
        self._known: frozenset[str] = frozenset(*labels.get(_KNOWN, ()))
        endings = ClassEndings(labels[self.name], self._apply, self._known)
        self._bonuses = lru_cache(maxsize=1 << 16)(endings.bonuses)
        self._separable = _separable_verbs(labels)
        self._by_rule = lru_cache(maxsize=1 << 16)(EndingRules(labels.get(_RULES, ())).lemmas)
        useful = {Pos.name: _RULES in labels, Dep.name: bool(self._separable.verbs)}
        self.needs = tuple(it for it in settings.tasks if useful.get(it) and it in labels)

    @classmethod
    def value(cls, token: Token) -> str | None:
        return token.lemma_ or None

    @classmethod
    def label(cls, word: str, value: str) -> list[str]:
        # Finding an edit tree takes time quadratic in the word's length.
        word, value = normalized(word)[-LONGEST:], normalized(value)[-LONGEST:]
        case = next(case for case, change in _CASES.items() if change(value) == value)
        return [case, word, value] if case == "kept" else [case, word.lower(), value.lower()]

    @classmethod
    def class_of_label(cls, label: list[str]) -> Hashable:
        return label[0], _edit_tree(*label[1:])

    @classmethod
    def collect_labels(cls, sentences: Sequence[Sentence], known: Labels) -> Labels:
        labels = super().collect_labels(sentences, known)
        lemmas = {
            lemma
            for each in sentences
            for word, lemma in zip(each.words, each.gold[cls.name], strict=True)
            # A teacher's other lemmas may be no words, as "sair" for French "sais".
            if lemma and (lemma == word or not each.is_taught)
        }
        lemmas = set(map(normalized, lemmas)).union(*known.get(_KNOWN, ()))
        more = {_KNOWN: [sorted(lemmas)]}
        # Rules from a few corrections would outweigh what a parser without any has learned.
        if _RULES in known or cls.name not in known:
            rules = EndingRules(known.get(_RULES, ())).with_those_of(cls._examples(sentences)).rules
            more |= {_RULES: rules} if rules else {}
        separable = _separable_verbs(known).with_those_of(
            (each.words, each.gold[cls.name], each.gold.get(Dep.name, ())) for each in sentences
        )
        if separable.verbs:
            more[_SEPARABLE] = [sorted(separable.particles), sorted(separable.verbs)]
        return labels and labels | more

    @staticmethod
    def with_dictionary(labels: Labels, entries: Sequence[tuple[str, str, str]]) -> Labels:
        """A trained parser's labels, with these parts of speech, lower-case words and lemmas."""
        known = {lemma for _, _, lemma in entries}.union(*labels.get(_KNOWN, ()))
        rules = EndingRules(labels.get(_RULES, ())).with_those_of(entries).rules
        return labels | {_KNOWN: [sorted(known)], _RULES: rules}

    @classmethod
    def _examples(cls, sentences: Iterable[Sentence]) -> Iterator[tuple[str, str, str]]:
        for each in sentences:
            if Pos.name in each.gold and not each.is_taught:
                for pos, (word, lemma) in zip(each.gold[Pos.name], cls._pairs(each), strict=True):
                    if pos and lemma:
                        yield pos, _plain(normalized(word)), _plain(normalized(lemma))

    @classmethod
    def _pairs(cls, sentence: Sentence) -> Iterable[tuple[str, Any]]:
        words, gold = sentence.words, sentence.gold
        lemmas = without_particles(words, gold[cls.name], gold.get(Dep.name, ()))
        return zip(words, lemmas, strict=True)

    def values(self, scores: Floats, batch: Batch) -> list[Any]:
        words = [
            normalized(word) or word for sentence in batch.sentences for word in sentence.words
        ]
        lemmas: list[Any] = list(map(self._apply, words, scores.argmax(axis=1).tolist()))
        particles = _particles(batch) if Dep.name in self.needs else {}
        ruled: list[Sequence[str]] = [()] * len(words)
        if Pos.name in self.needs:
            ruled = list(map(self._by_rule, chain(*batch.answers[Pos.name]), map(_plain, words)))
        doubtful = {
            place: words[place]
            for place, (lemma, own) in enumerate(zip(lemmas, ruled, strict=True))
            if not lemma or not self._is_plausible(lemma, own)
        }
        doubtful |= {place: words[place] for place in particles}
        for at, ranking in self._rankings(scores, doubtful):
            lemmas[at] = self._best_lemma(words[at], ranking, ruled[at], at in particles)
        for place, particle in particles.items():
            lemmas[place] = self._separable.joined(particle, lemmas[place] or "")
        if self._separable.verbs:
            self._mend_participles(words, lemmas, scores)
        return [
            lemma if lemma in self._known else self._with_inner_capitals(word, lemma)
            for word, lemma in zip(words, lemmas, strict=True)
        ]

    def _is_plausible(self, lemma: str, ruled: Sequence[str]) -> bool:
        """Without rules, as in the Dutch parsers, any known lemma is."""
        return _plain(lemma) in ruled if ruled else lemma in self._known

    def _with_inner_capitals(self, word: str, lemma: str) -> str:
        """The classes of most names would spoil "McDonald" and "NASA"."""
        is_shouted = word.isupper() and (lemma.islower() or len(word) > _LONGEST_ACRONYM)
        if word[1:] == word[1:].lower() or (is_shouted and word not in self._known):
            return lemma
        return word[: len(lemma)] if word.lower().startswith(lemma.lower()) else lemma

    def _rankings(self, scores: Floats, words: dict[int, str]) -> Iterator[tuple[int, _Ranking]]:
        """Of these words, with their places."""
        if not words:
            return
        rows = numpy.asarray(scores[numpy.array(list(words))])
        for row, word in zip(rows, words.values(), strict=True):
            for number, bonus in self._bonuses(word):
                row[number] += bonus
        tops = (-rows).argpartition(min(_TRIES, rows.shape[1]) - 1, axis=1)[:, :_TRIES]
        tops_scores = numpy.take_along_axis(rows, tops, axis=1).tolist()
        for place, own, numbers in zip(words, tops_scores, tops.tolist(), strict=True):
            yield place, sorted(zip(own, numbers, strict=True), reverse=True)

    def _mend_participles(self, words: list[str], lemmas: list[Any], scores: Floats) -> None:
        """Few trees fit "aangevraagd", so it gets its particle and the lemma of "gevraagd"."""
        verbs, particles, rests = self._separable.verbs, {}, {}
        for place, (word, lemma) in enumerate(zip(words, lemmas, strict=True)):
            if PARTICIPLE_PREFIX in word and (parts := self._separable.split_participle(word)):
                is_no_verb = lemma.istitle() or (lemma == word.lower() and lemma in self._known)
                if not is_no_verb and lemma.removeprefix(parts[0]) not in verbs:
                    particles[place], rests[place] = parts
        for place, ranking in self._rankings(scores, rests):
            for verb in filter(None, (self._apply(rests[place], number) for _, number in ranking)):
                is_known = verb in verbs or particles[place] + verb in self._known
                if is_known and len(verb) >= _SHORTEST and not verb.startswith(PARTICIPLE_PREFIX):
                    lemmas[place] = particles[place] + verb
                    break

    def _best_lemma(
        self, word: str, ranking: _Ranking, ruled: Sequence[str], has_particle: bool
    ) -> str:
        """If no tree fits the word, it stays."""
        best, highest = word, -math.inf
        for score, number in ranking:
            if score + _KNOWN_BONUS + _RULE_BONUS * bool(ruled) <= highest:
                break
            if lemma := self._apply(word, number):
                lemma = self._separable.bare(word, lemma) if has_particle else lemma
                is_known = lemma in self._known or (has_particle and lemma in self._separable.verbs)
                score += _KNOWN_BONUS * is_known + _RULE_BONUS * (_plain(lemma) in ruled)
                if score > highest:
                    best, highest = lemma, score
        if best.islower() and _plain(best) not in ruled:  # No class may make "flee" of "fled".
            return next((lemma for lemma in ruled if lemma in self._known), best)
        return best


def _plain(word: str) -> str:
    """As the rules have it."""
    return word.lower().replace("’", "'")


def _separable_verbs(labels: Labels) -> SeparableVerbs:
    return SeparableVerbs(*map(frozenset, labels.get(_SEPARABLE, ())))


def _particles(batch: Batch) -> dict[int, str]:
    """By their verbs' places among the words of all sentences."""
    found: dict[int, str] = {}
    start = 0
    for sentence, arcs in zip(batch.sentences, batch.answers[Dep.name], strict=True):
        found |= {start + verb: it for verb, it in particles_of(sentence.words, arcs).items()}
        start += len(arcs)
    return found


def _apply(trees: EditTrees, edits: list[tuple[str, int]], word: str, number: int) -> str | None:
    case, tree = edits[number]
    word = word if case == "kept" else word.lower()
    lemma = trees.apply(tree, word)
    if not lemma and "’" in word:  # Treebanks have "l'" and "n't" mostly with a straight one.
        lemma = trees.apply(tree, word.replace("’", "'"))
    return lemma and _CASES[case](lemma.strip())  # CoNLL-U can't hold a space at either end.


@lru_cache(maxsize=1 << 17)
def _edit_tree(word: str, lemma: str) -> str:
    trees = EditTrees(StringStore())
    return trees.tree_to_str(trees.add(word, lemma))
