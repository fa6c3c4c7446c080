"""The search against a matcher that tries everything, and against NLTK's."""

import random
from itertools import product

import pytest

from spacy_disco import Pattern, PatternError, Tree
from spacy_disco.reordering.permuting import reorder


def random_tree(rng):
    length = rng.randint(1, 7)
    size = length + 1 + rng.randint(0, 7)
    parents = [*rng.choices(range(length, size), k=length), -1]
    parents += [rng.randrange(length, node) for node in range(length + 1, size)]
    labels = [*rng.choices("NV", k=length), "ROOT", *rng.choices("AB", k=size - length - 1)]
    return Tree(rng.choices("xy", k=length), labels, parents)


class Item:
    """A phrase, a tag or a word, with all that there is to know written out."""

    def __init__(self, node, parent=None, word=None):
        self.number, self.text, self.words = node.number, word or node.label, node.indices
        self.parent, self.above = parent, [parent, *parent.above] if parent else []
        if node.is_leaf:
            self.children = [] if word else [Item(node, self, node.words[0])]
        else:
            self.children = [Item(child, self) for child in node.children]
        self.all = [self, *(item for child in self.children for item in child.all)]
        self.head = node.head.number if node.head else node.number
        self.gaps = set(range(self.words[0], self.words[-1])) - set(self.words)


def sisters(a, b):
    return a is not b and a.parent is b.parent


def distance(a, b):
    return a.parent.children.index(b) - a.parent.children.index(a)


def single_path(a, b):
    return a in b.above and all(len(c.children) == 1 for c in b.above[: b.above.index(a) + 1])


def heads(a, b):
    return b in a.children and b.number == a.head


def chained(holds, between):
    def chain(a, b):
        steps = (c for c in [a, *a.above][-1].all if holds(a, c))
        return any(c is b or (between(c) and chain(c, b)) for c in steps)

    return chain


def precedes(a, b):
    return max(a.words) + 1 == min(b.words)


def is_word_of(a, b):
    return a in b.above and not b.children


DEFINITIONS = {
    "< >": lambda a, b: b in a.children,
    "<, >,": lambda a, b: a.children[:1] == [b],
    "<2 >2": lambda a, b: a.children[1:2] == [b],
    "<- >-": lambda a, b: a.children[-1:] == [b],
    "<-2 >-2": lambda a, b: a.children[-2:-1] == [b],
    "<: >:": lambda a, b: a.children == [b],
    "<< >>": lambda a, b: a in b.above,
    "<<, >>,": lambda a, b: a in b.above and min(a.words) in b.words,
    "<<- >>-": lambda a, b: a in b.above and max(a.words) in b.words,
    "<<: >>:": single_path,
    "<# >#": heads,
    "<<# >>#": chained(heads, lambda item: True),
    "<+(A|N) >+(A|N)": chained(lambda a, b: b in a.children, lambda item: item.text in "AN"),
    ".+(V|B) ,+(V|B)": chained(precedes, lambda item: item.text in "VB"),
    ": :": lambda a, b: True,
    ". ,": precedes,
    ".. ,,": lambda a, b: max(a.words) < min(b.words),
    "$ $": sisters,
    "$. $,": lambda a, b: sisters(a, b) and max(a.words) + 1 == min(b.words),
    "$.. $,,": lambda a, b: sisters(a, b) and max(a.words) < min(b.words),
    "$+ $-": lambda a, b: sisters(a, b) and distance(a, b) == 1,
    "$++ $--": lambda a, b: sisters(a, b) and distance(a, b) > 0,
    "<^ >^": lambda a, b: set(b.words) <= a.gaps,
    "== ==": lambda a, b: a is b,
}
HOLDS = {symbols.split()[0]: holds for symbols, holds in DEFINITIONS.items()} | {
    symbols.split()[1]: lambda a, b, holds=holds: holds(b, a)
    for symbols, holds in DEFINITIONS.items()
}
HOLDS |= {
    "<=": lambda a, b: a is b or b in a.children,
    "<<<": is_word_of,
    "<<<2": lambda a, b: is_word_of(a, b) and a.words[1:2] == b.words,
    "<<<-1": lambda a, b: is_word_of(a, b) and a.words[-1:] == b.words,
}
DESCRIPTIONS = {
    "A": lambda item: item.text == "A",
    "B|N": lambda item: item.text in "BN",
    "/[AVx]/": lambda item: item.text in "AVx",
    "__": lambda item: True,
    "!A|y": lambda item: item.text not in "Ay",
    "{gap}": lambda item: bool(item.gaps),
    "{length>1}": lambda item: len(item.words) > 1,
}


def random_pattern(rng, depth, known=()):
    """Its text, a function that lists the names of each match at an item, and the names known."""
    if known and rng.random() < 0.3:
        name = rng.choice(known)
        text, own = rng.choice(
            [
                (f"={name}", lambda item, names: [names] * (names[name] is item)),
                (f"~{name}", lambda item, names: [names] * (names[name].text == item.text)),
            ]
        )
    else:
        text, fits = rng.choice(list(DESCRIPTIONS.items()))
        new = [f"n{rng.getrandbits(40)}"] * (rng.random() < 0.4)
        text, known = "=".join([text, *new]), (*known, *new)
        own = lambda item, names: [names | dict.fromkeys(new, item)] * fits(item)  # noqa: E731
    steps = []
    for _ in range(rng.randint(1, 2) if depth else 0):
        condition, step, known = random_condition(rng, depth, known)
        text += f" {condition}"
        steps.append(step)

    def solve(item, names):
        found = own(item, names)
        for step in steps:
            found = [more for names in found for more in step(item, names)]
        return found

    return text, solve, known


def random_condition(rng, depth, known):
    choice = rng.random()
    if choice < 0.2:
        text, solve, _ = random_condition(rng, depth, known)
        return f"!{text}", lambda item, names: [] if solve(item, names) else [names], known
    if choice < 0.4:
        (left, first, _), (right, second, _) = (random_condition(rng, 1, known) for _ in "ab")
        return f"[{left} | {right}]", lambda *both: first(*both) + second(*both), known
    if choice < 0.5:
        text, solve, _ = random_condition(rng, depth, known)
        return f"?{text}", lambda item, names: solve(item, names) or [names], known
    symbol, holds = rng.choice(list(HOLDS.items()))
    text, solve, known = random_pattern(rng, rng.randrange(depth), known)

    def related(item, names):
        others = (other for other in [item, *item.above][-1].all if holds(item, other))
        return [more for other in others for more in solve(other, names)]

    return f"{symbol} ({text})", related, known


@pytest.mark.parametrize("symbol", HOLDS)
def test_each_relation_holds_between_just_the_right_nodes(symbol):
    rng = random.Random(symbol)
    count = 0
    for tree in (random_tree(rng) for _ in range(30)):
        items = Item(tree.root).all
        pairs = {(a.number, b.number) for a, b in product(items, items) if HOLDS[symbol](a, b)}
        matches = tree.matches(f"__ {symbol} __=b")
        assert {(match.node.number, match["b"].number) for match in matches} == pairs, tree
        count += len(pairs)
    assert count


def test_random_patterns_agree_with_brute_force():
    rng = random.Random(0)
    hits = 0
    for _ in range(400):
        text, solve, _ = random_pattern(rng, 2)
        for tree in (random_tree(rng) for _ in range(4)):
            wanted = {
                (item.number, *sorted((name, named.number) for name, named in names.items()))
                for item in Item(tree.root).all
                for names in solve(item, {})
            }
            found = [
                (match.node.number, *sorted((name, match[name].number) for name in match.names))
                for match in tree.matches(text)
            ]
            assert sorted(found) == sorted(wanted), (text, tree)
            numbers = sorted(node.number for node in tree.search(text))
            assert numbers == sorted({match[0] for match in wanted}), (text, tree)
            hits += bool(wanted)
    assert hits > 300


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_continuous_trees_agree_with_nltk():
    """NLTK's words have no relations of their own, so here they only stand under their tags."""
    tgrep = pytest.importorskip("nltk.tgrep")
    rng = random.Random(0)
    # NLTK compares by value for >>, and >>', and so takes a node for its twin.
    symbols = [
        "<",
        ">",
        "<,",
        ">,",
        "<1",
        "<2",
        ">2",
        "<'",
        ">'",
        "<-",
        ">-",
        "<-2",
        ">-2",
        "<:",
        ">:",
        "<<",
        ">>",
        "<<,",
        "<<'",
        "<<:",
        ">>:",
        ".",
        ",",
        "..",
        ",,",
        "$",
        "%",
        "$.",
        "$,",
        "$..",
        "$,,",
    ]
    labels = ["A", "B|N", "/^[A-Z]/", '"V"', 'i@"a"', "(N < x)"]
    forms = ["{} {} {} {} {}", "{} {} ({} !{} {})", "{} !{} {} & {} {}", "{} [{} {} | {} {}]"]
    patterns = [f"/^[A-Z]/ {symbol} {label}" for symbol in symbols for label in ("A", "N")]
    for form in forms * 20:
        (a, b, c), (first, second) = rng.choices(labels, k=3), rng.choices(symbols, k=2)
        patterns.append(form.format(a, first, b, second, c))
    trees = [reorder(random_tree(rng)) for _ in range(20)]
    theirs = [tgrep.nltk.ParentedTree.convert(tree.to_nltk()) for tree in trees]
    hits = 0
    for pattern in patterns:
        for tree, positions in zip(trees, tgrep.tgrep_positions(pattern, theirs), strict=True):
            assert list(map(position, tree.search(pattern))) == positions, (pattern, tree)
            hits += bool(positions)
    assert hits > 500


def position(node):
    path = [node, *node.ancestors][-2::-1]
    return tuple(step.parent.children.index(step) for step in path)


@pytest.mark.filterwarnings("ignore::spacy_disco.DiscoWarning")
def test_any_text_is_a_pattern_or_a_pattern_error():
    rng = random.Random(0)
    pieces = [*'A()[]{}|&!<>$.,;"/\\@=^ ', "=a", "==", "gap", "gaps", "function", "1", "i@", " < A"]
    pieces += [*"~?:#+`-", "<...", "<+(", "#1%x", "_ROOT_", " | "]
    tree = random_tree(rng)
    valid = 0
    for _ in range(2000):
        text = rng.choice(["", "A", "A{", "A < "]) + "".join(
            rng.choices(pieces, k=rng.randint(1, 5))
        )
        try:
            Pattern(text).search(tree)
            valid += 1
        except PatternError as error:
            assert 0 <= error.position <= len(text)
            assert "expected \n" not in str(error)
    assert valid
