"""Addresses and identifiers, which are not prose however much they look like words."""

import re

_CHUNK = re.compile(r"\S+")
_NOT_PROSE = re.compile(
    r"""://|\bwww\.|@\w|\w_|_\w|\w\\|\\\w|\w\(|\w=|=\w|::|\$\w|`|[<{]/?\w|\w[>}]
    |&\#?\w+;|%\(\w|%[a-zA-Z]\w*%|:[a-z]\w*:  # Entities, placeholders and the names of emoji.
    |\w\.[a-z]{2}|[a-z]{2}\.(?:[A-Z]{2}|\d?[a-z])  # File names.
    |(?<!\w)[./~]\w+/|(?<![\w.])[./]\w|\w/[\w.-]{1,80}/|\w/\W?$|[./~]{2}\w+/  # Paths.
    |^[(\["'“‘]?--?[a-z]""",
    re.VERBOSE,
)
_CAMEL_CASE = re.compile(r"[a-z][A-Z]")
_CODE = re.compile(r"`(?:(?!\n[ \t\r]*\n)[^`]){1,200}`")


def identifiers(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The addresses, paths, file names, options and bits of code in `text[start:end]`."""
    return [match.span() for match in _CODE.finditer(text, start, end)] + [
        chunk.span()
        for chunk in _CHUNK.finditer(text, start, end)
        if _NOT_PROSE.search(chunk[0]) or (_CAMEL_CASE.search(chunk[0]) and "#" not in chunk[0])
    ]
