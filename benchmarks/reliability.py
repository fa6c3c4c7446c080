"""Draws how often phrases are right against their scores, from `evaluate --json` reports.

python benchmarks/reliability.py docs/pictures/reliability.svg Dutch=nl.json English=en.json
"""

import json
from html import escape
from pathlib import Path

import typer

_SIDE, _MARGIN = 300, 50
_COLOURS = ("#1f6feb", "#c2570c", "#1a7f37", "#8250df")
_LEAST_PHRASES = 30


def main(output: Path, reports: list[str]) -> None:
    """Each report is NAME=FILE. Bins with fewer than 30 phrases are left out."""
    parts = ['<rect width="100%" height="100%" fill="white"/>']
    for tick in (step / 5 for step in range(6)):
        for line in ([(tick, 0.0), (tick, 1.0)], [(0.0, tick), (1.0, tick)]):
            parts.append(_line(line, "#e4e4e4"))
        parts += [_text(tick, -0.06, f"{tick:g}"), _text(-0.06, tick - 0.01, f"{tick:g}")]
    parts += [_line([(0, 0), (1, 1)], "#999"), _text(0.5, -0.13, "The phrases' mean score")]
    parts.append(_text(0.5, 1.06, "The share of them that is right"))
    for number, report in enumerate(reports):
        name, _, path = report.partition("=")
        bins = json.loads(Path(path).read_text())["reliability"]
        points = [(b["mean_score"], b["accuracy"]) for b in bins if b["size"] >= _LEAST_PHRASES]
        colour = _COLOURS[number % len(_COLOURS)]
        parts += [_line(points, colour), _text(0.12, 0.92 - 0.07 * number, name, colour)]
        parts += [f'<circle {_place(*point, "c")} r="3" fill="{colour}"/>' for point in points]
    size = _SIDE + 2 * _MARGIN
    frame = f'xmlns="http://www.w3.org/2000/svg" width="{size}" height="{size}"'
    style = 'font-family="sans-serif" font-size="13" text-anchor="middle"'
    output.write_text("\n".join([f"<svg {frame} {style}>", *parts, "</svg>\n"]), encoding="utf8")


def _pixels(x: float, y: float) -> tuple[int, int]:
    return round(_MARGIN + x * _SIDE), round(_MARGIN + (1 - y) * _SIDE)


def _place(x: float, y: float, prefix: str = "") -> str:
    left, top = _pixels(x, y)
    return f'{prefix}x="{left}" {prefix}y="{top}"'


def _line(points: list[tuple[float, float]], colour: str) -> str:
    pixels = " ".join("{},{}".format(*_pixels(*point)) for point in points)
    return f'<polyline points="{pixels}" fill="none" stroke="{colour}" stroke-width="1.5"/>'


def _text(x: float, y: float, text: str, colour: str = "#222") -> str:
    return f'<text {_place(x, y)} fill="{colour}">{escape(text)}</text>'


if __name__ == "__main__":
    typer.run(main)
