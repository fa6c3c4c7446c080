"""`spacy-disco measure`"""

import re
from typing import Annotated

import typer

from .. import measures
from ..errors import DiscoError
from ..senter.reading import InputFormat
from .options import Encoder, GpuId, Precision
from .reading import Encoding
from .tables import Inputs, Model, Output, TableFormat, TextFormat, start

_RATIO = re.compile(r"\s*([^=]*?\S)\s*=\s*(.*\S)\s+//\s+(.*\S)\s*", re.DOTALL)
_RATIO_HELP = (
    "A measure of your own, as 'NAME = PATTERN // PATTERN'. In place of a pattern, write words or "
    "sentences. Can be repeated."
)


def measure(
    inputs: Inputs,
    model: Model = None,
    ratio: Annotated[list[str] | None, typer.Option(help=_RATIO_HELP)] = None,
    input_format: TextFormat = InputFormat.AUTO,
    output: Output = "-",
    to: TableFormat = None,
    encoding: Encoding = None,
    encoder: Encoder = None,
    gpu_id: GpuId = -1,
    precision: Precision = None,
) -> None:
    """Measure the syntax of each document: lengths, subordination, depth, gaps and more."""
    ratios = {}
    for text in ratio or ():
        found = _RATIO.fullmatch(text)
        if found is None or found[1] in ratios:
            raise DiscoError(
                f"--ratio {text!r} must be 'NAME = PATTERN // PATTERN', with a new name"
            )
        ratios[found[1]] = found[2], found[3]
    nlp = start(inputs, output, model, encoder, gpu_id, precision)
    rows = measures.measure(
        inputs, nlp, ratios=ratios, input_format=input_format, encoding=encoding
    )
    measures.write_rows(rows, output, to)
