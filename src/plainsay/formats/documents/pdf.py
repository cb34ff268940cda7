"""The text layer of a PDF, as lines with their places on the page."""

import ctypes
import math
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby, pairwise
from statistics import median
from typing import Any, NamedTuple

from plainsay.errors import InputError, needs_extra
from plainsay.formats.documents.document import Document
from plainsay.formats.documents.pdf_flow import add_pages
from plainsay.formats.documents.pdf_layout import Line, drop_furniture, in_reading_order
from plainsay.formats.documents.prose import Prose
from plainsay.formats.documents.source_map import SourceMap
from plainsay.formats.sources import Source

with needs_extra("files"):
    import pypdfium2
    from pypdfium2 import raw

_PDFIUM = threading.Lock()  # PDFium must not be called from two threads at once.
_FEWEST_LETTERS = 10  # A scan often has a stamped page number.
_REPAIRS = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    # PDFium puts one of these in place of a hyphen at a line's end.
    **{2: "-", 0xFFFE: "-"},
    # TeX's bitmap fonts do not name their letters. These are the T1 encoding's codes.
    **{16: "“", 17: "”", 21: "–", 22: "—", 27: "ff", 28: "fi", 29: "fl", 30: "ffi", 31: "ffl"},
}
_ACCENTS = dict(zip("´¨ˆ˜ˇ¸`", "\u0301\u0308\u0302\u0303\u030c\u0327\u0300", strict=True))
_LOOSE_ACCENT = re.compile(r"([´¨ˆ˜ˇ¸]|(?<=\w)`(?=[aeiou]))([A-Za-zı])")


class _Letter(NamedTuple):
    text: str  # With any space that comes before it.
    left: float
    right: float
    base: float
    size: float
    number: int


def read_pdf(source: Source) -> Document:
    """`rewrite` gives plain text. The source map counts pages in place of lines."""
    prose, data, pages = Prose(source.name), source.read_bytes(), []
    with _PDFIUM, source.parsing(), closing(pypdfium2.PdfDocument(data)) as pdf:
        for number, page in enumerate(pdf, 1):
            with closing(page):
                pages.append(_read_page(prose, page, number))
    if not any(map(_count_letters, pages)):
        raise InputError(
            f"{source.name} has no text layer: it looks like a scan. Run OCR on it first, "
            "for example with ocrmypdf."
        )
    drop_furniture(prose, pages)
    starts = add_pages(prose, [in_reading_order(lines) for lines in pages])
    return Document(prose, "txt", SourceMap(prose.text, prose.pieces, "page", starts))


def _read_page(prose: Prose, page: Any, number: int) -> list[Line]:
    """The lines in the order in which they are drawn."""
    text = page.get_textpage()
    by_angle: dict[int, list[_Letter]] = {}
    for angle, letter in _letters(text):
        by_angle.setdefault(angle, []).append(letter)
    letters = max(by_angle.values(), key=len, default=[])
    if len(by_angle) > 1:
        prose.leave_out("slanted or sideways text on pages", number)
    lines = [line for each in _group(letters) if (line := _line(text, each)).text]
    count = _count_letters(lines)
    if count < _FEWEST_LETTERS * 10 and _is_mostly_pictures(page):
        prose.leave_out("pictures or scans, which need OCR, on pages", number)
        return lines if count >= _FEWEST_LETTERS else []
    if not count:
        prose.leave_out("pages with no text layer", number)
    return lines


def _letters(text: Any) -> Iterator[tuple[int, _Letter]]:
    """Each letter's angle in degrees, and its place once the page is turned to make it level."""
    x, y, matrix, box = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX(), raw.FS_RECTF()
    space, handle = "", text.raw
    for number in range(text.count_chars()):
        shown = chr(min(raw.FPDFText_GetUnicode(handle, number), 0x10FFFF)).translate(_REPAIRS)
        if shown.isspace():
            space = " "
            continue
        raw.FPDFText_GetCharOrigin(handle, number, x, y)
        raw.FPDFText_GetMatrix(handle, number, matrix)
        raw.FPDFText_GetLooseCharBox(handle, number, box)
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        size = abs(raw.FPDFText_GetFontSize(handle, number)) * math.hypot(matrix.c, matrix.d)
        width = abs((box.right - box.left) * cos) + abs((box.top - box.bottom) * sin)
        left, base = x.value * cos + y.value * sin, y.value * cos - x.value * sin
        letter = _Letter(space + shown, left, left + width, base, size or 1, number)
        yield round(math.degrees(angle)) % 360, letter
        space = ""


def _group(letters: list[_Letter]) -> Iterator[list[_Letter]]:
    """A line ends where the baseline moves, or at a gap that is wide enough to be a gutter."""
    start = 0
    for at, (a, b) in enumerate(pairwise(letters), 1):
        size = max(a.size, b.size)
        if abs(a.base - b.base) > 0.6 * size or not -2 * size < b.left - a.right < 0.9 * size:
            yield letters[start:at]
            start = at
    if letters:
        yield letters[start:]


def _line(text: Any, letters: list[_Letter]) -> Line:
    size, base = median(each.size for each in letters), median(each.base for each in letters)
    raised = groupby(letters, lambda each: each.size < 0.9 * size and each.base > base + size / 7)
    runs = [(_clean("".join(each.text for each in run)), is_raised) for is_raised, run in raised]
    is_bold = all(_is_bold(text, each.number) for each in (letters[0], letters[-1]))
    return Line(runs, letters[0].left, letters[-1].right, base, size, is_bold)


def _is_bold(text: Any, number: int) -> bool:
    name = ctypes.create_string_buffer(200)
    raw.FPDFText_GetFontInfo(text.raw, number, name, len(name), None)
    return bool(re.search(rb"Bold|Black|[A-Z]{2}BX", name.value))


def _clean(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _LOOSE_ACCENT.sub(lambda each: each[2].replace("ı", "i") + _ACCENTS[each[1]], text)
    return re.sub("[\x00-\x1f]", "\ufffd", unicodedata.normalize("NFC", text))


def _count_letters(lines: list[Line]) -> int:
    return sum(char.isalpha() for line in lines for char in line.text)


def _is_mostly_pictures(page: Any) -> bool:
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(area > page.get_width() * page.get_height() / 2)
