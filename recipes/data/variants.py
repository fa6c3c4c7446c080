"""Other ways in which people type the same sentence. Each gives `None` where it doesn't apply."""

import re
from collections.abc import Callable, Iterable, Iterator
from random import Random

from spacy_disco import Tree
from spacy_disco.transforms import remove_words

_PENN_ARTICLES = ("a", "an", "the")
_LONGEST_HEADLINE = 16
_UNLIKE_A_HEADLINE = re.compile(
    r"\b(i|you|he|she|it|we|they|there|this|that|these|is|are|was|were|tom)\b|[.?!\"]",
    re.IGNORECASE,
)


def capitals(tree: Tree) -> Tree:
    return tree.replace(words=[word.upper() for word in tree.words])


def lower_case(tree: Tree) -> Tree:
    """As in a chat, with no full stop."""
    return _unstopped(tree.replace(words=[word.lower() for word in tree.words]))


def headline(tree: Tree) -> Tree | None:
    """A short statement, with no articles and no full stop."""
    if not 3 < len(tree) <= _LONGEST_HEADLINE or tree.words[-1] != ".":
        return None
    return capitalized(without_articles(_unstopped(tree)))


def title_case(tree: Tree) -> Tree | None:
    """A headline with a capital on each word of more than three letters, as English has them."""
    short = headline(tree)
    return short and short.replace(words=_titled(short.words))


VARIANTS: dict[str, Callable[[Tree], Tree | None]] = {
    variant.__name__: variant for variant in (capitals, lower_case, headline, title_case)
}


def english_headlines(lines: Iterable[str], random: Random) -> Iterator[str]:
    """Raw text's short statements with no pronoun or copula, typed in a way that headlines are."""
    for line in lines:
        text = line.removesuffix(".")
        words = [word for word in text.split() if word.lower() not in _PENN_ARTICLES]
        if 3 < len(words) <= _LONGEST_HEADLINE and not _UNLIKE_A_HEADLINE.search(text):
            title = " ".join(_titled(words))
            yield _capital(random.choice([title, title, title.upper(), " ".join(words)]))


def capitalized(tree: Tree) -> Tree:
    return tree.replace(words=[_capital(tree.words[0]), *tree.words[1:]])


def _capital(word: str) -> str:
    return word[0].upper() + word[1:]


def _titled(words: Iterable[str]) -> list[str]:
    return [_capital(word) if len(word) > 3 else word for word in words]


def _unstopped(tree: Tree) -> Tree:
    has_stop = len(tree) > 1 and tree.words[-1] == "." and len(tree) - 1 not in _heads(tree)
    return remove_words(tree, [len(tree) - 1]) if has_stop else tree


def _heads(tree: Tree) -> set[int | None]:
    return {arc.head for arc in tree.arcs if arc}


def without_articles(tree: Tree) -> Tree:
    """Outside the Penn scheme, a noun that is left alone takes the place of its phrase."""
    parents, functions, edges = list(tree.parents), list(tree.functions), tree.secondary_edges
    heads = _heads(tree)
    removed: list[int] = []
    for word, (text, tag) in enumerate(zip(tree.words, tree.tags, strict=True)):
        is_penn = tag == "DT" and text.lower() in _PENN_ARTICLES
        is_universal = tag == "DET" and "PronType=Art" in (tree.morphology[word] or "")
        phrase = tree.parents[word]
        sisters = [node for node in tree.child_numbers[phrase] if node not in (word, *removed)]
        if not (is_penn or is_universal or tag in ("lid", "ART")) or word in heads or not sisters:
            continue
        removed.append(word)
        if not is_penn and len(sisters) == 1 and phrase != len(tree):
            (noun,) = sisters
            parents[noun], functions[noun] = parents[phrase], functions[phrase]
            edges = tuple([e._replace(child=noun) if e.child == phrase else e for e in edges])
    whole = tree.replace(parents=parents, functions=functions, secondary_edges=edges)
    return remove_words(whole, removed)
