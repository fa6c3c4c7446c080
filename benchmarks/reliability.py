"""Draws how often phrases are right against their scores, from `evaluate --json` reports.

python -m benchmarks.reliability docs/pictures/reliability.svg Dutch=nl.json English=en.json
"""

import json
from pathlib import Path

import typer

from .plotting import COLOURS, GREY, GRID, Plot

_LEAST_PHRASES = 30


def main(output: Path, reports: list[str]) -> None:
    """Each report is NAME=FILE. Bins with fewer than 30 phrases are left out."""
    plot = Plot(300, 300)
    for tick in (step / 5 for step in range(6)):
        plot.line([(tick, 0), (tick, 1)], GRID)
        plot.line([(0, tick), (1, tick)], GRID)
        plot.text(tick, -0.06, f"{tick:g}")
        plot.text(-0.06, tick - 0.01, f"{tick:g}")
    plot.line([(0, 0), (1, 1)], GREY)
    plot.text(0.5, -0.13, "The phrases' mean score")
    plot.text(0.5, 1.06, "The share of them that is right")
    for number, report in enumerate(reports):
        name, _, path = report.partition("=")
        bins = json.loads(Path(path).read_text())["reliability"]
        points = [(b["mean_score"], b["accuracy"]) for b in bins if b["size"] >= _LEAST_PHRASES]
        colour = COLOURS[number % len(COLOURS)]
        plot.line(points, colour)
        plot.text(0.12, 0.92 - 0.07 * number, name, colour)
        for point in points:
            plot.dot(*point, colour)
    plot.save(output)


if __name__ == "__main__":
    typer.run(main)
