"""Comparing with what the release itself read from its files."""

import json
from pathlib import Path

import pytest


def expected(name):
    return json.loads(Path(name).read_text("utf8"))


def assert_trees(trees, records, tolerance=0.0):
    for tree, record in zip(trees, records, strict=True):
        found = json.loads(json.dumps({name: getattr(tree, name) for name in record}))
        assert found == {**record, "scores": pytest.approx(record["scores"], abs=tolerance)}


def assert_docs(docs, records, tolerance=0.0):
    for doc, record in zip(docs, records, strict=True):
        assert (doc.text, doc._.disco_order) == (record["text"], record["order"])
        assert list(map(list, doc._.disco_actions)) == record["actions"]
        assert_trees(doc._.disco_trees, record["trees"], tolerance)


def assert_parses(nlp, name):
    """The scores differ a little from one processor to the next."""
    records = expected(name)
    assert_docs(nlp.pipe(record["text"] for record in records), records, tolerance=0.03)
