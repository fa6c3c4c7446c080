"""A plot as SVG. Places run from 0 to 1, rightward and upward."""

from dataclasses import dataclass, field
from html import escape
from pathlib import Path

COLOURS = ("#1f6feb", "#c2570c", "#1a7f37", "#8250df")
GRID, GREY = "#e4e4e4", "#999"
_MARGIN = 50


@dataclass
class Plot:
    width: int
    height: int
    parts: list[str] = field(default_factory=list)

    def line(self, points: list[tuple[float, float]], colour: str) -> None:
        pixels = " ".join("{},{}".format(*self._pixels(*point)) for point in points)
        style = f'fill="none" stroke="{colour}" stroke-width="1.5"'
        self.parts.append(f'<polyline points="{pixels}" {style}/>')

    def dot(self, x: float, y: float, colour: str) -> None:
        left, top = self._pixels(x, y)
        self.parts.append(f'<circle cx="{left}" cy="{top}" r="3.5" fill="{colour}"/>')

    def text(self, x: float, y: float, text: str, colour: str = "#222") -> None:
        left, top = self._pixels(x, y)
        self.parts.append(f'<text x="{left}" y="{top}" fill="{colour}">{escape(text)}</text>')

    def save(self, path: Path) -> None:
        size = f'width="{self.width + 2 * _MARGIN}" height="{self.height + 2 * _MARGIN}"'
        style = 'font-family="sans-serif" font-size="13" text-anchor="middle"'
        head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>'
        ground = '<rect width="100%" height="100%" fill="white"/>'
        path.write_text("\n".join([head, ground, *self.parts, "</svg>\n"]), encoding="utf8")

    def _pixels(self, x: float, y: float) -> tuple[int, int]:
        return round(_MARGIN + x * self.width), round(_MARGIN + (1 - y) * self.height)
