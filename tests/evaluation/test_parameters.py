import pytest

from spacy_disco import DiscoError, Tree, evaluate
from spacy_disco.evaluation import Counts, read_parameters

GOLD = Tree.from_string("(S (NP (NNP Mr.)) (VP (VBD woke) (PRT (RP up)) (-RRB- -RRB-)) (. .))")
PREDICTED = Tree.from_string("(S (X (NN Mr.)) (VP (VBD woke) (ADVP (RB up))) (-RRB- -RRB-) (. .))")


@pytest.fixture
def score(tmp_path):
    def score(text, gold=GOLD, predicted=PREDICTED, encoding="utf8"):
        (tmp_path / "my.prm").write_text(text, encoding=encoding)
        return evaluate(gold, predicted, parameters=tmp_path / "my.prm")

    return score


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("# nothing\n\nDEBUG 0\nMAX_ERROR 10  \nTED 0\nQUOTE_LABEL POS", (4, 4, 1)),
        ("EQ_LABEL ADVP PRT", (4, 4, 2)),
        ("EQ_LABEL NP A\nEQ_LABEL X B\nEQ_LABEL B A", (4, 4, 2)),
        ("DELETE_LABEL -RRB-", (4, 4, 2)),
        ("DELETE_WORD -RRB-", (4, 4, 2)),
        ("DELETE_LABEL NP\nDELETE_LABEL S", (2, 3, 0)),
        ("DELETE_LABEL NN", (4, 4, 1)),
        ("LABELED 0", (4, 4, 3)),
        ("DISC_ONLY 1", (0, 0, 0)),
    ],
)
def test_each_key(score, text, counts):
    assert score(text).brackets == Counts(*counts)


def test_short_sentences_are_also_scored_by_themselves(score):
    scores = score("CUTOFF_LEN 4")
    assert (scores.sentences, scores.short.sentences) == (1, 0)
    scores = score("CUTOFF_LEN 4\r\nDELETE_LABEL_FOR_LENGTH .\r\n", encoding="utf-8-sig")
    assert scores.short.brackets == scores.brackets


def test_equal_words_are_the_same_sentence(score):
    other = GOLD.replace(words=["Mister", *GOLD.words[1:]])
    assert score("EQ_WORD Mister Mr.", predicted=other).f1 == 100
    with pytest.raises(DiscoError, match="sentence 1 differs"):
        score("DEBUG 0", predicted=other)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("DELETE_LABELS TOP", "unknown key 'DELETE_LABELS'"),
        ("TED 1", "TED is not supported"),
        ("EQ_LABEL ADVP", "EQ_LABEL takes two"),
        ("DELETE_WORD", "DELETE_WORD takes one"),
        ("CUTOFF_LEN forty", "CUTOFF_LEN takes a whole number"),
        ("LABELED 2", "LABELED takes 0 or 1"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    (tmp_path / "bad.prm").write_text(f"DEBUG 0\n{line}\n")
    with pytest.raises(DiscoError, match=f"bad.prm, line 2: {message}"):
        read_parameters(tmp_path / "bad.prm")
