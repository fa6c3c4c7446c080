"""From dependencies to phrases."""

from collections.abc import Callable, Sequence

from ..errors import TreeError
from ..trees import ROOT, Tree

HEAD = "HD"

Labeller = Callable[[int, Sequence[int]], str]
"""Gives a phrase's label from the indices of its head word and of that word's dependents."""


def project(
    words: Sequence[str],
    tags: Sequence[str],
    heads: Sequence[int | None],
    relations: Sequence[str | None],
    label: Labeller,
    *,
    lemmas: Sequence[str | None] | None = None,
    morphology: Sequence[str | None] | None = None,
    id: str | None = None,
) -> Tree:
    """A tree with a phrase for each word that has dependents. A crossing arc makes a gap.

    `heads` has the index of each word's head, or `None` for those that go under the root. A
    phrase's head word has the function `HD`, and each other child has its relation.

    >>> tags = ["ADP", "VERB", "PRON"]
    >>> tree = project(["to", "talk", "whom"], tags, [2, None, 1], ["case", "root", "obl"],
    ...                lambda head, dependents: tags[head][0] + "P")
    >>> tree.to_string(), tree.functions[:3]
    ('(ROOT (VP (PP (ADP 0=to) (PRON 2=whom)) (VERB 1=talk)))', ('case', 'HD', 'HD'))
    """
    root = len(words)
    if not root == len(tags) == len(heads) == len(relations):
        raise TreeError("each word needs one tag, one head and one relation")
    dependents: dict[int, list[int]] = {}
    for word, head in enumerate(heads):
        if head is not None:
            if not 0 <= head < root:
                raise TreeError(f"the head of {words[word]!r} is no word of the sentence")
            dependents.setdefault(head, []).append(word)
    _refuse_cycles(words, heads, dependents)
    phrases = {head: number for number, head in enumerate(dependents, root + 1)}
    labels = [*tags, ROOT, *(label(head, below) for head, below in dependents.items())]
    parents = [-1] * len(labels)
    functions: list[str | None] = [None] * len(labels)
    for word, head in enumerate(heads):
        if word in phrases:
            parents[word], functions[word] = phrases[word], HEAD
        top = phrases.get(word, word)
        parents[top], functions[top] = root if head is None else phrases[head], relations[word]
    return Tree(
        words, labels, parents, functions=functions, lemmas=lemmas, morphology=morphology, id=id
    )


def _refuse_cycles(
    words: Sequence[str], heads: Sequence[int | None], dependents: dict[int, list[int]]
) -> None:
    reached = [word for word, head in enumerate(heads) if head is None]
    for word in reached:
        reached.extend(dependents.get(word, ()))
    if len(reached) < len(words):
        first = min(set(range(len(words))) - set(reached))
        raise TreeError(f"the heads above {words[first]!r} form a cycle")
