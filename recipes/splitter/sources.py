"""From raw text and treebanks to paragraphs of sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

Paragraph = list[str]

_BREAK = re.compile(r"""(\S*?)([.?!]+)["”“’'»«)\]]* (?=["“„‘'»«(]*(\w+))""")
_WHOLE_SENTENCE = re.compile(r"""["“„‘'»«(]*[^\W_].*[.?!]["”“’'»«)]*""")
_DAMAGED = re.compile(r"""[a-z]{2}[.?!]"? ?"[A-Z]|[a-z]{3}[.?!][A-Z][a-z]|\(\(|[=|{}]""")
_LONGEST = 500


def treebank_paragraphs(text: str) -> Iterator[Paragraph]:
    """A CoNLL-U file's paragraphs, by its `newpar` and `newdoc` marks or by Lassy's ids."""
    paragraph: Paragraph = []
    last = None
    for sentence in text.strip().split("\n\n"):
        notes = dict(re.findall(r"(?m)^# (\w+)[^=\n]*(?:= (.*))?$", sentence))
        place = notes.get("sent_id", "").rpartition(".s.")[0]
        if paragraph and (place != last or notes.keys() & {"newpar", "newdoc", "newdoc_id"}):
            yield paragraph
            paragraph = []
        paragraph.append(notes["text"])
        last = place
    if paragraph:
        yield paragraph


def untokenized(line: str) -> str:
    line = re.sub(r" ([.,;:?!)%])", r"\1", line).replace("( ", "(")
    return re.sub(r'" (.*?) "', r'"\1"', line).replace(" ' s ", "'s ")


def sentence_key(text: str) -> str:
    """The same for a sentence however it is tokenized."""
    return re.sub(r"[\W_]+", "", text.lower())


class CarefulSplitter:
    """Splits edited prose by its own statistics, after Kiss and Strunk's Punkt.

    A full stop after an abbreviation or a small number ends a sentence only before a word that is
    seldom capitalized elsewhere.
    """

    def __init__(self, lines: Iterable[str], abbreviations: Iterable[str], ordinals: bool) -> None:
        self.counts: Counter[str] = Counter()
        self.inside: Counter[str] = Counter()
        self.before_lower: Counter[str] = Counter()
        for line in lines:
            self.counts.update(line.replace("(", " ").split())
            self.inside.update(re.findall(r"(?<=[a-z,] )[A-ZÄÖÜ]\w*", line))
            self.before_lower.update(re.findall(r"\b(\w+)\. [a-z\d]", line))
        self.abbreviations = set(abbreviations)
        self.ordinals = ordinals

    def __call__(self, line: str) -> Iterator[Paragraph]:
        """The runs of sentences in the line that look sound."""
        cuts = [match.end() for match in _BREAK.finditer(line) if self._ends(match)]
        paragraph: Paragraph = []
        for start, end in zip([0, *cuts], [*cuts, len(line)], strict=True):
            if self._is_sound(sentence := line[start:end].strip()):
                paragraph.append(sentence)
            elif paragraph:
                yield paragraph
                paragraph = []
        if paragraph:
            yield paragraph

    def _ends(self, match: re.Match[str]) -> bool:
        word, stop, following = match.groups()
        word = word.lstrip("(\"“„‘'")
        if following[0].islower():
            return False
        if word and not stop.startswith("..") and (stop != "." or not self._is_abbreviation(word)):
            return True
        anywhere = self.counts[following] + self.counts[f"{following},"]
        return not following.isdigit() and anywhere > 8 * (self.inside[following] + 1)

    def _is_abbreviation(self, word: str) -> bool:
        if word.isdigit():
            return self.ordinals and len(word) < 4
        if len(word) == 1 or re.fullmatch(r"(\w{1,2}\.)+[^\W\d]{1,3}|[IVX]+", word):
            return True
        dotted = self.counts[f"{word}."]
        if f"{word}." in self.abbreviations:
            return dotted >= self.counts[word] or word.istitle()
        return dotted > 4 * self.counts[word] and self.before_lower[word] > max(1, dotted / 5)

    def _is_sound(self, sentence: str) -> bool:
        return (
            len(sentence) < _LONGEST
            and _WHOLE_SENTENCE.fullmatch(sentence) is not None
            and not sentence[0].islower()
            and not _DAMAGED.search(sentence)
            and not re.match(r"\w{1,3}\.$|\d+\. ", sentence)
            and sentence.count("(") == sentence.count(")")
        )


def without(paragraphs: Iterable[Sequence[str]], keys: set[str]) -> list[Paragraph]:
    """The paragraphs less the sentences that have one of the keys."""
    kept = ([text for text in texts if sentence_key(text) not in keys] for texts in paragraphs)
    return [paragraph for paragraph in kept if paragraph]
