"""The `spacy-disco` program."""

import typer

from .convert import convert
from .evaluate import evaluate
from .fetch import fetch
from .parse import parse
from .stats import stats
from .terminal import run

app = typer.Typer(
    help="Discontinuous constituency parsing for spaCy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (parse, convert, evaluate, stats, fetch):
    app.command()(command)


def main(arguments: list[str] | None = None) -> None:
    run(app, arguments, "spacy-disco")
