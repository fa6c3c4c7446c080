"""Clauses and comparisons that stand apart from the word that they belong to."""

import re
from collections.abc import Callable
from functools import partial

from .arcs import Arcs
from .clauses import is_complement
from .tags import DETERMINERS, NOUNS, PUNCTUATION, VERBS, names

_PLACEHOLDER = re.compile("dar?(an|auf|aus|bei|durch|für|gegen|in|mit|nach|über|um|vo[nr]|zu)")
_EQUAL = names("so ebenso genauso solche solch gleiche gleichen ähnlich")
_UNEQUAL = names("mehr weniger eher lieber anders andere anderes anderen anderer")
_ADVERBIAL = names("dabei damit danach darum dadurch dagegen")


def find_antecedents(arcs: Arcs) -> None:
    """A relative clause needs a noun that agrees with its pronoun. The nearest is taken."""
    for word, head in arcs:
        if arcs.relations[word] != "RC":
            continue
        start = arcs.start(word)
        opening = range(start, min(start + 3, len(arcs)))
        pronoun = next((w for w in opening if arcs.tags[w].startswith("PREL")), None)
        if pronoun is not None and arcs.words[pronoun] != "was":
            if _can_antecede(arcs, head, pronoun):
                continue
            found = _nearest(arcs, word, partial(_can_antecede, arcs, pronoun=pronoun))
            if found is not None:
                arcs.attach(word, found)
                continue
        if arcs.words[start] == "wo":
            found = _nearest(arcs, word, lambda w: arcs.words[w] in ("dort", "da", "überall"))
            if found is not None:
                arcs.attach(word, found)
                continue
        if _is_attribute(arcs, head):
            arcs.attach(word, arcs.heads[head])
        elif arcs.words[head] in ("man", "sich", "es") and (verb := arcs.clause(head)) is not None:
            arcs.attach(word, arcs.main_verb(verb), "OC")


def _can_antecede(arcs: Arcs, word: int, pronoun: int) -> bool:
    if (
        arcs.tags[word] not in NOUNS | {"PDS", "PIS", "PPER"}
        or arcs.words[word] in ("man", "es")
        or arcs.relations[word] in ("PNC", "NMC")
    ):
        return False
    number, gender = arcs.feature(word, "Number"), arcs.feature(word, "Gender")
    genders = {
        "der": ("Masc", "Fem"),
        "die": ("Fem",),
        "deren": ("Fem",),
        "das": ("Neut",),
        "den": ("Masc",),
        "dem": ("Masc", "Neut"),
        "dessen": ("Masc", "Neut"),
        "denen": (),
    }.get(arcs.words[pronoun])
    if genders is None or number is None:
        return True
    is_plural = number == "Plur" or arcs.dependents(word, "CJ")
    if is_plural and arcs.words[pronoun] in ("die", "deren", "denen"):
        return True
    return number == "Sing" and (gender is None or gender in genders)


def find_compared(arcs: Arcs) -> None:
    """`als` goes with a comparative, and `wie` and `dass` with `so`."""
    for word, head in arcs:
        markers = [arcs.words[w] for w in arcs.dependents(word, "CM")]
        if arcs.relations[word] != "CC" and not (markers and arcs.relations[word] == "MO"):
            continue

        def fits(other: int, is_unequal: bool = markers == ["als"]) -> bool:
            text = arcs.words[other]
            if not is_unequal:
                return text in _EQUAL
            return text in _UNEQUAL or arcs.feature(other, "Degree") == "Cmp"

        if not fits(head) and arcs.words[head] not in ("zu", "nichts", "genug"):
            found = _nearest(arcs, word, fits)
            if found is not None:
                arcs.attach(word, found, "CC")


def find_placeholders(arcs: Arcs) -> None:
    """`es` and words such as `darauf` hold the place of a clause that follows."""
    for word, head in arcs:
        relation = arcs.relations[word]
        if arcs.tags[word] not in VERBS or relation not in ("RE", "OC", "SB", "MO"):
            continue
        if relation == "RE" and arcs.tags[head] in ("PROAV", "ADV", "PDS"):
            continue
        start = arcs.start(word)
        if not start or arcs.tags[start - 1] != "$,":
            continue
        is_clause = relation == "RE" or is_complement(arcs, word)
        if is_clause and relation != "SB" and (arcs.tags[head] in VERBS or relation == "RE"):
            found = _nearest(arcs, word, lambda other: _is_placeholder(arcs, other))
            if found is not None:
                arcs.attach(word, found, "RE")
                continue
        verb = arcs.clause(head)
        if verb is None or arcs.tags[head] not in VERBS:
            continue
        is_judged = arcs.words[start] == "wenn" and arcs.dependents(arcs.main_verb(verb), "PD")
        if relation in ("SB", "RE") or is_judged:
            for other in arcs.dependents(verb, "SB", "EP"):
                if arcs.words[other] in ("es", "'s") and not arcs.dependents(other):
                    arcs.attach(word, other, "RE")
                    arcs.relations[other] = "SB"


def _is_placeholder(arcs: Arcs, word: int) -> bool:
    """At a clause's start, such a word mostly points back."""
    verb = arcs.clause(word)
    is_fronted = verb is not None and word + 1 == verb and arcs.start(verb) >= word - 1
    return (
        _PLACEHOLDER.fullmatch(arcs.words[word]) is not None
        and arcs.tags[word] == "PROAV"
        and not is_fronted
        and not arcs.dependents(word, "RE")
        and (arcs.words[word] not in _ADVERBIAL or arcs.relations[word] == "OP")
    )


def _is_attribute(arcs: Arcs, word: int) -> bool:
    return arcs.tags[word] in DETERMINERS | {"ADJA"} and arcs.relations[word] == "NK"


def _nearest(arcs: Arcs, top: int, fits: Callable[[int], bool]) -> int | None:
    """The last fitting word in the clause that stands before this word's phrase."""
    start = arcs.start(top)
    before = [word for word in range(start) if arcs.tags[word] not in PUNCTUATION]
    if not before:
        return None
    clause = arcs.clause(before[-1])
    return next((w for w in reversed(before) if arcs.clause(w) == clause and fits(w)), None)
