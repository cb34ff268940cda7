"""Token labels in the CoNLL style: one token and label a line, a blank line after a sentence."""

import csv
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from plainsay.errors import InputError
from plainsay.formats.sources import Source, open_text
from plainsay.text.decoding import read_lines
from plainsay.text.words import split_words

_LITERAL = re.compile(r"0(\.0)?|o|l|lit|literal|no?|false|_|-", re.IGNORECASE)
_METAPHOR = re.compile(
    r"1(\.0)?|[bieslu][-_]\w+|[bim]|met|mrw|metaphor(ic|ical)?|y|yes|true", re.IGNORECASE
)
_HEADER = re.compile(r"tokens?|words?|form|text", re.IGNORECASE)


def format_conll(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Label each token 1 if it overlaps one of the (start, end) spans, and otherwise 0."""
    from plainsay.text.sentences import split_sentences

    marked = bytearray(len(text))
    for start, end in spans:
        marked[start:end] = b"\1" * (end - start)
    lines = []
    for start, end in split_sentences(text):
        for word in split_words(text, start, end):
            lines.append(f"{text[word.start : word.end]}\t{max(marked[word.start : word.end])}\n")
        lines.append("\n")
    return "".join(lines)


def read_annotations(path: str | Path | Source) -> list[tuple[list[str], list[bool]]]:
    """Each sentence's tokens, and whether each is a metaphor. The label is the last column."""
    source = Source.of(path)
    sentences: list[tuple[list[str], list[bool]]] = [([], [])]
    for number, cells in _read_cells(source):
        tokens, labels = sentences[-1]
        if not cells:
            sentences += [([], [])] if tokens else []
            continue
        label = _parse_label(cells[-1]) if len(cells) > 1 else None
        if label is not None:
            numbered = len(cells) > 2 and cells[0] == str(len(tokens) + 1)
            tokens.append(cells[1] if numbered else cells[0])
            labels.append(label)
        elif sentences != [([], [])] or not any(map(_HEADER.fullmatch, cells)):
            raise InputError(
                f"{source.name}, line {number}: expected a token and a label (0 or 1, O or B-/I-, "
                f"L or M), not {' '.join(cells)[:60]!r}."
            )
    if not sentences[0][0]:
        raise InputError(f"{source.name} holds no labelled tokens.")
    return [sentence for sentence in sentences if sentence[0]]


def _parse_label(label: str) -> bool | None:
    if _LITERAL.fullmatch(label):
        return False
    return True if _METAPHOR.fullmatch(label) else None


def _read_cells(source: Source) -> Iterator[tuple[int, list[str]]]:
    """The cells of each line that is not a comment. A line between sentences has none."""
    with open_text(source) as file:
        for number, line in enumerate(read_lines(file, source.name), 1):
            line = line.strip()
            if line.startswith("-DOCSTART-") or not line.strip(",;"):
                yield number, []
                continue
            if len(cells := line.split()) == 1 or (cells[0][-1] in ",;" and len(cells[0]) > 1):
                cells = _split_saved_as_csv(line)
            if line[0] != "#" or (len(cells) == 2 and _parse_label(cells[1]) is not None):
                yield number, cells


def _split_saved_as_csv(line: str) -> list[str]:
    line = line.rstrip(",;")
    separator = max(",;", key=line.rfind)
    if "\t" in line or separator not in line:
        return line.split()
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() or separator for cell in cells]
