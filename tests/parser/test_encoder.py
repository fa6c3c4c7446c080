import json
import shutil

import numpy
import pytest
import safetensors.numpy
import torch
from tokenizers import Tokenizer, models, pre_tokenizers

from spacy_disco import ModelError
from spacy_disco.models.encoder import build_transformer_encoder
from spacy_disco.models.shim import shim_of
from spacy_disco.parser.encoders.frozen_cache import FrozenCache
from spacy_disco.parser.encoders.int8 import Int8Matrix
from spacy_disco.parser.encoders.precision import choose_dtype
from spacy_disco.parser.encoders.pretrained import Pretrained, cached_revision
from spacy_disco.parser.encoders.transformer import WordEncoder
from spacy_disco.parser.encoders.wordpieces import PieceCutter
from spacy_disco.parser.layers.common import BiLSTM

from ..tiny import save_transformer

SENTENCES = [["De", "kat", "slaapt"], ["Ja"], ["Een", "onbekend", "woord", "\u200b", "[SEP]", "."]]
needs_int8 = pytest.mark.skipif(
    choose_dtype("auto", torch.device("cpu")) != torch.int8, reason="needs a CPU with AVX2"
)


def encoder_of(folder, rank=4, frozen_layers=0, precision="float32"):
    return WordEncoder(Pretrained.load(folder, 0.0), rank, frozen_layers, precision).eval()


@pytest.mark.parametrize(
    "kind", ["bert", "distilbert", "electra", "roberta", "xlm-roberta", "camembert", "mpnet"]
)
def test_a_batch_equals_the_plain_transformer_on_each_sentence(kind, tmp_path):
    from transformers import AutoModel

    folder = save_transformer(tmp_path, kind)
    encoder, plain = encoder_of(folder), AutoModel.from_pretrained(folder).eval()
    wanted = []
    for sentence in SENTENCES:
        pieces = encoder.cutter([sentence])
        states = plain(torch.tensor([pieces.ids])).last_hidden_state[0]
        wanted.append(torch.cat([states[pieces.firsts], states[pieces.lasts]], dim=1))
    torch.testing.assert_close(encoder(SENTENCES), torch.cat(wanted), atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize(("is_spaced", "wanted"), [(False, "a Ġa a"), (True, "Ġa Ġa Ġa")])
def test_a_windows_first_word_has_no_space_before_it(is_spaced, wanted):
    tokenizer = Tokenizer(models.WordLevel({"a": 0, "Ġa": 1}, "a"))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    pieces = PieceCutter(tokenizer, 0, 2, is_spaced)([["a", "a", "a"]])
    assert " ".join(map(tokenizer.id_to_token, pieces.ids)) == wanted


@pytest.mark.parametrize("version", [1, 2])
def test_stored_weights_keep_their_way_of_cutting(transformer_folder, version):
    model = build_transformer_encoder(str(transformer_folder)).initialize()
    weights = shim_of(model)._stored()
    header = json.loads(weights["spacy_disco.header"].tobytes()) | {"version": version}
    if version == 1:
        del header["spec"]["spaces_first_word"]
    weights["spacy_disco.header"] = numpy.frombuffer(json.dumps(header).encode(), numpy.uint8)
    loaded = shim_of(model).from_bytes(safetensors.numpy.save(weights))
    again = loaded.from_bytes(loaded.to_bytes())
    assert again.module.pretrained.spaces_first_word == (version == 1)


def test_batches_have_few_lengths_and_the_filling_changes_nothing(transformer_folder):
    encoder = encoder_of(transformer_folder)
    alone, lengths = encoder(SENTENCES[:1]), set()
    layer = encoder.transformer.encoder.layer[0]
    layer.register_forward_hook(lambda _, inputs, __: lengths.add(inputs[0].shape[1]))
    for count in range(100, 180):
        vectors = encoder([*[["."]] * count, SENTENCES[0]])
        torch.testing.assert_close(vectors[count:], alone, atol=1e-5, rtol=1e-4)
    assert len(lengths) <= 17


def test_merged_adapters_give_the_same_and_leave_the_weights_alone(transformer_folder):
    encoder = encoder_of(transformer_folder)
    untrained = encoder(SENTENCES)
    state = {
        name: torch.randn_like(weight) * 0.1 if name.endswith(".up") else weight.clone()
        for name, weight in encoder.state_dict().items()
    }
    encoder.load_state_dict(state)
    merged = encoder(SENTENCES)
    assert not torch.allclose(merged, untrained, atol=1e-3)
    torch.testing.assert_close(merged, encoder.train()(SENTENCES), atol=1e-5, rtol=1e-4)
    assert all(torch.equal(weight, state[name]) for name, weight in encoder.state_dict().items())


@pytest.mark.parametrize("rank", [0, 4])
def test_only_layers_above_the_frozen_ones_learn(transformer_folder, rank):
    encoder = encoder_of(transformer_folder, rank, frozen_layers=1)
    trained = [name for name, weight in encoder.named_parameters() if weight.requires_grad]
    assert trained
    assert all(".layer.1." in name for name in trained)
    assert all(name.endswith((".up", ".down")) == bool(rank) for name in trained)


def test_the_last_layers_are_mixed(transformer_folder):
    from transformers import AutoModel

    encoder = WordEncoder(Pretrained.load(transformer_folder, 0.0), 0, 0, "float32", 2).eval()
    pieces = encoder.cutter(SENTENCES[:1])
    plain = AutoModel.from_pretrained(transformer_folder).eval()
    layers = plain(torch.tensor([pieces.ids]), output_hidden_states=True).hidden_states
    wanted = (layers[1][0] + layers[2][0])[pieces.firsts] / 2
    torch.testing.assert_close(encoder(SENTENCES[:1])[:, :32], wanted, atol=1e-5, rtol=1e-4)
    assert all(weight.requires_grad for weight in encoder.parameters())


def test_bfloat16_parses_and_trains_with_float32_outputs(transformer_folder):
    exact = encoder_of(transformer_folder)(SENTENCES)
    encoder = encoder_of(transformer_folder, precision="bfloat16")
    for vectors in (encoder(SENTENCES), encoder.train()(SENTENCES)):
        assert not torch.equal(vectors, exact)
        torch.testing.assert_close(vectors, exact, atol=0.05, rtol=0.05)
    (vectors * torch.randn_like(vectors)).sum().backward()
    assert any(weight.grad is not None and weight.grad.any() for weight in encoder.parameters())
    assert {weight.dtype for weight in encoder.parameters()} == {torch.float32}


@pytest.mark.parametrize(
    ("features", "parsing", "training"),
    [
        (["avx2", "amx_bf16"], torch.int8, torch.bfloat16),
        (["avx2"], torch.int8, torch.int8),
        (["avx2", "avx512_bf16"], torch.int8, torch.int8),
        (["avx512_bf16"], torch.bfloat16, torch.bfloat16),
        (["neon"], torch.float32, torch.float32),
    ],
)
def test_the_precision_is_chosen_for_the_cpu(features, parsing, training, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: dict.fromkeys(features, True))
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: True)
    assert choose_dtype("auto", torch.device("cpu")) == parsing
    assert choose_dtype("auto", torch.device("cpu"), is_train=True) == training


def test_int8_is_refused_where_it_cannot_run():
    with pytest.raises(ModelError, match="AVX2"):
        choose_dtype("int8", torch.device("cuda"))


def test_no_compiled_kernels_are_fetched_from_the_hub(transformer_folder, monkeypatch):
    """transformers would ask for them on CUDA."""
    asked = []
    monkeypatch.setattr(
        "transformers.PreTrainedModel.set_use_kernels", lambda _, use, *__, **___: asked.append(use)
    )
    assert not encoder_of(transformer_folder).train().transformer.use_kernels
    assert asked == [False]


def test_long_sentences_and_words_fit_the_encoder(transformer_folder):
    encoder = encoder_of(transformer_folder)
    words = ["x" * 90, *["onbekend"] * 100]
    pieces = encoder.cutter([words])
    assert (len(pieces.firsts), pieces.lasts[0]) == (101, 12)
    assert len(pieces.lengths) > 1
    assert max(pieces.lengths) <= 194
    assert encoder([words]).isfinite().all()


def test_the_name_of_a_special_token_is_only_a_word(transformer_folder):
    cutter = encoder_of(transformer_folder).cutter
    assert cutter([["[SEP]"]]).ids.count(cutter.closing[0]) == 1


def test_an_encoder_that_cannot_be_loaded_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"(?s)nowhere.*local folder.*--encoder"):
        Pretrained.load(str(tmp_path / "nowhere"), 0.0)


def test_a_folder_without_its_tokenizer_is_refused(transformer_folder, tmp_path):
    folder = shutil.copytree(
        transformer_folder, tmp_path / "a", ignore=shutil.ignore_patterns("tok*")
    )
    with pytest.raises(ModelError, match="tokenizer"):
        Pretrained.load(str(folder), 0.0)


def test_padding_does_not_reach_the_bilstm():
    lstm, vectors = BiLSTM(3, 4), torch.randn(2, 5, 3)
    padded = torch.cat(lstm(vectors, torch.tensor([2, 5])), dim=2)
    alone = torch.cat(lstm(vectors[:1, :2], torch.tensor([2])), dim=2)
    torch.testing.assert_close(padded[:1, :2], alone)


def _gradients(encoder, direction):
    encoder.zero_grad()
    vectors = encoder.train()(SENTENCES)
    (vectors * direction).sum().backward()
    trained = [weight.grad.flatten() for weight in encoder.parameters() if weight.requires_grad]
    return vectors.detach(), torch.cat(trained)


@needs_int8
@pytest.mark.slow
def test_int8_parses_and_trains_nearly_as_float32_does(transformer_folder):
    exact, rounded = (encoder_of(transformer_folder, precision=p) for p in ("float32", "int8"))
    for name, weight in exact.named_parameters():
        weight.data += torch.randn_like(weight) * 0.1 * ("attention" in name)
    rounded.load_state_dict(exact.state_dict())
    assert not torch.equal(rounded(SENTENCES), exact(SENTENCES))
    torch.testing.assert_close(rounded(SENTENCES), exact(SENTENCES), atol=0.15, rtol=0)
    direction = torch.randn(10, 64)
    gradients = [_gradients(encoder, direction)[1] for encoder in (exact, rounded)]
    assert (gradients[0] - gradients[1]).norm() < 0.1 * gradients[0].norm()


@needs_int8
def test_an_int8_row_does_not_depend_on_the_others():
    weight, rows = torch.randn(40, 70), torch.randn(5, 70)
    rows[1] *= 1000
    rows[2] = 0
    matrix = Int8Matrix(weight)
    assert torch.equal(matrix(rows)[:1], matrix(rows[:1]))
    errors = (matrix(rows) - rows @ weight.T).norm(dim=1)
    assert (errors <= 0.03 * (rows @ weight.T).norm(dim=1)).all()


@needs_int8
def test_our_kernel_gives_the_numbers_of_onednn(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    weight, rows, bias = torch.randn(40, 70), torch.randn(37, 70), torch.randn(40)
    own, other = Int8Matrix(weight), Int8Matrix(weight, always_onednn=True)
    assert own.is_own and not other.is_own
    assert torch.equal(own(rows, bias), other(rows, bias))


@needs_int8
def test_one_huge_channel_does_not_drown_the_others():
    weight, rows = torch.randn(64, 768), torch.randn(20, 768)
    rows[:, 5], weight[:, 5] = 150, 0
    exact = rows @ weight.T
    assert (Int8Matrix(weight)(rows) - exact).norm() < 0.15 * exact.norm()


@pytest.mark.parametrize(("room", "runs"), [(2**20, 1), (10, 2)])
def test_frozen_layers_run_once_while_the_cache_has_room(transformer_folder, room, runs):
    plain = encoder_of(transformer_folder, frozen_layers=1)
    cached = WordEncoder(Pretrained.load(transformer_folder, 0.0), 4, 1, "float32", 1, 1)
    cached.load_state_dict(plain.state_dict())
    direction = torch.randn(10, 64)
    _gradients(cached, direction)
    cached._cache = FrozenCache(1)
    cached._cache.room = room
    calls = []
    cached.transformer.encoder.layer[0].register_forward_hook(lambda *_: calls.append(1))
    for _ in range(2):
        found, wanted = _gradients(cached, direction), _gradients(plain, direction)
        torch.testing.assert_close(found, wanted, atol=0.01, rtol=0.01)
    assert len(calls) == runs


@pytest.mark.parametrize("content", [b"version 1\noid sha256:0\nsize 9\n", None])
def test_damaged_weights_are_named(content, transformer_folder, tmp_path):
    path = shutil.copytree(transformer_folder, tmp_path / "a") / "model.safetensors"
    path.write_bytes(content or path.read_bytes()[:-100])
    with pytest.raises(ModelError, match="its weights are damaged"):
        Pretrained.load(str(path.parent), 0.0)


def test_models_of_other_kinds_are_refused(tmp_path):
    from transformers import CanineConfig, CanineTokenizer, T5Config

    T5Config().save_pretrained(tmp_path / "t5")
    for part in (CanineConfig(), CanineTokenizer()):
        part.save_pretrained(tmp_path / "canine")
    for name, message in (("t5", "has a decoder"), ("canine", "no fast tokenizer")):
        with pytest.raises(ModelError, match=message):
            Pretrained.load(str(tmp_path / name), 0.0)


@pytest.mark.parametrize("revision", [None, "a" * 40, "b" * 40])
def test_a_cached_encoder_loads_without_the_hub(
    revision, transformer_folder, tmp_path, monkeypatch
):
    repository = tmp_path / "models--tiny--encoder"
    shutil.copytree(transformer_folder, repository / "snapshots" / ("a" * 40))
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("a" * 40)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    for call in ("socket.getaddrinfo", "socket.socket.connect"):
        monkeypatch.setattr(call, lambda *_, **__: pytest.fail("the hub was asked"))
    assert Pretrained.load("tiny/encoder", 0.0, revision).transformer.config.hidden_size == 32
    assert cached_revision("tiny/encoder") == "a" * 40
