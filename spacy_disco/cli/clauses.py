"""`spacy-disco clauses`"""

from ..measures import clause_rows, write_rows
from ..senter.reading import InputFormat
from .options import Encoder, GpuId, Precision
from .reading import Encoding
from .tables import Inputs, Model, Output, TableFormat, TextFormat, start
from .terminal import track


def clauses(
    inputs: Inputs,
    model: Model = None,
    input_format: TextFormat = InputFormat.AUTO,
    output: Output = "-",
    to: TableFormat = None,
    encoding: Encoding = None,
    encoder: Encoder = None,
    gpu_id: GpuId = -1,
    precision: Precision = None,
) -> None:
    """List who did what: each clause with its predicate and arguments."""
    nlp = start(inputs, output, model, encoder, gpu_id, precision)
    rows = clause_rows(inputs, nlp, input_format=input_format, encoding=encoding)
    write_rows(track(rows, "Finding clauses"), output, to)
