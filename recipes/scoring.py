"""A parser's figures: on dev to choose by, and on test for its card."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language

from spacy_disco import Pattern, Tree, evaluate
from spacy_disco.evaluation.counts import percent
from spacy_disco.training.treebanks.catalog import open_treebank

from .data.corpus import split_trees, universal_part
from .data.kinds import part_trees
from .data.universal import universal_treebanks
from .held_out import checks
from .parsing import parse_words
from .recipe import Recipe
from .work import Work

_RECASED_SENTENCES = 500


def phrase_scores(nlp: Language, gold: Sequence[Tree]) -> dict[str, Any]:
    return _compared(gold, parse_words(nlp, (tree.words for tree in gold)))


def _compared(gold: Sequence[Tree], found: Sequence[Tree]) -> dict[str, Any]:
    same = (tree.replace(words=own.words) for own, tree in zip(gold, found, strict=True))
    scores = evaluate(gold, same, breakdown=True, worst=0)
    return scores.to_dict() | (scores.breakdown.to_dict() if scores.breakdown else {})


def all_scores(work: Work, recipe: Recipe, nlp: Language) -> dict[str, Any]:
    """From gold tokens, but for the checks."""
    dev = split_trees(work, recipe, "dev")
    scores = {
        "dev": phrase_scores(nlp, dev),
        "phrases": {
            name: phrase_scores(nlp, part_trees(work, recipe.language, part))
            for name, part in recipe.test.items()
        },
        "universal": {},
        "recased": _recased_f1(nlp, dev[:: -(-len(dev) // _RECASED_SENTENCES)]),
        "checks": check_scores(nlp) if recipe.has_own_phrases else {},
    }
    all_gold: list[Tree] = []
    all_found: list[Tree] = []
    for name in universal_treebanks(recipe.languages):
        if gold := part_trees(work, recipe.language, universal_part(name, "test")):
            found = parse_words(nlp, (tree.words for tree in gold))
            scores["universal"][name] = {"language": open_treebank(name).language}
            scores["universal"][name] |= word_scores(gold, found)
            if not recipe.has_own_phrases:
                scores["phrases"][name] = _compared(gold, found)
                all_gold += gold
                all_found += found
    if all_gold:
        scores["phrases"]["All of these"] = _compared(all_gold, all_found)
    return scores


def word_scores(gold: Sequence[Tree], found: Sequence[Tree]) -> dict[str, float | None]:
    """In percent of all words. As in the CoNLL 2018 task, a relation's subtype doesn't count."""

    def answers(trees: Sequence[Tree]) -> dict[str, list[Any]]:
        arcs = [arc or (None, "") for tree in trees for arc in tree.arcs]
        return {
            "upos": [pos for tree in trees for pos in tree.pos],
            "features": [features for tree in trees for features in tree.morphology],
            "lemma": [lemma for tree in trees for lemma in tree.lemmas],
            "uas": [head for head, _ in arcs],
            "las": [(head, label.partition(":")[0]) for head, label in arcs],
        }

    wanted, given = answers(gold), answers(found)
    return {
        name: percent(sum(a == b for a, b in zip(own, given[name], strict=True)), len(own))
        for name, own in wanted.items()
    }


def _recased_f1(nlp: Language, trees: Sequence[Tree]) -> dict[str, float | None]:
    """Against the parser's own trees for the clean text."""
    clean = parse_words(nlp, (tree.words for tree in trees))
    return {
        name: _compared(clean, parse_words(nlp, (list(map(recase, t.words)) for t in trees)))["f1"]
        for name, recase in (("capitals", str.upper), ("lower case", str.lower))
    }


def check_scores(nlp: Language) -> dict[str, dict[str, Any]]:
    """For each check of `checks.toml`, its number of sentences, and those that don't match."""
    scores = {}
    for name, check in checks(str(nlp.lang)).items():
        pattern, texts = Pattern(check["pattern"]), check["sentences"]
        failed = [doc.text for doc in nlp.pipe(texts) if not pattern.search(doc._.disco_tree)]
        scores[name] = {"sentences": len(texts), "failed": failed}
    return scores
