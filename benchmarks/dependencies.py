"""Words' annotations by UD's own scorer, from gold tokens and from raw text.

    python -m benchmarks.dependencies nl_lassysmall-test.conllu nl nl-fast nl_core_news_md

As gold tokens, every system gets "zum" or "du" whole, which is how spaCy's pipelines learned them.
Raw text comes a paragraph at a time, and is scored against the treebank's own words. Gold lemmas
lose their marks inside compounds.
"""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch
from udtools import udeval

from recipes.data.universal import universal_tree, with_whole_tokens
from recipes.parsing import sentence_doc
from recipes.splitter.sources import treebank_paragraphs
from spacy_disco import Tree
from spacy_disco.loading import load, parser_of
from spacy_disco.training.treebanks.catalog import open_treebank

_METRICS = ("Sentences", "Words", "UPOS", "UFeats", "Lemmas", "UAS", "LAS")
_RUN = 10
"""A treebank that marks no paragraphs is read in runs of so many sentences."""


def main(treebank: Path, models: list[str]) -> None:
    """The file's name starts with the treebank's. A model is a bundle, or a spaCy pipeline."""
    language = open_treebank(treebank.name.partition("-")[0]).language
    conllu = treebank.read_text("utf8")
    gold = [universal_tree(block, language) for block in re.split(r"\n\n+", conllu.strip())]
    whole = list(map(with_whole_tokens, gold))
    print(f"| System | From | {' | '.join(_METRICS)} |\n|---|---|{'--:|' * len(_METRICS)}")
    for model in models:
        nlp = spacy.load(model, exclude=["ner"]) if "_core_" in model else load(model)
        for source, scores in (
            ("gold tokens", _from_tokens(nlp, whole)),
            ("raw text", _from_text(nlp, gold, _paragraphs(conllu))),
        ):
            cells = " | ".join(f"{100 * scores[name].f1:.1f}" for name in _METRICS)
            print(f"| `{Path(model).name}` | {source} | {cells} |", flush=True)


def _from_tokens(nlp: Language, gold: Sequence[Tree]) -> Any:
    docs = nlp.pipe(sentence_doc(nlp, tree.words) for tree in gold)
    wanted = (_rows(tree.words, tree.lemmas, tree.pos, tree.morphology, tree.arcs) for tree in gold)
    return _scores(wanted, (_span_rows(doc[:]) for doc in docs))


def _from_text(nlp: Language, gold: Sequence[Tree], texts: Iterable[str]) -> Any:
    """Ours are scored as `parse --to conllu` writes them, so with "zum" in two."""

    def sentences(doc: Doc) -> Iterator[str]:
        if parser_of(nlp):
            return (tree.to_string("conllu") for tree in doc._.disco_trees)
        return map(_span_rows, doc.sents)

    found = (sentence for doc in nlp.pipe(texts) for sentence in sentences(doc))
    return _scores((tree.to_string("conllu") for tree in gold), found)


def _paragraphs(conllu: str) -> Iterator[str]:
    paragraphs = list(treebank_paragraphs(conllu))
    if len(paragraphs) == 1:
        paragraphs = list(minibatch(paragraphs[0], _RUN))
    return (" ".join(" ".join(sentences).split()) for sentences in paragraphs)


def _span_rows(span: Span) -> str:
    arcs = [(None if word.head == word else word.head.i - span.start, word.dep_) for word in span]
    names = "text", "lemma_", "pos_", "morph"
    return _rows(*([str(getattr(word, name)) for word in span] for name in names), arcs)


def _rows(*columns: Sequence[Any]) -> str:
    """CoNLL-U from the words, lemmas, parts of speech, features and arcs."""
    lines = []
    for number, (word, lemma, pos, features, arc) in enumerate(zip(*columns, strict=True), 1):
        head, relation = ("0", "root") if arc[0] is None else (str(arc[0] + 1), arc[1])
        cells = str(number), word, lemma, pos, "", features, head, relation, "", ""
        lines.append("\t".join(cell or "_" for cell in cells))
    return "\n".join(lines)


def _scores(*sides: Iterable[str]) -> Any:
    texts = ("".join(f"{sentence.strip()}\n\n" for sentence in side) for side in sides)
    return udeval.evaluate(*(udeval.load_conllu(io.StringIO(text), "", {}) for text in texts))


if __name__ == "__main__":
    typer.run(main)
