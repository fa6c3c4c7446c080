from pathlib import Path

from spacy_disco import Tree, write

QUESTION = (
    "(SBARQ (WHNP-1 (WP What)) (SQ (VBD did) (NP-SBJ (PRP she)) (VP (VB buy) (NP (-NONE- *T*-1)))))"
)


def test_surface(run):
    _, output, _ = run("convert", "-", "-", "--to", "ptb", "--surface", stdin=QUESTION)
    assert output == (
        "(ROOT (SBARQ (WHNP (WP What)) (SQ (VBD did) (NP-SBJ (PRP she)) (VP (VB buy)))))\n"
    )


def test_a_parsed_tree_shows_its_functions_when_they_are_joined(run):
    tree = Tree.from_string(QUESTION)
    write([tree.replace(scores=[0.5] * len(tree.labels))], "a.json")
    for format in ("ptb", "discbracket"):
        assert "SBJ" not in run("convert", "a.json", "-", "--to", format)[1]
        assert "NP-SBJ" in run("convert", "a.json", "-", "--to", format, "--functions", "join")[1]


def test_own_head_rules_decide_the_dependencies(run):
    Path("rules.toml").write_text('[heads]\n"*" = ["first NP"]\n')
    arguments = ("convert", "-", "-", "--to", "conllu")
    for options, heads in [((), ["2", "0"]), (("--head-rules", "rules.toml"), ["0", "1"])]:
        _, output, _ = run(*arguments, *options, stdin="(S (NP (PRP We)) (VP (VBD won)))")
        assert [line.split("\t")[6] for line in output.splitlines()[2:4]] == heads
