"""German trees with every task's answers, where no open treebank has them.

Phrases come from the vote of spaCy's pipelines, and dependencies from the multilingual parser.
"""

from collections.abc import Iterator, Sequence

import spacy
from spacy.language import Language
from spacy.morphology import Morphology

from spacy_disco import Tree
from spacy_disco.bundles.credit import Source
from spacy_disco.training.german.selection import select_trees
from spacy_disco.training.german.teachers import TEACHERS, Parse, load_teacher, parse_sentences
from spacy_disco.training.german.voting import disagreement, voted_tree

from ..parsing import parse_words, sentence_doc
from .commands import CommandFinder, Words

SOURCE = Source(
    "de_core_news_lg, md and sm",
    "MIT",
    "Explosion, from the TIGER treebank of Brants, Dipper, Eisenberg, Hansen, König, Lezius, "
    "Rohrer, Smith and Uszkoreit, as Wolfgang Seeker's Tiger2Dep converts it",
    "https://github.com/explosion/spacy-models",
)
_OPEN_CLASSES = ("NOUN", "PROPN", "VERB", "AUX", "ADJ")
_INFLECTION = ("Case", "Gender", "Number", "Person", "Tense", "Mood")
_MOST_DISAGREEMENT = 0.3
"""Of the votes on a command, for each word."""


def statement_trees(
    sentences: Sequence[Words], finder: CommandFinder, keep: float
) -> Iterator[Tree]:
    """The share `keep` on which the pipelines agree best. They get commands wrong, so those go."""
    statements = [words for words in sentences if not finder(words)]
    return _with_inflection(select_trees(_parses(statements), keep))


def agreed_trees(sentences: Sequence[Words]) -> Iterator[Tree]:
    agreed = (parses for parses in _parses(sentences) if disagreement(parses) <= _MOST_DISAGREEMENT)
    return _with_inflection(list(map(voted_tree, agreed)))


def _parses(sentences: Sequence[Words]) -> list[tuple[Parse, ...]]:
    parses = [list(parse_sentences(load_teacher(name), sentences)) for name in TEACHERS]
    return list(zip(*parses, strict=True))


def _with_inflection(trees: Sequence[Tree]) -> Iterator[Tree]:
    """With the best pipeline's features, and its lemmas of the open classes."""
    tagger = spacy.load(TEACHERS[0], exclude=["parser", "ner", "senter"])
    docs = tagger.pipe(sentence_doc(tagger, tree.words) for tree in trees)
    for tree, doc in zip(trees, docs, strict=True):
        lemmas = [token.lemma_ if token.pos_ in _OPEN_CLASSES else None for token in doc]
        yield tree.replace(lemmas=lemmas, morphology=[str(token.morph) or None for token in doc])


def with_columns(trees: Sequence[Tree], universal: Language) -> Iterator[Tree]:
    """With the multilingual parser's answers, and some of the trees' own lemmas and features.

    Those come from far more German, though not by the rules of Universal Dependencies. So they
    give the lemmas of the open classes, and the values of case, gender and the like.
    """
    parses = parse_words(universal, (tree.words for tree in trees))
    for tree, parsed in zip(trees, parses, strict=True):
        lemmas = [
            own if own and pos in _OPEN_CLASSES else lemma
            for own, lemma, pos in zip(tree.lemmas, parsed.lemmas, parsed.pos, strict=True)
        ]
        morphology = list(map(_features, parsed.morphology, tree.morphology))
        yield tree.replace(lemmas=lemmas, morphology=morphology, pos=parsed.pos, arcs=parsed.arcs)


def _features(features: str | None, better: str | None) -> str | None:
    own, other = (Morphology.feats_to_dict(each or "") for each in (features, better))
    own |= {name: other[name] for name in _INFLECTION if name in own and name in other}
    return features and Morphology.dict_to_feats(own)
