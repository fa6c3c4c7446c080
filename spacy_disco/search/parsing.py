"""From a pattern's text to its conditions, or to an error that points at the place."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

import lark
from wcwidth import wcswidth

from ..errors import PatternError
from .attributes import COMPARISONS, FLAGS, NUMBERS, TEXTS
from .conditions import Both, Condition, Description, Either, Name, Not, Reference, Related, Texts
from .index import Index
from .relations import find_relation

_MAX_PARTS = 200
"""Reading and matching recurse on a pattern's parts."""
_WILDCARDS = ("__", "*")
_EXPECTED = {
    "LABEL": 'a label, a "string" or a /regular expression/',
    "RELATION": "a relation",
    "KEY": "a test",
    "COMPARISON": "a comparison",
    "VALUE": "a value",
    "RPAR": "')'",
    "RSQB": "']'",
    "RBRACE": "'}'",
}


def parse_pattern(text: str) -> Condition:
    try:
        syntax = _parser().parse(text)
    except lark.UnexpectedInput as error:
        raise _syntax_error(text, error) from None
    if len(list(syntax.iter_subtrees())) > _MAX_PARTS:
        raise _error(text, len(text), "the pattern has too many parts")
    referred_to = {str(part.children[0])[1:] for part in syntax.find_data("reference")}
    return _Reader(text, referred_to).read(syntax)


@cache
def _parser() -> lark.Lark:
    return lark.Lark.open("grammar.lark", rel_to=__file__, parser="lalr")


def _syntax_error(text: str, error: lark.UnexpectedInput) -> PatternError:
    at_end = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
    position = len(text.rstrip()) if at_end else error.pos_in_stream or 0
    # The parser that failed has closed some rules already, and so would accept less.
    parser = _parser().parse_interactive(text[:position])
    parser.exhaust_lexer()
    accepted = parser.accepts()
    character = text[position : position + 1]
    if character in ('"', "/") and "STRING" in accepted:
        return _error(text, position, f"this {character} is never closed")
    expected = ", or ".join(wording for name, wording in _EXPECTED.items() if name in accepted)
    hint = "; quote a label or word with such characters" if character in set("$%.,:;&@^") else ""
    return _error(text, position, f"expected {expected}{hint}")


def _error(text: str, position: int, cause: str) -> PatternError:
    line = "".join(character if character.isprintable() else " " for character in text)
    caret = " " * wcswidth(line[:position]) + "^"
    return PatternError(
        f"the pattern, column {position + 1}: {cause}\n  {line}\n  {caret}", position
    )


class _Reader:
    """Reads left to right. Each rule of the grammar that makes a condition has a method."""

    def __init__(self, text: str, referred_to: set[str]) -> None:
        self._text = text
        self._referred_to = referred_to
        self._given: set[str] = set()
        self._certain: set[str] = set()
        """The given names that have a node whichever alternatives match."""

    def read(self, syntax: lark.Tree) -> Condition:
        return getattr(self, syntax.data)(*syntax.children)

    def both(self, *parts: lark.Tree) -> Condition:
        return Both(*map(self.read, parts))

    def either(self, *parts: lark.Tree) -> Condition:
        before = self._given, self._certain
        conditions, given, certain = [], [], []
        for part in parts:
            self._given, self._certain = before
            conditions.append(self.read(part))
            given.append(self._given)
            certain.append(self._certain)
        self._given, self._certain = set.union(*given), set.intersection(*certain)
        return Either(*conditions) if len(conditions) > 1 else conditions[0]

    start = either

    def negation(self, _: lark.Token, part: lark.Tree) -> Condition:
        before = self._given, self._certain
        condition = Not(self.read(part))
        self._given, self._certain = before
        return condition

    def related(self, symbol: lark.Token, target: lark.Tree) -> Condition:
        relation = find_relation(str(symbol))
        if relation is None:
            raise self._error(symbol, f"there is no relation '{symbol}'")
        return Related(relation, self.read(target))

    def reference(self, name: lark.Token) -> Condition:
        if name[1:] not in self._certain:
            cause = "only some alternatives name" if name[1:] in self._given else "nothing names"
            raise self._error(name, f"{cause} a node '{name[1:]}' before this, outside a negation")
        return Reference(name[1:])

    def node(self, *parts: Any) -> Condition:
        found = {part.data: part.children for part in parts if isinstance(part, lark.Tree)}
        texts: list[Any] = found.get("texts", [_WILDCARDS[0]])
        negated = texts[0] == "!"
        description = Description(
            None if set(texts) & set(_WILDCARDS) else self._texts(texts[negated:]),
            negated,
            [self._test(*test.children) for test in found.get("tests", ())],
        )
        if isinstance(parts[-1], lark.Tree):
            return description
        name = parts[-1][1:]
        if name in self._given:
            raise self._error(
                parts[-1], f"two nodes are named '{name}'; ={name} alone refers to one"
            )
        self._given, self._certain = self._given | {name}, self._certain | {name}
        return Both(description, Name(name, name in self._referred_to))

    def _texts(self, tokens: list[lark.Token]) -> Texts:
        literals, expressions = set(), []
        for token in tokens:
            text = token.removeprefix("i@") if token.type in ("STRING", "REGEX") else str(token)
            flags = re.IGNORECASE if text != token else re.NOFLAG
            if token.type == "REGEX":
                flags |= re.IGNORECASE if text.endswith("i") else re.NOFLAG
                expressions.append(self._expression(token, flags))
            elif token.type == "STRING":
                text = re.sub(r'\\(["\\])', r"\1", text[1:-1])
                if flags:
                    expressions.append(re.compile(rf"\A{re.escape(text)}\Z", flags))
                literals.add(text)
            elif text.startswith("@"):
                expressions.append(re.compile(rf"\A{re.escape(text[1:])}(?![^-=])"))
            else:
                literals.add(text)
        return Texts(frozenset(literals), tuple(expressions))

    def _expression(self, token: lark.Token, flags: re.RegexFlag) -> re.Pattern[str]:
        start = token.index("/") + 1
        try:
            return re.compile(token[start : token.rindex("/")], flags)
        except re.error as error:
            cause = f"the regular expression is wrong: {error.msg}"
            raise self._error(token, cause, start + (error.pos or 0)) from None
        except (OverflowError, RecursionError, ValueError):
            raise self._error(token, "the regular expression can't be compiled") from None

    def _test(self, key: lark.Token, *rest: Any) -> Callable[[Index, int], bool]:
        if key == "!":
            test = self._test(*rest)
            return lambda index, node: not test(index, node)
        if key in FLAGS:
            if rest:
                raise self._error(rest[0], f"'{key}' takes no value")
            return FLAGS[key]
        if key in TEXTS:
            return self._text_test(key, *rest)
        if key in NUMBERS:
            return self._number_test(key, *rest)
        known = ", ".join([*FLAGS, *TEXTS, *NUMBERS])
        raise self._error(key, f"there is no test '{key}'; there are {known}")

    def _text_test(self, key: lark.Token, *rest: Any) -> Callable[[Index, int], bool]:
        values = TEXTS[key]
        if not rest:
            return lambda index, node: bool(values(index, node))
        if rest[0] != "=":
            raise self._error(rest[0], f"'{key}' is compared with '='")
        texts = self._texts(rest[1].children)
        return lambda index, node: bool(texts.among(values(index, node)))

    def _number_test(self, key: lark.Token, *rest: Any) -> Callable[[Index, int], bool]:
        tokens = rest[1].children if rest else [key]
        if len(tokens) > 1 or not re.fullmatch(r"[0-9]*\.?[0-9]+", tokens[0]):
            raise self._error(tokens[-1], f"'{key}' is compared with one number, as in {key}>0")
        value, compare, number = NUMBERS[key], COMPARISONS[rest[0]], float(tokens[0])
        return lambda index, node: (own := value(index, node)) is not None and compare(own, number)

    def _error(self, token: lark.Token, cause: str, offset: int = 0) -> PatternError:
        return _error(self._text, (token.start_pos or 0) + offset, cause)
