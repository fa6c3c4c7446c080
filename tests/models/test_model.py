from contextlib import nullcontext

import numpy
import pytest
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st
from thinc.api import Adam

from spacy_disco import DiscoWarning, ModelError
from spacy_disco.models import shim
from spacy_disco.models.batching import MAX_CELLS, MAX_WORDS, batch_by_cost
from spacy_disco.models.shim import shim_of
from spacy_disco.parser.tasks import dep

from .. import tiny
from ..examples import sample_trees


def network_shim(nlp):
    return shim_of(nlp.get_pipe("disco_constituency").model)


@given(st.lists(st.integers(1, 300), max_size=200))
def test_batches_are_sorted_and_bounded(lengths):
    batches = [[lengths[index] for index in batch] for batch in batch_by_cost(lengths)]
    assert [length for batch in batches for length in batch] == sorted(lengths)
    for batch in batches:
        words = len(batch) * batch[-1]
        assert len(batch) == 1 or (words <= MAX_WORDS and words * batch[-1] <= MAX_CELLS)


@given(st.lists(st.integers(1, 9), min_size=1, max_size=6), st.integers(0, 999))
def test_the_search_for_a_spanning_tree_is_skipped_only_where_it_changes_nothing(lengths, seed):
    matrices = [numpy.random.default_rng(seed + n).normal(size=(n, n)) for n in lengths]
    for matrix, heads in zip(matrices, dep._best_trees(matrices), strict=True):
        assert heads.tolist() == dep.best_heads(matrix).tolist()


def test_batches_shrink_when_memory_runs_out(nlp_folder, monkeypatch):
    nlp = spacy.load(nlp_folder)
    head = network_shim(nlp).module
    forward, refused = head.context.forward, []

    def limited(vectors, lengths):
        if len(vectors) * vectors.shape[1] > room:
            refused.append(len(vectors))
            raise torch.OutOfMemoryError
        return forward(vectors, lengths)

    monkeypatch.setattr(head.context, "forward", limited)
    room = 30
    with pytest.warns(DiscoWarning, match="smaller from now on"):
        assert tiny.parse_words(nlp, tiny.TRAINED_ON) == tiny.TRAINED_ON
    refused.clear()
    assert nlp.update(tiny.examples_of(nlp, tiny.TRAINED_ON))["disco_constituency"] > 0
    assert not refused
    room = 0
    with pytest.raises(torch.OutOfMemoryError):
        nlp("Ja")


def test_the_precision_of_a_saved_pipeline_can_be_chosen(transformer_nlp, tmp_path):
    def scores(precision):
        nlp = spacy.load(tmp_path, config={"components.disco_constituency.precision": precision})
        return [tree.scores for tree in tiny.parse_words(nlp, sample_trees("test"))]

    transformer_nlp.to_disk(tmp_path)
    assert scores("float32") != scores("bfloat16")
    with pytest.raises(ModelError, match="use one of auto, int8"):
        scores("int4")


def test_a_pipeline_can_be_saved_over_the_files_that_it_was_loaded_from(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    loaded.to_disk(tmp_path)
    for pipeline in (loaded, spacy.load(tmp_path)):
        assert tiny.parse_words(pipeline, tiny.TRAINED_ON) == tiny.TRAINED_ON
    (tmp_path / "disco_constituency" / "module-0.safetensors").unlink()
    with pytest.raises(ModelError, match=r"module-0\.safetensors"):
        spacy.load(tmp_path)


def test_the_rate_scale_reaches_the_optimizer():
    def step(scale):
        nlp = tiny.train(
            tiny.pipeline(disco_constituency=tiny.parser_config(learn_rate_scale=scale)), steps=1
        )
        return network_shim(nlp).module.actions.distance.detach().abs().max().item()

    assert step(0.5) == pytest.approx(step(1.0) / 2, rel=1e-3)


def test_averaged_weights_are_used_and_taken_back():
    nlp = tiny.train(tiny.pipeline(disco_constituency=tiny.parser_config()), steps=0)
    optimizer = Adam(0.01, use_averages=True)
    for _ in range(3):
        nlp.update(tiny.examples_of(nlp, tiny.TRAINED_ON), sgd=optimizer)
    head = network_shim(nlp)
    weight = head.module.tagger.output.weight
    before = weight.detach().clone()
    with nlp.use_params(optimizer.averages):
        numpy.testing.assert_array_equal(
            weight.detach(), optimizer.averages[head.id, "tagger.output.weight"]
        )
        assert not torch.equal(weight, before)
    assert torch.equal(weight, before)


def test_weights_of_a_later_format_are_refused(nlp, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(shim.VERSIONS, "migrations", [*shim.VERSIONS.migrations, dict])
        nlp.to_disk(tmp_path)
    with pytest.raises(ModelError, match="safetensors: the file of weights has version 3"):
        spacy.load(tmp_path)


def test_an_untrained_model_says_so():
    with pytest.raises(ModelError, match="no weights yet"):
        tiny.pipeline(disco_constituency=tiny.parser_config())("De kat slaapt.")


def test_parsing_follows_the_adapters_as_they_learn(transformer_folder):
    config = tiny.parser_config(tiny.encoder_config(transformer_folder, adapter_rank=4))
    nlp = tiny.train(tiny.pipeline(disco_constituency=config), steps=0)
    tok2vec = nlp.get_pipe("disco_constituency").model.get_ref("tok2vec")
    optimizer, seen = Adam(0.01, use_averages=True), []
    for _ in range(3):
        nlp.update(tiny.examples_of(nlp, tiny.TRAINED_ON), sgd=optimizer)
        seen.append(tok2vec.predict([nlp.make_doc("De kat")])[0].sum(axis=0).tobytes())
    with nlp.use_params(optimizer.averages):
        seen.append(tok2vec.predict([nlp.make_doc("De kat")])[0].sum(axis=0).tobytes())
    assert len(set(seen)) == 4
    assert tok2vec.predict([nlp.make_doc("De kat")])[0].sum(axis=0).tobytes() == seen[2]


def test_an_untrained_pipeline_can_be_saved_and_loaded(tmp_path):
    tiny.pipeline(disco_constituency=tiny.parser_config()).to_disk(tmp_path)
    assert not network_shim(spacy.load(tmp_path)).is_built


@pytest.mark.parametrize(
    "error", [torch.OutOfMemoryError(), RuntimeError("DefaultCPUAllocator: can't allocate memory")]
)
def test_a_backward_pass_that_runs_out_of_memory_counts_once(error, nlp_folder):
    def gradients(fails):
        nlp = spacy.load(nlp_folder)
        model = nlp.get_pipe("disco_constituency").model
        examples = tiny.examples_of(nlp, sample_trees("test"))
        nlp.update(examples[:2], sgd=False)  # What an earlier part of the step added must stay.
        errors = [error] * fails

        def fail(gradient):
            if errors:
                raise errors.pop()

        network_shim(nlp).module.context.projection.weight.register_hook(fail)
        with pytest.warns(DiscoWarning, match="smaller") if fails else nullcontext():
            loss = nlp.update(examples, sgd=False)["disco_constituency"]
        found = [weight.grad for weight in network_shim(nlp).module.parameters()]
        found += [node.get_grad(name) for node in model.walk() for name in node.grad_names]
        return numpy.concatenate([[loss], *(numpy.ravel(gradient) for gradient in found)])

    numpy.testing.assert_allclose(gradients(True), gradients(False), atol=1e-4, rtol=1e-3)
