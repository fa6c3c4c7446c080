"""A job that the release began is finished."""

import json
from importlib import import_module
from pathlib import Path

import pytest

from spacy_disco import read

IDS = [f"d{number}#1" for number in range(6)]


@pytest.fixture
def finish(run, monkeypatch):
    def in_this_process(texts, worker, workers):
        return (worker(shard) for shard in texts.shards() if not worker.folder.has(shard.number))

    monkeypatch.setattr(
        import_module("spacy_disco.cli.corpus"), "run_in_processes", in_this_process
    )

    def finish(name, model):
        options = ["--model", model, "--shard-characters", "200"]
        return run("corpus", "texts.jsonl", f"jobs/{name}", *options)

    return finish


def shards(name):
    return {path.name: path.read_bytes() for path in Path(f"jobs/{name}/trees").iterdir()}


def test_a_job_with_a_pipeline(finish):
    before = shards("pipeline")
    status, _, messages = finish("pipeline", "pipelines/cpu")
    assert status == 0, messages
    assert "Shards: 2." in messages
    assert len(before) == 2
    assert before.items() < shards("pipeline").items()
    trees = list(read("jobs/pipeline/trees"))
    assert [tree.id for tree in trees] == IDS
    assert list(map(str, trees)) == list(map(str, read("corpus/train.spacy")))
    rejects = Path("jobs/pipeline/rejects.jsonl").read_text().splitlines()
    assert [json.loads(line)["id"] for line in rejects] == ["texts.jsonl:2", "texts.jsonl:9"]
