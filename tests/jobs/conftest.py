from importlib import import_module

import pytest

from ..cli.conftest import run  # noqa: F401


@pytest.fixture
def in_process(monkeypatch):
    """The module of the `corpus` command, which now starts no process. It notes their number."""
    command = import_module("spacy_disco.cli.corpus")

    def run_here(texts, worker, workers):
        monkeypatch.setattr(command, "started", workers, raising=False)
        pending = (shard for shard in texts.shards() if not worker.folder.has(shard.number))
        yield from map(worker.attempt, pending)

    monkeypatch.setattr(command, "run_in_processes", run_here)
    return command
