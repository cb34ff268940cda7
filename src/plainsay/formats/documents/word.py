"""The text of a Word document: its body, tables, text boxes, footnotes and endnotes."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from plainsay.errors import needs_extra
from plainsay.formats.documents.document import Document, Prose
from plainsay.formats.sources import Source
from plainsay.results import Edit

with needs_extra("files"):
    import docx
    from docx.opc.constants import CONTENT_TYPE
    from docx.opc.part import PartFactory, XmlPart
    from docx.oxml.ns import qn

    from plainsay.formats.documents.tracked_changes import Tracker

_NOTES = (CONTENT_TYPE.WML_FOOTNOTES, CONTENT_TYPE.WML_ENDNOTES)
# python-docx would keep the notes as bytes, which cannot be edited.
for _content_type in _NOTES:
    PartFactory.part_type_for.setdefault(_content_type, XmlPart)

_PARAGRAPH, _RUN, _TEXT, _FIELD = qn("w:p"), qn("w:r"), qn("w:t"), qn("w:fldChar")
# Deleted text, and the second copy of a text box that Word keeps for older versions.
_UNSEEN = (
    qn("w:del"),
    qn("w:moveFrom"),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)
_CHARACTERS = {
    qn("w:tab"): "\t",
    qn("w:br"): "\n",
    qn("w:cr"): "\n",
    qn("w:noBreakHyphen"): "-",
}
# Text under anything else, such as another author's pending insertion, is read but not edited.
_EDITABLE_PARENTS = (_PARAGRAPH, qn("w:sdtContent"), qn("w:smartTag"))


@dataclass
class _Package:
    file: Any
    roots: list[Any]  # The XML of the body and of the notes.
    prose: Prose
    texts: list[tuple[int, Any]]  # Each editable <w:t>, after its offset in the prose.


def read_word(source: Source) -> Document:
    data = source.read_archive()

    def write(edits: Sequence[Edit]) -> bytes:
        package = _open(source, data)
        Tracker(package.roots, package.texts).track(edits)
        package.file.save(saved := io.BytesIO())
        return saved.getvalue()

    return Document(_open(source, data).prose, "docx", write)


def _open(source: Source, data: Any) -> _Package:
    with source.parsing():
        file = docx.Document(data)
        parts = [part for part in file.part.package.iter_parts() if part.content_type in _NOTES]
        roots = [file.element, *(part.element for part in parts if isinstance(part, XmlPart))]
    package = _Package(file, roots, Prose(source.name), [])
    for root in roots:
        for paragraph in root.iter(_PARAGRAPH):
            if next(paragraph.iterancestors(*_UNSEEN), None) is None:
                _add_paragraph(package, paragraph)
    return package


def _add_paragraph(package: _Package, paragraph: Any) -> None:
    prose = package.prose
    fields = 0  # Word regenerates a field, such as a citation, so an edit there would be lost.
    for run in _runs(paragraph):
        for child in run:
            if child.tag == _FIELD:
                step = {"begin": 1, "end": -1}.get(child.get(qn("w:fldCharType")), 0)
                fields = max(0, fields + step)
            elif child.tag in _CHARACTERS:
                prose.add(_CHARACTERS[child.tag])
            elif child.tag == _TEXT and child.text:
                if fields or run.getparent().tag not in _EDITABLE_PARENTS:
                    prose.add(child.text)
                else:
                    package.texts.append((prose.position, child))
                    prose.add_around_urls(child.text, prose.position)
    prose.separate()


def _runs(element: Any) -> Iterator[Any]:
    for child in element:
        if child.tag == _RUN:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _runs(child)
