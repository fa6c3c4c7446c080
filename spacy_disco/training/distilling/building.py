"""A student's pipeline, before it learns."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import fix_random_seed, load_model_from_config
from thinc.api import Config

from ...bundles.config import config_of, takes_bundle
from ...errors import DiscoError, ModelError
from ...loading import parser_of
from ...models.shim import shim_of
from ...models.word_table import TABLE_NAME
from ...parser.decoding.calibration import CALIBRATION
from .dataset import Dataset
from .vocabulary import read_vocabulary

PARSER = "disco_constituency"
_SHARDS_FOR_LABELS = 10


def student_config(
    config: Config, teacher: Language, start: Language | None, is_old: bool = False
) -> Config:
    """With the teacher's language and tasks, and the settings of the parser that it starts from.

    A student that `is_old` was begun by release 0.2.0, which had no tasks and no word pieces.
    """
    if start is not None and (start.lang != teacher.lang or not _is_fast(start)):
        raise DiscoError(f"--start is no fast parser for the teacher's language, {teacher.lang}")
    given = config["components"].get(PARSER, {}).get("model", {})
    model = config_of(parser_of(start).model) if start else {}
    settings = getattr(parser_of(teacher).method, "settings", None)
    tasks = [*model.get("tasks", ()), *(given.get("tasks") or ()), *getattr(settings, "tasks", ())]
    model = {**model, **given, "tok2vec": {**model.get("tok2vec", {}), **given.get("tok2vec", {})}}
    model["tasks"] = [] if is_old else list(dict.fromkeys(tasks))
    model["tok2vec"] |= {"max_pieces": 0} if is_old else {}
    config = config.merge({"nlp": {it: teacher.config["nlp"][it] for it in ("lang", "tokenizer")}})
    if "FastParser" in model.get("@architectures", ""):
        config["components"][PARSER]["model"] = model
    return config


def blank_student(config: Config, teacher: Language) -> Language:
    """A pipeline with no weights, and with the teacher's tokens."""
    nlp = load_model_from_config(config, auto_fill=True)
    if nlp.pipe_names != [PARSER] or not _is_fast(nlp):
        raise DiscoError(
            f"a student's config has one component, {PARSER}, with spacy_disco.FastParser.v1 over "
            f"spacy_disco.WordTable.v1, as fast.cfg has"
        )
    if hasattr(teacher.tokenizer, "rules"):
        nlp.tokenizer.from_bytes(teacher.tokenizer.to_bytes(exclude=["vocab"]))  # type: ignore
    return nlp


def take_over(student: Language, start: Language) -> None:
    """Give the student another fast parser's weights, words and labels."""
    parser_of(start).load()
    try:
        parser_of(student).model.from_bytes(parser_of(start).model.to_bytes())
    except ValueError as error:
        raise ModelError("--start has other sizes than the config; leave those out") from error


def create_weights(parser: Any, dataset: Dataset, vocabulary: Path | None) -> None:
    """All of them, or with no `vocabulary` only those of the tasks that the parser lacks."""
    fix_random_seed(dataset.seed)
    labelled = dataset.labelled(dataset.shards[:_SHARDS_FOR_LABELS])
    sentences = [*dataset.gold, *(sample.sentence for sample in labelled)]
    if not sentences:
        raise DiscoError("no sentence is left to learn from; give more text")
    labels, shim = parser.method.collect_labels(sentences, {}), shim_of(parser.model)
    table = parser.model.get_ref("tok2vec")
    if vocabulary is not None:
        read_vocabulary(vocabulary, table)
        shim.create({"input_width": table.get_dim("nO"), "labels": labels})
        return
    names, weights = {task.name for task in parser.method.task_types}, shim.module.state_dict()
    labels = {name: own for name, own in labels.items() if name.partition(".")[0] in names}
    shim.create({**shim.spec, "labels": labels | shim.spec["labels"], CALIBRATION: None})
    shim.module.load_state_dict(weights, strict=False)


def _is_fast(nlp: Language) -> bool:
    parser = parser_of(nlp)
    is_ours = parser is not None and takes_bundle(parser.model) and parser.method.runs_in_numpy
    return is_ours and parser.model.get_ref("tok2vec").name == TABLE_NAME
