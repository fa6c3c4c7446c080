"""The pictures of one sentence, for the page and for a file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..drawing.catalog import FORMATS, PictureFormat, picture_format
from ..drawing.figure import Figure
from ..drawing.pictures import tree_figures, written
from ..errors import FormatError
from ..trees import Node, Tree
from .differences import agreeing, differences
from .requests import Request, field, style_of

_FEWEST_TO_FOLD = 16
"""The words of a sentence whose two trees may not fit on a screen."""


@dataclass
class Sheet:
    """Alone, a tree has its hits marked. With a prediction, both have their differences marked."""

    tree: Tree
    hits: Sequence[Node] = ()
    predicted: Tree | None = None

    def for_page(self, request: Request) -> list[str]:
        svg, black = FORMATS["svg"], field(request, "black", bool, False)
        try:
            figures = self._figures(request, svg)
        except FormatError as error:  # One huge tree should not keep the others from the page.
            figures = [Figure([], [], [], str(error))] * (1 + (self.predicted is not None))
        return [written([figure], svg, black) for figure in figures]

    def for_file(self, request: Request) -> bytes:
        format = picture_format(field(request, "format", str, "svg"))
        figures = self._figures(request, format)
        if self.predicted is not None:
            figures[0].caption, figures[1].caption = "Gold", "Predicted"
        picture = written(figures, format, field(request, "black", bool, False))
        return picture if format.is_binary else f"{picture}\n".encode()

    def _figures(self, request: Request, format: PictureFormat) -> list[Figure]:
        style = style_of(request)
        if self.predicted is None:
            return tree_figures([(self.tree, self.hits, ())], format, style)
        trees = self.tree, self.predicted
        marks = differences(*trees)
        folds: tuple[Sequence[Node], ...] = (), ()
        if field(request, "fold", bool, False) and any(marks) and len(self.tree) >= _FEWEST_TO_FOLD:
            folds = agreeing(*trees)
        sides = list(zip(trees, marks, folds, strict=True))
        # The ends of secondary edges would take columns that the other tree lacks.
        style = replace(style, secondary_edges=False, abridged=True)
        if len(self.tree) == len(self.predicted):
            return tree_figures(sides, format, style)
        return [figure for side in sides for figure in tree_figures([side], format, style)]
