"""Drawing in SVG, for a page and for a file."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape

# Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes do the same in print.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_SHAPES = (
    "m-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0",
    "m-3.2-3.2h6.4v6.4h-6.4z",
    "m0-4.2l4.2 7.4h-8.4z",
    "m0-4.4l4.4 4.4l-4.4 4.4l-4.4-4.4z",
    "m0 4.2l4.2-7.4h-8.4z",
    "m-1.3-4h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7v-2.6h2.7z",
)
# The mean width of a character of the charts' type, rounded up.
CHARACTER = 6.6
NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Drawing:
    """A picture `width` wide, whose `height` is set once it is drawn. `title` describes it."""

    def __init__(self, width: int, title: str) -> None:
        self.width, self.height, self.title = width, 0.0, title
        self.notes: list[str] = []
        self._parts: list[tuple[str, bool]] = []

    def add(self, tag: str, content: str = "", **attributes: str | float) -> None:
        values = (_text(v) if isinstance(v, str) else f"{v:.5g}" for v in attributes.values())
        names = (name.replace("_", "-") for name in attributes)
        written = "".join(map(' {}="{}"'.format, names, values))
        self._parts.append((f"<{tag}{written}>{_text(content)}</{tag}>", True))

    def text(self, x: float, y: float, words: str, anchor: str = "start", **look: str) -> None:
        """`y` is the middle of the line."""
        self.add("text", words, x=x, y=y + 4, text_anchor=anchor, **look)

    def line(self, x1: float, y1: float, x2: float, y2: float, colour: str = "") -> None:
        """With no colour, a faint rule."""
        look = {"stroke_width": "1.5"} if colour else {"stroke_opacity": ".16"}
        self.add("line", "", x1=x1, y1=y1, x2=x2, y2=y2, stroke=colour or "currentColor", **look)

    def point(self, x: float, y: float, series: int) -> None:
        self.add("path", d=f"M{x:.1f} {y:.1f}{_SHAPES[series]}", fill=COLOURS[series])

    @contextmanager
    def about(self, hover: str, anchor: str | None = None) -> Iterator[None]:
        """What is drawn inside has a tooltip, and in the page leads to `anchor`."""
        self._parts.append((f'<a href="#{anchor}">' if anchor else "", False))
        self._parts.append((f"<g><title>{_text(hover)}</title>", True))
        yield
        self._parts += [("</g>", True), ("</a>" if anchor else "", False)]

    def inline(self) -> str:
        return self._svg("", "".join(part for part, _ in self._parts))

    def file(self) -> str:
        body = "".join(part for part, is_drawn in self._parts if is_drawn)
        paper = '<rect width="100%" height="100%" fill="#fff"/>'
        return self._svg(' xmlns="http://www.w3.org/2000/svg" color="#1f2328"', paper + body) + "\n"

    def _svg(self, attributes: str, body: str) -> str:
        height = math.ceil(self.height)
        return (
            f'<svg{attributes} width="{self.width}" height="{height}" '
            f'viewBox="0 0 {self.width} {height}" aria-label="{_text(self.title)}" font-size="12" '
            f'font-family="Helvetica, Arial, sans-serif" fill="currentColor">{body}</svg>'
        )


def _text(words: str) -> str:
    return escape(NOT_XML.sub(" ", words))


def clipped(words: str, width: float) -> str:
    most = int(width / CHARACTER)
    return words if len(words) <= most else words[: most - 1] + "…"


def ticks(low: float, high: float, most: int, whole: bool = False) -> list[float]:
    """Up to about `most` round numbers from `low` to `high`."""
    rough = (high - low) / most
    power = 10.0 ** math.floor(math.log10(rough))
    step = max(next(power * each for each in (1, 2, 5, 10) if power * each >= rough), whole)
    steps = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [each * step for each in steps]


def scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    """From values to places. A value that is out of range goes to the nearer end."""
    return lambda value: start + (end - start) * (min(max(value, low), high) - low) / (high - low)
