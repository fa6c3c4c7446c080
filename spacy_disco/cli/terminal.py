"""Progress, warnings and errors. All go to standard error."""

import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from typing import TypeVar

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from ..errors import DiscoError, DiscoWarning

Item = TypeVar("Item")


def run(app: typer.Typer, arguments: list[str] | None = None, name: str | None = None) -> None:
    """Run a program so that bad input ends it with one message and no traceback."""
    with warnings.catch_warnings():
        warnings.simplefilter("default", DiscoWarning)
        warnings.showwarning = lambda message, *rest, **options: note(f"Warning: {message}")
        try:
            app(arguments, prog_name=name)
        except DiscoError as error:
            note(f"Error: {error}")
            sys.exit(1)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        except OSError as error:
            note(
                f"Error: {error.filename}: {error.strerror}"
                if error.filename
                else f"Error: {error}"
            )
            sys.exit(1)


def note(message: str) -> None:
    print(message, file=sys.stderr)


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Pass the items on, with a progress bar if standard error is a terminal."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield from items
        return
    columns = (TextColumn(description), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        yield from progress.track(items, total=total)
