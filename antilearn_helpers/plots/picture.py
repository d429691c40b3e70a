"""Panels side by side, as HTML with alt text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from importlib.resources import files
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from .canvas import Canvas

CSS = files(__package__).joinpath("picture.css").read_text(encoding="utf-8")
_TITLE_AND_LEGEND = 72  # pixels: a line for the one, and two for the other
_SVG, _XHTML = 'xmlns="http://www.w3.org/2000/svg"', 'xmlns="http://www.w3.org/1999/xhtml"'


class Picture:
    """A row of canvases. ``panels`` is how many there are, or their relative widths.

    A lone panel is narrower than the page, unless it is given as ``[1]``.
    """

    def __init__(self, alt: str, panels: int | Sequence[float] = 1, height: int = 280) -> None:
        self.alt, self.height = alt, height
        self.shares = [1.0] * panels if isinstance(panels, int) else list(panels)
        self.width = 560 if panels == 1 else 780
        self.axes = [Canvas(self.width * s / sum(self.shares), height) for s in self.shares]

    def html(self) -> str:
        columns = " ".join(f"minmax(0,{share}fr)" for share in self.shares)
        return (
            f'<div class="al-picture" role="img" aria-label="{escape(self.alt)}" '
            f'style="max-width:{self.width}px;grid-template-columns:{columns}">'
            f"{''.join(canvas.html() for canvas in self.axes)}</div>"
        )

    def svg(self) -> str:
        """The same as an image that stands alone, on white. Long legends shrink the panels."""
        height = self.height + _TITLE_AND_LEGEND
        size = f'width="{self.width}" height="{height}"'
        panels = self.html().replace("<svg ", f"<svg {_SVG} ")
        return (
            f'<svg {_SVG} {size} style="background:white"><style>{escape(CSS)}</style>'
            f'<foreignObject {size}><div {_XHTML} class="al-image" style="height:{height}px">'
            f"{panels}</div></foreignObject></svg>"
        )


def as_output(html: str, alt: str, css: str = CSS) -> str:
    """A picture for a cell's output, which falls back on its alt text.

    From an untrusted notebook JupyterLab drops styles and SVG, but keeps the SVG's digits.
    So the picture is hidden, unless the style before it has survived.
    """
    return (
        f'<style>{css}</style><div class="al-figure" style="display:none">{html}</div>'
        f'<p class="al-alt"><i>Picture: {escape(alt)} Run this cell to see it.</i></p>'
    )


@contextmanager
def figure(alt: str, *, panels: int | Sequence[float] = 1, height: int = 280) -> Iterator[Any]:
    """Give an ``ax`` to draw on, or a list with one for each panel, then show the picture.

    ``alt`` describes the picture to a reader who cannot see it. ``height`` is in pixels.
    """
    picture = Picture(alt, panels, height)
    yield picture.axes if len(picture.axes) > 1 else picture.axes[0]
    formatter = getattr(get_ipython(), "display_formatter", None)
    if formatter and "text/html" not in formatter.active_types:  # as in grading
        display({"image/svg+xml": picture.svg(), "text/plain": alt}, raw=True)
    else:
        display({"text/html": as_output(picture.html(), alt), "text/plain": alt}, raw=True)
