"""How good the trees are that spaCy's German pipelines give, alone, in agreement and by vote.

python -m benchmarks.german corpus/pcc/train.spacy
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Annotated

import typer

from spacy_disco import Tree, read
from spacy_disco.evaluation import evaluate
from spacy_disco.training.german.selection import has_gap, select_trees
from spacy_disco.training.german.splits import DRAWN
from spacy_disco.training.german.teachers import TEACHERS, load_teacher, parse_sentences
from spacy_disco.training.german.voting import voted_tree
from spacy_disco.transforms import remove_punctuation
from spacy_disco.transforms.tiger import tiger_tree


def main(treebank: str, teachers: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    gold = {tree.words: tree for tree in read(treebank)}
    parses = [list(parse_sentences(load_teacher(n), list(gold))) for n in teachers or TEACHERS]

    def report(name: str, trees: Sequence[Tree]) -> None:
        scores = evaluate([gold[tree.words] for tree in trees], trees)
        figures = (
            100 * len(trees) / len(gold),
            sum(map(len, trees)) / len(trees),
            100 * sum(map(has_gap, trees)) / len(trees),
            scores.brackets.f1,
            scores.disco_brackets.f1,
            scores.functions.accuracy,
        )
        print(f"| {name} |", *(f"{figure or 0:.1f} |" for figure in figures))

    print("| Trees | Sentences, % | Mean length | With a gap, % | F1 | Disc. F1 | Functions |")
    converted = [[tiger_tree(*parse) for parse in own] for own in parses]
    for number, trees in enumerate(converted, 1):
        report(f"pipeline {number}", trees)
    views: dict[str, Callable[[Tree], object]] = {"trees": _phrases, "gaps": _gapped}
    for (first, ours), (second, theirs) in combinations(enumerate(converted, 1), 2):
        for name, view in views.items():
            same = [a for a, b in zip(ours, theirs, strict=True) if view(a) == view(b)]
            report(f"{first} where {second} has the same {name}", same)
    sentences = list(zip(*parses, strict=True))
    report("vote", [voted_tree(own) for own in sentences])
    report("vote, selected", select_trees(sentences, 1 / DRAWN))


def _phrases(tree: Tree) -> set[tuple[str, tuple[int, ...]]]:
    return {(node.label, node.indices) for node in tree.constituents()}


def _gapped(tree: Tree) -> set[tuple[str, tuple[int, ...]]]:
    nodes = remove_punctuation(tree).constituents(discontinuous=True)
    return {(node.label, node.indices) for node in nodes}


if __name__ == "__main__":
    typer.run(main)
