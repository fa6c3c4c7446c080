"""What a bundle says of itself: its sources, their licences, and its model card."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy_disco.bundles.credit import Source
from spacy_disco.bundles.manifest import Manifest
from spacy_disco.training.treebanks.catalog import OPEN_TREEBANKS, open_treebank

from .data import english_lemmas, german, german_lemmas
from .data.text import text_source
from .data.universal import universal_treebanks
from .recipe import Recipe, read_recipe
from .work import Work

_WEAK_F1, _LEAST_PHRASES = 75, 20
_PHRASE_COLUMNS = {
    "F1": "f1",
    "Discontinuous F1": "disco_f1",
    "Its recall": "disco_recall",
    "Function F1": "function_f1",
}
_WORD_COLUMNS = {
    "UPOS": "upos",
    "Features": "features",
    "Lemma": "lemma",
    "UAS": "uas",
    "LAS": "las",
}
_GERMAN = [german.SOURCE, german_lemmas.SOURCE]


def sources(recipe: Recipe) -> list[Source]:
    """All that its weights learn from, also by way of other parsers."""
    found = list(map(text_source, recipe.text))
    for part in recipe.train.values():
        names = [part.get("treebank"), part.get("dependencies"), *part.get("treebanks", ())]
        if part["kind"] == "dependencies" and "treebanks" not in part:
            names += universal_treebanks([part.get("language", recipe.language)])
        found += (open_treebank(name).source for name in names if name)
        found += map(text_source, part.get("text", ()))
        found += _GERMAN if part["kind"] in ("votes", "commands") else []
    found += [english_lemmas.SOURCE] if recipe.language == "en" else []
    found += (source for name in recipe.needs for source in sources(read_recipe(name)))
    return list(dict.fromkeys(found))


def licence_texts(work: Work, recipe: Recipe) -> str:
    """The LGPL asks that its text goes with the weights. `nl_alpino` has that of `alpino`."""
    names = [each.name for each in sources(recipe) if "LGPL" in each.licence]
    folders = [work.fetched(name.removeprefix("nl_")) for name in names if name in OPEN_TREEBANKS]
    paths = (
        path for at in folders for path in (at / "COPYING", at / "LICENSE.txt") if path.exists()
    )
    return "\n\n".join(dict.fromkeys(path.read_text("utf8") for path in paths))


def model_card(recipe: Recipe, manifest: Manifest, scores: dict[str, Any]) -> str:
    encoder = f" The encoder, `{manifest.encoder}`, is not included." if manifest.encoder else ""
    command = f"spacy project run recipe . --vars.parser {recipe.name} --vars.source FOLDER"
    credit = [(s.name, s.licence, s.credit, s.url) for s in sources(recipe)]
    sections = [
        f"# The parser `{recipe.name}`",
        recipe.about.strip(),
        f"These weights are under {recipe.licence}.{encoder} This command makes them again:",
        f"```sh\n{command}\n```",
        "## Scores",
        "On the test splits, from gold tokens, as `docs/recipes.md` describes.",
        _figures("Phrases", scores["phrases"], _PHRASE_COLUMNS),
        _figures("Universal Dependencies", scores["universal"], _WORD_COLUMNS),
        "## Weaknesses",
        "\n".join(f"- {line}" for line in (*_weaknesses(recipe, scores), *recipe.limits)),
        "## What it learned from",
        _table(["Source", "Terms", "Credit", "Copy"], credit),
    ]
    return "\n\n".join(sections) + "\n"


def _weaknesses(recipe: Recipe, scores: dict[str, Any]) -> Iterator[str]:
    for name in list(recipe.test)[:1]:
        labels = scores["phrases"][name]["by_label"].items()
        weak = [
            f"`{label}`"
            for label, counts in labels
            if counts["gold"] >= _LEAST_PHRASES and (counts["f1"] or 0) < _WEAK_F1
        ]
        yield from [f"On {name}, F1 is under {_WEAK_F1} for {', '.join(weak)}."] * bool(weak)
        faults = scores["phrases"][name]["faults"]
        if subtrees := faults["subtree"]["predicted"]:
            share = faults["subtree_not_phrase"]["predicted"] / subtrees
            yield f"There, {share:.0%} of its dependencies' subtrees are none of its phrases."
    recased = (f"{f1 or 0:.0f} in {name}" for name, f1 in scores["recased"].items())
    yield f"Against its own trees for the clean text of dev, F1 is {' and '.join(recased)}."
    for name, check in scores["checks"].items():
        if failed := check["failed"]:
            yield f'It misses {len(failed)} of {check["sentences"]} {name}, such as "{failed[0]}"'


def _figures(title: str, rows: dict[str, Any], columns: dict[str, str]) -> str:
    def shown(figure: float | None) -> str:
        return "" if figure is None else f"{figure:.1f}"

    cells = ([name, *(shown(row[key]) for key in columns.values())] for name, row in rows.items())
    return _table([title, *columns], cells)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
