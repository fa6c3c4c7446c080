"""Each published system learns a few sentences, and gives the same trees after loading."""

import pytest
import spacy

from spacy_disco import ModelError

from .. import tiny

TREES = tiny.TRAINED_ON[4:]
LSTM = {
    "@architectures": "spacy_disco.LSTMEncoder.v1",
    **dict.fromkeys(["width", "word_width", "character_hidden_width"], 16),
    **dict.fromkeys(["character_width", "spelling_width", "transformer_width"], 8),
    **dict.fromkeys(["dropout", "embedding_dropout"], 0.0),
    "depth": 1,
    "word_rows": 500,
}
GRAPH = {"edge_width": 16, "label_width": 16, "edge_dropout": 0.0, "label_dropout": 0.0}
ATTENTION = {"width": 32, "depth": 1, "heads": 2, "dropout": 0.0}


def model(name, tok2vec=LSTM, **settings):
    return {"model": {"@architectures": f"spacy_disco.{name}.v1", "tok2vec": tok2vec, **settings}}


def uni(**settings):
    return model("UniReorderer", **GRAPH, head_dropout=0.0, **settings)


def bi(**settings):
    return model("BiReorderer", **GRAPH, pair_width=4, **settings)


def stack_free(**settings):
    return model("StackFreeParser", width=32, hidden_width=32, dropout=0.0, **settings)


SPANS = model("SpanParser", label_width=32, **ATTENTION)
ATTACH = model("AttachJuxtaposeParser", graph_width=32, graph_depth=2, **ATTENTION)


def reloaded(nlp, folder):
    nlp.to_disk(folder)
    return spacy.load(folder)


def orders(nlp):
    docs = nlp.pipe(example.predicted for example in tiny.examples_of(nlp, TREES))
    return [tuple(doc._.disco_order) for doc in docs]


@pytest.mark.parametrize(
    "configs",
    [
        {"disco_reorder": uni(directions="F"), "disco_constituency": SPANS},
        {"disco_reorder": uni(directions="B"), "disco_constituency": ATTACH},
        {"disco_constituency": stack_free(oracle="static")},
        {
            "disco_constituency": stack_free(
                oracle="dynamic", exploration=0.5, tok2vec=tiny.EMBED, depth=1
            )
        },
    ],
    ids=["uni F and spans", "uni B and attach-juxtapose", "static oracle", "dynamic oracle"],
)
@pytest.mark.slow
def test_parsers(configs, tmp_path):
    nlp = tiny.train(tiny.pipeline(**configs), TREES, steps=120)
    assert tiny.parse_words(nlp, TREES) == tiny.parse_words(reloaded(nlp, tmp_path), TREES) == TREES
    assert orders(nlp) == [tree.canonical_order for tree in TREES]
    assert [len(doc._.disco_tree) for doc in nlp.pipe(["", "Ja", "de kat " * 30])] == [0, 1, 60]

    doc = nlp.make_doc(" ".join(TREES[2].words))
    doc._.disco_order = range(len(doc))
    assert TREES[2].constituents(discontinuous=True)
    assert not nlp.get_pipe("disco_constituency")(doc)._.disco_tree.constituents(discontinuous=True)


@pytest.mark.parametrize(
    "make",
    [bi, lambda **more: uni(directions="F&B", backward_tok2vec=LSTM, **more)],
    ids=["bi", "uni"],
)
@pytest.mark.slow
def test_reorderers_of_both_directions_in_each_mode(make):
    nlp = tiny.train(tiny.pipeline(disco_reorder=make()), TREES, steps=200)
    assert nlp.evaluate(tiny.examples_of(nlp, TREES))["edge_f1"] == 1
    for mode in ("F", "B", "F&B", "B&F"):
        other = tiny.pipeline(disco_reorder=make(rearrangement=mode)).from_bytes(nlp.to_bytes())
        assert orders(other) == [tree.canonical_order for tree in TREES]


@pytest.mark.slow
def test_the_lstm_encoder_leaves_its_transformer_as_it_was(transformer_folder, tmp_path):
    config = bi(directions="F", tok2vec={**LSTM, "transformer": transformer_folder})
    nlp = reloaded(tiny.train(tiny.pipeline(disco_reorder=config), TREES, steps=100), tmp_path)
    assert orders(nlp) == [tree.canonical_order for tree in TREES]
    shim = nlp.get_pipe("disco_reorder").model.get_ref("tok2vec").shims[0]
    assert [name for name in shim.trained_weights() if name.startswith("transformer.")] == [
        "transformer.mix"
    ]


def test_the_second_encoder_reads_the_reordered_words():
    nlp = tiny.train(tiny.pipeline(disco_constituency=SPANS), TREES, steps=0)
    encoder = nlp.get_pipe("disco_constituency").model.get_ref("tok2vec").shims[0].module
    seen = []
    encoder.register_forward_pre_hook(lambda _, inputs: seen.extend(inputs[0]))
    doc = nlp.make_doc("Daar denkt zij aan")
    with pytest.raises(ModelError, match="put disco_reorder before it"):
        nlp(doc)
    doc._.disco_order = [0, 3, 1, 2]
    assert nlp(doc)._.disco_tree.words == ("Daar", "denkt", "zij", "aan")
    assert seen == [["Daar", "aan", "denkt", "zij"]]
