"""What release 0.2.0 stored opens whole."""

import json
from pathlib import Path

import pytest
import spacy

from spacy_disco.bundles import catalog

from .expected import assert_parses

RELEASE = "0.2.0"


@pytest.mark.parametrize(
    "name", ["accurate", "fast", "from-accurate", "from-fast", "from-fast-changed"]
)
@pytest.mark.slow
def test_a_pipeline_goes_on_as_it_did_also_when_it_is_saved_again(name):
    Path("encoder").rename("elsewhere")
    spacy.load(f"pipelines/{name}").to_disk("again")
    for nlp in map(spacy.load, (f"pipelines/{name}", "again")):
        assert_parses(nlp, f"pipelines/{name}.json")
        assert not nlp("De kat slaapt.").has_annotation("TAG")
        gap_cost = nlp.config["components"]["disco_constituency"]["model"]["gap_cost"]
        assert gap_cost == (50 if name.endswith("changed") else 0.5)


def test_a_pipeline_as_bytes():
    config = spacy.util.load_config("pipelines/from-fast/config.cfg")
    nlp = spacy.util.load_model_from_config(config)
    nlp.from_bytes(Path("pipelines/from-fast.bytes").read_bytes())
    assert_parses(nlp, "pipelines/from-fast.json")


@pytest.mark.parametrize("parser", ["accurate", "fast"])
def test_a_bundle(parser, monkeypatch):
    monkeypatch.setattr(catalog, "BUNDLES", Path("bundles").absolute())
    nlp = spacy.blank("nl")
    nlp.add_pipe("disco_constituency", config={"parser": parser, "precision": "float32"})
    assert_parses(nlp, f"pipelines/from-{parser}.json")
    assert catalog.find_bundle("nl", parser).manifest.spaces_first_word == (parser == "accurate")


def test_a_later_version_of_a_component_is_refused():
    Path("pipelines/fast/disco_constituency/cfg").write_text(json.dumps({"version": 99}))
    with pytest.raises(ValueError, match="disco_constituency: the saved component has version 99"):
        spacy.load("pipelines/fast")
