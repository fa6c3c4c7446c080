"""`spacy-disco corpus`"""

import os
import time
from collections.abc import Iterable
from dataclasses import asdict
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..errors import DiscoError
from ..jobs.cluster import run_on_ray
from ..jobs.documents import Texts
from ..jobs.folder import Folder, fingerprint
from ..jobs.processes import run_in_processes
from ..jobs.worker import Done, Worker
from .loading import MODEL_HELP, Encoder, GpuId, Precision, check_precision, load_pipeline, locate
from .terminal import note

_REPORT_SECONDS = 10


class InputFormat(StrEnum):
    AUTO = "auto"
    JSONL = "jsonl"
    PARAGRAPHS = "paragraphs"
    LINES = "lines"


def corpus(
    input: Annotated[Path, typer.Argument(help="A file, folder or archive, compressed or not.")],
    output: Annotated[Path, typer.Argument(help="A folder for the shards.")],
    model: Annotated[str, typer.Option("--model", "-m", help=MODEL_HELP)],
    input_format: Annotated[
        InputFormat, typer.Option(help="What a document is. auto tells jsonl from paragraphs.")
    ] = InputFormat.AUTO,
    id_field: Annotated[str, typer.Option(help="In JSON lines, the key of the id.")] = "id",
    text_field: Annotated[str, typer.Option(help="In JSON lines, the key of the text.")] = "text",
    shard_characters: Annotated[int, typer.Option(min=1, help="A shard's size.")] = 500_000,
    workers: Annotated[
        int | None, typer.Option(min=1, help="By default one for each core, or one with a GPU.")
    ] = None,
    ray: Annotated[
        str | None, typer.Option(help="Run on Ray Data: a cluster's address, or local.")
    ] = None,
    encoder: Encoder = None,
    gpu_id: GpuId = -1,
    precision: Precision = None,
) -> None:
    """Parse a large corpus into shards of trees. Run it again to do what is missing."""
    if not input.is_file() and not input.is_dir():
        raise DiscoError(f"{input}: no such file or folder; a rerun has to read the input again")
    input, folder = input.absolute(), Folder(output.absolute())
    if folder.path.resolve().is_relative_to(input.resolve()):
        raise DiscoError(f"{output} lies inside the input")
    check_precision(precision)
    source = Texts(str(input), input_format.value, id_field, text_field, shard_characters)
    job = {**asdict(source), "input": fingerprint(input), "model": fingerprint(locate(model))}
    job.update(path=input.name, precision=precision)
    if locate(model) == Path(model):
        model = os.path.abspath(model)
    if encoder is not None and os.path.isdir(encoder):
        encoder = os.path.abspath(encoder)
    # Ray shows each actor only its own GPU.
    device = min(gpu_id, 0) if ray else gpu_id
    worker = Worker(partial(load_pipeline, model, encoder, device, precision), folder)
    workers = workers or (1 if gpu_id >= 0 else _cores())
    with folder.claimed(job):
        if ray is None:
            _follow(run_in_processes(source, worker, workers))
        else:
            _follow(run_on_ray(source, worker, workers, ray, int(gpu_id >= 0)))
        rejected = folder.gather_rejects()
    note(f"All shards are in {output / 'trees'}.")
    if rejected:
        note(f"{rejected:,} document(s) could not be parsed; see {output / folder.rejects.name}.")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _follow(results: Iterable[Done]) -> None:
    """Plain lines, as a long job's standard error is mostly a log."""
    shards = documents = sentences = 0
    start = last = time.monotonic()

    def report() -> None:
        speed = sentences / max(time.monotonic() - start, 1e-3)
        note(f"Shards: {shards:,}. Documents: {documents:,}. Trees: {sentences:,} ({speed:.0f}/s).")

    for done in results:
        shards += 1
        documents += done.documents
        sentences += done.sentences
        if time.monotonic() - last >= _REPORT_SECONDS:
            last = time.monotonic()
            report()
    report()
