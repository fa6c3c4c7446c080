"""Figures as TikZ pictures that need only `\\usepackage{tikz}`, and as a whole LaTeX document."""

from collections.abc import Iterable, Iterator

from ..errors import FormatError
from . import shapes
from .figure import Figure, Kind, Label
from .shapes import COLOURS, LABEL_HEIGHT, LINE_HEIGHT, Stroke

_POINTS = 0.7  # TeX points to a pixel, for the text of 10 points.
_LARGEST = 16000 / _POINTS  # TeX has no length past 16,384 points.
_ESCAPES = str.maketrans(
    {
        **{special: f"\\{special}" for special in "{}&#%"},
        # The text fonts of plain LaTeX lack these, and its typewriter font has them.
        **{special: f"\\texttt{{\\char{ord(special)}}}" for special in '"\\^_~'},
        # Groups part ligatures such as -- and ``.
        **{special: f"{{{special}}}" for special in "-`',"},
        "$": r"{\char36}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        " ": "\\ ",
    }
)
# Each page is cut to its picture by hand, as small installations lack the standalone class.
_PREAMBLE = r"""\documentclass{article}
\usepackage{iftex,tikz}
\ifPDFTeX\usepackage[T1]{fontenc}\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}\fi
\ifLuaTeX\let\pdfpagewidth\pagewidth\let\pdfpageheight\pageheight\fi
\hoffset=\dimexpr6pt-1in\relax \voffset=\hoffset
\newsavebox\figurebox
\newenvironment{page}{\begin{lrbox}{\figurebox}}{\end{lrbox}%
  \global\pdfpagewidth=\dimexpr\wd\figurebox+12pt\relax
  \global\pdfpageheight=\dimexpr\ht\figurebox+\dp\figurebox+12pt\relax
  \shipout\box\figurebox}
\begin{document}
"""


def write(figures: Iterable[Figure]) -> Iterator[str]:
    for number, figure in enumerate(figures):
        yield ("\n\n" if number else "") + "\n".join(_picture(figure))


def write_document(figures: Iterable[Figure]) -> Iterator[str]:
    """A page for each figure."""
    yield _PREAMBLE
    for figure in figures:
        yield "\n".join([r"\begin{page}", *_picture(figure), "\\end{page}\n"])
    yield r"\end{document}"


def _picture(figure: Figure) -> Iterator[str]:
    if max(figure.width, figure.top * LINE_HEIGHT) > _LARGEST:
        raise FormatError(f"a picture of {len(figure.words)} words is too large for TeX; use svg")
    yield (
        f"\\begin{{tikzpicture}}[x={_POINTS}pt, y={_POINTS}pt, font=\\fontsize{{10}}{{12}}"
        "\\selectfont, every node/.style={anchor=base, inner sep=0pt}]"
    )
    colours = {label.kind.value: COLOURS[label.kind] for label in figure.labels()}
    for name, colour in {**colours, "note": shapes.NOTE_COLOUR}.items():
        yield f"\\definecolor{{{name}}}{{HTML}}{{{colour[1:].upper()}}}"
    if figure.caption:
        y = (figure.top + 1) * LINE_HEIGHT
        yield f"\\node[anchor=base west, text=note] at (0,{y}) {{{_text(figure.caption)}}};"
    for branch in figure.branches:
        kind = branch.label.kind
        options = kind if kind is Kind.PHRASE else f"{kind}, thick"
        yield f"\\draw[{options}] {' '.join(map(_path, shapes.strokes(branch)))};"
        yield from (f"\\fill[{kind}] {_path(head)};" for head in shapes.arrowheads(branch))
    for label in figure.labels():
        yield from _label(label)
    yield r"\end{tikzpicture}"


def _label(label: Label) -> Iterator[str]:
    y = shapes.label_y(label)
    if shapes.fill(label):
        colour = "yellow!60" if label.marked else f"{label.kind}!12"
        corner = f"({label.left - 2},{y - LABEL_HEIGHT / 2:g})"
        size = f"({label.width + 4},{LABEL_HEIGHT})"
        yield f"\\fill[{colour}, rounded corners=2pt] {corner} rectangle +{size};"
    note = f"\\textcolor{{note}}{{{_text(label.note)}}}" if label.note else ""
    place = f"({label.x},{y + shapes.BASELINE:g})"
    yield f"\\node[text={label.kind}] at {place} {{{_text(label.text)}{note}}};"


def _text(text: str) -> str:
    return text.translate(_ESCAPES)


def _path(stroke: Stroke) -> str:
    parts = []
    for step in stroke:
        points = [f"({x:g},{y:g})" for x, y in step]
        if len(points) == 3:
            parts.append(".. controls {} and {} .. {}".format(*points))
        else:
            parts.append(f"-- {points[0]}" if parts else points[0])
    return " ".join(parts)
