import threading
import time
from contextlib import contextmanager

import pytest
from spacy.lang.de import German
from spacy.language import Language

from spacy_disco import Tree
from spacy_disco.explore import Explorer, Server

from ..examples import T

MARKUP = "<img/src=x/onerror=alert(1)>&"
SHORT = Tree.from_string("(ROOT (S (NP (ART 0=Die) (NN 1=Katze)) (VVFIN 2=schläft)))")
WRONG = Tree.from_string(
    "(ROOT (S (PP (ADV 0=Darüber)) (VMFIN 1=muss) (VP (VVPP 2=nachgedacht) (VAINF 3=werden)))"
    " ($. 4=.))"
)
GOLD = [SHORT.replace(words=["Die", MARKUP, "schläft"], id=MARKUP), *[T, SHORT] * 12]
PREDICTED = [*GOLD[:2], SHORT.replace(labels=[*SHORT.labels[:-1], "AP"]), WRONG, *GOLD[4:]]
TEXTS = []
"""All that the stand-in was given."""


@Language.component("explore_stand_in")
def stand_in(doc):
    """Knows T, with scores. Any other Doc is one flat sentence."""
    words = [token.text for token in doc if not token.is_space]
    TEXTS.append(doc.text)
    if "Absturz" in words:
        raise RuntimeError("a fault in a component")
    tree = Tree(words, ["X"] * len(words) + ["ROOT"], [len(words)] * len(words) + [-1])
    if tree.words == T.words:
        tree = T.replace(scores=[None] * len(T) + [0.5, 0.99, 0.875, 0.61])
    doc[:]._.disco_tree = tree
    return doc


def stand_in_pipeline():
    nlp = German()
    nlp.add_pipe("explore_stand_in")
    return nlp


class Endless(list):
    """A treebank whose search ends only when it is cancelled."""

    def __init__(self):
        super().__init__([T])
        self.started, self.ended = threading.Event(), threading.Event()

    def __iter__(self):
        self.ended.clear()
        self.started.set()
        try:
            for _ in range(6000):
                time.sleep(0.01)
                yield SHORT
        except GeneratorExit:
            self.started.clear()
            self.ended.set()
            raise


@contextmanager
def serving(explorer):
    with Server(explorer) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


@pytest.fixture(scope="package")
def server():
    treebanks = {"gold": GOLD, "predicted": PREDICTED, "other": [T]}
    loaders = {"en-fast": stand_in_pipeline}
    with serving(Explorer(treebanks, stand_in_pipeline(), "stand-in", loaders)) as server:
        yield server
