"""The way to the bundled parsers, with a tiny one in their place."""

import pickle
import shutil
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace

import pytest
import safetensors.torch
import spacy
import torch
from spacy.training import Example
from spacy.util import load_model_from_config
from thinc.api import Adam

import spacy_disco
from spacy_disco import DiscoError, DiscoWarning, ModelError, Tree
from spacy_disco.bundles import catalog, loading
from spacy_disco.bundles.saving import save_bundle
from spacy_disco.loading import parser_of
from spacy_disco.models import shim
from spacy_disco.models.shim import shim_of
from spacy_disco.parser.encoders.pretrained import Pretrained
from spacy_disco.pipeline import weights
from spacy_disco.senter import splitting
from spacy_disco.senter.weights import bundled_model, bundled_path

from .. import tiny


@pytest.fixture(scope="module")
def trained(transformer_folder):
    """Of other sizes than the default ones, which only its manifest tells."""
    model = {"width": 96, "action_width": 32, "span_width": 32, "tok2vec": {"adapter_rank": 4}}
    nlp = tiny.pipeline(disco_constituency={"encoder": transformer_folder, "model": model})
    return tiny.train(nlp, tiny.TRAINED_ON[4:8], steps=40, rate=0.005)


@pytest.fixture(autouse=True)
def bundle(trained, transformer_folder, tmp_path, monkeypatch):
    monkeypatch.setattr(catalog, "BUNDLES", tmp_path / "bundled")
    about = {"licence": "CC0", "sources": [{"name": "Toy", "licence": "MIT", "credit": "Us"}]}
    save_bundle(parser_of(trained).model, catalog.BUNDLES / "nl", languages=["nl"], **about)


def running(nlp):
    return nlp.config["components"]["disco_constituency"]["model"]


def started(start, trees, language="nl", **settings):
    nlp = spacy.blank(language)
    nlp.add_pipe("disco_constituency", config=settings)
    nlp.config["initialize"]["components"]["disco_constituency"] = {"start": start}
    nlp.initialize(lambda: tiny.examples_of(nlp, trees))
    return nlp


PARSER = "disco_constituency"
PROJECT = """
[project]
name = "disco_af"
version = "1"
entry-points.spacy_disco_bundles.af = "disco_af"

[tool.setuptools]
packages = ["disco_af"]
package-data."*" = ["*/*"]
"""
TREE = tiny.TRAINED_ON[6]
TEXT = "Gisteren heeft hij een fiets gekocht."


@pytest.mark.parametrize("is_spaced", [False, True])
def test_a_bundle_keeps_its_way_of_cutting_the_first_word(trained, is_spaced, monkeypatch):
    def encoder_of(nlp):
        nlp(TEXT)  # Weights are loaded at first use.
        return shim_of(parser_of(nlp).model.get_ref("tok2vec")).module

    encoder = encoder_of(trained)
    pretrained = replace(encoder.pretrained, spaces_first_word=is_spaced)
    monkeypatch.setattr(encoder, "pretrained", pretrained)
    shutil.rmtree(catalog.BUNDLES / "nl")
    save_bundle(parser_of(trained).model, catalog.BUNDLES / "nl", languages=["nl"], licence="CC0")
    assert encoder_of(spacy_disco.load("nl")).pretrained.spaces_first_word == is_spaced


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
    monkeypatch.setattr(loading, "load_bundle", None)
    assert spacy.load(tmp_path / "saved")(TEXT)._.disco_tree == TREE


def test_a_language_with_none():
    nlp = spacy.blank("de")
    message = r"'de', only for: nl.*spacy project run train"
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
    stored = safetensors.torch.load_file(catalog.BUNDLES / "nl" / "weights.safetensors")
    head = shim_of(trained.get_pipe("disco_constituency").model).module
    assert head.side_tasks.biaffine.any()
    assert "head.spans.output.weight" in stored
    assert not [key for key in stored if "side_tasks" in key]


def test_bytes_hold_the_bundles_sizes(monkeypatch):
    data = tiny.pipeline(disco_constituency={}).to_bytes()
    monkeypatch.setattr(loading, "load_bundle", None)
    assert tiny.pipeline(disco_constituency={}).from_bytes(data)(TEXT)._.disco_tree == TREE


def test_the_config_names_the_model_that_runs(transformer_folder, tmp_path):
    nlp = tiny.pipeline(disco_constituency={"encoder": transformer_folder})
    assert (running(nlp)["width"], running(nlp)["tok2vec"]["adapter_rank"]) == (96, 4)
    assert load_model_from_config(nlp.config)(TEXT)._.disco_tree == TREE
    nlp.initialize(lambda: tiny.examples_of(nlp, [TREE]))
    assert (running(nlp)["width"], running(nlp)["tok2vec"]["adapter_rank"]) == (256, 16)


def test_a_given_setting_holds_also_when_it_is_the_default(trained, tmp_path):
    def orders(nlp):
        nlp(TEXT)
        return running(nlp)["orders"], shim_of(parser_of(nlp).model).module.tasks[0].decoder.orders

    manifest = catalog.bundle_named("nl").manifest
    replace(manifest, model={**manifest.model, "orders": 2}).write(catalog.BUNDLES / "nl")
    assert orders(tiny.pipeline(disco_constituency={})) == (2, 2)
    assert orders(tiny.pipeline(disco_constituency={"model": {"orders": 4}})) == (4, 4)
    tiny.pipeline(disco_constituency={}).to_disk(tmp_path / "saved")
    assert orders(spacy.load(tmp_path / "saved")) == (2, 2)
    changed = {"components.disco_constituency.model.orders": 4}
    assert orders(spacy.load(tmp_path / "saved", config=changed)) == (4, 4)


def test_the_manifest_alone_says_which_languages_and_parser_a_bundle_is(trained):
    model = parser_of(trained).model
    save_bundle(model, catalog.BUNDLES / "any", languages=["af", "nl"], parser="small")
    assert catalog.bundle_names() == ["af", "nl", "nl-small"]
    found = [catalog.bundle_named(name).name for name in ("af", "af-small", "nl", "nl-small")]
    assert found == ["any", "any", "nl", "any"]
    assert spacy_disco.load("af")(TEXT)._.disco_tree == TREE
    with pytest.raises(ModelError, match="'nl-huge', only for: af, nl, nl-small"):
        tiny.pipeline(disco_constituency={"parser": "huge"})


def test_a_kind_of_parser_that_only_another_language_has_is_a_warning(trained):
    save_bundle(parser_of(trained).model, catalog.BUNDLES / "af", languages=["af"], parser="small")
    with pytest.warns(DiscoWarning, match="no bundled parser 'nl-small'"):
        tiny.pipeline(disco_constituency={"parser": "small"})


def test_another_package_adds_a_bundle_through_an_entry_point(trained, tmp_path, monkeypatch):
    package = tmp_path / "source" / "disco_af"
    save_bundle(parser_of(trained).model, package / "af", languages=["af"], splitter="own")
    shutil.copy(bundled_path("en"), package / "af" / "own.safetensors")
    (package / "__init__.py").touch()
    (package.parent / "pyproject.toml").write_text(PROJECT)
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "wheel", *offline, package.parent, "-w", tmp_path], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    shutil.unpack_archive(wheel, tmp_path / "site", "zip")
    assert "af" not in catalog.bundle_names()
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert bundled_path("af").name == "own.safetensors"
    monkeypatch.setattr(splitting, "bundled_model", bundled_model.__wrapped__)  # It is cached.
    assert spacy_disco.load("af")(TEXT)._.disco_tree == TREE


def test_fewer_bits_pack_smaller_and_parse_alike(trained):
    sizes = []
    for bits in (16, 8, 6):
        save_bundle(parser_of(trained).model, catalog.BUNDLES / "nl", bits, languages=["nl"])
        assert tiny.pipeline(disco_constituency={})(TEXT)._.disco_tree == TREE
        sizes.append(len(zlib.compress((catalog.BUNDLES / "nl/weights.safetensors").read_bytes())))
    assert sizes[1] < 0.65 * sizes[0] and sizes[2] < 0.85 * sizes[1]


def test_a_saved_pipeline_carries_the_bundles_terms_beside_its_own(tmp_path):
    nlp = tiny.pipeline(disco_constituency={})
    nlp.meta.update(license="Ours", sources=[{"name": "Our data"}])
    nlp.to_disk(tmp_path / "first")
    spacy.load(tmp_path / "first").to_disk(tmp_path / "second")
    meta = spacy.util.load_meta(tmp_path / "second" / "meta.json")
    assert meta["license"] == "Ours; and MIT; and CC0"
    assert [each["name"] for each in meta["sources"]][:2] == ["Our data", "Toy"]
    assert (tmp_path / "second" / "LICENSES_SOURCES").read_text().count("Credit: Us") == 1


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("manifest.json", lambda data: data.replace(b'"version": 3', b'"version": 4'), "version 4"),
        ("manifest.json", lambda data: data[:50], "manifest.json: it is damaged"),
        ("weights.safetensors", lambda data: data[:-9], "weights.safetensors.*cut short"),
        ("weights.safetensors", lambda data: b"version 1\noid sha256:0\nsize 9", "git-LFS"),
    ],
)
def test_a_bundle_that_cannot_be_read_says_why(file, damage, message):
    path = catalog.BUNDLES / "nl" / file
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ModelError, match=message):
        tiny.pipeline(disco_constituency={})(TEXT)


@pytest.mark.parametrize("is_initialized", [False, True])
def test_training_data_without_trees_is_refused_at_the_first_update(is_initialized):
    nlp = tiny.pipeline(disco_constituency={})
    examples = [Example.from_dict(nlp.make_doc("Ja"), {"tags": ["tsw"]})]
    if is_initialized:
        nlp.initialize(lambda: examples)
    with pytest.raises(DiscoError, match="holds no trees"):
        nlp.update(examples)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda weight: weight.bfloat16(), None),
        (lambda weight: weight + 1e-3, r"other weights \(at encoder.layer.1.output"),
        (lambda weight: None, "lacks 1 of its weights"),
    ],
)
def test_each_layer_of_the_encoder_is_checked(change, message, transformer_folder, tmp_path):
    path = shutil.copytree(transformer_folder, tmp_path / "other") / "model.safetensors"
    stored = safetensors.torch.load(path.read_bytes())
    key = "encoder.layer.1.output.dense.weight"
    stored[key] = change(stored[key])
    safetensors.torch.save_file({k: w for k, w in stored.items() if w is not None}, path)
    nlp = tiny.pipeline(disco_constituency={"encoder": str(path.parent)})
    with pytest.raises(ModelError, match=message) if message else nullcontext():
        assert nlp(TEXT)._.disco_tree == TREE


def test_a_spawned_process_loads_the_bundle_itself(monkeypatch):
    nlp = tiny.pipeline(disco_constituency={})
    nlp(TEXT)
    whole = pickle.dumps(nlp.get_pipe("disco_constituency"))
    monkeypatch.setattr(weights, "get_spawning_popen", object)
    bare = pickle.dumps(nlp.get_pipe("disco_constituency"))
    assert len(whole) - len(bare) > (catalog.BUNDLES / "nl/weights.safetensors").stat().st_size
    for parser in (pickle.loads(bare), nlp.get_pipe("disco_constituency")):
        assert parser(nlp.make_doc(TEXT))._.disco_tree == TREE


def test_the_device_is_that_of_the_thread_that_made_the_pipeline(monkeypatch):
    """ "meta" stands in for a GPU, which thinc knows of only in the thread that asked for it."""
    with monkeypatch.context() as patch:
        patch.setattr(shim, "get_torch_default_device", lambda: torch.device("meta"))
        parser = tiny.pipeline(disco_constituency={}).get_pipe("disco_constituency")
    monkeypatch.setattr(Pretrained, "differs_from", lambda *_: None)
    with ThreadPoolExecutor() as pool:
        pool.submit(parser.load).result()
    devices = {one.device.type for node in parser.model.walk() for one in node.shims}
    assert devices == {"meta"}


NEW = Tree.from_string("(AAA (aaa 0=nieuw))")  # It shifts the rows of all other labels.


@pytest.mark.parametrize("encoder", [{}, {"adapter_rank": 8}, {"adapter_rank": 0}])
def test_a_start_is_the_bundled_parser_with_new_labels_beside_its_own(encoder):
    bundled = tiny.pipeline(disco_constituency={"precision": "float32"})
    nlp = started("nl", [NEW], model={"tok2vec": encoder}, precision="float32")
    assert set(nlp.pipe_labels[PARSER]) == {"AAA", *bundled.pipe_labels[PARSER]}
    trees = [each(TEXT)._.disco_tree for each in (nlp, bundled)]
    assert trees[0] == trees[1] == TREE
    assert trees[0].score == pytest.approx(trees[1].score, abs=0.01)


def test_a_start_keeps_the_adapters_of_layers_that_it_freezes(trained, transformer_folder):
    def vectors(nlp):
        return parser_of(nlp).model.get_ref("tok2vec").predict([nlp.make_doc(TEXT)])[0]

    deep = started("nl", [TREE], model={"tok2vec": {"frozen_layers": 0}}, precision="float32")
    before = vectors(deep)
    deep.update(tiny.examples_of(deep, [NEW, TREE]) * 2, sgd=Adam(0.05))
    deep.update(tiny.examples_of(deep, [NEW, TREE]) * 2, sgd=Adam(0.05))
    folder = catalog.BUNDLES / "deep"
    save_bundle(parser_of(deep).model, folder, 16, languages=["xx"], encoder=transformer_folder)
    frozen = started(
        str(folder), [TREE], model={"tok2vec": {"frozen_layers": 1}}, precision="float32"
    )
    assert abs(vectors(frozen) - vectors(deep)).max() < 0.01 < abs(before - vectors(deep)).max()


def test_a_start_from_another_language_has_only_the_corpuss_labels(transformer_folder):
    nlp = started("nl", [NEW], "de", encoder=transformer_folder)
    assert nlp.pipe_labels[PARSER] == ["AAA"]


@pytest.mark.parametrize(
    ("start", "model", "message"),
    [
        ("nl", {"width": 64}, "its width is 96, not 64"),
        ("nl", {"tok2vec": {"adapter_rank": 2}}, "smaller than the bundle's"),
        ("no/where", {}, "no/where: it is no bundle's folder"),
    ],
)
def test_a_start_that_cannot_be_says_why(start, model, message):
    with pytest.raises(ModelError, match=message):
        started(start, [TREE], model=model)
