"""`spacy-disco convert`"""

from typing import Annotated

import typer

from ..formats import read, write
from .terminal import note, track


def convert(
    input: Annotated[str, typer.Argument(help="A file, folder or archive, or - for stdin.")],
    output: Annotated[str, typer.Argument(help="A file, or - for stdout.")],
    from_: Annotated[str | None, typer.Option("--from", help="The format to read.")] = None,
    to: Annotated[str | None, typer.Option(help="The format to write.")] = None,
) -> None:
    """Convert a treebank to another format."""
    count = write(track(read(input, from_), "Converting"), output, to)
    note(f"Wrote {count:,} trees.")
