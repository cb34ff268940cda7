"""The text of a Word document: its body, tables, text boxes, footnotes and endnotes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from plainsay.errors import InputError, needs_extra
from plainsay.formats.documents.document import Comment, Document
from plainsay.formats.documents.prose import Prose, Use
from plainsay.formats.documents.source_map import SourceMap
from plainsay.formats.sources import Source
from plainsay.results import Edit

with needs_extra("files"):
    from plainsay.formats.documents.tracked_changes import Text, Tracker
    from plainsay.formats.documents.word_package import Package

# Deleted text, a phonetic guide, and the copy of a text box that Word keeps for older versions.
_UNSEEN = ("del", "moveFrom", "rt", "Fallback", "pPr")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Text under anything else, such as another author's pending insertion, is read but not edited.
_EDITABLE_PARENTS = ("sdt", "sdtContent", "smartTag", "customXml")
_GENERATED_CONTROLS = ("dataBinding", "showingPlcHdr", "citation", "bibliography", "lock")
_QUOTATION_STYLE = re.compile(r"quot|block ?text|epigraph|bibliography", re.IGNORECASE)
_CODE_STYLE = re.compile(r"\bcode|verbatim|preformatted|source ?text|macro", re.IGNORECASE)
_UNREAD_PARTS = {
    "header": "headers and footers",
    "footer": "headers and footers",
    "comments": "comments",
    "diagramData": "SmartArt",
    "chart": "charts",
}


def read_word(source: Source) -> Document:
    data = source.read_bytes()
    if not data:  # Windows makes a new document as a file of no bytes, and Word opens it.
        return WordDocument(source, data, Prose(source.name), [])
    source.check_archive(data)
    with source.parsing():
        reader = _Reader(source.name, Package(data))
    return WordDocument(source, data, reader.prose, reader.starts)


class WordDocument(Document):
    """Edits become tracked changes. The source map counts paragraphs in place of lines."""

    takes_comments = True

    def __init__(self, source: Source, data: bytes, prose: Prose, starts: list[int]) -> None:
        super().__init__(prose, "docx", SourceMap(prose.text, prose.pieces, "paragraph", starts))
        self._source, self._data = source, data

    def rewrite(
        self,
        edits: Iterable[Edit],
        *,
        encoding: str | None = None,
        comments: Sequence[Comment] = (),
    ) -> bytes:
        located = self.source_edits(edits)
        for comment in comments:
            if not 0 <= comment.start < comment.end <= len(self.text):
                raise InputError(f"The comment at {comment.start} is on no part of the text.")
        if not located and not comments:
            return self._data
        with self._source.parsing():
            reader = _Reader(self.name, Package(self._data))
            Tracker(reader.package, reader.texts).track(located, comments)
            return reader.package.save()


class _Reader:
    def __init__(self, name: str, package: Package) -> None:
        self.package = package
        self.prose = Prose(name)
        self.texts: list[Text] = []
        self.starts: list[int] = []  # Of each paragraph that has text.
        self._w = package.w
        self._styles = {
            style.get(self._w("styleId")): style
            for root in package.parts("styles")
            for style in root.iter(self._w("style"))
        }
        self._chains: dict[str, list[Any]] = {}
        for root in (package.root(package.main), *package.parts("footnotes", "endnotes")):
            # Word regenerates a field, such as a bibliography, which may span paragraphs.
            self._fields = 0
            self._add_blocks(root, Use.EDIT)
        for kind, what in _UNREAD_PARTS.items():
            shown = (text.text for root in package.parts(kind) for text in root.iter("{*}t"))
            if any(re.search(r"[^\W\d]", text or "") for text in shown):
                self.prose.leave_out(what)

    def _add_blocks(self, element: Any, use: Use) -> None:
        for child in element.iterchildren("{*}*"):
            if child.tag == self._w("p"):
                self._add_paragraph(child, use)
            elif child.tag == self._w("altChunk"):
                self.prose.leave_out("embedded documents")
            elif _name(child) not in _UNSEEN:
                self._add_blocks(child, max(use, _control_use(child)))

    def _add_paragraph(self, paragraph: Any, use: Use) -> None:
        styles = self._chain(paragraph.find(f"{self._w('pPr')}/{self._w('pStyle')}"))
        start, boxes = self.prose.position, []
        for run, run_use in self._runs(paragraph, max(use, self._style_use(styles))):
            self._add_run(run, run_use, styles)
            boxes += [child for child in run if len(child) and child.tag != self._w("rPr")]
        if self.prose.length > start:
            self.starts.append(start)
        self.prose.separate()
        fields, self._fields = self._fields, 0
        for box in boxes:
            self._add_blocks(box, use)
        self._fields = fields

    def _runs(self, element: Any, use: Use) -> Iterator[tuple[Any, Use]]:
        for child in element.iterchildren("{*}*"):
            if child.tag == self._w("r"):
                yield child, use
                for base in child.iterfind(f"{self._w('ruby')}/{self._w('rubyBase')}"):
                    yield from self._runs(base, max(use, Use.READ))
            elif _name(child) in _EDITABLE_PARENTS:
                yield from self._runs(child, max(use, _control_use(child)))
            elif _name(child) not in _UNSEEN:
                yield from self._runs(child, max(use, Use.READ))

    def _add_run(self, run: Any, use: Use, paragraph_styles: list[Any]) -> None:
        styles = self._chain(run.find(f"{self._w('rPr')}/{self._w('rStyle')}"))
        formats = [each.find(self._w("rPr")) for each in (run, *styles, *paragraph_styles)]
        use = max(use, self._style_use(styles))
        is_hidden = self._setting(formats, "vanish") not in (None, "0", "false", "off")
        for child in run.iterchildren(self._w("*")):
            name = _name(child)
            if name == "fldChar":
                step = {"begin": 1, "end": -1}.get(child.get(self._w("fldCharType")), 0)
                self._fields = max(0, self._fields + step)
            elif is_hidden:
                if name == "t" and (child.text or "").strip():
                    self.prose.leave_out("hidden text")
            elif name in _CHARACTERS:
                self.prose.add(_CHARACTERS[name], None, max(use, Use.READ))
            elif name == "t" and child.text:
                start, text_use = self.prose.position, max(use, Use(bool(self._fields)))
                if self._setting(formats, "vertAlign") == "superscript":
                    self.prose.add_raised(child.text, None, text_use)
                else:
                    self.prose.add(child.text, None, text_use)
                editable = self.prose.pieces[-1].editable
                self.texts.append(Text(start, self.prose.length, child, editable))

    def _chain(self, reference: Any) -> list[Any]:
        """The style that `reference` names, and those on which it is based."""
        name = "" if reference is None else str(reference.get(self._w("val")))
        if name not in self._styles:
            return []
        if name not in self._chains:
            chain = self._chains[name] = []
            style = self._styles[name]
            while style is not None and len(chain) < 20:  # A damaged file may have a loop.
                chain.append(style)
                style = self._styles.get(self._setting([style], "basedOn") or "")
        return self._chains[name]

    def _style_use(self, styles: list[Any]) -> Use:
        names = " ".join(self._setting([style], "name") or "" for style in styles)
        if _CODE_STYLE.search(names):
            return Use.CONTEXT
        return Use.READ if _QUOTATION_STYLE.search(names) else Use.EDIT

    def _setting(self, holders: list[Any], name: str) -> str | None:
        """The value from the first holder that has one."""
        for holder in holders:
            if holder is not None and (found := holder.find(self._w(name))) is not None:
                return str(found.get(self._w("val"), "true"))
        return None


def _name(element: Any) -> str:
    return str(element.tag.rpartition("}")[2])


def _control_use(element: Any) -> Use:
    """A content control that is locked, or that Word fills in, is not edited."""
    settings = element.iterfind("{*}sdtPr/{*}*") if _name(element) == "sdt" else ()
    return Use(any(_name(setting) in _GENERATED_CONTROLS for setting in settings))
