import lzma

import pytest
import spacy

from spacy_disco import DiscoError
from spacy_disco.training.german import splits
from spacy_disco.training.german.sampling import sample_sentences
from spacy_disco.training.german.selection import has_gap, select_trees
from spacy_disco.training.german.teachers import Parse, load_teacher, parse_sentences
from spacy_disco.training.german.voting import voted_tree
from spacy_disco.training.sentences import letters


def parse(name, heads=(1, None, 3, 1), relations=("sb", "ROOT", "oa", "oc")):
    words = (name, "hat", "Brot", "gekauft")
    return Parse(words, ["NE", "VAFIN", "NN", "VVPP"], heads, relations, [""] * 4)


def gapped(name):
    return parse(name, (3, None, 1, 1), ("oa", "ROOT", "sb", "oc"))


def write_text(path, start, count):
    lines = "".join(f"{start}{number} hat Brot gekauft.\n" for number in range(count))
    path.write_bytes(lzma.compress(lines.encode()))


def test_only_clean_whole_sentences_are_drawn_and_each_once(tmp_path):
    lines = [
        "Es regnet.  Kommst du\u00a0mit?",
        "Es regnet!",
        "Eine Überschrift",
        "und so weiter.",
        "Er (der Koch lacht.",
        "Siehe [1] dazu.",
        "Er kam 2014. Sie ging.",
    ]
    (tmp_path / "text.txt").write_text("\n".join(lines), encoding="utf8")
    found = sorted(map(letters, sample_sentences(tmp_path, 1000)))
    assert found == ["esregnet", "kommstdumit"]


def test_small_files_get_more_than_their_size_and_the_seed_fixes_the_draw(tmp_path):
    write_text(tmp_path / "a.txt.xz", "Anna", 900)
    write_text(tmp_path / "b.txt.xz", "Bert", 100)
    drawn = sample_sentences(tmp_path, 500)
    assert len(drawn) == 100
    assert 23 <= sum(words[0].startswith("Bert") for words in drawn) <= 27
    assert drawn == sample_sentences(tmp_path, 500) != sample_sentences(tmp_path, 500, seed=1)


def test_the_majority_wins_and_the_first_breaks_ties():
    assert has_gap(voted_tree([parse("Eva"), gapped("Eva"), gapped("Eva")]))
    assert not has_gap(voted_tree([parse("Eva"), gapped("Eva")]))


def test_votes_that_make_a_cycle_give_the_first_parse():
    parses = [parse("Eva", heads) for heads in [(2, None, 3, 1), (2, None, 1, 0), (1, None, 3, 0)]]
    assert voted_tree(parses) == voted_tree(parses[:1])


def test_selection_prefers_agreement_and_gaps():
    doubtful = [[parse(f"Zoe{n}"), gapped(f"Zoe{n}")] for n in range(40)]
    agreed = [[make(f"Eva{n}")] * 2 for n in range(30) for make in (parse, gapped)]
    trees = select_trees(doubtful + agreed, 0.3)
    assert len(trees) == 30
    assert all(tree.words[0].startswith("Eva") for tree in trees)
    assert sum(map(has_gap, trees)) > 15


def test_the_splits_share_no_sentence(tmp_path, monkeypatch):
    def teacher(doc):
        arcs = zip([1, 1, 3, 1, 1], ["sb", "ROOT", "oa", "oc", "punct"], strict=True)
        tags = ["NE", "VAFIN", "NN", "VVPP", "$."]
        for token, tag, (head, relation) in zip(doc, tags, arcs, strict=True):
            token.tag_, token.head, token.dep_ = tag, doc[head], relation
        return doc

    nlp = spacy.blank("de")
    monkeypatch.setattr(nlp, "pipe", lambda docs: map(teacher, docs))
    monkeypatch.setattr(splits, "check_teachers", lambda names: None)
    monkeypatch.setattr(splits, "load_teacher", lambda name: nlp)
    write_text(tmp_path / "a.txt.xz", "Anna", 100)
    gold = {
        name: [voted_tree([parse(f"Anna{number}")])]
        for number, name in enumerate(["train", "dev", "test"])
    }
    made = splits.german_splits(tmp_path, gold, avoid=[["ANNA3 hat Brot gekauft"]])
    assert (made["dev"], made["test"]) == (gold["train"], gold["test"])
    names = sorted(tree.words[0] for tree in made["train"] + made["calibration"])
    assert names == sorted(f"Anna{number}" for number in range(4, 100))
    assert {len(tree) for tree in made["train"]} == {4, 5}

    made = splits.german_splits(tmp_path, words=200)
    sizes = {name: len(trees) for name, trees in made.items()}
    assert sizes == {"train": 40, "dev": 2, "test": 2, "calibration": 2}
    assert len({tree.words[0] for trees in made.values() for tree in trees}) == 46


def test_a_parse_keeps_the_spelling_of_the_text():
    words = ("„", "Ja", "“")
    assert next(parse_sentences(spacy.blank("de"), [words])).words == words


def test_what_is_missing_is_named(tmp_path):
    with pytest.raises(DiscoError, match="no such file or folder"):
        splits.german_splits(tmp_path / "text")
    with pytest.raises(DiscoError, match="spacy download de_core_news_lg"):
        splits.german_splits(tmp_path, teachers=[str(tmp_path / "pipeline")])
    with pytest.raises(DiscoError, match="no whole sentence"):
        sample_sentences(tmp_path, 100)
    spacy.blank("de").to_disk(tmp_path / "pipeline")
    with pytest.raises(DiscoError, match="no parser with TIGER's functions"):
        load_teacher(str(tmp_path / "pipeline"))
