"""Clauses in each scheme. The trees and the expected answers are model-written."""

import random
import re

import pytest
import spacy
from spacy.tokens import Doc

from spacy_disco import Tree, TreeError
from spacy_disco.transforms import ud_tree
from spacy_disco.trees import TreeBuilder, join_trees


def tree_of(text, sentence=None, edges=()):
    """From `(S (NP-SBJ PRP/She) ...)`. With gaps, `sentence` gives the order of the words.

    A node that is written `NP#a` can be named in `edges`, as child or as parent.
    """
    builder, above, names, count = TreeBuilder(), [0], {}, 0
    for token in re.findall(r"\([^\s()]+|\)|[^\s()]+", text):
        if token == ")":
            above.pop()
            continue
        node, _, word = token.lstrip("(").partition("/")
        node, _, name = node.partition("#")
        label, _, function = node.partition("-")
        if word:
            place = sentence.split().index(word) if sentence else (count := count + 1)
            names[name] = builder.add_word(place, word, label, above[-1], function or None)
        else:
            above.append(builder.add_phrase(label, above[-1], function or None))
            names[name] = above[-1]
    builder.secondary_edges += [(names[child], names[to], role) for child, to, role in edges]
    return builder.build()


def ud(text):
    """From `word/UPOS/head/relation/features`, with heads counted from 1."""
    rows = [(*word.split("/"), None)[:5] for word in text.split()]
    words, pos, heads, relations, features = zip(*rows, strict=True)
    heads = [int(head) - 1 if int(head) else None for head in heads]
    return ud_tree(words, pos, heads, relations, morphology=features)


def summary(tree):
    """For each clause, its predicate and its arguments. A star marks an understood one."""
    return [
        "; ".join(
            [clause.predicate.text]
            + [
                f"{argument.role}{'*' * argument.is_understood} {argument.text}"
                for argument in clause.arguments
                if argument.role not in ("complement", "modifier")
            ]
        )
        for clause in tree.clauses()
    ]


FIRM = (
    "(S (NP-SBJ (NP#firm DT/The NN/firm) (SBAR (S (NP-SBJ NNP/Acme) (VP#bought VBD/bought{}))))"
    " (VP VBD/promised (S#stay (VP TO/to (VP VB/stay)))) ./.)"
)
FIRM_ORDER = "The firm that Acme bought promised to stay ."
FIRM_CLAUSES = [
    "bought; subject Acme; object* The firm",
    "promised; subject The firm that Acme bought",
    "stay; subject* The firm that Acme bought",
]
TOLD = "(S (NP-SBJ#ann NNP/Ann) (VP VBD/{} (NP NNP/Bo) (S#go (VP TO/to (VP VB/go)))) ./.)"
BEDRIJF = (
    "(SMAIN (NP-su lid-det/Het n-hd/bedrijf (REL-mod vnw-rhd#dat/dat"
    " (SSUB-body#body n-su/Acme ww-hd/kocht))) ww-hd/groeit)"
)
CASES = {
    "relative and control": (
        tree_of(FIRM.format(" (WHNP WDT/that)"), FIRM_ORDER),
        FIRM_CLAUSES,
        ["Acme bought the firm.", "The firm promised to stay.", "The firm to stay."],
    ),
    "relative with no pronoun": (
        tree_of(FIRM.format("")),
        [text.replace(" that", "") for text in FIRM_CLAUSES],
        ["Acme bought the firm.", "The firm promised to stay.", "The firm to stay."],
    ),
    "object control": (
        tree_of(TOLD.format("urged")),
        ["urged; subject Ann; object Bo", "go; subject* Bo"],
        ["Ann urged Bo to go.", "Bo to go."],
    ),
    "a secondary edge beats the rule": (
        tree_of(TOLD.format("urged"), edges=[("ann", "go", "SBJ")]),
        ["urged; subject Ann; object Bo", "go; subject* Ann"],
        ["Ann urged Bo to go.", "Ann to go."],
    ),
    "subject control past an object": (
        tree_of(TOLD.format("promised")),
        ["promised; subject Ann; indirect_object Bo", "go; subject* Ann"],
        ["Ann promised Bo to go.", "Ann to go."],
    ),
    "raising to object": (
        tree_of("(S (NP-SBJ PRP/We) (VP VBP/expect (S (NP-SBJ NN/rain) (VP TO/to (VP VB/fall)))))"),
        ["expect; subject We; object rain", "fall; subject rain"],
        ["We expect rain to fall.", "Rain to fall."],
    ),
    "passive": (
        tree_of(
            "(S (NP-SBJ#it PRP/It) (VP VBZ/has (VP VBN/been"
            " (VP#sold VBN/sold (PP IN/by (NP-LGS NNP/Acme))))))",
            edges=[("it", "sold", None)],
        ),
        ["sold; subject It; agent Acme"],
        ["It has been sold by Acme."],
    ),
    "conjuncts": (
        tree_of(
            "(S (NP-SBJ NNP/Ann) (VP (VP VBD/came) ,/, CC/but (ADVP RB/soon)"
            " (VP VBD/gave (PRT RP/up))) ./.)"
        ),
        ["came; subject Ann", "gave; subject* Ann"],
        ["Ann came.", "Ann soon gave up."],
    ),
    "a shared object": (
        tree_of("(S (NP-SBJ PRP/We) (VP VBD/read CC/and VBD/signed (NP PRP/it)))"),
        ["read; subject We; object it", "signed; subject* We; object* it"],
        ["We read it.", "We signed it."],
    ),
    "question with two objects": (
        tree_of(
            "(SBARQ (SQ VBD/did (NP-SBJ PRP/she) (VP (WHNP WP/What) VB/give (NP PRP/him))) ./?)",
            "What did she give him ?",
        ),
        ["give; subject she; object What; indirect_object him"],
        ["What did she give him?"],
    ),
    "copula, participle and commas": (
        tree_of(
            "(S (NP-SBJ (NP NNP/Ann) ,/, (VP VBG/sitting (ADVP RB/there)) ,/,)"
            " (VP VBZ/is (NP-PRD DT/a NN/judge) ,/, (SBAR-ADV IN/if (S (NP-SBJ PRP/I)"
            " (VP VBP/recall)))) ./.)"
        ),
        ["sitting; subject* Ann", "judge; subject Ann, sitting there", "recall; subject I"],
        ["Ann sitting there.", "Ann is a judge.", "I recall."],
    ),
    "possessives": (
        tree_of(
            "(S (NP-SBJ (NP DT/The NN/man) (SBAR (S (WHNP-SBJ WP$/whose NN/car) (VP VBD/broke))))"
            " (VP VBD/took (NP (NP NNS/others POS/') NNS/bikes)))"
        ),
        ["broke; subject whose car", "took; subject The man whose car broke; object others' bikes"],
        ["The man's car broke.", "The man took others' bikes."],
    ),
    "there is": (
        tree_of("(S (NP-SBJ EX/There) (VP VBZ/is (NP-PRD DT/a NN/way)))"),
        ["is; subject a way"],
        ["There is a way."],
    ),
    "extraposed relative with a preposition": (
        tree_of(
            "(S (NP-SBJ (NP DT/A NN/house) (SBAR (S (NP-SBJ PRP/we)"
            " (VP (WHPP IN/in (WHNP WDT/which)) VBD/lived)))) (VP VBD/burned))",
            "A house burned in which we lived",
        ),
        ["burned; subject A house in which we lived", "lived; subject we"],
        ["A house burned.", "We lived in a house."],
    ),
    "Dutch relative by its edge": (
        tree_of(BEDRIJF, edges=[("dat", "body", "obj1")]),
        ["kocht; subject Acme; object* Het bedrijf", "groeit; subject Het bedrijf dat Acme kocht"],
        ["Acme kocht het bedrijf.", "Het bedrijf groeit."],
    ),
    "Dutch relative by rule": (
        tree_of(BEDRIJF),
        ["kocht; subject Acme; object* Het bedrijf", "groeit; subject Het bedrijf dat Acme kocht"],
        ["Acme kocht het bedrijf.", "Het bedrijf groeit."],
    ),
    "Dutch gapping": (
        tree_of(
            "(CONJ (SMAIN-cnj n-su/Jan ww-hd#eet/eet n-obj1/brood) vg-crd/en"
            " (SMAIN-cnj#second n-su/Piet n-obj1/kaas))",
            edges=[("eet", "second", "hd")],
        ),
        ["eet; subject Jan; object brood", "eet; subject Piet; object kaas"],
        ["Jan eet brood.", "Piet eet kaas."],
    ),
    "German passive in a relative": (
        tree_of(
            "(S PPER-SB/Er VVFIN-HD/ruft (NP-OA ART-NK/eine NN-NK/Frau $,/, (S-RC PRELS-SB/die"
            " (VP-OC (PP-SBP APPR-AC/von NE-NK/Udo) VVPP-HD/gelobt) VAFIN-HD/wurde)) PTKVZ-SVP/an)",
            "Er ruft eine Frau an , die von Udo gelobt wurde",
        ),
        [
            "ruft; subject Er; object eine Frau die von Udo gelobt wurde",
            "gelobt; subject* eine Frau; agent Udo",
        ],
        ["Er ruft eine Frau an.", "Eine Frau wurde von Udo gelobt."],
    ),
    "French relative and control": (
        ud(
            "La/DET/2/det femme/NOUN/5/nsubj qui/PRON/4/nsubj/PronType=Rel"
            " chante/VERB/2/acl:relcl/VerbForm=Fin veut/VERB/0/root/VerbForm=Fin"
            " partir/VERB/5/xcomp/VerbForm=Inf ./PUNCT/5/punct"
        ),
        [
            "chante; subject* La femme",
            "veut; subject La femme qui chante",
            "partir; subject* La femme qui chante",
        ],
        ["La femme chante.", "La femme veut partir.", "La femme partir."],
    ),
    "Czech relative with a determiner as its pronoun": (
        ud(
            "Vidím/VERB/0/root/VerbForm=Fin dům/NOUN/1/obj který/DET/4/nsubj/PronType=Int,Rel"
            " hoří/VERB/2/acl:relcl/VerbForm=Fin"
        ),
        ["Vidím; object dům který hoří", "hoří; subject* dům"],
        ["Vidím dům.", "Dům hoří."],
    ),
    "Russian relative whose pronouns have no PronType": (
        ud(
            "Горит/VERB/0/root/VerbForm=Fin дом/NOUN/1/nsubj который/PRON/5/obj"
            " мы/PRON/5/nsubj/Person=1 купили/VERB/2/acl:relcl/VerbForm=Fin"
        ),
        ["Горит; subject дом который мы купили", "купили; subject мы; object* дом"],
        ["Горит дом.", "Мы купили дом."],
    ),
    "Slovene relatives, with and without a personal pronoun for the noun": (
        ud(
            "Pes/NOUN/4/nsubj ki/SCONJ/3/mark laja/VERB/1/acl/VerbForm=Fin"
            " čuva/VERB/0/root/VerbForm=Fin vrt/NOUN/4/obj ki/SCONJ/8/mark"
            " ga/PRON/8/obj/Person=3|Variant=Short zalivamo/VERB/5/acl/VerbForm=Fin"
        ),
        [
            "laja; subject* Pes",
            "čuva; subject Pes ki laja; object vrt ki ga zalivamo",
            "zalivamo; object* vrt",
        ],
        ["Pes laja.", "Pes čuva vrt.", "Zalivamo vrt."],
    ),
    "French relative pronouns that hold a preposition": (
        ud(
            "Paris/PROPN/5/nsubj où/PRON/4/obl/PronType=Rel je/PRON/4/nsubj/Person=1"
            " vis/VERB/1/acl:relcl/VerbForm=Fin aime/VERB/0/root/VerbForm=Fin Léa/PROPN/5/obj"
            " dont/PRON/9/nmod/PronType=Rel le/DET/9/det frère/NOUN/10/nsubj"
            " chante/VERB/6/acl:relcl/VerbForm=Fin"
        ),
        [
            "vis; subject je",
            "aime; subject Paris où je vis; object Léa dont le frère chante",
            "chante; subject dont le frère",
        ],
        ["Je vis.", "Paris aime Léa.", "Le frère chante."],
    ),
    "Portuguese relative pronoun of place": (
        ud(
            "Vendi/VERB/0/root/VerbForm=Fin casas/NOUN/1/obj onde/PRON/5/obl/PronType=Rel"
            " ele/PRON/5/nsubj/Person=3 morou/VERB/2/acl:relcl/VerbForm=Fin"
        ),
        ["Vendi; object casas onde ele morou", "morou; subject ele"],
        ["Vendi casas.", "Ele morou."],
    ),
    "a relative inside a list": (
        tree_of(
            "(S (NP-SBJ (NP (NP NNS/Firms) (SBAR (WHNP WDT/that) (S (VP VBD/grew)))) ,/,"
            " (NP NNS/banks) CC/and (NP NNS/shops)) (VP VBD/failed) ./.)"
        ),
        ["grew; subject* Firms", "failed; subject Firms that grew, banks and shops"],
        ["Firms grew.", "Firms, banks and shops failed."],
    ),
    "a French participle inside a list": (
        ud(
            "Il/PRON/2/nsubj vend/VERB/0/root/VerbForm=Fin pain/NOUN/2/obj"
            " grillé/VERB/3/acl/VerbForm=Part ,/PUNCT/6/punct riz/NOUN/3/conj"
        ),
        ["vend; subject Il; object pain grillé, riz", "grillé; subject* pain"],
        ["Il vend pain, riz.", "Pain grillé."],
    ),
    "Swedish copula and conjunct": (
        ud(
            "Hon/PRON/3/nsubj är/AUX/3/cop/VerbForm=Fin glad/ADJ/0/root och/CCONJ/5/cc"
            " sjunger/VERB/3/conj/VerbForm=Fin"
        ),
        ["glad; subject Hon", "sjunger; subject* Hon"],
        ["Hon är glad.", "Hon sjunger."],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_arguments_and_text(case):
    tree, arguments, texts = CASES[case]
    assert summary(tree) == arguments
    assert [clause.text for clause in tree.clauses()] == texts


def test_kind_voice_and_finiteness():
    def described(case):
        return [(c.kind, c.is_passive, c.is_finite) for c in CASES[case][0].clauses()]

    assert described("relative and control") == [
        ("relative", False, True),
        ("main", False, True),
        ("complement", False, False),
    ]
    assert described("passive") == [("main", True, True)]
    assert described("German passive in a relative")[1] == ("relative", True, True)
    assert described("copula, participle and commas")[2] == ("adverbial", False, True)


def test_negation_stays_in_its_clause():
    tree = tree_of("(S (NP-SBJ PRP/I) (VP VBD/did RB/n't (VP VB/try (S (VP TO/to (VP VB/win))))))")
    assert [clause.is_negated for clause in tree.clauses()] == [True, False]
    assert tree.clauses()[0].text == "I didn't try to win."


def test_arguments_from_a_doc_have_spans():
    tree = CASES["relative and control"][0]
    doc = Doc(spacy.blank("en").vocab, words=list(tree.words))
    doc[:]._.disco_tree = tree
    assert doc._.disco_tree.clauses()[0].object.spans == [doc[0:2]]


def test_an_extraposed_clause_keeps_its_comma_at_the_noun():
    tree = ud("Bo/PROPN/2/nsubj kom/VERB/0/root ,/PUNCT/5/punct som/PRON/5/nsubj lo/VERB/1/acl")
    doc = Doc(spacy.blank("da").vocab, list(tree.words), [True, False, True, True, False])
    doc[:]._.disco_tree = tree
    assert doc._.disco_tree.clauses()[0].subject.text == "Bo, som lo"


def test_own_head_rules_change_no_clause():
    tree = CASES["passive"][0]
    assert summary(tree.with_head_rules("generic")) == summary(tree)


def test_a_joined_tree_has_the_clauses_of_its_sentences():
    for cases in (list(CASES.values())[:14], list(CASES.values())[-2:]):
        joined = join_trees([tree for tree, _, _ in cases] * 20)
        assert summary(joined) == [line for _, lines, _ in cases for line in lines] * 20
        texts = [text for _, _, texts in cases for text in texts] * 20
        assert [clause.text for clause in joined.clauses()] == texts


def test_a_deep_tree():
    depth = 400  # Each clause has three levels, so this is past Python's limit on recursion.
    text = "(S (NP-SBJ PRP/I) (VP VBP/hope" + " (S (VP TO/to (VP VB/try" * depth + ")))" * depth
    clauses = tree_of(text + "))").clauses()
    assert [clause.subject.text for clause in clauses] == ["I"] * (depth + 1)
    assert clauses[0].text.count("try") == depth


def test_an_unknown_scheme_is_named_and_no_words_give_no_clause():
    with pytest.raises(TreeError, match="Penn, Alpino, TIGER and UD"):
        tree_of("(SENT (GN ART/Le NC/chat) (GV V/dort))").clauses()
    assert Tree([], ["ROOT"], [-1]).clauses() == []


def test_ill_formed_trees_give_clauses_with_one_subject_at_most():
    chance = random.Random(0)
    count = 0
    for tree, _, _ in list(CASES.values()) * 25:
        root, parents = len(tree), list(tree.parents)
        for word in chance.sample(range(root), 2):
            parents[word] = chance.choice(tree.phrase_numbers)
        edge = chance.randrange(root), chance.choice(tree.phrase_numbers)
        edges = [(*edge, chance.choice(tree.functions))]
        changed = tree.replace(parents=parents, secondary_edges=edges)
        for clause in changed.clauses():
            count += 1
            assert [argument.role for argument in clause.arguments].count("subject") <= 1
            assert ",," not in clause.text.replace(" ", "")
    assert count > 300


def test_a_relative_clause_on_a_predicate_noun_gets_the_noun_and_not_the_sentence():
    _, relative = ud(
        "Paul/PROPN/4/nsubj est/AUX/4/cop/VerbForm=Fin un/DET/4/det homme/NOUN/0/root"
        " qui/PRON/6/nsubj/PronType=Rel travaille/VERB/4/acl:relcl/VerbForm=Fin"
    ).clauses()
    assert relative.subject.text == "homme"
    assert (relative.arguments[0].text, relative.text) == ("un homme", "Un homme travaille.")
