"""Teaching a fast parser from a trained one and raw text."""

import re
from collections.abc import Sequence
from itertools import count, islice, takewhile
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..annotation import tree_to_doc
from ..bundles.credit import Source, parser_sources
from ..errors import DiscoError
from ..files.claim import claim
from ..files.guard import guard
from ..formats import read
from ..formats.sources import open_sources
from ..formats.text import numbered_lines
from ..jobs.documents import Texts
from ..jobs.folder import Folder
from ..jobs.run import cpu_cores, run_job
from ..loading import load, locate, parser_of
from ..parser.decoding.analysis import Sentence
from ..parser.tasks import Phrases
from ..pipeline.sentences import gold_sentences, sentence_tokens
from . import settings
from .corpus import gold_docs, gold_tokens_example, spread
from .distilling import building, vocabulary
from .distilling.dataset import Dataset
from .distilling.remixing import write_remix
from .distilling.student import Student
from .distilling.teacher import Teacher
from .distilling.text import drawn_lines, write_lines
from .loop import BEST, LAST, Training
from .planning import EVALUATIONS
from .run import Report, Run, to_stderr
from .sentences import letters

_MARK = ".distill"
_SHARD_CHARACTERS, _SHARD_WORDS = 100_000, 18_000
"""A shard of long lines has about so many words."""
_FEWEST_SHARDS = 10
_WORD = re.compile(r"\w+|\S")
_FEEDERS = 4
_DEV_SIZE = 1000
_SPLITS = ("train", "dev", "test", "calibration")


def distill(
    teacher: str | Path,
    text: Sequence[str | Path],
    output: str | Path,
    *,
    treebank: str | Path | None = None,
    words: int = 3_000_000,
    epochs: float = 4,
    gap_repeats: float = 2,
    avoid: Sequence[str | Path] = (),
    config: str | Path = "fast",
    workers: int | None = None,
    encoder: str | None = None,
    gpu_id: int = -1,
    overwrite: bool = False,
    licence: str = "",
    credit: str = "",
    remixed: int = 0,
    start: str | None = None,
    sample: int = 0,
    report: Report = to_stderr,
) -> Path:
    """Do what `spacy-disco distill` does, and return the folder of the best fast pipeline.

    The workers are new processes, so a script must call it under `if __name__ == "__main__"`.
    """
    teacher, output, path = str(teacher), Path(output), settings.find_config(config)
    splits, drawn = _splits(treebank, remixed), output / "text.txt"
    inputs = {str(each): Path(each) for each in (*text, *avoid, *splits.values())}
    for file in (file for file in inputs.values() if not file.exists()):
        raise DiscoError(f"{file}: no such file or folder")
    parsers = {str(name): locate(str(name)) for name in (teacher, start) if name}
    guard(
        [path, encoder, *inputs.values(), *parsers.values()], [drawn, output / BEST, output / LAST]
    )
    # The labels of a bundled teacher stay good when an upgrade changes it.
    inputs |= {name: it for name, it in parsers.items() if name == start or Path(name).exists()}
    sources = [source for folder in parsers.values() for source in parser_sources(folder)]
    sources += [Source("The raw text", licence, credit)] if licence or credit else []
    with settings.naming_config(path):
        base = settings.read_config(path)
        filled = base.interpolate()
    asked = {"config": path.stem} if settings.is_own(path) else {"components": filled["components"]}
    asked |= {"teacher": teacher, "words": words, "remixed": remixed, "sample": sample}
    asked |= {"epochs": float(epochs), "gap_repeats": float(gap_repeats)}
    run = Run.of({**asked, "training.seed": filled["training"]["seed"]}, inputs)

    def label(texts: Texts, folder: Path) -> list[Path]:
        run_job(texts, folder, teacher, workers, None, encoder, gpu_id, kind=Teacher, report=report)
        return list(takewhile(Path.exists, map(Folder(folder).trees, islice(count(), texts.limit))))

    with claim(output, _MARK):
        (output / _MARK).touch()
        training = Training(output, run, sources, overwrite, report)
        if training.is_finished:
            return output / BEST
        source, first = load(teacher, encoder, gpu_id), load(str(start)) if start else None
        write_lines(drawn_lines(list(map(Path, text)), sample), drawn)
        is_old = training.stored is not None and training.config is None
        with settings.naming_config(path):
            planned = training.config or building.student_config(base, source, first, is_old)
            if "shards" not in planned.setdefault("vars", {}):
                planned["vars"] |= _plan_shards(drawn, words, is_old)
            nlp = building.blank_student(planned, source)
        if first is not None:
            building.take_over(nlp, first)

        size, limit = planned["vars"]["shard_characters"], planned["vars"]["shards"]
        name = "labels" if size == _SHARD_CHARACTERS else f"labels-{size}"
        shards = label(_lines(drawn, size, limit), output / name)
        docs = {name: list(gold_docs(file, nlp.vocab)) for name, file in splits.items()}
        docs = docs or {"dev": _held_out(shards[: _SHARD_CHARACTERS // size], nlp)}
        found = (gold_sentences(doc, parser_of(nlp).method) for doc in docs.pop("train", ()))
        gold = [sentence for sentences in found for _, sentence in sentences]
        table = None if start else _vocabulary(drawn, gold, nlp, source, report)
        del source, first
        if remixed:
            trees = [each.gold[Phrases.name] for each in gold if Phrases.name in each.gold]
            lines = write_remix(output, trees, shards, remixed)
            shards += label(_lines(lines, _SHARD_CHARACTERS), lines.with_suffix(""))

        seed = planned.interpolate()["training"]["seed"] or 0
        dataset = Dataset(shards, gold, _avoided(docs, avoid), epochs, gap_repeats, seed)
        building.create_weights(parser_of(nlp), dataset, table)
        if training.config is None:  # Release 0.2.0 kept the last step, and evaluated no other.
            frequency = len(dataset) if is_old else max(1, len(dataset) // EVALUATIONS)
            schedule = {"max_steps": len(dataset), "eval_frequency": frequency, "patience": 0}
            for each in (planned, nlp.config):
                each["training"] |= schedule
        dev = list(map(gold_tokens_example, spread(docs["dev"], _DEV_SIZE)))
        calibration = list(map(gold_tokens_example, docs.get("calibration", docs["dev"])))
        feeders = 0 if gpu_id < 0 else workers or min(_FEEDERS, cpu_cores() - 1)
        training.fit(Student(nlp, planned, dataset, dev, calibration, feeders))
    if treebank is None:
        report("With no --treebank, its scores are fitted to the teacher's trees, and too sure.")
    return output / BEST


def _splits(treebank: str | Path | None, remixed: int) -> dict[str, Path]:
    if treebank is None:
        if remixed:
            raise DiscoError("--remixed needs a --treebank, whose sentences it varies")
        return {}
    files = {name: Path(treebank, f"{name}.spacy") for name in _SPLITS}
    for name in (name for name in _SPLITS[:2] if not files[name].exists()):
        raise DiscoError(f"{treebank}: it has no {name}.spacy, which `spacy-disco split` writes")
    return {name: file for name, file in files.items() if file.exists()}


def _lines(path: Path, shard_characters: int, limit: int | None = None) -> Texts:
    return Texts(str(path.absolute()), "lines", "id", "text", shard_characters, limit)


def _plan_shards(text: Path, words: int, is_old: bool) -> dict[str, int]:
    """The size and the number of the shards that come nearest to so many words."""
    if is_old:
        return {"shard_characters": _SHARD_CHARACTERS, "shards": round(words / _SHARD_WORDS) or 1}
    size = min(_SHARD_CHARACTERS, 1 + words * _SHARD_CHARACTERS // _SHARD_WORDS // _FEWEST_SHARDS)
    shards = 0
    for shard in _lines(text, size).shards():
        own = sum(len(_WORD.findall(document.text)) for document in shard.documents)
        if shards and words < own / 2:
            break
        shards, words = shards + 1, words - own
    return {"shard_characters": size, "shards": shards}


def _held_out(shards: list[Path], nlp: Language) -> list[Doc]:
    """With no treebank, a fifth of the teacher's first trees is the dev split."""
    trees = [tree for shard in shards for tree in read(shard, "json")]
    return [
        tree_to_doc(tree, nlp.vocab) for tree in trees[: min(_DEV_SIZE, 1 + (len(trees) - 1) // 5)]
    ]


def _avoided(splits: dict[str, list[Doc]], files: Sequence[str | Path]) -> set[str]:
    sources = (source for path in files for source in open_sources(path))
    lines = [[line] for source in sources for _, line in numbered_lines(source)]
    docs = (gold_tokens_example(doc).predicted for split in splits.values() for doc in split)
    words = ([token.text for token in each] for doc in docs for each in sentence_tokens(doc))
    return set(map(letters, (*lines, *words)))


def _vocabulary(
    text: Path, gold: list[Sentence], student: Language, teacher: Language, report: Report
) -> Path:
    table, parser = parser_of(student).model.get_ref("tok2vec"), parser_of(teacher)
    path = text.with_name(vocabulary.vocabulary_name(table, gold))
    if not path.exists():
        report("Taking the words' first vectors from the teacher.")
        parser.load()
        counts = vocabulary.count_words(teacher, text, gold)
        vocabulary.write_vocabulary(path, counts, table, parser.model.get_ref("tok2vec"), teacher)
    return path
