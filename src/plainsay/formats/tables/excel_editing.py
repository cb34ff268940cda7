"""Editing the text of a workbook's cells, with every other part of the file copied as it is."""

import copy
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import IO, Any

from lxml import etree
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter

from plainsay.formats.sources import Source
from plainsay.formats.tables.columns import SheetCell
from plainsay.formats.tables.excel import Workbook, parse_xml, text_runs, unescape
from plainsay.results import Edit
from plainsay.text.edits import apply_edits

_MOST_CELL_CHARACTERS = 32_767
_NEEDS_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)|[\0-\x08\x0b-\x1f\ufffe\uffff]")
_FORMULA = re.compile(rb"<(\w+:)?f[ >]")
_KEEPS_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

Changes = dict[tuple[int, int], tuple[str, Sequence[Edit]]]


def edit_workbook(
    source: Source, changes: Iterable[tuple[SheetCell, str, Sequence[Edit]]], file: IO[bytes]
) -> None:
    """`changes` are cells, each with its text and the edits of that text."""
    by_sheet: dict[str, Changes] = defaultdict(dict)
    for cell, text, edits in changes:
        by_sheet[cell.sheet][cell.row, cell.column] = text, edits
    with zipfile.ZipFile(source.read_archive()) as archive:
        with source.parsing(), closing((book := Workbook(source)).wb):
            parts = {member: archive.read(member) for member in archive.infolist()}
            sheets = {sheet.name: link.target for sheet, link in book.parser.find_sheets()}
            edited = {}
            for title, wanted in by_sheet.items():
                root = parse_xml(archive.read(sheets[title]))
                if left := _edit_sheet(root, wanted, book.string_nodes):
                    source.say(
                        f"{source.name}, sheet {title}: did not edit {', '.join(left)}. Such a "
                        "cell is a formula, or would be too long for Excel."
                    )
                edited[sheets[title]] = root
            cells = (parts[each] for each in parts if each.filename in sheets.values())
            if edited and any(map(_FORMULA.search, cells)):
                edited |= _recalculating(book.parser.workbook_part_name, archive)
        with zipfile.ZipFile(file, "w") as written:
            for member, content in parts.items():
                if (root := edited.get(member.filename)) is not None:
                    tree = root.getroottree()
                    content = etree.tostring(tree, encoding="UTF-8", standalone=True)
                written.writestr(copy.copy(member), content)


def _recalculating(name: str, archive: zipfile.ZipFile) -> dict[str, Any]:
    """A formula's stored result may rest on an edited cell, so Excel must work it out anew."""
    root = parse_xml(archive.read(name))
    setting = root.find("{*}calcPr")
    if setting is None or setting.get("fullCalcOnLoad") in ("1", "true"):
        return {}
    setting.set("fullCalcOnLoad", "1")
    return {name: root}


def _edit_sheet(root: Any, wanted: Changes, shared: Sequence[Any]) -> list[str]:
    """The names of the cells that could not be edited."""
    left = []
    for (row, column), cell in _cells(root):
        if (row, column) in wanted and not _edit_cell(cell, *wanted[row, column], shared):
            left.append(f"{get_column_letter(column)}{row}")
    return left


def _cells(root: Any) -> Iterator[tuple[tuple[int, int], Any]]:
    """A row or cell that does not state its place follows the one before it."""
    number = 0
    for row in root.iterfind("{*}sheetData/{*}row"):
        number, column = int(float(row.get("r", number + 1))), 0
        for cell in row.findall("{*}c"):
            column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
            yield (number, column), cell


def _edit_cell(cell: Any, text: str, edits: Sequence[Edit], shared: Sequence[Any]) -> bool:
    """The cell gets a string of its own, as other cells may share the one that it had."""
    if cell.find("{*}f") is not None or len(apply_edits(text, edits)) > _MOST_CELL_CHARACTERS:
        return False
    namespace = cell.tag.removesuffix("c")
    old = cell.find("{*}is" if cell.get("t") == "inlineStr" else "{*}v")
    string = cell.makeelement(f"{namespace}is")
    if cell.get("t") in ("s", "inlineStr"):
        string.extend(map(copy.deepcopy, shared[int(old.text)] if cell.get("t") == "s" else old))
    else:
        etree.SubElement(string, f"{namespace}t").text = old.text
    runs = text_runs(string)
    texts = [unescape(run.text or "") for run in runs]
    if "".join(texts) != text:
        return False
    for run, new in zip(runs, _spread(texts, edits), strict=True):
        run.text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", new)
        run.set(_KEEPS_SPACE, "preserve")
    cell.replace(old, string)
    cell.set("t", "inlineStr")
    return True


def _spread(texts: list[str], edits: Sequence[Edit]) -> Iterator[str]:
    """Each run of a cell after the edits. New words join the run of the first word they replace."""
    waiting, start = list(reversed(edits)), 0
    for number, text in enumerate(texts, 1):
        end, own = start + len(text), []
        while waiting and (
            waiting[-1].start < end or waiting[-1].end == end or number == len(texts)
        ):
            edit = waiting.pop()
            own.append(Edit(edit.start - start, min(edit.end, end) - start, edit.replacement))
            if edit.end > end:
                waiting.append(Edit(end, edit.end, ""))
                break
        yield apply_edits(text, own)
        start = end
