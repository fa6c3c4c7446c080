import json
import sys
from pathlib import Path

import pytest

from spacy_disco import Tree, read, write

from ..examples import T_TEXT, T

MARKED = "[VP Darüber] muss [VP nachgedacht werden] ."
LOOSE = "(ROOT (NP (N 0=a) (N 2=b)) ($, 1=,))"


@pytest.fixture(autouse=True)
def treebank(run):
    write([Tree.from_string(LOOSE).replace(id="7"), T.replace(id="42")], "a.export")


def test_matches_are_marked_in_their_sentences(run):
    result = run("search", "VP{gap} > S", "a.export", "-", stdin=T_TEXT)
    assert result == (0, f"a.export:42\t{MARKED}\n-:1\t{MARKED}\n", "")
    assert run("search", "PP", "a.export") == (0, "", "")


def test_colour_is_for_terminals(run, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "\x1b[1;31m[VMFIN muss]\x1b[0m" in run("search", "muss", "a.export")[1]


def test_a_match_stays_on_one_line(run):
    write([T.replace(words=["a\nb\x1b", *T.words[1:]])], "odd.json")
    assert run("search", "PROAV", "odd.json")[1].startswith("odd.json:1\t[PROAV a\\nb\\x1b] muss")


def test_matching_trees_are_a_treebank(run):
    assert run("search", "VP", "a.export", "--show", "trees", "-o", "found.dbr")[:2] == (0, "")
    assert list(read("found.dbr")) == [T]


def test_drawings(run):
    output = run("search", "VP > S", "a.export", "--show", "drawings")[1]
    assert output.startswith(f"a.export:42\t{MARKED}\n{T.draw().rstrip()}")


def test_counts(run):
    output = run("search", "{gap}", "a.export", "-", "-c", stdin="(S (N 0=a))")[1]
    assert output == "nodes\tsentences\tfile\n3\t2\ta.export\n0\t0\t-\n3\t2\ttotal\n"
    assert "2\t1\t" in run("search", "{gap}", "a.export", "-c", "--punctuation", "move")[1]


def test_json_has_the_named_nodes(run):
    match = json.loads(run("search", "VP > S <^ {tag}=verb", "a.export", "--json")[1])
    assert (match["sentence"], match["id"], match["blocks"]) == (2, "42", [[0], [2, 3]])
    assert (match["words"], match["names"]["verb"]["text"]) == (list(T.words), "muss")


def test_it_streams_and_stops_at_the_limit(run):
    text = f"{T_TEXT}\n(S (A 0=a)\n"
    assert run("search", "VP > S", "-", "--limit", 1, stdin=text) == (0, f"-:1\t{MARKED}\n", "")
    status, output, messages = run("search", "VP > S", "-", stdin=text)
    assert (status, output, "line 2" in messages) == (1, f"-:1\t{MARKED}\n", True)
    assert run("search", "VP", "-", "-o", "out.txt", stdin=text)[0] == 1
    assert not Path("out.txt").exists()


def test_a_wrong_pattern_is_reported_before_any_file_is_read(run):
    message = "Error: the pattern, column 4: there is no relation '<>'\n  VP <> S\n     ^\n"
    assert run("search", "VP <> S", "missing.export") == (1, "", message)
    assert "exclude each other" in run("search", "VP", "a.export", "--json", "-c")[2]
