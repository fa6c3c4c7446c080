"""What is packed into a label, and how brackets are spelled."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...trees.words import BRACKET_NAMES

_BRACKET_NAME = re.compile("|".join(BRACKET_NAMES))
_WITH_HYPHENS = re.compile(r"-[^-]*-|-+|[RP]-SIMPX|EN-ADD|multi-sentence")
_SUFFIX = re.compile(r"([-=])([^-=]*)")
_SPMRL = re.compile(r"(.+?)##(.*)##(.*)")


class Label(NamedTuple):
    name: str
    function: str | None = None
    number: str | None = None
    """The index that ties it to a trace."""
    lemma: str | None = None
    morphology: str | None = None


@lru_cache(maxsize=4096)
def penn_label(text: str) -> Label:
    """`NP-SBJ-1=2` has the name NP, the function SBJ and the index 1.

    SPMRL's treebanks add a lemma and morphology, as in `DET##lem=le|g=m##`.
    """
    lemma = morphology = None
    if spmrl := _SPMRL.fullmatch(text):
        text, features = spmrl[1] + spmrl[3], unescape(spmrl[2]).split("|")
        lemma = next((part[4:] for part in features if part.startswith("lem=")), None) or None
        others = [part for part in features if part not in ("", "_") and part[:4] != "lem="]
        morphology = "|".join(others) or None
    named = _WITH_HYPHENS.match(text)
    rest = text[named.end() :] if named else unescape(text)
    head = re.match(r"[^-=]*" if named else r".[^-=]*", rest)
    name = (named[0] if named else "") + (head[0] if head else "")
    functions, index = [], None
    for mark, part in _SUFFIX.findall(rest, head.end() if head else 0):
        if not part.isdigit():
            functions.append(part)
        elif mark == "-":
            index = part
    return Label(name, "-".join(functions) or None, index, lemma, morphology)


def unescape(text: str) -> str:
    return _BRACKET_NAME.sub(lambda name: BRACKET_NAMES[name[0]], text) if "B-" in text else text


def escape(text: str) -> str:
    return text.replace("(", "-LRB-").replace(")", "-RRB-")
