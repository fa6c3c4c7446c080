"""What belongs to the finite verb's S, and what to the VP of a participle or an infinitive."""

from .arcs import Arcs
from .tags import ADPOSITIONS, FINITE, NON_FINITE, NOUNS, PRONOUNS, VERBS, names

_ARGUMENTS = ("OA", "DA", "OG", "OP", "PD", "CVC", "SBP")
_BE = names("ist sind war waren sei seien wäre wären bin bist seid")
_PASSIVE = names("wird wurde ist war")
_ADVERBIAL = ADPOSITIONS | {"ADV", "PROAV"}
_OF_THE_SENTENCE = names(
    "warum weshalb wieso natürlich offenbar wahrscheinlich angeblich sicher tatsächlich"
)
_TAKE_DATIVE = names(
    "gerecht klar bewusst bekannt fremd ähnlich egal treu dankbar gewachsen überlegen zuträglich"
)
_TAKE_CLAUSE = names("sicher froh glücklich bereit stolz gespannt überzeugt einig fähig gewillt")


def settle_finiteness(arcs: Arcs) -> None:
    """The tagger confuses plural verbs with infinitives. The arcs tell them apart."""
    for word, tag in enumerate(arcs.tags):
        if tag not in VERBS or not arcs.words[word].endswith("n"):
            continue
        head, relation = arcs.heads[word], arcs.relations[word]
        above = "" if head is None else arcs.tags[head]
        is_clause = any(arcs.tags[other] != "KOUI" for other in arcs.dependents(word, "SB", "CP"))
        in_cluster = (
            head is not None
            and relation == "OC"
            and above.startswith(("VA", "VM"))
            and not (arcs.is_set_off(head, word) and is_clause)
            and arcs.main_verb(head) in (head, arcs.main_verb(word))
        )
        if tag in FINITE:
            is_last = all(other < word for other in arcs.dependents(word, "MO", "NG", "OA", "SVP"))
            joins_infinitive = relation == "CJ" and above in NON_FINITE and is_last
            if arcs.dependents(word, "PM") or (joins_infinitive and not is_clause) or in_cluster:
                arcs.tags[word] = tag[:2] + "INF"
        elif tag.endswith("INF") and not arcs.dependents(word, "PM") and not in_cluster:
            joins_plural = relation == "CJ" and above in FINITE and arcs.words[head or 0][-1] == "n"
            if is_clause or joins_plural or relation == "RC":
                arcs.tags[word] = tag[:2] + "FIN"


def one_subject(arcs: Arcs) -> None:
    """Of two subjects one is an object, and in a clause with none, an object is the subject."""
    for verb, tag in enumerate(arcs.tags):
        if not tag.endswith("FIN"):
            continue
        main = arcs.main_verb(verb)
        subjects = [w for w in arcs.dependents(verb, "SB", "EP") if arcs.tags[w] not in VERBS]
        objects = [w for w in arcs.dependents(main, "OA") if arcs.tags[w] != "PRF"]
        if len(subjects) == 2:
            other = min(subjects, key=lambda word: _subject_rank(arcs, word, verb))
            is_copula = arcs.words[verb] in _BE and main == verb
            arcs.attach(other, main, "PD" if is_copula else "OA")
        elif (
            objects
            and arcs.words[verb] not in _PASSIVE
            and not arcs.dependents(verb, "SB", "EP", "PH")
            and (arcs.relations[verb] != "CJ" or len(objects) > 1)
        ):
            arcs.attach(max(objects, key=lambda word: _subject_rank(arcs, word, verb)), verb, "SB")


def _subject_rank(arcs: Arcs, word: int, verb: int) -> tuple[bool, bool, bool, bool, int]:
    """`Das hat die Wahl gezeigt`: a demonstrative in front is mostly the object."""
    return (
        arcs.words[word] in ("ich", "du", "er", "wir", "man"),
        arcs.feature(word, "Number") == arcs.feature(verb, "Number"),
        arcs.tags[word] != "PDS",
        arcs.feature(word, "Case") == "Nom",
        -word,
    )


def lower_arguments(arcs: Arcs) -> None:
    """An auxiliary or a modal has no objects: they are the main verb's, wherever they stand."""
    for word, head in arcs:
        if arcs.relations[word] in _ARGUMENTS and (main := arcs.main_verb(head)) != head:
            arcs.attach(word, main)


def lower_modifiers(arcs: Arcs) -> None:
    """What says how, and all that hangs from `werden` or `haben` inside a VP, is the main verb's.

    Other modifiers stay where the parser has them, as TIGER has them in both places.
    """
    for word, head in arcs:
        main = arcs.main_verb(head)
        if main == head or arcs.relations[word] != "MO":
            continue
        if arcs.tags[head] in NON_FINITE:
            if arcs.tags[head].startswith("VA"):
                arcs.attach(word, main)
        elif arcs.tags[word] in ("ADJD", "PWAV") and arcs.words[word] not in _OF_THE_SENTENCE:
            arcs.attach(word, main)
        elif word < head < main and arcs.tags[word] in FINITE and is_complement(arcs, word):
            arcs.attach(word, main, "OC")


def join_fronted(arcs: Arcs) -> None:
    """One phrase stands before a main clause's verb. Two there are parts of one."""
    for verb, tag in enumerate(arcs.tags):
        if not tag.endswith("FIN") or arcs.heads[verb] is not None or arcs.dependents(verb, "CP"):
            continue
        fronted = [
            word
            for word in range(verb)
            if arcs.heads[word] in (verb, arcs.main_verb(verb))
            and arcs.relations[word] not in ("JU", "CD", "CJ", "DM", "PAR")
        ]
        if len(fronted) != 2 or arcs.is_set_off(fronted[0], verb):
            continue
        first, second = fronted
        if arcs.tags[first] in ("ADV", "PTKNEG") and arcs.tags[second] not in VERBS:
            arcs.attach(first, second)
        elif arcs.tags[first] in NOUNS | PRONOUNS and arcs.tags[second] in _ADVERBIAL:
            arcs.attach(second, first, "MNR")


def join_adjectives(arcs: Arcs) -> None:
    """Some adjectives have objects of their own: `sicher sein, dass`, `ihrem Namen gerecht`."""
    for word, head in arcs:
        if arcs.tags[word] != "ADJD" or arcs.relations[word] != "PD":
            continue
        verb = arcs.clause(head)
        for top in {head, head if verb is None else verb}:
            if arcs.words[word] in _TAKE_DATIVE:
                for other in arcs.dependents(top, "DA"):
                    arcs.attach(other, word)
            if arcs.words[word] in _TAKE_CLAUSE:
                for other in arcs.dependents(top, "OC", "MO"):
                    if other > word and is_complement(arcs, other) and arcs.is_set_off(word, other):
                        arcs.attach(other, word, "OC")


def is_complement(arcs: Arcs, word: int) -> bool:
    """Whether the word heads a clause with `dass` or `ob`, or a plain infinitive with `zu`."""
    openers = [arcs.words[other] for other in arcs.dependents(word, "CP")]
    if openers:
        return openers[0] in ("dass", "daß", "ob")
    return arcs.tags[word] == "VVIZU" or (
        arcs.tags[word] in VERBS and bool(arcs.dependents(word, "PM"))
    )
