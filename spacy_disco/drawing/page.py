"""Figures as an HTML page that needs no other file. A phrase can light up its words."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import escape
from importlib.resources import files

from . import svg
from .figure import Figure

POINTING_STYLE = """\
svg [data-blocks] { cursor: default; outline: none; }
svg [data-blocks] rect { pointer-events: all; }
svg [data-blocks]:hover:not(.marked) rect, svg .lit:not(.marked) rect { fill: #b9f0c8; }
svg [data-blocks]:focus rect { stroke: #111418; stroke-width: 2; }
"""

POINTING_SCRIPT = files(__package__).joinpath("pointing.js").read_text(encoding="utf-8")

_START = f"""\
<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Trees</title>
<style>
body {{ margin: 1.5rem; font-family: sans-serif; background: #fff; }}
article {{ margin-bottom: 1.5rem; overflow-x: auto; }}
h2 {{ margin: 0; font-size: 0.9rem; font-weight: normal; color: #66707a; }}
{POINTING_STYLE}</style>
</head>
<body>
"""


def write(figures: Iterable[Figure]) -> Iterator[str]:
    yield _START
    for figure in figures:
        yield f"<article>\n<h2>{escape(figure.caption)}</h2>\n" if figure.caption else "<article>\n"
        yield from svg.write([replace(figure, caption="")])
        yield "\n</article>\n"
    yield f"<script>\n{POINTING_SCRIPT}</script>\n</body>\n</html>"
