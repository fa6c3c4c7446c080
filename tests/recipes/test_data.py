from random import Random

import pytest
import spacy

from recipes.data.commands import CommandFinder, command_tree
from recipes.data.corpus import draw
from recipes.data.excerpts import amounts, excerpts
from recipes.data.universal import (
    plain_lemma,
    read_splits,
    retokenized,
    universal_tree,
    without_lemmas_of_pieces,
)
from recipes.data.variants import headline, title_case
from recipes.held_out import HeldOut, checks
from recipes.scoring import word_scores
from spacy_disco import Pattern, Tree
from spacy_disco.transforms.tiger import tiger_tree

from ..examples import T
from .conftest import conllu, phrase_tree, universal


def test_with_no_train_file_a_tenth_of_the_documents_is_dev(tmp_path):
    documents = [f"# newdoc\n{universal(f'A{n}')}\n\n{universal(f'B{n}')}" for n in range(1, 31)]
    (tmp_path / "xx-ud-dev.conllu").write_text("\n\n".join(documents))
    splits = read_splits(tmp_path)
    names = [universal_tree(sentence, "nl").words[0] for sentence in splits["dev"]]
    assert (names, len(splits["train"])) == (["A5", "B5", "A15", "B15", "A25", "B25"], 54)
    (tmp_path / "xx-ud-train-a.conllu").write_text(universal("C"))
    assert [len(sentences) for sentences in read_splits(tmp_path).values()] == [1, 60, 0]


def test_gum_is_split_by_its_list(tmp_path):
    (tmp_path / "splits.md").write_text("## dev\n\n  * GUM_bio_ab\n\n## train\n\n  * GUM_bio_a\n")
    for name in ("a", "ab"):
        (tmp_path / f"GUM_bio_{name}.conllu").write_text(universal(name))
    assert read_splits(tmp_path) == {
        "train": [universal("a")],
        "dev": [universal("ab")],
        "test": [],
    }


@pytest.mark.parametrize(
    ("word", "lemma", "pos", "language", "plain"),
    [
        ("Paringsscenes", "paring_scene", "NOUN", "nl", "paringsscene"),
        ("NAVO-generaals", "NAVO_generaal", "NOUN", "nl", "NAVO-generaal"),
        ("opgebeld", "op_bellen", "VERB", "nl", "opbellen"),
        ("a_b", "a_b", "X", "nl", "a_b"),
        ("EU-maissa", "EU#maa", "NOUN", "fi", "EU-maa"),
        (".", "$.", "PUNCT", "nb", "."),
        (",", "[PUNCT]", "PUNCT", "it", ","),
    ],
)
def test_lemmas_are_plain_words(word, lemma, pos, language, plain):
    assert plain_lemma(word, lemma, pos, language) == plain


def test_a_number_with_a_space_is_cut_into_clean_lemmas():
    sentence = conllu("N N NUM 0 root").replace("\tN\tN\t", "\t6 000\t6 000\t")
    tree = retokenized(universal_tree(sentence, "en"), spacy.blank("en").tokenizer)
    assert tree.words == tree.lemmas == ("6", "000")


def test_dependency_trees_get_spacys_tokens():
    sentence = conllu(
        "Ex-stars ex-star NOUN 2 nsubj",
        "run run VERB 0 root",
        "3-4 zum",
        "zu zu ADP 6 case",
        "dem der DET 6 det",
        "No no NOUN 6 compound glued",
        "x x NOUN 2 obl",
    )
    tree = retokenized(universal_tree(sentence, "en"), spacy.blank("en").tokenizer)
    assert tree.words == ("Ex", "-", "stars", "run", "zum", "Nox")
    assert (tree.lemmas[2], tree.pos[1]) == ("star", "PUNCT")
    assert [arc.head for arc in tree.arcs] == [2, 2, 3, None, 5, 3]
    assert [node.label for node in tree.constituents()] == ["S", "NP", "PP"]


def test_a_word_that_keeps_its_stop_does_not_become_punctuation():
    rows = "Es es PRON 0 root", "Jahr Jahr NOUN 1 nmod", "1969 1969 NUM 2 nmod glued"
    tree = universal_tree(conllu(*rows, ". . PUNCT 1 punct"), "de")
    tree = retokenized(tree, spacy.blank("de").tokenizer)
    assert (tree.words[-1], tree.pos[-1], tree.arcs[-1]) == ("1969.", "NUM", (1, "nmod"))


def test_a_fraction_that_is_one_token_is_its_own_lemma():
    rows = "1 1 NUM 3 nummod glued", "/ / SYM 3 punct glued", "2 2 NUM 4 nummod"
    tree = universal_tree(conllu(*rows, "cups cup NOUN 0 root"), "en")
    assert retokenized(tree, spacy.blank("en").tokenizer).lemmas == ("1/2", "cup")


def test_a_piece_of_a_broken_word_teaches_no_lemma():
    rows = "over overpriced ADJ 3 amod", "priced _ X 1 goeswith", "cups cup NOUN 0 root"
    tree = without_lemmas_of_pieces(universal_tree(conllu(*rows), "en"))
    assert tree.lemmas == (None, None, "cup")


def test_a_headline_has_no_article_and_no_phrase_of_one_word():
    short = headline(universal_tree(universal("anna"), "nl"))
    assert short.to_string() == "(ROOT (S (PROPN 0=Anna) (VERB 1=ziet) (NOUN 2=huiskat)))"
    assert (short.functions[2], short.arcs[2]) == ("obj", (1, "obj"))
    penn = Tree.from_string("(S (NP (DT The) (NN cat)) (VP (VBZ sleeps)) (. .))", "ptb")
    assert title_case(penn).to_string() == "(ROOT (S (NP (NN 0=Cat)) (VP (VBZ 1=Sleeps))))"


def test_a_phrase_becomes_a_sentence_and_one_word_starts_only_a_few():
    made = list(excerpts([phrase_tree("Ada")] * 20, "VP", "S-IMP", capital=1))
    wanted = Tree.from_string("(S-IMP (VP (VBZ Ziet) (NP (DT de) (NN huiskat))))", "ptb")
    assert (len(made), wanted in made) == (5, True)
    [amount] = set(amounts([Tree.from_string("(VP (VB add) (NP (JJ cold) (NN tea)))", "ptb")]))
    assert [child.label for child in amount.constituents("NP")[0].children] == ["NML", "JJ", "NN"]


def test_german_commands_are_parsed_as_statements():
    finder = CommandFinder(
        [
            "Du machst, was sie machen und meinen.",
            "Fährst du, wirst du fahren?",
            "Wir nehmen, was ihr nehmt.",
            "Du meinst",
        ]
    )
    statements = {
        "Mach die Tür zu !": "Du machst die Tür zu .",
        "Bitte fahr los .": "Bitte fährst du los .",
        "Nehmt eure Jacken !": "Ihr nehmt eure Jacken .",
        "Mein Gott !": None,
        "Wir gehen .": None,
        "Mache ich gern !": None,
        "Nehmt ihr es ?": None,
    }
    found = {text: finder(text.split()) for text in statements}
    assert {text: it and " ".join(it.statement) for text, it in found.items()} == statements
    assert not finder.has_one_command(finder(["Fahr", "los", "und", "mach", "es", "!"]))

    command = found["Mach die Tür zu !"]
    heads, relations = [1, None, 3, 1, 1, 1], ["sb", "ROOT", "nk", "oa", "svp", "punct"]
    tags = ["PPER", "VVFIN", "ART", "NN", "PTKVZ", "$."]
    tree = command_tree(command, tiger_tree(command.statement, tags, heads, relations))
    assert tree.to_string() == (
        "(ROOT (S (VVIMP 0=Mach) (NP (ART 1=die) (NN 2=Tür)) (PTKVZ 3=zu)) ($. 4=!))"
    )
    assert tree.morphology[0] == "Mood=Imp|Number=Sing|Person=2|VerbForm=Fin"
    tags[3] = "VVFIN"
    assert command_tree(command, tiger_tree(command.statement, tags, heads, relations)) is None


def test_a_part_is_sampled_or_repeated_to_its_size_with_more_gaps():
    trees = [T, phrase_tree("Ada")] * 500
    for words in (1000, 20_000):
        drawn = draw(trees, words, 3, Random(0))
        assert sum(map(len, drawn)) == pytest.approx(words, rel=0.15)
        assert drawn.count(T) / len(drawn) == pytest.approx(0.75, abs=0.08)
    assert draw(trees, 0, 1, Random(0)) == trees


def test_a_held_out_sentence_is_known_in_any_case_and_inside_a_paragraph():
    long = "one two three four five six seven eight nine ten eleven"
    held = HeldOut(["I do n't know .", long])
    assert "I DON'T KNOW" in held and f"So. {long.title()}! Yes." in held
    assert "I know." not in held and long[:30] not in held


def test_attachment_scores_leave_out_subtypes():
    gold = universal_tree(universal("Ada"), "nl")
    arcs = [(1, "nsubj:pass"), (None, "root"), (3, "amod"), (1, "obj"), (3, "punct")]
    scores = word_scores([gold], [gold.replace(arcs=arcs)])
    assert (scores["uas"], scores["las"], scores["lemma"]) == (80, 60, 100)


@pytest.mark.parametrize("language", ["en", "nl", "de"])
def test_no_check_passes_a_tree_of_another_kind(language):
    other = Tree.from_string("(FRAG (X a) (X b))", "ptb")
    assert not any(Pattern(check["pattern"]).search(other) for check in checks(language).values())
