"""The recipes from end to end, with a tiny encoder and a few sentences."""

import json
from dataclasses import replace

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from recipes import card, making
from recipes.recipe import read_recipe, recipe_names
from spacy_disco import DiscoError
from spacy_disco.bundles.catalog import bundle_name
from spacy_disco.bundles.manifest import Manifest


def test_a_recipe_makes_its_bundle_once_and_keeps_a_training_of_other_settings(
    work, options, monkeypatch
):
    recipe = replace(read_recipe("nl-large"), epochs=0.5, gap_costs=[3.0, 1.0])
    monkeypatch.setattr(making, "read_recipe", lambda name: recipe)
    work = replace(work, scale=2e-5)
    bundle = making.make(work, "nl-large", options)

    manifest = Manifest.read(bundle)
    assert (manifest.languages, manifest.parser, manifest.model["gap_cost"]) == (["nl"], "large", 1)
    assert {"pos", "morph", "lemma", "dep", "phrases"} <= set(manifest.network["labels"])
    assert "calibration" in manifest.network
    assert [each["name"] for each in manifest.sources] == ["alpino", "nl_alpino", "nl_lassysmall"]
    assert (bundle / "LICENSE").read_text() == "The terms of alpino"
    assert "| nl_lassysmall |" in (bundle / "README.md").read_text("utf8")

    docs = DocBin(store_user_data=True).from_disk(bundle.with_name("corpus") / "train.spacy")
    docs = list(docs.get_docs(Vocab()))
    assert {doc[0].text.lower()[:5] for doc in docs} == {"train", "extra"}
    kinds = {(bool(doc.user_data), doc.has_annotation("DEP"), bool(doc[0].tag)) for doc in docs}
    assert kinds == {(True, True, True), (True, False, True), (False, True, False)}

    def changed(**fields):
        times = {path: path.stat().st_mtime_ns for path in bundle.parent.rglob("*.*")}
        monkeypatch.setattr(making, "read_recipe", lambda name: replace(recipe, **fields))
        making.make(work, "nl-large", options)
        paths = (path for path, time in times.items() if path.stat().st_mtime_ns != time)
        return {path.relative_to(bundle.parent).parts[0] for path in paths} - {
            "steps.json",
            ".lock",
        }

    assert changed() == set()
    assert changed(bits=8) == {"bundle", "scores.json"}
    with pytest.raises(DiscoError, match="other data or settings"):
        changed(epochs=1)


@pytest.mark.slow
@pytest.mark.parametrize("name", recipe_names())
def test_every_recipe_runs(name, work, options, german_pipelines):
    bundle = making.make(work, name, options)
    manifest, scores = Manifest.read(bundle), bundle.with_name("scores.json").read_bytes()
    assert name in ("ud", bundle_name(manifest.languages[0], manifest.parser))
    assert {"pos", "morph", "lemma", "dep"} <= set(manifest.network["labels"])
    assert all(row["las"] is not None for row in json.loads(scores)["universal"].values())
    text = bundle.with_name("corpus") / "text.txt"
    assert manifest.encoder or "test1 " not in text.read_text("utf8").lower()


@pytest.mark.parametrize("name", recipe_names())
def test_recipes_are_sound_and_learn_from_nothing_that_forbids_commercial_use(
    name, work, german_pipelines
):
    making.check_recipe(work, recipe := read_recipe(name))
    assert not [source for source in card.sources(recipe) if "NC" in source.licence]


def test_what_is_wrong_is_named_before_any_work(work, options, tmp_path):
    with pytest.raises(DiscoError, match="no recipe 'xx'"):
        making.make(work, "xx", options)
    with pytest.raises(DiscoError, match=r"wikipedia-tokenized\.txt\.xz: no such file"):
        making.make(replace(work, source=tmp_path), "nl", options)
    with pytest.raises(DiscoError, match="lies in the input"):
        making.make(replace(work, root=work.source / "text" / "work"), "nl", options)
    wrong = replace(read_recipe("nl-large"), train={"news": {"kind": "phrases", "name": "x"}})
    with pytest.raises(DiscoError, match="is wrong"):
        making.check_recipe(work, wrong)
