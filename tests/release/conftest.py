import tarfile
from pathlib import Path

import pytest

from ..jobs.conftest import in_process, run  # noqa: F401

collect_ignore = ["freeze.py"]  # It imports modules that only the release has.


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    """The current folder holds what release 0.1.0 stored. `freeze.py` made it."""
    with tarfile.open(Path(__file__).with_name("0.1.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
