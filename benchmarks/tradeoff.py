"""Draws the README's table as speed against accuracy.

python -m benchmarks.tradeoff README.md docs/pictures/tradeoff.svg
"""

import math
from collections.abc import Iterator
from pathlib import Path

import typer

from spacy_disco.bundles.catalog import language_and_parser

from .plotting import COLOURS, GREY, GRID, Plot

_SLOWEST, _FASTEST = 0.15, 80
_LOWEST, _HIGHEST = 75, 95
_LABEL_SHIFTS = {"large": (-0.06, -0.015), "accurate": (-0.03, -0.04), "fast": (0.06, -0.015)}
_LINE = 0.055


def main(page: Path, output: Path) -> None:
    """A language's parsers are joined by a line. A peer with no F1 is an upright line."""
    plot = Plot(560, 260)
    for speed in (0.2, 0.5, 1, 2, 5, 10, 20, 50):
        plot.text(_x(speed), -0.07, f"{speed:g}×")
    for f1 in range(_LOWEST, _HIGHEST + 1, 5):
        plot.line([(0, _y(f1)), (1, _y(f1))], GRID)
        plot.text(-0.03, _y(f1) - 0.015, str(f1))
    plot.text(-0.03, 1.08, "F1")
    plot.text(0.5, -0.15, "Speed, against the accurate parser's")
    languages: dict[str, list[tuple[float, float]]] = {}
    labels: list[tuple[float, float]] = []
    for row in _rows(page):
        name, x = row["Parser"].replace("`", ""), _x(float(row["Speed"].rstrip("×")))
        if not row["F1"][:1].isdigit():
            plot.line([(x, 0), (x, 1)], GREY)
            plot.text(x, 1.03, name, GREY)
            continue
        (language, kind), y = language_and_parser(name), _y(float(row["F1"]))
        languages.setdefault(language, []).append((x, y))
        colour = COLOURS[list(languages).index(language)]
        plot.dot(x, y, colour)
        right, up = _LABEL_SHIFTS[kind]
        x, y = x + right, y + up
        while any(math.dist((x, y), label) < _LINE for label in labels):
            y -= _LINE / 10
        labels.append((x, y))
        plot.text(x, y, name, colour)
    for points, colour in zip(languages.values(), COLOURS, strict=False):
        plot.line(points, colour)
    plot.save(output)


def _rows(page: Path) -> Iterator[dict[str, str]]:
    table = "Parser |" + page.read_text("utf8").partition("| Parser |")[2].partition("\n\n")[0]
    head, _, *rows = (line.strip("| ").split("|") for line in table.splitlines())
    for row in rows:
        yield dict(zip(map(str.strip, head), map(str.strip, row), strict=True))


def _x(speed: float) -> float:
    return math.log(speed / _SLOWEST, _FASTEST / _SLOWEST)


def _y(f1: float) -> float:
    return (f1 - _LOWEST) / (_HIGHEST - _LOWEST)


if __name__ == "__main__":
    typer.run(main)
