"""The real bundled parsers. A test that needs an encoder runs once that has been downloaded."""

import pytest
import spacy

from spacy_disco.bundles.loading import BUNDLES, bundled_languages

from .examples import has_encoder

CASES = {
    "nl": [
        ("Gisteren heeft zij een fiets gekocht.", "PPART", ["Gisteren", "een fiets gekocht"]),
        ("Daar denk ik nog vaak aan.", "PP", ["Daar", "aan"]),
        ("Er kwam een man binnen die niemand kende.", "NP", ["een man", "die niemand kende"]),
    ],
    "en": [
        ("What did she buy?", "VP", ["What", "buy"]),
        ("“What didn’t the well-known author (a friend) buy?”", "VP", ["What", "buy"]),
    ],
}


@pytest.mark.parametrize("language", CASES)
def test_a_bundle_is_small_and_carries_its_licence(language):
    assert language in bundled_languages()
    assert sum(file.stat().st_size for file in (BUNDLES / language).iterdir()) <= 15_000_000
    assert "Licence" in (BUNDLES / language / "README.md").read_text(encoding="utf8")


@pytest.mark.parametrize("language", CASES)
def test_one_line_finds_split_phrases(language):
    if not has_encoder(language):
        pytest.skip("its encoder has not been downloaded")
    nlp = spacy.blank(language)
    nlp.add_pipe("disco_constituency")
    for text, label, blocks in CASES[language]:
        phrases = nlp(text)._.disco_tree.constituents(label, discontinuous=True)
        assert blocks in [[span.text for span in phrase.spans] for phrase in phrases]
