"""Text as HTML, with its metaphors highlighted and their meanings shown on hover and focus."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

STYLE = """
.plainsay { white-space: pre-line; overflow-wrap: anywhere; line-height: 1.75; }
.plainsay mark { position: relative; padding: .05em .15em; border-radius: .2em; cursor: help;
  color: #1f2328; background: #ffe49a; border-bottom: 2px solid #b7791f; }
.plainsay mark.unsure { background: #fff6dc; border-bottom-style: dotted; }
.plainsay mark:focus-visible { outline: 2px solid #1f5fbf; outline-offset: 1px; }
.plainsay .meaning { display: none; position: absolute; z-index: 2; left: 0; top: 100%;
  width: max-content; max-width: min(20rem, 60vw); margin-top: .3em; padding: .45em .7em;
  border-radius: .4em; font: .85rem/1.45 system-ui, sans-serif; white-space: normal;
  color: #fff; background: #1f2328; box-shadow: 0 2px 10px #0004; user-select: none; }
.plainsay .meaning small { display: block; color: #c9d1d9; }
.plainsay mark:hover .meaning, .plainsay mark:focus .meaning { display: block; }
@supports (anchor-scope: all) and (position-area: bottom) {
  .plainsay mark { anchor-name: --mark; anchor-scope: --mark; }
  .plainsay .meaning { position: fixed; inset: auto; position-anchor: --mark;
    position-area: bottom span-right;
    position-try-fallbacks: flip-inline, flip-block, flip-inline flip-block; }
}
"""


class Highlight(NamedTuple):
    """A span to mark, with the words to show on `hover` and a smaller `note` under them."""

    start: int
    end: int
    hover: str
    note: str
    unsure: bool


def highlight(text: str, marks: Iterable[Highlight], *, style: bool = True) -> str:
    """An HTML fragment. Pass `style=False` on a page that already includes `STYLE`."""
    parts, position = [], 0
    for mark in sorted(marks, key=lambda each: (each.start, -each.end)):
        if mark.start >= position:
            parts += [escape(text[position : mark.start]), _mark(text, mark)]
            position = mark.end
    body = f'<div class="plainsay">{"".join(parts)}{escape(text[position:])}</div>'
    return f"<style>{STYLE}</style>{body}" if style else body


def _mark(text: str, mark: Highlight) -> str:
    opening = '<mark class="unsure"' if mark.unsure else "<mark"
    return (
        f'{opening} tabindex="0">{escape(text[mark.start : mark.end])}'
        f'<span class="meaning" role="tooltip">{escape(mark.hover)}'
        f"<small>{escape(mark.note)}</small></span></mark>"
    )
