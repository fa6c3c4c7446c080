"""Draws the README's table as speed against accuracy.

python -m benchmarks.tradeoff README.md docs/pictures/tradeoff.svg
"""

import math
from collections.abc import Iterator
from pathlib import Path

import typer

from .plotting import COLOURS, GREY, GRID, Plot

_SLOWEST, _FASTEST = 0.3, 80
_LOWEST, _HIGHEST = 75, 95


def main(page: Path, output: Path) -> None:
    """A language's two parsers are joined by a line. A peer with no F1 is an upright line."""
    plot = Plot(560, 260)
    for speed in (0.5, 1, 2, 5, 10, 20, 50):
        plot.text(_x(speed), -0.07, f"{speed:g}×")
    for f1 in range(_LOWEST, _HIGHEST + 1, 5):
        plot.line([(0, _y(f1)), (1, _y(f1))], GRID)
        plot.text(-0.03, _y(f1) - 0.015, str(f1))
    plot.text(-0.03, 1.08, "F1")
    plot.text(0.5, -0.15, "Speed, against the accurate parser's")
    languages: dict[str, list[tuple[float, float]]] = {}
    for row in _rows(page):
        name, x = row["Parser"].replace("`", ""), _x(float(row["Speed"].rstrip("×")))
        if not row["F1"][:1].isdigit():
            plot.line([(x, 0), (x, 1)], GREY)
            plot.text(x, 1.03, name, GREY)
            continue
        language, y = name.partition("-")[0], _y(float(row["F1"]))
        languages.setdefault(language, []).append((x, y))
        colour = COLOURS[list(languages).index(language)]
        plot.dot(x, y, colour)
        plot.text(x + (0.06 if "-" in name else -0.03), y - 0.015, name, colour)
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
