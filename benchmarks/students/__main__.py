"""Trains small students in several ways, on the labels that `spacy-disco distill` has left.

    python -m benchmarks.students training/masc-distilled corpus/masc --teacher en

Each has one epoch over the same few shards, with as large a share of the gold trees.
"""

import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.language import Language
from spacy.util import fix_random_seed

from spacy_disco import evaluate
from spacy_disco.cli.loading import load_pipeline, parser_of
from spacy_disco.jobs.folder import Folder
from spacy_disco.models.encoder import set_precision
from spacy_disco.models.parser import head_shim
from spacy_disco.training import settings
from spacy_disco.training.distilling.feeding import feed
from spacy_disco.training.distilling.lessons import Course
from spacy_disco.training.distilling.material import gather
from spacy_disco.training.distilling.student import Recipe, Student
from spacy_disco.training.distilling.teaching import blank_student, enrol, parsed

from .mixers import Attention, Convolutions, replace_lstms
from .probabilities import add_probabilities

WAYS = ("recurrent", "convolutional", "attention", "probabilities", "trees")
_SHARDS_OF_A_WHOLE_RUN = 100
_DEV_SENTENCES = 1500


def main(
    work: Path,
    treebank: Path,
    teacher: str = "en",
    shards: int = 15,
    way: Annotated[list[str] | None, typer.Option(help=f"Some of {', '.join(WAYS)}.")] = None,
) -> None:
    files = [Folder(work / "labels").trees(number) for number in range(shards)]
    material = gather(treebank, files[0], [])
    gold = material.gold[:: max(1, _SHARDS_OF_A_WHOLE_RUN // shards)]
    dev = material.dev[:: -(-len(material.dev) // _DEV_SENTENCES)]
    course = Course(files, gold, material.avoided, 1, 2, 0)
    source = load_pipeline(teacher)
    print("| Student | F1 | Discontinuous F1 | Parsing, µs a word | Training, s |")
    print("|---|---|---|---|---|")
    for name in way or WAYS:
        nlp = blank_student(settings.read_config(settings.find_config(Path("fast"))), source)
        student = _student(name, nlp, source, course, next(work.glob("vocabulary-*")))
        start = time.process_time()
        for part, batches in enumerate(feed(course, student)):
            fix_random_seed(part)
            student.learn(batches, part / len(course), (part + 1) / len(course))
        training = time.process_time() - start
        set_precision(parser_of(nlp).model, "float32")  # Only BiLSTMs have a compiled twin.
        parsed(nlp, dev[:50])
        start = time.process_time()
        trees = parsed(nlp, dev)
        cost = (time.process_time() - start) / sum(map(len, dev)) * 1e6
        scores = evaluate(dev, trees)
        figures = f"{scores.f1:.1f} | {scores.disco_f1 or 0:.1f} | {cost:.0f} | {training:.0f}"
        print(f"| {name} | {figures} |", flush=True)


def _student(way: str, nlp: Language, teacher: Language, course: Course, table: Path) -> Student:
    model: Any = parser_of(nlp).model
    width = enrol(model, course, table).imitation.out_features
    mixers: dict[str, Any] = {"convolutional": Convolutions, "attention": Attention}
    if mixer := mixers.get(way):
        replace_lstms(head_shim(model).module, mixer)
    student = Student(
        model, width, replace(Recipe(), state_weight=0) if way == "trees" else Recipe()
    )
    if way == "probabilities":
        parser_of(teacher).load()
        add_probabilities(student, head_shim(parser_of(teacher).model).module.eval())
    return student


if __name__ == "__main__":
    typer.run(main)
