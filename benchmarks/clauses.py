"""How well `tree.clauses()` finds the subjects and objects of a treebank's enhanced dependencies.

    python -m benchmarks.clauses en_ewt-test.conllu en en-fast en_core_web_sm

The systems get the gold tokens. Only the arguments of words that the treebank tags VERB count. An
argument is right if it holds the gold head word. It is stated if the basic tree has that arc, and
otherwise understood. A pipeline of spaCy's own is scored by its arcs, each with its subtree.
"""

import pickle
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import spacy
import typer
from spacy.tokens import Doc

from spacy_disco import Tree
from spacy_disco.bundles.catalog import find_bundle, language_and_parser
from spacy_disco.loading import load

ROLES = {
    **dict.fromkeys(["nsubj", "csubj", "nsubjpass", "csubjpass", "sb", "ep"], "subject"),
    **dict.fromkeys(["obj", "dobj", "oa"], "object"),
}
Arc = tuple[int, str, int]
"""A verb, a role and the argument's head word."""


class Gold(NamedTuple):
    words: list[str]
    verbs: set[int]
    basic: set[Arc]
    enhanced: set[Arc]


class Found(NamedTuple):
    verb: int
    role: str
    words: Collection[int]
    is_understood: bool


def read_gold(path: Path) -> Iterator[Gold]:
    for block in path.read_text("utf8").strip().split("\n\n"):
        rows = [row for line in block.split("\n") if (row := line.split("\t"))[0].isdigit()]
        verbs = {word for word, row in enumerate(rows) if row[3] == "VERB"}
        basic = _arcs([f"{row[6]}:{row[7]}" for row in rows], verbs)
        enhanced = _arcs([row[8] for row in rows], verbs)
        if all(row[8] == "_" for row in rows):  # Such a graph would have no relative pronouns.
            enhanced = {arc for arc in basic if not re.search("PronType=[^|]*Rel", rows[arc[2]][5])}
        yield Gold([row[1] for row in rows], verbs, basic, enhanced)


def _arcs(column: list[str], verbs: set[int]) -> set[Arc]:
    arcs = [(word, arc.split(":")) for word, text in enumerate(column) for arc in text.split("|")]
    return {
        (int(head) - 1, ROLES[relation[0]], word)
        for word, (head, *relation) in arcs
        if head.isdigit() and int(head) - 1 in verbs and relation[0] in ROLES
    }


def of_clauses(tree: Tree) -> list[Found]:
    return [
        Found(clause.predicate.number, argument.role, argument.indices, argument.is_understood)
        for clause in tree.clauses()
        for argument in clause.arguments
        if argument.role in ("subject", "object")
    ]


def of_arcs(doc: Doc) -> list[Found]:
    return [
        Found(token.head.i, ROLES[token.dep_], [word.i for word in token.subtree], False)
        for token in doc
        if token.dep_ in ROLES
    ]


def holds(found: Found, arc: Arc) -> bool:
    return arc[:2] == found[:2] and arc[2] in found.words


def score(sentences: Iterable[tuple[Gold, list[Found]]]) -> str:
    """A table's row. Finding a relative pronoun, which only the basic tree has, costs nothing."""
    precise, stated, understood = list[bool](), list[bool](), list[bool]()
    for gold, answers in sentences:
        for arc in gold.enhanced:
            is_found = any(holds(found, arc) for found in answers)
            (stated if arc in gold.basic else understood).append(is_found)
        for found in answers:
            if found.verb in gold.verbs and not found.is_understood:
                is_right = any(holds(found, arc) for arc in gold.enhanced)
                if is_right or not any(holds(found, arc) for arc in gold.basic):
                    precise.append(is_right)
    precision, recall = sum(precise) / len(precise), sum(stated) / len(stated)
    cells = [f"{200 * precision * recall / (precision + recall):.1f} of {len(stated):,}"]
    if understood:
        cells.append(f"{100 * sum(understood) / len(understood):.1f} of {len(understood):,}")
    return " | ".join(cells)


def is_bundled(model: str) -> bool:
    return find_bundle(*language_and_parser(model)) is not None


def parse(model: str, gold: list[Gold]) -> Iterator[Doc]:
    nlp = load(model) if is_bundled(model) else spacy.load(model)
    return nlp.pipe(
        Doc(nlp.vocab, words=words, sent_starts=[not place for place in range(len(words))])
        for words, *_ in gold
    )


def main(
    treebank: Path,
    models: list[str],
    cache: Annotated[Path | None, typer.Option(help="A folder that keeps the parses.")] = None,
) -> None:
    gold = list(read_gold(treebank))
    print("| Parser | F1 on stated arguments | Recall of understood ones |\n|---|--:|--:|")
    for model in models:
        if not is_bundled(model):
            answers = list(map(of_arcs, parse(model, gold)))
        elif cache and (path := cache / f"{model} {treebank.stem}.pickle").exists():
            answers = list(map(of_clauses, pickle.loads(path.read_bytes())))
        else:
            trees = [doc._.disco_tree for doc in parse(model, gold)]
            answers = list(map(of_clauses, trees))
            if cache:
                path.write_bytes(pickle.dumps(trees))
        print(f"| `{Path(model).name}` | {score(zip(gold, answers, strict=True))} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
