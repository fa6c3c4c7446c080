"""What a word's last letters say about its lemma. The network hardly sees them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from os.path import commonprefix

_START = " "
"""It stands before each word, so that a whole word is an ending too."""
_LEAST_WORDS = 2
"""An ending needs so many distinct words for a rule. Otherwise each has a rule of its own."""
_LEAST_SHARE = 0.1
"""A word's rarer lemmas are taken for slips."""
_LETTER_BONUS, _SAME_WORD_BONUS = 3.0, 10.0
"""What a class gains for each letter after the first that it replaces at the word's end, and if
this is the very word that the class is stored with."""
LONGEST = 100
"""Of a longer word, only so many last letters count."""

_Edit = tuple[str, str]
"""An ending, and what replaces it."""
_UNCHANGED: _Edit = "", ""


class EndingRules:
    """Rules such as "a verb's -ied becomes -y". The longest ending that has a rule decides.

    Each is a part of speech, an ending and its replacement. Words and lemmas are in lower case.
    """

    def __init__(self, rules: Iterable[Sequence[str]] = ()) -> None:
        self._replacements: dict[tuple[str, str], list[str]] = {}
        for pos, ending, replacement in rules:
            self._replacements.setdefault((pos, ending), []).append(replacement)

    @property
    def rules(self) -> list[list[str]]:
        return sorted([*key, each] for key, own in self._replacements.items() for each in own)

    def lemmas(self, pos: str, word: str) -> list[str]:
        """Only a word that was seen with several has several."""
        word = _START + word
        for cut in range(max(0, len(word) - LONGEST), len(word) + 1):
            if replacements := self._replacements.get((pos, word[cut:])):
                return [(word[:cut] + each)[1:] for each in replacements]
        return [word[1:]]

    def with_those_of(self, examples: Iterable[tuple[str, str, str]]) -> "EndingRules":
        """From parts of speech, words and lemmas. Old rules stay, and only gain exceptions."""
        seen: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        for pos, word, lemma in examples:
            if len(word) < LONGEST:
                seen[pos][word][lemma] += 1
        general = (
            [pos, *it] for pos, words in seen.items() for it in _general_rules(_edits(words))
        )
        found = EndingRules(self.rules or general)
        for pos, words in seen.items():
            for word, counts in words.items():
                usual = [it for it, n in counts.items() if n >= _LEAST_SHARE * counts.total()]
                if usual and not set(usual) <= set(found.lemmas(pos, word)):
                    found._replacements[pos, _START + word] = [_START + it for it in usual]
        return found


def _general_rules(
    edits: dict[str, _Edit], ending: str = "", inherited: _Edit = _UNCHANGED
) -> Iterator[_Edit]:
    """For these words, which have the `ending`: where most differ from a shorter ending's rule."""
    votes = Counter(edits.values())
    fitting = (edit for edit, _ in votes.most_common() if len(edit[0]) <= len(ending))
    best = next(fitting, inherited)
    if votes[best] > votes[inherited] and votes[best] >= _LEAST_WORDS:
        inherited = best
        yield ending, ending.removesuffix(best[0]) + best[1]
    if len(edits) - votes[inherited] >= _LEAST_WORDS:
        longer: dict[str, dict[str, _Edit]] = defaultdict(dict)
        for word, edit in edits.items():
            longer[word[-len(ending) - 1 :]][word] = edit
        for own, group in longer.items():
            yield from _general_rules(group, own, inherited)


def _edits(lemmas: dict[str, Counter[str]]) -> dict[str, _Edit]:
    """What makes each word's commonest lemma."""
    return {_START + word: _edit(word, own.most_common(1)[0][0]) for word, own in lemmas.items()}


def _edit(word: str, lemma: str) -> _Edit:
    stem = commonprefix([word, lemma])  # noqa: RUF071 (these are words, not paths)
    return word.removeprefix(stem), lemma.removeprefix(stem)


class ClassEndings:
    """Finds the classes that a word's letters speak for, where the network finds them unlikely.

    A long ending seldom fits by chance: if replacing "-iennent" makes a known lemma of French
    "tiennent", that is likely to be right.
    """

    def __init__(
        self,
        labels: Iterable[Sequence[str]],
        apply: Callable[[str, int], str | None],
        known: frozenset[str],
    ) -> None:
        self._apply, self._known = apply, known
        self._classes: dict[str, list[tuple[int, str]]] = {}
        for number, (_, word, lemma) in enumerate(labels):
            ending = _edit(word, lemma)[0].lower()
            self._classes.setdefault(ending, []).append((number, word.lower()))

    def bonuses(self, word: str) -> list[tuple[int, float]]:
        """With the numbers of the classes that replace an ending, and so make a known lemma."""
        lower = word.lower()
        return [
            (number, _LETTER_BONUS * (letters - 1) + _SAME_WORD_BONUS * (own == lower))
            for letters in range(1, min(len(lower), LONGEST) + 1)
            for number, own in self._classes.get(lower[-letters:], ())
            if (letters > 1 or own == lower) and self._apply(word, number) in self._known
        ]
