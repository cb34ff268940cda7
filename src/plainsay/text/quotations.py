"""Where a text quotes someone directly."""

import re

_NOT_A_BREAK = r"(?!\n[ \t\r]*\n)"
# A double-quoted passage with no closing mark runs to the end of its paragraph. A single mark
# may be an apostrophe, so it counts only with a closing one nearby.
_QUOTATION = re.compile(
    rf'(?<![\w"])"(?:{_NOT_A_BREAK}[^"])*+"?'
    rf"|[“«](?:{_NOT_A_BREAK}[^”»])*+[”»]?"
    rf"|„(?:{_NOT_A_BREAK}[^“”])*+[“”]?"
    rf"|&(?:quot|ldquo);(?:{_NOT_A_BREAK}(?!&(?:quot|rdquo);).)*(?:&\w+;)?"
    rf"|(?<![\w.,!?])['‘](?=\w)(?:{_NOT_A_BREAK}(?![\s(\[]['‘]\w).){{1,2000}}?(?<=\S)['’](?!\w)",
    re.DOTALL,
)


def quotations(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _QUOTATION.finditer(text)]
