"""Checks automatic German lemmas against a dictionary, as the teachers' are often no words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from spacy_disco import DiscoError, Tree
from spacy_disco.bundles.credit import Source

SOURCE = Source(
    "simplemma's German dictionary",
    "ODbL, and the open terms of its other sources",
    "Barbaresi, from Měchura's lemmatization lists, Wiktionary and others",
    "https://github.com/adbar/simplemma",
)
_VERBS, _PRONOUNS = ("VERB", "AUX"), ("DET", "PRON")
_UNINFLECTED = ("ADV", "CCONJ", "SCONJ", "INTJ")
_SHORTEST_PART = 4
"""Of a compound's last part, and of what stands before it."""


def dictionary() -> Mapping[str, str]:
    """Each word's lemma. Only the German recipes need its package."""
    try:
        from simplemma.strategies.dictionaries import DefaultDictionaryFactory
    except ImportError as error:
        raise DiscoError('this recipe needs simplemma; run `pip install ".[recipes]"`') from error
    return DefaultDictionaryFactory().get_dictionary("de")


class LemmaChecker:
    """A teacher has seen the context, so its lemma stands unless it is none.

    The dictionary has one lemma for each word, which may be that of another reading. For pronouns
    and verbs the `treebank` comes before it.
    """

    def __init__(self, treebank: Iterable[Tree]) -> None:
        self.dictionary = dictionary()
        self.headwords = frozenset(map(_with_sharp_s, set(self.dictionary.values())))
        self.usual: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
        for tree in treebank:
            for word, lemma, pos in zip(tree.words, tree.lemmas, tree.pos, strict=True):
                if lemma and pos in (*_VERBS, *_PRONOUNS, "ADP", "NUM"):
                    self.usual[word.lower(), pos in _VERBS][lemma] += 1

    def __call__(self, tree: Tree) -> Tree:
        columns = zip(tree.words, tree.lemmas, tree.pos, tree.morphology, strict=True)
        lemmas = [
            lemma and self.lemma(word, lemma, pos, "Number=Plur" in (features or ""))
            for word, lemma, pos, features in columns
        ]
        return tree.replace(lemmas=lemmas)

    def lemma(self, word: str, lemma: str, pos: str | None, is_plural: bool = False) -> str:
        if pos == "NOUN":
            return _in_new_spelling(word, self._noun(word, lemma, is_plural))
        if pos == "ADJ":
            return _in_new_spelling(word, self._adjective(word.lower(), lemma))
        if pos in _VERBS:
            return self._verb(word.lower(), lemma)
        if pos == "X":  # Such as the abbreviation "u.", for which a teacher gives "NATO".
            return lemma if lemma.lower() == word.lower() else word
        if pos in _UNINFLECTED:
            return lemma if lemma.lower() == word.lower() else word.lower()
        return lemma if pos == "PROPN" else self._function_word(word.lower(), lemma, pos)

    def _noun(self, word: str, lemma: str, is_plural: bool) -> str:
        """A compound that the dictionary lacks inflects as its last part does."""
        if word.isupper() or not word[0].isupper():
            return lemma
        lemma = lemma[0].upper() + lemma[1:]
        for cut in (0, *range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)):
            last, own = word[cut:].capitalize(), lemma[cut:].capitalize()
            if (listed := self.dictionary.get(last, "")).istitle():
                is_left_plural = is_plural and own == last and own not in self.headwords
                if own in self.dictionary and not is_left_plural:
                    return lemma
                return word[:cut] + (listed if word[cut].isupper() else listed.lower())
        return lemma

    def _adjective(self, word: str, lemma: str) -> str:
        listed = self.dictionary.get(word, "")
        is_verb = listed.endswith(("en", "rn", "ln")) and not word.startswith(listed)
        is_none = lemma not in self.dictionary and lemma.lower() != word
        return listed if is_none and listed.islower() and not is_verb else lemma

    def _verb(self, word: str, lemma: str) -> str:
        # "geschlossen" is a headword too, but as an adjective.
        is_left_participle = lemma == word and f"{word}em" in self.dictionary
        if _is_infinitive(lemma) and lemma in self.headwords and not is_left_participle:
            return lemma
        usual = (each for each, _ in self.usual[word, True].most_common())
        choices = map(_with_sharp_s, (*usual, self.dictionary.get(word, ""), lemma.lower()))
        return next((it for it in choices if _is_infinitive(it) and it in self.headwords), lemma)

    def _function_word(self, word: str, lemma: str, pos: str | None) -> str:
        if usual := self.usual[word.replace("’", "'"), False]:
            return lemma if lemma in usual else usual.most_common(1)[0][0]
        listed = self.dictionary.get(word, "")
        return listed if pos in _PRONOUNS and listed.islower() else lemma


def _is_infinitive(lemma: str) -> bool:
    return lemma.islower() and lemma.endswith("n")


def _with_sharp_s(lemma: str) -> str:
    """The dictionary has some verbs in Swiss spelling, as "schliessen"."""
    return re.sub("(?<=ie|ei)ss(?=en$)", "ß", lemma)


def _in_new_spelling(word: str, lemma: str) -> str:
    """spaCy's pipelines learned from text of the 1990s, and give "Fluß" for "Flüsse"."""
    return lemma.replace("ß", "ss") if "ss" in word and "ß" not in word else lemma
