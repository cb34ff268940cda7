"""Turning MDX and the extensions of documentation sites into CommonMark of the same length.

The Markdown parser can then find the prose, and every offset that it gives is true of the file.
"""

import re

from plainsay.formats.documents.prose import Prose, blank

# Unicode keeps these two for a program's own use.
HIDDEN = "\ufdd0"  # Stands for markup that shows nothing.
PLACEHOLDER = "\ufdd1"  # Stands for code that is part of a sentence.

# MkDocs indents an admonition's body by four, so it parses as a list item under a heading.
_INDENTED_ADMONITION = re.compile(
    r'^([ \t]*)((?:!!!|\?\?\?\+?) ?[\w-]+(?: [\w-]+)*|===\+?(?= "))(?: "(.*)")?[ \t]*(?=\r?$)', re.M
)
_COLON_FENCE = re.compile(r"^([ \t]*)(:{3,}+ *(?:\{[^{}\n]*\}|[\w-]*))(\[?)([^\r\n]*)", re.M)
_OPTIONS = re.compile(r"(?<=[`:]{3})(\{[\w-]+\}[^\n{]*\n)((?:[ \t]*:[\w-]+:[^\n]*\n)+)")
_CODE_REGION = re.compile(r"\{[%{][<%-]? *(end|/)?highlight\b[^{}]*[%}]\}")
_INLINE = re.compile(
    r"(?P<hidden>!\[\[[^\[\]\n]+\]\]|(?<=> )\[!\w+\][+-]?|(?<=>)\[!\w+\][+-]?|(?<!\\)\{:[^{}\n]*\}"
    r"|(?<!\\)\{%[^{}]*%\}|\{\{[<%][^{}]*[>%]\}\}|\{[\w:-]+\}(?=`)|^\([\w.:-]+\)=(?=\r?$)"
    r"|\[\^[^\[\]\s]+\](?!:))"
    r"|\[\[[^\[\]\n]+\]\](?![(\[])|\{\{[^{}\n]*\}\}|\[-?@[^\[\]\n]+\](?![(\[:])",
    re.M,
)
_MDX = re.compile(
    r"(?P<front>\A---\r?\n(?s:.*?)\n---)|^[ \t>]*+(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,})"
    r"|(?P<module>(?:\A|(?<=\n\n)|(?<=\n\r\n)|(?<=-\n)|(?<=-\r\n))(?:import|export) )"
    r"|\\.|(?P<ticks>`+)|\{#[\w-]+\}|\$\$[^$]*\$\$"
    r"|(?P<code>\{|<(?=/?>|/?[A-Za-z][\w.-]*+[\s/>]))",
    re.M,
)
_JS = re.compile(
    r"""/\*(?s:.*?)(?:\*/|\Z)|(?<![:\w])//[^\n]*|"(?:[^"\\\n]|\\.)*+"?"""
    r"""|(?<!\w)'(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\.)*+`?|[{}>]|\n[ \t\r]*(?=\n)"""
)
_SIMPLE_TAG = re.compile(r"</?[a-z][a-z0-9]*(?=[\s/>])")


def mask_extensions(text: str) -> str:
    """Admonitions, wiki links, citations and template tags."""
    text = _OPTIONS.sub(lambda found: found[1] + blank(found[2]), text)
    text = _INDENTED_ADMONITION.sub(_as_list_item, text)
    text = _COLON_FENCE.sub(_as_heading, text)
    parts, position, opened = [], 0, None
    for tag in _CODE_REGION.finditer(text):
        if not tag[1]:
            opened = tag.start()
        elif opened is not None:
            parts += [text[position:opened], blank(text[opened : tag.end()])]
            position, opened = tag.end(), None
    text = "".join(parts) + text[position:]
    return _INLINE.sub(lambda found: _fill(found[0], bool(found["hidden"])), text)


def _as_list_item(found: re.Match[str]) -> str:
    if found[2].startswith("=") or not found[3]:
        return (found[1] + "-   #").ljust(len(found[0]))[: len(found[0])]
    opening = (found[1] + "-   #").ljust(found.start(3) - found.start())
    return (opening + found[3]).ljust(len(found[0]))


def _as_heading(found: re.Match[str]) -> str:
    title = found[4].partition("]")[0] if found[3] else found[4].partition("{")[0]
    return (found[1] + "#".ljust(len(found[2] + found[3])) + title).ljust(len(found[0]))


def _fill(code: str, is_hidden: bool) -> str:
    return re.sub(r"[^\r\n]", HIDDEN if is_hidden else PLACEHOLDER, code)


def mask_mdx(text: str, prose: Prose) -> str:
    """Imports, exports, JSX tags and expressions. The text between a component's tags is prose."""
    parts, copied, position = [], 0, 0
    while found := _MDX.search(text, position):
        start, position = found.span()
        if fence := found["fence"]:
            closing = re.compile(rf"^[ \t>]*+{fence}{fence[0]}*[ \t\r]*$", re.M)
            closed = closing.search(text, position)
            position = closed.end() if closed else len(text)
        elif ticks := found["ticks"]:
            closed = re.compile(rf"(?<!`){ticks}(?!`)|\n\r?\n").search(text, position, start + 2000)
            position = closed.end() if closed and closed[0] == ticks else position
        elif found["code"] or found["module"]:
            if not (position := _end_of_code(text, start)):
                position = len(text)
                if found["code"]:
                    line = text.count("\n", 0, start) + 1
                    prose.leave_out(f"all that follows the unclosed {found[0]} on line {line}")
            parts += [text[copied:start], _mask_code(text, start, position)]
            copied = position
    return "".join(parts) + text[copied:]


def _end_of_code(text: str, start: int) -> int:
    """An expression ends at its brace, a tag at its `>`, and an import at a blank line. Else 0."""
    closer, depth = {"{": "}", "<": ">"}.get(text[start], "\n"), 0
    for token in _JS.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth <= 0 and token[0][0] == closer:
            return token.start() if closer == "\n" else token.end()
    return 0


def _mask_code(text: str, start: int, end: int) -> str:
    code = text[start:end]
    if (tag := _SIMPLE_TAG.match(code)) and "\n" not in code and code.endswith(">"):
        closer = "/>" if code.endswith("/>") else ">"
        if tag[0].strip("</") in ("a", "blockquote", "br", "code", "kbd", "pre", "q", "sup"):
            return code if "{" not in code else tag[0].ljust(len(code) - len(closer)) + closer
    before, after = text[max(0, start - 80) : start], text[end : end + 80]
    if not before.rpartition("\n")[2].strip() and not after.partition("\n")[0].strip():
        return blank(code)
    return _fill(code, is_hidden=code[0] == "<" or code.startswith("{/*"))
