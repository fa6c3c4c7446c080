"""How Ray is started, with a stand-in for it."""

import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from spacy_disco.jobs import cluster


def test_a_local_ray_finds_a_config_at_home_and_so_asks_no_cloud(tmp_path, monkeypatch):
    monkeypatch.delenv("USERPROFILE", raising=False)
    before, configs = dict(os.environ), []

    def init(*arguments, **options):
        configs.append(Path("~/ray_bootstrap_config.yaml").expanduser().read_text())
        raise ConnectionError

    with pytest.raises(ConnectionError):
        cluster._start_locally(SimpleNamespace(init=init), 1, tmp_path, {})
    assert configs == ["{}"]
    assert dict(os.environ) == before
