"""Markup in a plain string, and the words that it sets apart from the writer's own prose."""

import re

from plainsay.text.sentences import split_paragraphs

_BLOCK = re.compile(
    r"""^[ \t]*(`{3,}+)[^`\n]*+\n.*?(?:^[ \t]*\1|\Z)  # Fenced code.
    |<(pre|script|style|blockquote)\b.*?(?:</\2>|\Z)
    |<!--.*?(?:-->|\Z)""",
    re.VERBOSE | re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
# Each may wrap over lines, but ends with its paragraph.
_INLINE = re.compile(
    r"""^[ \t]*>[^\n]*  # A quoted line.
    |^--[ ]\r?\n.*  # An e-mail signature.
    |<(code|kbd|samp|cite|q|i|em)(?:\s[^<>]{0,500})?>.*?(?:</\1>|\Z)
    |<[/%?]?[a-z][^<>]{0,500}>|<%[^<>]{0,500}>  # A tag.
    |\[[^\[\]]{0,500}\](?:\([^()]{0,500}\))?|\]\([^()]{0,500}\)  # A link's name and target.
    |\{[^{}]{0,200}\}
    |\#\w+
    # Italics and bold, which set off titles, labels and words that are being talked about.
    |(?<![\w*])\*{1,3}+(?=\S)[^*]{1,300}+(?<=\S)\*
    |(?<!\w)_{1,3}+(?=\S)[^_]{1,300}+(?<=\S)_(?![^\W_])""",
    re.VERBOSE | re.MULTILINE | re.DOTALL | re.IGNORECASE,
)


def markup(text: str) -> list[tuple[int, int]]:
    """The (start, end) of code, tags, links, emphasis and quoted lines. They may overlap."""
    return [match.span() for match in _BLOCK.finditer(text)] + [
        (start + match.start(), start + match.end())
        for start, end in split_paragraphs(text)
        for match in _INLINE.finditer(text[start:end])
    ]
