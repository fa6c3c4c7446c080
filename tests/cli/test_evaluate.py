import json

import pytest

from spacy_disco import write

from .. import tiny
from ..examples import T_TEXT, T

WRONG = T.replace(labels=[*T.labels[:-1], "NP"], scores=[*[None] * 5, 0.5, 1.0, 1.0, 0.25])


@pytest.fixture(autouse=True)
def files(run):
    write([T, T], "gold.dbr")
    write([WRONG, WRONG], "wrong.jsonl")


def rows(output):
    return [" ".join(line.split()) for line in output.splitlines()]


def test_a_plain_report_has_only_the_totals(run):
    assert rows(run("evaluate", "gold.dbr", "gold.dbr")[1])[-1] == "Sentences 2"
    report = json.loads(run("evaluate", "gold.dbr", "gold.dbr", "--json")[1])
    assert not {"breakdown", "bootstrap", "reliability"} & set(report)


def test_the_breakdown(run):
    lines = rows(run("evaluate", "gold.dbr", "wrong.jsonl", "--worst", 1)[1])
    assert {"VP 4 2 50.00 100.00 66.67", "1-10 6 6 66.67 66.67 66.67"} <= set(lines)
    assert lines[-4:] == [
        "Sentence 1: 1 missing, 1 extra",
        "Darüber muss nachgedacht werden .",
        "missing <VP Darüber … nachgedacht>",
        "extra <NP Darüber … nachgedacht>",
    ]
    output = run("evaluate", "gold.dbr", "wrong.jsonl", "--breakdown", "--json")[1]
    found = json.loads(output)["breakdown"]
    assert (found["by_gaps"]["1"]["f1"], found["by_label"]["NP"]["predicted"]) == (50, 2)
    assert [one["extra"][0]["blocks"] for one in found["worst"]] == [[[0], [2]]] * 2


def test_calibration_is_reported_where_there_are_scores(run):
    lines = rows(run("evaluate", "gold.dbr", "wrong.jsonl")[1])
    assert {"Expected error 0.0833 0.1250 0.5000", "0.2-0.3 2 0.2500 0.0000"} <= set(lines)
    report = json.loads(run("evaluate", "gold.dbr", "wrong.jsonl", "--json")[1])
    assert report["ece"] == pytest.approx(1 / 12)
    assert report["reliability"][9] == {
        "low": 0.9,
        "high": 1,
        "size": 4,
        "mean_score": 1,
        "accuracy": 1,
    }


def test_comparing_files_with_the_gold_on_standard_input(run):
    command = ("evaluate", "-", "gold.dbr", "--compare", "wrong.jsonl", "--samples", 20)
    gold = f"{T_TEXT}\n" * 2
    assert "Discontinuous 100.00 50.00 50.00 50.00 50.00" in rows(run(*command, stdin=gold)[1])
    found = json.loads(run(*command, "--json", "--seed", 3, stdin=gold)[1])["bootstrap"]
    assert (found["disco_f1"]["low"], found["samples"], found["seed"]) == (50, 20, 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--compare one.dbr", "gold.dbr against one.dbr: sentence 2 differs"),
        ("--compare gold.dbr --compare-model nl", "either --compare"),
    ],
)
def test_what_cannot_be_compared(run, options, message):
    write([T], "one.dbr")
    status, output, messages = run("evaluate", "gold.dbr", "gold.dbr", *options.split())
    assert (status, output, message in messages) == (1, "", True)


def test_a_model_is_analysed_and_compared(run, nlp_folder):
    known = tiny.TRAINED_ON[0]
    changed = known.replace(labels=[*known.labels[:-1], "NEW"], id=None)
    write([T, known.replace(id=None), changed], "gold.jsonl")
    options = ("--max-length", len(known), "--samples", 20, "--json")
    command = ("evaluate", "gold.jsonl", "--model", nlp_folder, "--compare", "gold.jsonl")
    report = json.loads(run(*command, "--breakdown", *options)[1])
    (worst,) = report["breakdown"]["worst"]
    assert (report["sentences"], worst["id"], worst["missing"][0]["label"]) == (2, "3", "NEW")
    command = ("evaluate", "gold.jsonl", "gold.jsonl", "--compare-model", nlp_folder)
    turned = json.loads(run(*command, *options)[1])["bootstrap"]
    assert turned["f1"]["difference"] == -report["bootstrap"]["f1"]["difference"] > 0
