"""The way to the bundled parsers, with a tiny one in their place."""

import pytest
import safetensors.torch
import spacy

from spacy_disco import DiscoWarning, ModelError
from spacy_disco.bundles import loading as bundles
from spacy_disco.models.parser import head_shim

from .. import tiny


@pytest.fixture(scope="module")
def trained(transformer_folder):
    nlp = tiny.pipeline(disco_constituency={"encoder": transformer_folder})
    return tiny.train(nlp, tiny.TRAINED_ON[4:8], steps=30, rate=0.002)


@pytest.fixture(autouse=True)
def bundle(trained, transformer_folder, tmp_path, monkeypatch):
    monkeypatch.setattr(bundles, "BUNDLES", tmp_path / "bundled")
    model = trained.get_pipe("disco_constituency").model
    bundles.save_bundle(model, tmp_path / "bundled" / "nl", transformer_folder)


TREE = tiny.TRAINED_ON[6]
TEXT = "Gisteren heeft hij een fiets gekocht."


@pytest.mark.parametrize("factories", [[], ["disco_reorder"]])
def test_the_default_config_parses_with_no_training(factories):
    nlp = tiny.pipeline(**{name: {} for name in [*factories, "disco_constituency"]})
    assert nlp(TEXT)._.disco_tree == TREE


def test_labels_are_known_before_loading():
    assert "PPART" in tiny.pipeline(disco_constituency={}).pipe_labels["disco_constituency"]


def test_the_reorderer_alone():
    doc = tiny.pipeline(disco_reorder={})(TEXT)
    assert (doc._.disco_order, doc._.disco_tree) == (list(TREE.canonical_order), None)


def test_a_pipeline_saved_before_use_holds_everything(tmp_path, monkeypatch):
    tiny.pipeline(disco_constituency={}).to_disk(tmp_path / "saved")
    monkeypatch.setattr(bundles, "load_bundle", None)
    assert spacy.load(tmp_path / "saved")(TEXT)._.disco_tree == TREE


def test_a_language_with_none():
    nlp = spacy.blank("de")
    message = r"'de', only for: nl.*spacy project run train . --vars.treebank pcc"
    with pytest.warns(DiscoWarning, match=message):
        nlp.add_pipe("disco_constituency")
    with pytest.raises(ModelError, match=message):
        nlp("Darüber muss nachgedacht werden.")


def test_training_starts_fresh_unless_asked(transformer_folder):
    nlp = tiny.pipeline(disco_constituency={"encoder": transformer_folder})
    examples = tiny.examples_of(nlp, [TREE])
    nlp.initialize(lambda: examples)
    assert nlp(TEXT)._.disco_tree != TREE
    nlp.config["initialize"]["components"]["disco_constituency"] = {"bundled": True}
    nlp.initialize(lambda: examples)
    assert nlp(TEXT)._.disco_tree == TREE


def test_initializing_with_no_examples_keeps_the_bundled_parser():
    nlp = tiny.pipeline(disco_constituency={})
    nlp.initialize()
    assert nlp(TEXT)._.disco_tree == TREE


def test_another_encoder_is_refused(tmp_path):
    other = tiny.save_transformer(tmp_path / "other", seed=1)
    with pytest.raises(ModelError, match="other weights"):
        tiny.pipeline(disco_constituency={"encoder": other})(TEXT)


@pytest.mark.parametrize("model", [{"width": 64}, {"depth": 0}])
def test_other_sizes_are_refused(model):
    with pytest.raises(ModelError, match="doesn't fit"):
        tiny.pipeline(disco_constituency={"model": model})(TEXT)


def test_a_bundle_holds_only_what_parsing_needs(trained):
    stored = safetensors.torch.load_file(bundles.BUNDLES / "nl" / "weights.safetensors")
    head = head_shim(trained.get_pipe("disco_constituency").model).module
    assert head.side_tasks.biaffine.any()
    assert "head.spans.output.weight" in stored
    assert not [key for key in stored if "side_tasks" in key]
