import os
import re
import sys
from pathlib import Path

import pytest
import safetensors.torch
import torch

from spacy_disco.networks.encoders.mapped import release_pages

VALUES = torch.arange(2**22, dtype=torch.float32)


@pytest.fixture
def mapped(tmp_path):
    safetensors.torch.save_file({"weight": VALUES}, tmp_path / "weights")
    with open(tmp_path / "weights", "r+b") as file:
        os.fsync(file)
    return safetensors.torch.load_file(tmp_path / "weights")["weight"]


def resident_kilobytes(path):
    maps = Path("/proc/self/smaps").read_text()
    return sum(map(int, re.findall(rf"(?s){re.escape(str(path))}\n.*?Rss: +(\d+)", maps)))


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_released_weights_leave_memory_and_can_still_be_read(mapped, tmp_path):
    assert mapped.equal(VALUES)
    assert resident_kilobytes(tmp_path / "weights") >= 16_000
    release_pages(mapped)
    assert resident_kilobytes(tmp_path / "weights") < 100
    assert mapped.equal(VALUES)


def test_weights_that_were_changed_or_have_no_file_are_kept(mapped):
    mapped[-1] = -1
    for weight in (mapped, mapped.clone()):
        release_pages(weight)
        assert weight[-1] == -1
        assert weight[:-1].equal(VALUES[:-1])
