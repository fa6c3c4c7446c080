"""Secondary edges for made-up sentences, which would otherwise teach that there are none."""

from collections.abc import Iterator

from spacy_disco.trees import SecondaryEdge, Tree
from spacy_disco.trees.clauses import Clause


def with_secondary_edges(tree: Tree) -> Tree:
    """By the rules of `Tree.clauses`, where the Penn Treebank has a trace."""
    edges = {edge for clause in tree.clauses() for edge in _edges(clause)}
    return tree.replace(secondary_edges=sorted(edges))


def _edges(clause: Clause) -> Iterator[SecondaryEdge]:
    phrase = clause.predicate.parent
    holder = phrase and next((each for each in phrase.ancestors if each.label != "VP"), None)
    if not phrase or not holder or not holder.label.startswith("S"):
        return
    stated = next((each for each in holder.children if "SBJ" in (each.function or "")), None)
    subject = stated or clause.subject
    if subject and not stated and holder.label == "S":
        yield SecondaryEdge(subject.number, holder.number, "SBJ")
    if subject and clause.is_passive and phrase.label == "VP":
        yield SecondaryEdge(subject.number, phrase.number, "OBJ")
    has_pronoun = any(each.label.startswith("WH") for each in clause.node.descendants)
    for argument in clause.arguments if clause.kind == "relative" and not has_pronoun else ():
        if argument.role == "object" and argument.is_understood:
            yield SecondaryEdge(argument.node.number, phrase.number, "OBJ")
