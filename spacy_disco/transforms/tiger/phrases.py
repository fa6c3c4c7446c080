"""The phrases that one word heads, from the inside out."""

from .parts import Part, phrase
from .tags import ADJECTIVES, ADPOSITIONS, DETERMINERS, FINITE, NOUNS, PRONOUNS, VERBS, names

_UNITS = {"PNC": "PN", "NMC": "NM", "ADC": "MTA", "UC": "CH", "AVC": "AVP"}
_PLACES = names("Straße Allee Chaussee Platz Weg Tor See Heide Wald Feld Land Bucht Dom Mauer")
_COORDINATED = names("S NP VP PP AP AVP VZ AC CP")
_KINDS = {
    **dict.fromkeys(VERBS, "VP"),
    **dict.fromkeys(FINITE, "S"),
    **dict.fromkeys(NOUNS | PRONOUNS | {"PN", "CH"}, "NP"),
    **dict.fromkeys(ADJECTIVES | DETERMINERS | {"NM", "AA", "MTA"}, "AP"),
    **dict.fromkeys(ADPOSITIONS, "AC"),
    "KOUS": "CP",
    **{kind: kind for kind in _COORDINATED},
    **{"C" + kind: kind for kind in _COORDINATED},
}
"""What a word or a phrase counts as in a coordination. All else is adverbial."""


def build(head: Part, dependents: list[Part]) -> Part:
    """A name or the like is innermost. Around it go its phrase, a coordination, and a quotation."""

    def take(*functions: str) -> list[Part]:
        taken = [part for part in dependents if part.function in functions]
        dependents[:] = [part for part in dependents if part not in taken]
        return taken

    for function, label in _UNITS.items():
        if members := take(function):
            head = phrase(label, head, function, members)
    if adjective := _naming_adjective(head, dependents):
        dependents.remove(adjective)
        head = phrase("PN", phrase("NP", head, "NK", [adjective]), "PNC", [])
    if particles := take("PM"):
        head = phrase("AA" if particles[0].text.lower() == "am" else "VZ", head, "HD", particles)
    quoted, joined = take("RS"), take("CJ", "CD")
    if any(part.function == "CJ" for part in joined):
        top = _coordination(head, dependents, joined)
    else:
        top = _plain(head, dependents + joined)
    return phrase("DL", top, "DH", quoted) if quoted else top


def _naming_adjective(head: Part, dependents: list[Part]) -> Part | None:
    """`das Rote Kreuz`. An adjective in -er always has a capital, so it needs a kind of place."""
    for part in dependents:
        is_before = part.label == "ADJA" and 0 < part.word == head.word - 1
        if is_before and head.label == "NN" and part.text[0].isupper():
            is_first = part is dependents[0] and head.function != "NK"
            is_name = head.text in _PLACES if part.text.endswith("er") else not is_first
            return part if is_name else None
    return None


def _plain(head: Part, dependents: list[Part]) -> Part:
    if not dependents:
        return head
    functions = {part.function for part in dependents}
    holds_place = "RE" in functions
    if head.tag in FINITE:
        return phrase("S", head, "HD", dependents)
    if head.tag in VERBS:
        return phrase("S" if "SB" in functions else "VP", head, "HD", dependents)
    if _is_verbless_clause(head, dependents):
        for part in dependents:
            part.function = "SB" if part.function in ("OC", "RE") else part.function
        return phrase("S", head, "MO" if _kind(head) == "AVP" else "PD", dependents)
    if head.tag in ADPOSITIONS:
        return phrase("PP", head, "AC", [inner for part in dependents for inner in _opened(part)])
    if head.tag == "PROAV" and (holds_place or "AC" in functions):
        return phrase("PP", head, "PH" if holds_place else "AC", dependents)
    if head.tag in NOUNS | PRONOUNS or "NK" in functions:
        return phrase("NP", head, "PH" if holds_place else "NK", dependents)
    label = "AP" if head.tag in ADJECTIVES | DETERMINERS else "AVP"
    return phrase(label, head, "PH" if holds_place else "HD", dependents)


def _is_verbless_clause(head: Part, dependents: list[Part]) -> bool:
    """`Gut, dass wir reden`, `Und nun?`, `wenn nötig`"""
    functions = {part.function for part in dependents}
    if head.function == "ROOT" and head.tag == "ADJD" and functions & {"OC", "RE"}:
        return True
    return head.tag not in ADPOSITIONS and bool(functions & {"SB", "JU", "CP"})


def _opened(part: Part) -> tuple[Part, ...]:
    """A PP has no NP inside it."""
    return part.children if part.function == "NK" and part.label == "NP" else (part,)


def _coordination(head: Part, dependents: list[Part], joined: list[Part]) -> Part:
    others = [part for part in joined if part.function == "CJ"]
    shared = _shared(head, dependents, others)
    first = _plain(head, [part for part in dependents if part not in shared])
    # A verb that shares its dependents with another is a clause or a VP all the same.
    if any(part.label in ("S", "VP") for part in (first, *others)):
        first = _as_phrase(first)
        joined = [_as_phrase(part) for part in joined]
        others = [part for part in joined if part.function == "CJ"]
    kinds = {_kind(part) for part in (first, *others) if part.label != "TRUNC"} or {"NP"}
    label = "C" + kinds.pop() if len(kinds) == 1 else "CS" if kinds == {"S", "NP"} else "CO"
    return _plain(phrase(label, first, "CJ", joined), shared)


def _as_phrase(part: Part) -> Part:
    if part.tag not in VERBS or (part.children and part.label != "VZ"):
        return part
    return phrase("S" if part.tag in FINITE else "VP", part, "HD", [])


def _shared(head: Part, dependents: list[Part], others: list[Part]) -> list[Part]:
    """The head's dependents that belong to the whole coordination: `die Damen und Herren`."""
    if head.tag in VERBS | ADPOSITIONS:
        return []
    last = others[-1]
    if last.word < head.word:
        return [part for part in dependents if not last.word < part.word < head.word]
    has_determiner = any(child.tag in DETERMINERS for child in last.children)
    return [
        part
        for part in dependents
        if part.word > last.word
        or (
            part.word < head.word
            and not has_determiner
            and _kind(last) == _kind(head)
            and (part.tag in DETERMINERS or not last.children)
        )
    ]


def _kind(part: Part) -> str:
    return _KINDS.get(part.label, "AVP")
