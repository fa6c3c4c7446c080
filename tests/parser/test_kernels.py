"""The C kernels against numpy and torch, for each instruction set; and parsing with no compiler."""

import json
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import numpy
import pytest
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st

import spacy_disco
from spacy_disco.parser.kernels import backend, sums, uncompiled
from spacy_disco.parser.kernels.products import Distinct, Matrix, add_lstm, linear, quantize_rows
from spacy_disco.parser.kernels.ragged import starts_of

SOURCES = Path(spacy_disco.__file__).parent / "parser" / "kernels" / "c"
needs_compiled = pytest.mark.skipif(backend is uncompiled, reason="the kernels are not compiled")
seeds = st.integers(0, 2**31)


@pytest.fixture(params=backend.INSTRUCTION_SETS)
def instruction_set(request):
    backend.use(request.param)
    yield
    backend.use(backend.INSTRUCTION_SETS[-1])


def floats(seed, *shapes):
    generator = numpy.random.default_rng(seed)
    return [generator.normal(size=shape).astype("f") for shape in shapes]


@given(st.integers(0, 40), st.integers(1, 70), st.integers(1, 70), st.booleans(), seeds)
def test_products_are_exact(instruction_set, count, inputs, outputs, is_extreme, seed):
    generator = numpy.random.default_rng(seed)
    weights, rows = (
        generator.choice([-limit, limit] if is_extreme else range(-limit, limit + 1), (n, inputs))
        for limit, n in ((63, outputs), (127, count))
    )
    weights[:, 0], rows[:, 0] = 63, 127  # So each scale is 1.
    rows[:1] = 127 * numpy.sign(weights[0])  # The largest sum that there can be.
    bias = numpy.arange(outputs, dtype="f")
    layer = backend.Int8Layer(weights.astype(numpy.int8), numpy.ones_like(bias), bias)
    matrix = pickle.loads(pickle.dumps(Matrix(layer, bias)))
    assert (linear(rows.astype("f"), matrix) == rows @ weights.T + bias).all()


def test_quantized_rows_are_within_half_a_scale():
    (rows,) = floats(0, (5, 30))
    rows[0] = 0
    integers, scales = quantize_rows(rows, 127)
    assert abs(integers).max(axis=1).tolist() == [0, 127, 127, 127, 127]
    assert (abs(integers * scales[:, None] - rows) <= 0.501 * scales[:, None]).all()


def lstm_outputs(lstm, sentences, int8):
    vectors, starts = numpy.concatenate(sentences), starts_of(numpy.array([*map(len, sentences)]))
    outputs = numpy.zeros((len(vectors), 2 * lstm.hidden_size), "f")
    for is_leftward, weights in enumerate(lstm.all_weights):
        of_inputs, of_states, first, second = (weight.detach().numpy() for weight in weights)
        matrices = Matrix.of(of_inputs, first + second, int8), Matrix.of(of_states, second, int8)
        add_lstm(Distinct.of(vectors), starts, *matrices, is_leftward, outputs)
    return outputs


@pytest.mark.parametrize(("int8", "tolerance"), [(True, 0.03), (False, 1e-5)])
@pytest.mark.parametrize("words", ["distinct", "repeated", "alike at both ends"])
@torch.no_grad()
def test_an_lstm_is_torchs_whatever_its_batch_or_thread(instruction_set, words, int8, tolerance):
    torch.manual_seed(0)
    lstm = torch.nn.LSTM(37, 21, bidirectional=True)
    sentences = floats(0, *((1 + 5 * number % 9, 37) for number in range(50)))
    for sentence in sentences if words != "distinct" else ():
        sentence[::2, :: 1 if words == "repeated" else 36] = 0.5
    wanted = torch.cat([lstm(torch.from_numpy(sentence))[0] for sentence in sentences]).numpy()
    together = lstm_outputs(lstm, sentences, int8)
    assert abs(together - wanted).max() < tolerance
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda one: lstm_outputs(lstm, [one], int8), sentences))
    assert abs(numpy.concatenate(alone) - together).max() <= (0 if int8 else 1e-6)


@given(st.integers(0, 6), st.integers(2, 70), seeds)
def test_the_float_kernels_are_numpys(instruction_set, count, width, seed):
    def results(module):
        wide, gain, bias, factors = floats(seed, (count, width + 3), width, width, 2 * count)
        rows, places = wide[:, 3:], numpy.arange(count)
        others = wide[:, :width].copy()
        module.add_rows(rows, places.repeat(2), others, numpy.tile(places, 2), factors)
        dots = module.dot_ranges(rows, others, places // 2, places, wide[:1, :5].sum(axis=0))
        totals = module.log_totals(10 * rows)
        module.normalize(rows, gain, bias)
        module.gelu(others)
        return wide, dots, totals, others

    for found, wanted in zip(results(backend), results(uncompiled), strict=True):
        numpy.testing.assert_allclose(found, wanted, atol=1e-3)


@pytest.mark.parametrize(("width", "spread"), [(7, 1), (24, 8), (96, 32)])
def test_rotating_and_quantizing_keeps_products(instruction_set, width, spread):
    left, right = floats(0, (9, width), (5, width))
    unsigned, left_scales = backend.quantize_rotated(left, spread, 127, 128)
    signed, right_scales = backend.quantize_rotated(right, spread, 63, 0)
    products = (unsigned.astype(int) - 128) @ signed.view(numpy.int8).T
    found = products * left_scales[:, None] * right_scales
    assert abs(found - left @ right.T).max() < 0.05 * width**0.5


@needs_compiled
def test_rows_of_even_weights_get_fewer_levels_and_stay_close():
    weight = numpy.stack([numpy.linspace(-1, 1, 64), numpy.linspace(-1, 1, 64) ** 7])
    matrix = Matrix.of(weight, numpy.zeros(2))
    assert abs(matrix.weight.__reduce__()[1][0]).max(axis=1).tolist() == [32, 63]
    errors = linear(numpy.eye(64, dtype=numpy.float32), matrix).T - weight
    assert (errors.std(axis=1) < 0.02 * weight.std(axis=1)).all()


def test_pair_scores():
    queries, keys, bias = floats(0, (9, 40), (9, 40), 5)
    starts = numpy.array([0, 1, 7, 9])
    wanted = [
        queries[a] @ keys[b] + bias[numpy.clip(b - a, -2, 2) + 2]
        for start, end in pairwise(starts)
        for a in range(start, end)
        for b in range(start, end)
    ]
    assert sums.pair_scores(queries, keys, starts, bias) == pytest.approx(wanted, abs=1e-4)


@needs_compiled
def test_arrays_that_do_not_fit_are_refused():
    rows, weight, bias = floats(0, (3, 4), (8, 2), 8)
    matrix, two, far = Matrix.of(weight, bias), rows[:, :2], numpy.array([0, 4])
    for call in (
        lambda: linear(rows, matrix),
        lambda: add_lstm(Distinct.of(two), far, matrix, matrix, False, rows),
        lambda: sums.normalized(rows, bias, bias),
        lambda: sums.pair_scores(rows, two, numpy.array([0, 3]), bias[:3]),
        lambda: backend.add_rows(rows, far, rows, far),
        lambda: backend.gelu(rows.T),
    ):
        with pytest.raises(ValueError, match="don't fit"):
            call()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["dotprod", "vnni"])
def test_other_processors_kernels_under_emulation(name, tmp_path):
    """ARM's run under qemu, which has no AVX-512. SIMDe stands in for those instructions."""
    if name == "dotprod":
        compiler, emulator = ["aarch64-linux-gnu-gcc", "-static"], ["qemu-aarch64", "-cpu", "max"]
        is_installed = shutil.which(compiler[0]) and shutil.which(emulator[0])
    else:
        (tmp_path / "immintrin.h").write_text("#include <simde/x86/avx512.h>\n")
        options = ["-DSIMDE_NO_NATIVE", "-DSIMDE_ENABLE_NATIVE_ALIASES", "-Dtarget(names)=unused"]
        compiler, emulator = ["x86_64-linux-gnu-gcc", "-w", f"-I{tmp_path}", *options], []
        is_installed = shutil.which(compiler[0]) and Path("/usr/include/simde").is_dir()
    if not is_installed:
        pytest.skip("it needs Debian's gcc-aarch64-linux-gnu, qemu-user and libsimde-dev")
    sources = [SOURCES / f"{each}.c" for each in ("matrix", "plain", name)]
    program, check = tmp_path / "check", Path(__file__).with_name("check_kernels.c")
    options = ["-O2", f"-I{SOURCES}", f"-DCHECKED={name}_kernels", "-o", program, "-lm"]
    subprocess.run([*compiler, check, *sources, *options], check=True)
    output = subprocess.check_output([*emulator, program], text=True)
    assert output == "0 products and 0 states are wrong\n"


_TEXT = "Which book did the old professor recommend? A man came in who wanted to sing and dance."
_UNCOMPILED = f"""
import json, warnings, spacy, spacy_disco.pipeline.factories
warnings.simplefilter("always", spacy_disco.DiscoWarning)
nlp = spacy.blank("en")
parser = nlp.add_pipe("disco_constituency", config={{"parser": "fast"}})
print(json.dumps([[str(t), t.score] for trees in parser.n_best(nlp({_TEXT!r}), 3) for t in trees]))
"""


@needs_compiled
@pytest.mark.slow
def test_with_no_compiled_module_it_parses_alike_and_says_so_once(tmp_path):
    left_out = shutil.ignore_patterns("*.so", "*.pyd", "de*-fast", "nl*-fast")
    shutil.copytree(Path(spacy_disco.__file__).parent, tmp_path / "spacy_disco", ignore=left_out)
    command = [sys.executable, "-c", _UNCOMPILED]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert run.stderr.count("compiled code is missing") == 1
    nlp = spacy.blank("en")
    parser = nlp.add_pipe("disco_constituency", config={"parser": "fast", "precision": "float32"})
    trees = [tree for trees in parser.n_best(nlp(_TEXT), 3) for tree in trees]
    wanted = [[str(tree), pytest.approx(tree.score, abs=1e-3)] for tree in trees]
    assert json.loads(run.stdout) == wanted
