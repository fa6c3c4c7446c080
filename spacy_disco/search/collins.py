"""The heads that Tregex sees in Penn trees: those of the table in Collins's thesis of 1999.

Patterns written for Tregex count on them, as `SBAR <# WHNP` does.
"""

from collections.abc import Sequence

from ..trees import Tree
from ..trees.heads import HEAD_FUNCTIONS
from .texts import basic_category

# Each label is looked for in turn, from the left (`<`) or from the right (`>`). Labels that are
# joined by a bar are looked for at once. Failing all, the head is the last side's outermost child.
_TABLE = {
    "ADJP": "< NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB",
    "ADVP": "> RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN",
    "CONJP": "> CC RB IN",
    "FRAG UCP X": ">",
    "INTJ NX PRN EDITED TYPO": "<",
    "LST": "> LS :",
    "NAC": "< NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW",
    "NP NML": "> NN|NNP|NNPS|NNS|NML|NX|POS|JJR < NP > $|ADJP|PRN CD JJ|JJS|RB|QP",
    "PP": "> IN TO VBG VBN RP FW",
    "PRT": "> RP",
    "QP": "< $ IN NNS NN JJ RB DT CD NCD QP JJR JJS",
    "RRC": "> VP NP ADVP ADJP PP",
    "S": "< TO IN VP S SBAR ADJP UCP NP",
    "SBAR": "< WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG",
    "SBARQ": "< SQ S SINV SBARQ FRAG",
    "SINV": "< VBZ VBD VBP VB MD VP S SINV ADJP NP",
    "SQ": "< VBZ VBD VBP VB MD VP SQ",
    "VP": "< TO VBD VBN MD VBZ VB VBG VBP AUX AUXG VP ADJP NN NNS NP",
    "WHADJP": "< CC WRB JJ ADJP",
    "WHADVP": "> CC WRB",
    "WHNP": "< WDT WP WP$ WHADJP WHPP WHNP",
    "WHPP": "> IN TO FW",
}
_RULES = {
    label: [frozenset(step.split("|")) for step in rule.split()]
    for labels, rule in _TABLE.items()
    for label in labels.split()
}
_PUNCTUATION = frozenset({"''", "``", "-LRB-", "-RRB-", ".", ":", ","})


def searched_heads(tree: Tree) -> Sequence[int]:
    """For each node, its head. A tree that marks its heads, or was given rules, keeps its own."""
    is_marked = any(function in tree.functions for function in HEAD_FUNCTIONS)
    if is_marked or tree._own_rules is not None or tree.head_rules.name != "penn":
        return tree.head_numbers
    labels = list(map(basic_category, tree.labels))
    heads = [-1] * len(tree)
    for node, children in enumerate(tree.child_numbers[len(tree) :], len(tree)):
        if len(children) == 1:
            heads.append(children[0])
        elif labels[node] in _RULES:
            heads.append(children[_head(labels[node], [labels[child] for child in children])])
        else:
            heads.append(tree.head_numbers[node])
    return heads


def _head(label: str, children: Sequence[str]) -> int:
    places = range(len(children))
    for step in _RULES[label]:
        if "<" in step or ">" in step:
            places = range(len(children))[:: 1 if "<" in step else -1]
        elif not step.isdisjoint(children):
            place = next(place for place in places if children[place] in step)
            is_conjunct = place >= 2 and children[place - 1] in ("CC", "CONJP")
            return place - 2 if is_conjunct and children[place - 2] not in _PUNCTUATION else place
    return places[0]
