"""Putting words in a span's place, with a/an and capitals repaired."""

import re
from collections.abc import Iterable

from plainsay.results import Edit
from plainsay.text.inflection import indefinite_article, match_case

_ARTICLE_BEFORE = re.compile(r"(?<![\w'’.-])(an?)(\s+[\"“‘']?)\Z", re.IGNORECASE)
_LOOK_BACK = 40


def edit_for(text: str, start: int, end: int, replacement: str) -> Edit:
    """The edit covers the article before the span only if that has to change."""
    original = text[start:end]
    replacement = match_case(replacement, original)
    article = _ARTICLE_BEFORE.search(text, max(start - _LOOK_BACK, 0), start)
    if article is None or not replacement or _is_a_name(text, article, original):
        return Edit(start, end, replacement)
    wanted = indefinite_article(replacement)
    if wanted == article[1].lower():
        return Edit(start, end, replacement)
    wanted = match_case(wanted, original if original.isupper() else article[1])
    return Edit(article.start(), end, wanted + article[2] + replacement)


def _is_a_name(text: str, article: re.Match[str], following: str) -> bool:
    """The "A" of "Plan A collapsed" is no article."""
    before = text[max(article.start() - _LOOK_BACK, 0) : article.start()].rstrip(" ")
    return article[1] == "A" and before[-1:].isalnum() and following[:1].islower()


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    pieces, position = [], 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        pieces += [text[position : edit.start], edit.replacement]
        position = edit.end
    return "".join(pieces) + text[position:]


def substitute(text: str, start: int, end: int, replacement: str) -> str:
    return apply_edits(text, [edit_for(text, start, end, replacement)])
