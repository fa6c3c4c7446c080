"""A tree, as the clause table of its annotation scheme sees it.

The tables are the TOML files in this folder. `[roles]` says what a node does in its parent: the
first role that fits is taken. `[tests]` holds what else the algorithm asks about a node, and
`[words]` names classes of words. A role or a test is a list of descriptions, of which one must
fit. A description is a list of terms, which must all hold:

    NP          the label or tag            =not          the head word, or its lemma
    -SBJ        a part of the function      $copula       a class of the head word
    @VBN        the head word's tag         Voice=Pass    a feature of the head word
    :chain      the role                    before        it stands before its parent's head word
    A|B         either                      word          it has only one word
    ^A, <A, ~A  the parent, a child or a sibling is A;  !A  the term doesn't hold

Besides the roles of arguments, there are these:

    chain        leads down to the predicate; several in one phrase are conjuncts
    verbal       the same, as what an auxiliary governs
    predicative  what a copula predicates
    conjunct     in UD, a clause that hangs from the first conjunct
    relative     a clause that modifies a noun and has a gap for it
    filler       a fronted phrase whose role the tree doesn't give
    marker       a conjunction or complementizer
    aside        an interjection or a parenthetical
    auxiliary, particle, expletive
"""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...errors import TreeError
from ..head_rules import HeadRules, category, fitting_rules
from ..heads import HEAD_FUNCTIONS, ROOT_FUNCTIONS, find_marks
from ..universal import UPOS
from ..words import plain_spelling

if TYPE_CHECKING:
    from ..tree import Tree

_SCOPES = {"^": 1, "<": 2, "~": 3}
Description = list[tuple[bool, int, frozenset[str]]]
"""For each term: whether it is negated, whose features it asks for, and the alternatives."""


class Edge(NamedTuple):
    """A node with its role in a parent, or in a secondary parent."""

    node: int
    role: str
    is_secondary: bool = False


class Table:
    def __init__(self, name: str) -> None:
        settings = tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))
        self.head_rules = HeadRules(settings["head_rules"], name)
        self.is_verb_second: bool = settings.get("verb_second", False)
        self.roles, self.tests = (
            {key: list(map(_description, texts)) for key, texts in settings[part].items()}
            for part in ("roles", "tests")
        )
        self.classes: dict[str, list[str]] = {}
        for key, words in settings.get("words", {}).items():
            for word in words.split():
                self.classes.setdefault(word, []).append(f"${key}")


load_table = cache(Table)


def scheme_of(tree: "Tree") -> str:
    """`ud` for phrases that were made from dependencies, and else the name of the head rules."""
    if any(tree.functions[top] in ROOT_FUNCTIONS for top in tree.child_numbers[len(tree)]):
        return "generic" if UPOS.isdisjoint([*tree.tags, *tree.pos]) else "ud"
    return fitting_rules(tree.labels, tree.functions).name


class View:
    """The role of each node of a tree, and the table's tests on them."""

    def __init__(self, tree: "Tree") -> None:
        scheme = scheme_of(tree)
        if scheme in ("historical", "generic"):
            raise TreeError("clauses are found in Penn, Alpino, TIGER and UD trees; this is none")
        self.tree, self.table, self.marks = tree, load_table(scheme), find_marks(tree)
        self.head_words = list(tree.with_head_rules(self.table.head_rules).head_word_numbers)
        for child, parent, function in tree.secondary_edges:
            if function in HEAD_FUNCTIONS:  # A verb that conjuncts share.
                self.head_words[parent] = self.head_words[child]
        self.sizes = [int(not is_mark) for is_mark in self.marks[: len(tree)]]
        """How many words each node has, without marks."""
        self.sizes += [0] * (len(tree.labels) - len(tree))
        for node in reversed(range(len(tree), len(tree.labels))):
            self.sizes[node] = sum(self.sizes[child] for child in tree.child_numbers[node])
        self._words = [self._word_features(word) for word in range(len(tree))]
        links = [*zip(range(len(tree.labels)), tree.parents, tree.functions, strict=True)]
        self._own = [self._features(*link) for link in links]
        self._below: list[set[str]] = [set() for _ in links]
        further = [(edge, self._features(*edge)) for edge in tree.secondary_edges]
        for (_, parent, _), features in [*zip(links, self._own, strict=True), *further]:
            if parent >= 0:
                self._below[parent] |= features
        self.roles = ["none"] * len(links)
        self.edges: list[list[Edge]] = [[] for _ in links]
        for parent in range(len(tree), len(links)):
            for node in tree.child_numbers[parent]:
                self.roles[node] = role = self._role(node, parent, self._own[node])
                self._own[node].add(f":{role}")
                self.edges[parent].append(Edge(node, role))
        self.secondary_parents: dict[int, list[int]] = {}
        for (node, parent, _), features in further:
            self.secondary_parents.setdefault(node, []).append(parent)
            self.edges[parent].append(Edge(node, self._role(node, parent, features), True))

    def test(self, name: str, *nodes: int) -> bool:
        """Whether one of the nodes passes the table's test of that name."""
        descriptions = self.table.tests.get(name, ())
        return any(
            self._fits(descriptions, node, self.tree.parents[node], self._own[node])
            for node in nodes
        )

    def words(self, *nodes: int) -> list[int]:
        """The words of these nodes, in the order of the text."""
        ranges = [slice(*self.tree.canonical_ranges[node]) for node in nodes]
        return sorted(word for run in ranges for word in self.tree.canonical_order[run])

    def holds(self, phrase: int, node: int) -> bool:
        outer, inner = self.tree.canonical_ranges[phrase], self.tree.canonical_ranges[node]
        return outer[0] <= inner[0] and inner[1] <= outer[1]

    def core(self, phrase: int) -> list[int]:
        """The children that make a noun's phrase: no preposition, and no relative clause."""
        kept, is_past_relative = [], False
        for node in self.tree.child_numbers[phrase]:
            # In UD a list's later items are children of the first, and don't share its relative.
            is_next_item = is_past_relative and self.test("list_item", node)
            if not (self.marks[node] or is_next_item or self.test("beside_noun", node)):
                kept.append(node)
            is_past_relative |= self.roles[node] == "relative"
        return kept or [phrase]

    def first_word(self, node: int) -> int:
        """The node's first word that is no punctuation, if it has one."""
        while children := self.tree.child_numbers[node]:
            node = next((child for child in children if not self.marks[child]), children[0])
        return node

    def _role(self, node: int, parent: int, features: set[str]) -> str:
        if not self.marks[node]:
            for role, descriptions in self.table.roles.items():
                if self._fits(descriptions, node, parent, features):
                    return role
        return "none"

    def _fits(self, options: Iterable[Description], node: int, parent: int, own: set[str]) -> bool:
        scopes = (own, self._own[parent], self._below[node], self._below[parent])
        for description in options:
            for is_negated, scope, features in description:
                if features.isdisjoint(scopes[scope]) != is_negated:
                    break
            else:
                return True
        return False

    def _word_features(self, word: int) -> set[str]:
        tree = self.tree
        features = {f"@{_label(tag)}" for tag in (tree.labels[word], tree.pos[word]) if tag}
        for form in filter(None, (tree.words[word], tree.lemmas[word])):
            form = plain_spelling(form).lower()
            features.update([f"={form}", *self.table.classes.get(form, ())])
        for feature in (tree.morphology[word] or "").split("|"):
            name, _, values = feature.partition("=")
            features.update(f"{name}={value}" for value in values.split(",") if value)
        return features

    def _features(self, node: int, parent: int, function: str | None) -> set[str]:
        label, head = self.tree.labels[node], self.head_words[node]
        features = {_label(label), *self._words[head], *_function_parts(label, function)}
        if self.sizes[node] == 1:
            features.add("word")
        if head < self.head_words[parent]:
            features.add("before")
        return features


def _label(label: str) -> str:
    """Alpino's tags come in either case."""
    return category(label).upper()


@lru_cache(maxsize=4096)
def _function_parts(label: str, function: str | None) -> list[str]:
    """Those of `LOC-PRD` or `nsubj:pass`, and those that are joined to the label."""
    return [f"-{part}" for part in re.split("[-:]", f"{label}-{function or ''}")[1:] if part]


def _description(text: str) -> Description:
    terms = []
    for term in text.split():
        plain = term.removeprefix("!")
        scope = _SCOPES.get(plain[0], 0)
        terms.append((plain != term, scope, frozenset(plain[bool(scope) :].split("|"))))
    return terms
