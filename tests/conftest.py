import gc
import os
import re

import pytest
import torch
from hypothesis import HealthCheck, settings
from spacy.lang.nl import TOKENIZER_EXCEPTIONS, DutchDefaults
from spacy.lang.tokenizer_exceptions import BASE_EXCEPTIONS

from . import tiny

torch.set_num_threads(1)
os.environ["OMP_NUM_THREADS"] = "1"  # For the programs that tests start.
_FEW_ABBREVIATIONS = BASE_EXCEPTIONS | {"prof.": TOKENIZER_EXCEPTIONS["prof."]}
_OF_REAL_TEXT = r"/senter/|test_(bundled_parsers|fast_parsers|docs)"


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked as slow")


def pytest_configure(config):
    settings.register_profile(
        "seeded",
        max_examples=100 if config.getoption("--slow") else 30,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("seeded")


@pytest.fixture(scope="module", autouse=True)
def few_abbreviations(request):
    """Loading spaCy's 4,000 Dutch abbreviations takes a second for each pipeline that is made.

    So the tests that read no real text go without them.
    """
    with pytest.MonkeyPatch.context() as patch:
        if not re.search(_OF_REAL_TEXT, request.node.nodeid):
            patch.setattr(DutchDefaults, "tokenizer_exceptions", _FEW_ABBREVIATIONS)
        yield


def pytest_collection_modifyitems(config, items):
    gc.freeze()  # Otherwise each full collection walks through all of torch and transformers.
    for item in () if config.getoption("--slow") else items:
        if item.get_closest_marker("slow"):
            item.add_marker(pytest.mark.skip(reason="it is slow, and needs --slow"))


@pytest.fixture(scope="session")
def transformer_folder(tmp_path_factory):
    return tiny.save_transformer(tmp_path_factory.mktemp("transformer"))


@pytest.fixture(scope="session")
def nlp():
    """A parser that knows its training sentences by heart. Tests must not change it."""
    with pytest.MonkeyPatch.context() as patch:  # Whichever module asks first.
        patch.setattr(DutchDefaults, "tokenizer_exceptions", _FEW_ABBREVIATIONS)
        return tiny.train(tiny.pipeline(disco_constituency=tiny.parser_config()))


@pytest.fixture(scope="session")
def nlp_folder(nlp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pipeline")
    nlp.to_disk(folder)
    return folder


@pytest.fixture(scope="session")
def transformer_nlp(transformer_folder):
    """The same over a transformer with adapters."""
    config = tiny.parser_config(tiny.encoder_config(transformer_folder, adapter_rank=4))
    return tiny.train(tiny.pipeline(disco_constituency=config))
