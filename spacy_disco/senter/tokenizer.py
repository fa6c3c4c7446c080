"""spaCy's tokenizer, with what typed text needs besides.

spaCy's rules run on the clean text, with straight apostrophes, and only between the
pieces that are tokens anyway, such as emoji.
"""

from collections.abc import Callable, Iterator
from typing import Any

import regex
from spacy.attrs import IDX, LENGTH, NORM
from spacy.language import Language, create_tokenizer
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..errors import DiscoError
from .cleaning import CleanText, Piece, as_typed, cleaned, doc_of_pieces

NAME = "spacy_disco.Tokenizer.v1"
MAX_STRETCH = 200
"""More characters with no space stay one token, as spaCy's rules take quadratic time on them."""
_CACHED_WORDS = 50_000
"""spaCy's cache never drops a word, and at its own size it is full after a few dozen articles."""

_PICTURE = (
    r"[\p{Extended_Pictographic}\p{Emoji_Modifier}]"
    r"[\p{Emoji_Modifier}\uFE0E\uFE0F\U000E0020-\U000E007F]*+"
)
EMOJI = rf"\p{{Regional_Indicator}}{{1,2}}|[#*0-9]\uFE0F?\u20E3|{_PICTURE}(?:\u200D{_PICTURE})*+"
_MARK = r"[[\p{P}\p{S}]--[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}]]"
_ADDRESS = r"(?:https?://|www\.)[!-;=-~]*+(*SKIP)(*FAIL)"
_TAG = r"</?[A-Za-z][A-Za-z0-9]{0,9}/?>"
_STOP_WITH_NO_SPACE = r"(?<=\p{L})[?!]{1,9}(?=\p{Lu}\p{L}{0,40}+(?![=&\d]))"
_PENN_QUOTE = r"(?<!`)``(?!`)"
_INNER_BRACKET = (
    r"[(\[{](?<=\w[^\s\w]{0,2}.)(?=[^\s\w]?\w)|[)\]}](?<=\w[^\s\w]?.)(?=[^\s\w]{0,2}\w)"
)
# Two or three hyphens as a dash, but not in an option (`--model`) or a price (`5,--`).
_DASH = r"---?+(?<!-{4})(?!-)(?:(?=\p{Lu})|(?<=\p{L}[.,;:!?][\"'”]?-+)|(?<=\p{L}-+)(?!\w))"
_MAY_START = r"(?=[^a-zA-Z ]|http|www)"
"""Only an address starts with an ASCII letter, and nothing with a space. So those are skipped."""
_WHOLE = regex.compile(
    rf"{_MAY_START}(?:{_ADDRESS}|{EMOJI}|{_TAG}|{_STOP_WITH_NO_SPACE}|{_PENN_QUOTE}"
    rf"|{_MARK}{{12,}}+|{_INNER_BRACKET}|{_DASH})",
    regex.VERSION1,
)
_PAIR_IN_WORD = regex.compile(
    r"\((?:(?<=\p{L}.)-?\p{Ll}{1,5}\)|(?<=_.)[^\s()]{1,80}\)|\p{L}{1,8}-?\)(?=\p{Ll}))"
    r"|\[(?:(?<=\p{L}.)(?:\p{Ll}{1,5}|\d{1,2})\]|\p{L}{1,8}\](?=\p{Ll}))"
)
"""Brackets that are a part of a word, as in `bag(s)`, `[t]he` and Wikipedia's addresses."""
_STRETCH = regex.compile(rf"(?<!\S)\S{{{MAX_STRETCH + 1},}}+")
_SURROGATE = regex.compile(r"\p{Cs}")
_ENGLISH_PREFIXES = (
    "anti|bi|co|counter|de|e|ex|inter|intra|macro|micro|mid|mini|mis|multi|neo|non|post|pre|pro|"
    "pseudo|re|semi|sub|tri|ultra|un"
)
_INSIDE_WORDS = {
    "en": regex.compile(rf"(?i)-(?<=(?<![\w-])(?:{_ENGLISH_PREFIXES})-)(?=\p{{L}})"),
    "nl": regex.compile(r"['‘](?<![\w'].)(?:(?=[sStT]-\p{L})|(?=[stnk] ))"),
}
"""Marks that spaCy cuts at, though the language's treebank has them inside a word."""


class TypedTokenizer(Tokenizer):
    """It holds the same rules as spaCy's, and is saved in the same way."""

    def __call__(self, text: str) -> Doc:
        if broken := _SURROGATE.search(text):
            before = text[max(0, broken.start() - 20) : broken.start()]
            raise DiscoError(
                f"character {broken.start()} of the text (after {before!r}) is the lone surrogate "
                f"U+{ord(broken[0]):04X}, which is no valid Unicode"
            )
        clean = cleaned(CleanText.of(text), self.vocab.lang)
        doc = self._cut(clean.text)
        return doc if clean.text == text else as_typed(text, clean, doc)

    def _cut(self, text: str) -> Doc:
        straight = masked = text.replace("’", "'").replace("ʼ", "'")
        if inside := _INSIDE_WORDS.get(self.vocab.lang):
            masked = inside.sub("x", masked)
        if "(" in text or "[" in text:
            masked = _PAIR_IN_WORD.sub(lambda pair: "x" * len(pair[0]), masked)
        whole = list(_whole_tokens(masked))
        if not whole and masked == text:
            return super().__call__(text)
        pieces: list[Piece] = []
        done = 0
        for start, end in [*whole, (len(text), len(text))]:
            if masked[done:start].strip():
                rows = super().__call__(masked[done:start]).to_array([IDX, LENGTH, NORM])
                for offset, length, norm in rows.tolist():
                    first, last = done + offset, done + offset + length
                    if not (word := masked[first:last]).isspace():
                        pieces.append((first, last, norm if word == straight[first:last] else 0))
            if start < end:
                pieces.append((start, end, 0))
            done = end
        return doc_of_pieces(self.vocab, text, pieces)


def _whole_tokens(text: str) -> Iterator[tuple[int, int]]:
    done = 0
    for start, end in [*(match.span() for match in _WHOLE.finditer(text)), (len(text), None)]:
        if start - done > MAX_STRETCH:
            for match in _STRETCH.finditer(text[done:start]):
                yield done + match.start(), done + match.end()
        if end is not None:
            yield start, end
            done = end


def use_tokenizer(nlp: Language) -> Language:
    """Give the pipeline the tokens of `spacy-disco parse`. Rules that it was given stay."""
    if not isinstance(nlp.tokenizer, TypedTokenizer):
        nlp.tokenizer = _typed(nlp.tokenizer)
    nlp.config["nlp"]["tokenizer"] = {"@tokenizers": NAME}
    return nlp


def has_default_tokenizer(nlp: Language) -> bool:
    """Whether the pipeline has spaCy's tokenizer for its language, with no rule changed."""
    if type(nlp.tokenizer) is not Tokenizer:
        return False
    return _settings(nlp.tokenizer) == _settings(create_tokenizer()(nlp))


def make_tokenizer() -> Callable[[Language], Tokenizer]:
    """`spacy_disco.Tokenizer.v1`"""
    return _for_language


def _for_language(nlp: Language) -> Tokenizer:
    return _typed(create_tokenizer()(nlp))


def _typed(tokenizer: Any) -> TypedTokenizer:
    if type(tokenizer) is not Tokenizer:
        raise DiscoError(
            f"{NAME} builds on spaCy's rule-based Tokenizer, and this pipeline has a "
            f"{type(tokenizer).__name__}"
        )
    return TypedTokenizer(
        tokenizer.vocab,
        tokenizer.rules,
        *_functions(tokenizer),
        faster_heuristics=tokenizer.faster_heuristics,
        max_cache_size=_CACHED_WORDS,
    )


def _functions(tokenizer: Tokenizer) -> list[Any]:
    names = ("prefix_search", "suffix_search", "infix_finditer", "token_match", "url_match")
    return [getattr(tokenizer, name) for name in names]


def _settings(tokenizer: Tokenizer) -> list[Any]:
    """A compiled pattern equals another with the same text, which their methods don't."""
    patterns = [getattr(function, "__self__", function) for function in _functions(tokenizer)]
    return [tokenizer.rules, *patterns]
