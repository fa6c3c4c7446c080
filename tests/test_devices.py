"""Parsing and learning on a pretend GPU, on a real one if there is one, and with no torch."""

import subprocess
import sys
import threading
from unittest.mock import patch

import numpy
import pytest
import spacy
import torch
from spacy.util import fix_random_seed, load_config
from thinc.api import Adam, use_ops
from thinc.compat import has_cupy_gpu

import spacy_disco
from spacy_disco import DiscoWarning, write
from spacy_disco.loading import parser_of
from spacy_disco.models import overlap
from spacy_disco.models.shim import shim_of
from spacy_disco.parser.layers.common import Context
from spacy_disco.parser.tasks import Phrases
from spacy_disco.training.corpus import gold_tokens_example
from spacy_disco.training.settings import CONFIGS

from . import tiny
from .examples import PROJECT, each_bundle, has_encoder
from .pipeline.test_tasks import GOLD, TASKS, TEXTS, columns, gold_doc
from .pretend_device import pretend_device
from .published.test_systems import ATTACH, SPANS, bi, stack_free, uni

TREES = tiny.TRAINED_ON[4:10]
LINES = [" ".join(tree.words) for tree in tiny.TRAINED_ON]
DEVICES = {"cuda": pretend_device, "mps": lambda: pretend_device("mps")}
DEVICES |= {"real": lambda: use_ops("cupy")} if has_cupy_gpu else {}
each_device = pytest.mark.parametrize("device", DEVICES.values(), ids=DEVICES)


def over_a_transformer(folder, **settings):
    encoder = tiny.encoder_config(folder, frozen_layers=1, **settings)
    return {"disco_constituency": tiny.parser_config(encoder, tasks=TASKS)}


SYSTEMS = {
    "adapters": lambda folder: over_a_transformer(folder, adapter_rank=4, cache_megabytes=1),
    "whole layers": lambda folder: over_a_transformer(folder, adapter_rank=0, mixed_layers=2),
    "hashed": lambda _: {"disco_constituency": tiny.parser_config()},
    "fast": lambda _: {"disco_constituency": tiny.fast_config(tasks=TASKS)},
    "dependencies": lambda _: {
        "disco_constituency": tiny.parser_config(tasks=[*TASKS, "dep_phrases"])
    },
    "bi": lambda _: {"disco_reorder": bi(), "disco_constituency": SPANS},
    "uni": lambda _: {"disco_reorder": uni(directions="B"), "disco_constituency": ATTACH},
    "stack-free": lambda _: {"disco_constituency": stack_free(exploration=0.5)},
}


def results(nlp, texts):
    return [(columns(doc), doc._.disco_trees) for doc in nlp.pipe(texts)]


def is_off_the_cpu(nlp):
    return shim_of(parser_of(nlp).model).device.type != "cpu"


def test_the_pretend_device_refuses_what_a_gpu_refuses():
    with pretend_device("mps") as pretend:
        array = numpy.ones(2, numpy.float32)
        there = torch.as_tensor(array, device=pretend.device)
        for wrong in (
            lambda: there[:1] + torch.ones(1),
            lambda: torch.nn.Linear(2, 2)(there),
            lambda: torch.ones(3)[there.long()],
            lambda: there.numpy(),
            lambda: there.double(),
            lambda: there.take(there.long()),
            lambda: torch.ones(1).to(pretend.device, non_blocking=True),
        ):
            with pytest.raises((RuntimeError, TypeError), match=r"(?i)mps"):
                wrong()
        there.add_(1).cpu().add_(1)
        assert (array.tolist(), there.tolist()) == ([1, 1], [2, 2])


@each_device
@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.slow] * ("fast" not in name)) for name in each_bundle()],
)
def test_a_bundle_parses_as_on_a_cpu(name, device):
    if not has_encoder(name):
        pytest.skip("needs its encoder in the cache")
    language = name.partition("-")[0]
    path = PROJECT / "assets" / "sample" / f"{language if language in ('nl', 'de') else 'en'}.txt"
    texts = path.read_text("utf8").splitlines()
    with device():
        nlp = spacy_disco.load(name, precision="float32")
        found = results(nlp, texts)
        assert is_off_the_cpu(nlp)
    assert found == results(spacy_disco.load(name, precision="float32"), texts)


@each_device
@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.slow
def test_learning_and_saving(system, device, transformer_folder, tmp_path):
    with device():
        nlp = tiny.pipeline(**SYSTEMS[system](transformer_folder))
        examples = [gold_tokens_example(gold_doc(nlp.vocab, line)) for line in GOLD]
        examples += tiny.examples_of(nlp, TREES)
        fix_random_seed(0)
        nlp.initialize(lambda: examples)
        optimizer = Adam(0.01, use_averages=True)
        losses = [nlp.update(examples, sgd=optimizer)["disco_constituency"] for _ in range(4)]
        assert is_off_the_cpu(nlp) and losses[-1] < losses[0]
        with nlp.use_params(optimizer.averages):
            nlp.to_disk(tmp_path)
            found = results(nlp, TEXTS)
        assert results(spacy.load(tmp_path), TEXTS) == found
        if parser_of(nlp).scores_trees:
            assert len(parser_of(nlp).n_best(nlp.make_doc(TEXTS[2]), 2)[0]) == 2
    assert len(results(spacy.load(tmp_path), TEXTS)) == len(TEXTS)


def test_only_the_best_classes_are_copied_to_the_host():
    with pretend_device() as pretend:
        nlp = spacy_disco.load("en-fast")
        docs = list(nlp.pipe(["Which book did she buy?"] * 50))
    assert sum(map(len, docs)) in pretend.copies  # A tag for each word.
    assert len(pretend.copies) <= 14


def in_small_batches(folder):
    nlp = spacy.load(folder)
    shim_of(parser_of(nlp).model).batcher.ceiling = 0.02
    return nlp


def test_the_next_batch_starts_while_this_one_is_decoded(nlp, nlp_folder, monkeypatch):
    """The first batch's decoding can end only once the second batch's network has run."""
    events, has_run_twice = [], threading.Event()
    forward, decode = Context.forward, Phrases.decode

    def noted_forward(*arguments):
        events.append("network")
        if events.count("network") == 2:
            has_run_twice.set()
        return forward(*arguments)

    def noted_decode(*arguments):
        assert has_run_twice.wait(30) and not torch.is_grad_enabled()
        events.append("decoding")
        return decode(*arguments)

    wanted = results(nlp, LINES)
    monkeypatch.setattr(Context, "forward", noted_forward)
    monkeypatch.setattr(Phrases, "decode", noted_decode)
    with pretend_device():
        assert results(in_small_batches(nlp_folder), LINES) == wanted
    ahead = numpy.cumsum([1 if event == "network" else -1 for event in events])
    assert events[:2] == ["network"] * 2 and len(events) > 8
    assert ahead.max() <= overlap.THREADS + 1


@pytest.mark.parametrize("error", [torch.OutOfMemoryError, KeyError])
def test_an_error_in_a_decoding_thread_is_not_lost(error, nlp, nlp_folder, monkeypatch):
    wanted, decode, errors = results(nlp, LINES), Phrases.decode, [error]

    def failing(*arguments):
        if errors:
            raise errors.pop()
        return decode(*arguments)

    monkeypatch.setattr(Phrases, "decode", failing)
    told = pytest.raises(KeyError) if error is KeyError else pytest.warns(DiscoWarning)
    with pretend_device(), told:
        assert results(spacy.load(nlp_folder), LINES) == wanted


class PowerCutError(Exception):
    pass


def unbroken_and_resumed(run, device):
    """`run` takes a folder's name, and trains there with at least three evaluations."""
    evaluate, calls = spacy.Language.evaluate, []

    def failing(nlp, *arguments, **options):
        assert is_off_the_cpu(nlp)
        calls.append(nlp)
        if len(calls) == 3:
            raise PowerCutError
        return evaluate(nlp, *arguments, **options)

    with device():
        unbroken = run("unbroken")
        with patch.object(spacy.Language, "evaluate", failing), pytest.raises(PowerCutError):
            run("resumed")
        folders = unbroken.with_name("model-last"), run("resumed").with_name("model-last")
    models = (parser_of(spacy.load(folder)).model for folder in folders)
    return [shim_of(model).arrays["context.projection.weight"] for model in models]


@pytest.fixture
def corpus(tmp_path):
    write(TREES, tmp_path / "train.spacy")
    write(tiny.TRAINED_ON[10:12], tmp_path / "dev.spacy")
    return tmp_path


@each_device
@pytest.mark.parametrize("config", ["cpu", "default"])
@pytest.mark.slow
def test_a_training_is_resumed(config, device, corpus, transformer_folder):
    overrides = {"training.max_steps": 6, "training.eval_frequency": 2}
    overrides["components.disco_constituency.model.width"] = 8

    def run(name):
        options = {"encoder": transformer_folder, "overrides": overrides}
        return spacy_disco.train(config, corpus, corpus / name, **options)

    numpy.testing.assert_allclose(*unbroken_and_resumed(run, device), atol=1e-5)


@each_device
@pytest.mark.slow
def test_distilling_is_resumed(device, corpus, nlp_folder, monkeypatch):
    def in_this_process(texts, worker, workers):
        yield from (worker(each) for each in texts.shards() if not worker.folder.has(each.number))

    monkeypatch.setattr("spacy_disco.jobs.run.run_in_processes", in_this_process)
    (corpus / "text").write_text("\n".join(LINES), "utf8")
    config = load_config(CONFIGS / "fast.cfg")
    config["components"]["disco_constituency"].update(tiny.fast_config(width=64))
    config.to_disk(corpus / "small.cfg", interpolate=False)

    def run(name):
        options = {"treebank": corpus, "config": corpus / "small.cfg", "epochs": 4}
        return spacy_disco.distill(nlp_folder, [corpus / "text"], corpus / name, **options)

    numpy.testing.assert_allclose(*unbroken_and_resumed(run, device), atol=1e-5)


WITHOUT_TORCH = """
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "tokenizers", "spacy_transformers"]))
import importlib.metadata as metadata
found = metadata.entry_points
metadata.entry_points = lambda **options: metadata.EntryPoints(
    point for group in ([options["group"]] if options else found().groups)
    for point in found(group=group) if not point.value.startswith("spacy_transformers")
)
import spacy_disco
from spacy_disco.cli import main
folder, accurate = sys.argv[1:]
spacy_disco.load("en-fast").to_disk(folder)
print(spacy_disco.load(folder)("She left.")._.disco_tree.words)
for name in ("en", accurate):
    try:
        spacy_disco.load(name)("She left.")
    except spacy_disco.ModelError as error:
        print(error)
sys.argv[1:] = ["parse", "assets/sample/en.txt", "--model", "en-fast"]
main()
"""


def test_a_fast_parser_needs_no_torch_and_an_accurate_one_says_so(nlp_folder, tmp_path):
    command = [sys.executable, "-c", WITHOUT_TORCH, tmp_path, nlp_folder]
    printed = subprocess.run(command, cwd=PROJECT, stdout=subprocess.PIPE, text=True, check=True)
    assert printed.stdout.startswith("('She', 'left', '.')")
    assert printed.stdout.count("pip install torch transformers") == 2
    assert "(ROOT (" in printed.stdout
