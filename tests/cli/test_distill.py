import json
import shutil

import pytest
import spacy
from spacy.tokens import DocBin, Token
from spacy.util import load_config

from spacy_disco import DiscoError, ModelError, Tree, evaluate, read, write
from spacy_disco.bundles import catalog as bundles
from spacy_disco.bundles.saving import save_bundle
from spacy_disco.cli.distill import distill as command
from spacy_disco.loading import load, parser_of
from spacy_disco.models.shim import shim_of
from spacy_disco.parser.tasks import WordTask
from spacy_disco.training.distilling.dataset import Dataset
from spacy_disco.training.distilling.remixing import remix
from spacy_disco.training.distilling.student import Student
from spacy_disco.training.distilling.teacher import states_file
from spacy_disco.training.distilling.text import drawn_lines
from spacy_disco.training.sentences import letters
from spacy_disco.training.settings import CONFIGS

from .. import tiny
from ..examples import sample_trees
from ..pipeline import test_tasks

TAUGHT, GOLD, DEV = tiny.TRAINED_ON[:12], sample_trees()[16:20], tiny.TRAINED_ON[12:]
EPOCHS = 100


@pytest.fixture(scope="module", autouse=True)
def in_this_process():
    """Starting a worker for each run would take most of the time."""

    def run(texts, worker, workers):
        yield from (
            worker(shard) for shard in texts.shards() if not worker.folder.has(shard.number)
        )

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("spacy_disco.jobs.run.run_in_processes", run)
        yield


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    for name in ("text", "treebank"):
        (folder / name).mkdir()
    lines = [" ".join(tree.words) for tree in [*TAUGHT, *DEV]]
    (folder / "text" / "a.txt").write_text("\n".join(lines * 2), "utf8")
    write(GOLD, folder / "treebank" / "train.spacy")
    write(DEV, folder / "treebank" / "dev.spacy")
    config = load_config(CONFIGS / "fast.cfg")
    config["components"]["disco_constituency"].update(tiny.fast_config(width=64, tasks=[]))
    config.to_disk(folder / "small.cfg", interpolate=False)
    return folder


@pytest.fixture(scope="module")
def distill(inputs, nlp_folder):
    def run(output, **options):
        options = {"treebank": inputs / "treebank", "config": inputs / "small.cfg", **options}
        text = options.pop("text", inputs / "text")
        command(str(options.pop("teacher", nlp_folder)), [text], output, **{"epochs": 4, **options})
        return output / "model-best"

    return run


@pytest.fixture(scope="module")
def student(distill, tmp_path_factory):
    return distill(tmp_path_factory.mktemp("student"), epochs=EPOCHS, licence="CC0", credit="Us")


def weights(pipeline):
    return [
        file.read_bytes() for file in sorted(pipeline.parent.glob("model-last/*/*.safetensors"))
    ]


def test_the_student_learns_from_the_teacher_and_the_treebank(student):
    nlp = spacy.load(student.with_name("model-last"))
    assert nlp.lang == "nl"
    for trees in (TAUGHT, GOLD):
        assert evaluate(trees, tiny.parse_words(nlp, trees)).disco_f1 > 90
    assert shim_of(parser_of(nlp).model).spec["calibration"]["phrase"] != [1, 0]
    assert json.loads((student / "meta.json").read_bytes())["license"] == "CC0"


def test_samples_have_the_teachers_states_and_no_sentence_for_measuring(student):
    shards = list((student.parent / "labels" / "trees").iterdir())
    assert len(list(read(shards[0]))) == len(TAUGHT) + len(DEV)
    dataset = Dataset(shards, [], {letters(tree.words) for tree in DEV}, 1, 3, 0)
    samples = [sample for batch in dataset.batches(0, 50) for sample in batch]
    for tree in TAUGHT:
        own = [sample for sample in samples if sample.sentence.words == tree.words]
        has_gap = own[0].sentence.gold["phrases"].constituents(discontinuous=True)
        assert len(own) == (3 if has_gap else 1)
        assert own[0].states.shape == (len(tree), 32) and own[0].states.any(axis=1).all()
    assert not {sample.sentence.words for sample in samples} & {tree.words for tree in DEV}


def test_processes_that_work_ahead_give_the_same_batches_and_errors(student, tmp_path):
    labels = shutil.copytree(student.parent / "labels", tmp_path / "labels")
    shard, nlp = labels / "trees/000000.jsonl.gz", spacy.load(student)
    learner = Student(nlp, nlp.config, Dataset([shard], [], set(), 3, 2, 0), [], [])

    def rows(feeders):
        learner.feeders = feeders
        return [[batch.table_rows.tolist() for batch in part] for part in learner.parts(1)]

    assert rows(2) == rows(0) and len(rows(0)) == 2
    states_file(shard).write_bytes(b"")
    with pytest.raises(DiscoError, match=r"^\S+000000.npy: it is damaged"):
        rows(2)


@pytest.mark.parametrize("line", ["Zin {} is kort.", "De kat van {} slaapt op de bank, " * 9])
@pytest.mark.slow
def test_about_as_many_words_as_are_asked_for_are_labelled(line, distill, tmp_path):
    (tmp_path / "text").write_text("\n".join(line.replace("{}", str(n)) for n in range(2000)))
    distill(tmp_path / "out", text=tmp_path / "text", words=600, epochs=0.01)
    (labels,) = (tmp_path / "out").glob("labels*")
    assert sum(map(len, read(labels / "trees"))) == pytest.approx(600, rel=0.15)


@spacy.registry.misc("test.size")
class Size(WordTask):
    name = "size"

    @classmethod
    def value(cls, token):
        return token._.size or ("long" if len(token) > 3 else "short")

    @classmethod
    def write(cls, doc, sentences, answers):
        for tokens, values in zip(sentences, answers, strict=True):
            for token, value in zip(tokens, values, strict=True):
                token._.size = value


Token.set_extension("size", default=None, force=True)


@pytest.mark.slow
def test_a_student_learns_its_teachers_tasks_from_its_answers_and_from_gold_docs(
    distill, inputs, student, tmp_path
):
    teacher = test_tasks.trained(tiny.fast_config(tasks=["morph", "dep", "test.size"]))
    teacher.to_disk(tmp_path / "teacher")
    *labelled, gold = test_tasks.TEXTS
    (tmp_path / "text").write_text("\n".join(labelled))
    treebank = shutil.copytree(inputs / "treebank", tmp_path / "treebank")
    docs = DocBin(store_user_data=True).from_disk(treebank / "train.spacy")
    docs.add(test_tasks.gold_doc(teacher.vocab, test_tasks.GOLD[-1]))
    docs.to_disk(treebank / "train.spacy")

    def answers(nlp, text):
        return [(str(it.morph), it.head.i, it.dep_, it._.size) for it in nlp(text)]

    options = {"teacher": tmp_path / "teacher", "text": tmp_path / "text", "treebank": treebank}
    nlp = spacy.load(distill(tmp_path / "out", epochs=60, **options).with_name("model-last"))
    for text in (*labelled, gold):
        assert answers(nlp, text) == answers(teacher, text)
    later = spacy.load(distill(tmp_path / "later", start=str(student), epochs=1, **options))
    assert {"morph", "dep", "size"} <= {task.name for task in parser_of(later).tasks}


@pytest.mark.slow
def test_an_interrupted_run_ends_as_a_whole_one(distill, tmp_path, monkeypatch):
    whole = distill(tmp_path / "whole")
    learn, calls = Student.learn, []

    def interrupted(*arguments):
        calls.append(arguments[2])
        if len(calls) == 3:
            raise KeyboardInterrupt
        return learn(*arguments)

    monkeypatch.setattr(Student, "learn", interrupted)
    with pytest.raises(KeyboardInterrupt):
        distill(tmp_path / "broken")
    with pytest.raises(DiscoError, match=r"other settings \(epochs"):
        distill(tmp_path / "broken", epochs=5)
    assert weights(distill(tmp_path / "broken")) == weights(whole)
    assert calls == [0, 0.25, 0.5, 0.5, 0.75]


def test_a_finished_student_is_replaced_only_when_asked(distill, student, tmp_path, monkeypatch):
    shutil.copytree(student.parent, tmp_path / "copy")
    assert weights(distill(tmp_path / "copy", epochs=EPOCHS)) == weights(student)
    with pytest.raises(DiscoError, match="--overwrite"):
        distill(tmp_path / "copy")
    assert weights(distill(tmp_path / "copy", overwrite=True)) != weights(student)


@pytest.mark.slow
def test_other_text_is_refused_and_changes_nothing(distill, student, tmp_path):
    shutil.copytree(student.parent, tmp_path / "copy")
    (tmp_path / "other.txt").write_text("De kat slaapt .\n")
    with pytest.raises(DiscoError, match="another input"):
        distill(tmp_path / "copy", text=tmp_path / "other.txt", overwrite=True)
    with pytest.raises(DiscoError, match="another input"):
        distill(tmp_path / "copy", sample=1, overwrite=True)
    assert weights(distill(tmp_path / "copy", epochs=EPOCHS)) == weights(student)


@pytest.mark.slow
def test_with_no_treebank_some_of_the_teachers_trees_are_held_out(distill, tmp_path, capsys):
    nlp = spacy.load(distill(tmp_path / "out", treebank=None))
    assert nlp("De kat slaapt.")._.disco_tree.words == ("De", "kat", "slaapt", ".")
    assert "too sure" in capsys.readouterr().err


def test_bad_input(distill, inputs, nlp_folder, tmp_path):
    (tmp_path / "empty.txt").write_text("\n \n")
    for output, options, message in [
        (inputs, {}, "holds other files"),
        (nlp_folder, {}, "lies in the input"),
        (inputs / "text" / "out", {}, "lies in the input"),
        (tmp_path / "out", {"text": tmp_path / "none"}, "no such file"),
        (tmp_path / "out", {"text": tmp_path / "empty.txt"}, "holds no text"),
        (tmp_path / "out", {"treebank": tmp_path}, "no train.spacy"),
        (tmp_path / "out", {"config": CONFIGS / "cpu.cfg"}, "FastParser"),
        (tmp_path / "out", {"treebank": None, "remixed": 9}, "needs a --treebank"),
        (tmp_path / "out", {"start": str(nlp_folder)}, "no fast parser"),
        (tmp_path / "out", {"start": "en-fast"}, "teacher's language"),
        (tmp_path / "out", {"start": "nl-fast"}, "other sizes"),
    ]:
        with pytest.raises(DiscoError, match=message):
            distill(output, **options)


def test_small_files_get_as_many_words_as_large_ones(tmp_path):
    for name, size in (("large", 900), ("small", 30)):
        (tmp_path / name).write_text("".join(f"{name} {n:03}\n" for n in range(size)) * 2)
    lines = drawn_lines([tmp_path / "large", tmp_path / "small"])
    assert (len(lines), sum("small" in line for line in lines[:60])) == (930, 30)
    assert lines[::2][:30] != sorted(lines[::2][:30])


def test_another_sample_starts_with_other_lines(tmp_path):
    (tmp_path / "text").write_text("".join(f"This is line {n}.\n" for n in range(2000)))
    drawn = [drawn_lines([tmp_path / "text"], seed) for seed in range(2)]
    assert sorted(drawn[0]) == sorted(drawn[1])
    assert len(set(drawn[0][:200]) & set(drawn[1][:200])) < 60


def test_a_student_becomes_a_bundle(student, tmp_path, monkeypatch):
    trained = spacy.load(student.with_name("model-last"))
    monkeypatch.setattr(bundles, "BUNDLES", tmp_path)
    save_bundle(parser_of(trained).model, tmp_path / "nl-fast", languages=["nl"], parser="fast")
    wanted = tiny.parse_words(trained, TAUGHT)
    nlp = load("nl-fast")
    assert tiny.parse_words(nlp, TAUGHT) == wanted and parser_of(nlp).bundle.manifest.pieces
    nlp.to_disk(tmp_path / "saved")
    assert tiny.parse_words(spacy.load(tmp_path / "saved"), TAUGHT) == wanted

    fast = {"parser": "fast"}
    doc = tiny.pipeline(disco_reorder=fast)(" ".join(TAUGHT[6].words))
    assert doc._.disco_order == list(wanted[6].canonical_order) != sorted(doc._.disco_order)
    exact = tiny.pipeline(disco_constituency={**fast, "precision": "float32"})
    assert tiny.parse_words(exact, TAUGHT) == wanted
    assert shim_of(parser_of(exact).model).module.settings.precision == "float32"
    with pytest.raises(ModelError, match="has no pretrained one"):
        tiny.pipeline(disco_constituency={**fast, "encoder": "x"})


@pytest.mark.slow
def test_a_student_goes_on_from_another(distill, student, tmp_path):
    student = student.with_name("model-last")
    later = distill(tmp_path / "later", start=str(student), epochs=1)
    assert weights(later) != weights(student)
    assert evaluate(TAUGHT, tiny.parse_words(spacy.load(later), TAUGHT)).f1 > 80
    assert json.loads((later / "meta.json").read_bytes())["license"] == "CC0"
    with pytest.raises(DiscoError, match="--overwrite"):
        distill(tmp_path / "later", epochs=1)
    with pytest.raises(DiscoError, match="would replace the input"):
        distill(tmp_path / "later", start=str(later), overwrite=True)


@pytest.mark.slow
def test_a_student_goes_on_from_a_bundled_one(distill, tmp_path):
    nlp = spacy.load(
        distill(tmp_path / "out", start="nl-fast", config=CONFIGS / "fast.cfg", epochs=1)
    )
    assert parser_of(nlp).label_data == parser_of(load("nl-fast")).label_data
    assert nlp("De oude man leest.")._.disco_tree.constituents("NP")[0].text == "De oude man"


@pytest.mark.slow
def test_remixed_sentences_are_labelled_and_learned_from(distill, tmp_path):
    plain = weights(distill(tmp_path / "out"))
    assert weights(distill(tmp_path / "out", remixed=200, overwrite=True)) != plain
    (shard,) = (tmp_path / "out").glob("remixed-*/trees/*")
    assert sum(map(len, read(shard))) >= 200


def test_a_remix_exchanges_only_like_for_like():
    trees = [
        Tree.from_string("(S (NP (D 0=The) (N 1=cats)) (V 2=sleep))"),
        Tree.from_string("(S (NP (D 0=The) (A 1=old) (N 2=rats)) (V 3=run))"),
        Tree.from_string("(S (VP (W 0=What) (V 2=buy)) (P 1=we))"),
    ]
    other = Tree.from_string("(S (NP (D 0=The) (N 1=bats)) (V 2=fly))")
    subjects = [f"The {old}{noun}" for old in ("", "old ") for noun in ("cats", "rats", "bats")]
    wanted = {f"{subject} {verb}" for subject in subjects for verb in ("sleep", "run")}
    assert set(remix(trees, [other], 5000)) == {*wanted, "What we buy"}
