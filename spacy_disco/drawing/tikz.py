"""Figures as TikZ pictures that need only `\\usepackage{tikz}`, and as a whole LaTeX document."""

from collections.abc import Iterable, Iterator

from ..errors import FormatError
from . import shapes
from .figure import Figure, Label
from .lines import Line, Stroke, lines
from .shapes import LINE_HEIGHT, POINTS

_LARGEST = 16000 / POINTS  # TeX has no length past 16,384 points.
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
        f"\\begin{{tikzpicture}}[x={POINTS}pt, y={POINTS}pt, font=\\fontsize{{10}}{{12}}"
        "\\selectfont, every node/.style={anchor=base, inner sep=0pt}]"
    )
    looks = [(label, shapes.look(label, figure.colour)) for label in figure.labels()]
    paths = [line for branch in figure.branches for line in lines(branch, figure.colour)]
    colours = {line.colour for line in paths} | {shapes.caption_colour(figure)}
    for _, look in looks:
        colours.update(filter(None, [look.fill, look.frame, *(ink for _, ink in look.parts)]))
    for colour in sorted(colours):
        yield f"\\definecolor{{{_name(colour)}}}{{HTML}}{{{colour[1:].upper()}}}"
    if figure.caption:
        y = (figure.top + 1) * LINE_HEIGHT
        options = f"anchor=base west, text={_name(shapes.caption_colour(figure))}"
        yield f"\\node[{options}] at (0,{y}) {{{_text(figure.caption)}}};"
    yield from map(_line, paths)
    for label, look in looks:
        yield from _label(label, look)
    yield r"\end{tikzpicture}"


def _line(line: Line) -> str:
    path = " ".join(map(_path, line.strokes))
    if not line.thickness:
        return f"\\fill[{_name(line.colour)}] {path};"
    options = f"line width={line.thickness * POINTS:g}pt, line join=round"
    return f"\\draw[{_name(line.colour)}, {options}{', densely dashed' * line.is_dashed}] {path};"


def _label(label: Label, look: shapes.Look) -> Iterator[str]:
    left, top, width, height = shapes.box(label)
    for command, colour in (("fill", look.fill), ("draw", look.frame)):
        if colour:
            box = f"({left},{top:g}) rectangle +({width},{-height})"
            yield f"\\{command}[{_name(colour)}, rounded corners=2pt] {box};"
    (text, ink), *notes = look.parts
    note = "".join(f"\\textcolor{{{_name(colour)}}}{{{_text(part)}}}" for part, colour in notes)
    place = f"({label.x},{shapes.label_y(label) + shapes.BASELINE:g})"
    yield f"\\node[text={_name(ink)}] at {place} {{{_text(text)}{note}}};"


def _name(colour: str) -> str:
    return f"ink{colour[1:]}"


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
