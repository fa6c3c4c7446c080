import pickle
from functools import cache

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_disco import DiscoError
from spacy_disco.senter.tokenizer import MAX_STRETCH, has_default_tokenizer, use_tokenizer


@cache
def typed(language):
    return use_tokenizer(spacy.blank(language))


@cache
def stock(language):
    return spacy.blank(language)


def tokens(nlp, text):
    return [token.text for token in nlp.make_doc(text)]


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "She| is| a| 👩‍💻| in| 🇳🇱|."),
        ("en", "👍🏽|👍🏽|🇧🇪|🇩🇪|ok|❤️|.| 1️⃣| 👨‍👩‍👧|!"),
        ("en", "The| co-founder|’s| son| re-entered| a| well|-|known| pre-war| market"),
        ("en", "It| was| <b>|great|.|</b>| Is| it| raining|?|We| do|n’t| know"),
        ("en", "See| https://example.com/a?Big| and| example.com/b?Id=3"),
        ("nl", "Hij| heeft| zo’n| mooie| foto’s| gemaakt| in| 's-Gravenzande|."),
        ("nl", "‘|Naar| ’s-Hertogenbosch|,|’| zei| ’k| ’s| avonds"),
        ("en", "[t]he| bag(s)|,| (re)write| a[1]| word|(|see| below|)|is| Lee|(|2019|)| :("),
        ("en", "See| https://example.com/wiki/Mercury_(planet)|."),
        ("nl", '--|Ik| kom|,|--|zei| ze|.|"|---|Als|--| ja'),
        ("nl", "Met| --model| of| ----A| ja| ƒ| 5,--"),
        ("de", "Wie| geht’s|?| „|Gut|“|😀"),
    ],
)
def test_tokens(language, marked):
    expected = [word.strip() for word in marked.split("|")]
    assert tokens(typed(language), marked.replace("|", "")) == expected


PIECES = ["a", "It", "s", "n't", "can't", "'", " ", " ", "\n", ".", " (", " - ", "4"]


@given(st.sampled_from(["en", "de"]), st.lists(st.sampled_from(PIECES), max_size=11))
def test_a_curly_apostrophe_gives_spacys_tokens_for_a_straight_one(language, pieces):
    def shape(doc):
        return [(token.idx, len(token), token.whitespace_, token.norm_) for token in doc]

    text = "".join(pieces)
    assert shape(typed(language)(text.replace("'", "’"))) == shape(stock(language)(text))


@given(
    st.lists(
        st.sampled_from([*PIECES, "’", "😀", "\u200d", "🇳", "<b>", "!" * 12, "co-x", "\t", "("])
    )
)
def test_no_character_is_lost(pieces):
    text = "".join(pieces)
    doc = typed("en")(text)
    assert doc.text == text
    assert all(token.text.isspace() or " " not in token.text for token in doc)


@pytest.mark.parametrize("run", ["!", "?!", "(", "’", "=-"])
def test_a_long_run_of_marks_is_one_token(run):
    assert tokens(typed("en"), f"Wow{run * 16_000}yes no") == ["Wow", run * 16_000, "yes", "no"]


def test_a_long_stretch_is_one_token():
    stretch = "'s" * MAX_STRETCH
    assert tokens(typed("en"), f"😀{stretch} a, b") == ["😀", stretch, "a", ",", "b"]


def test_a_lone_surrogate_is_refused_with_its_place():
    with pytest.raises(DiscoError, match=r"character 2 of the text \(after 'a '\).* U\+D800"):
        typed("en")("a \ud800 b")


def test_own_rules_stay_through_saving_and_pickling(tmp_path):
    nlp = spacy.blank("nl")
    assert has_default_tokenizer(nlp)
    nlp.tokenizer.add_special_case("kweenie", [{"ORTH": "kwee"}, {"ORTH": "nie"}])
    assert not has_default_tokenizer(nlp)
    use_tokenizer(use_tokenizer(nlp)).to_disk(tmp_path)
    for copy in (nlp, spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert tokens(copy, "kweenie zo’n 👍🏽") == ["kwee", "nie", "zo’n", "👍🏽"]


def test_another_kind_of_tokenizer_is_refused():
    nlp = spacy.blank("zh")
    assert not has_default_tokenizer(nlp)
    with pytest.raises(DiscoError, match="has a ChineseTokenizer"):
        use_tokenizer(nlp)
