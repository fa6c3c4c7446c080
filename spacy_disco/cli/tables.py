"""What the commands that make a table of texts or trees share."""

from typing import Annotated

import typer
from spacy.language import Language

from ..files.guard import guard
from ..loading import load, locate
from ..measures.writing import Format
from ..senter.reading import InputFormat
from .options import MODEL_HELP

Inputs = Annotated[
    list[str],
    typer.Argument(help="Texts, treebanks, folders of them or a corpus job's, or - for stdin."),
]
Model = Annotated[str | None, typer.Option("--model", "-m", help=f"For texts. {MODEL_HELP}")]
TextFormat = Annotated[InputFormat, typer.Option(help="How a text is laid out, as for parse.")]
Output = Annotated[str, typer.Option("--output", "-o", help="The file to write.")]
TableFormat = Annotated[
    Format | None,
    typer.Option(help="A table with tabs, CSV or JSON lines. By default, as the file is named."),
]


def start(
    inputs: list[str],
    output: str,
    model: str | None,
    encoder: str | None,
    gpu_id: int,
    precision: str | None,
) -> Language | None:
    """Check that the output replaces no input, and load the model if there is one."""
    guard([*inputs, model and locate(model), encoder], [output])
    return None if model is None else load(model, encoder, gpu_id, precision)
