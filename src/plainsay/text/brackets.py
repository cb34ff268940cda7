"""Naming a span by putting it in [brackets]."""

import re

from plainsay.errors import InputError


def parse_brackets(marked: str) -> tuple[str, int, int]:
    """The text without its brackets, and the span's start and end."""
    # One pattern that also asked for the word would take quadratic time on an unclosed bracket.
    bracketed = re.finditer(r"\[([^\[\]]*+)\]", marked)
    matches = [match for match in bracketed if re.search(r"\w", match[1])]
    if len(matches) != 1:
        raise InputError(
            f"Found {len(matches)} spans in square brackets. Mark exactly one, as in "
            '"Prices [soared] in May."'
        )
    start, end = matches[0].span()
    return marked[:start] + matches[0][1] + marked[end:], start, end - 2
