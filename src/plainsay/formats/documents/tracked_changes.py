"""Tracked changes and comments in a Word document (ECMA-376, part 1, section 17.13)."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count, pairwise
from operator import attrgetter
from typing import Any, NamedTuple

from plainsay.formats.documents.document import Comment
from plainsay.formats.documents.word_package import Package
from plainsay.results import Edit

_AUTHOR = "plainsay"
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class Text(NamedTuple):
    """A <w:t> element, and where the document's text shows it."""

    start: int
    end: int
    element: Any
    editable: bool


class Tracker:
    """Changes `package`, whose `texts` are in order."""

    def __init__(self, package: Package, texts: Sequence[Text]) -> None:
        self._package, self._w, self._texts = package, package.w, texts
        others = package.parts("footnotes", "endnotes", "comments", "header", "footer")
        roots = (package.root(package.main), *others)
        used = (each.get(self._w("id"), "") for root in roots for each in root.iter("{*}*"))
        taken = {int(each) for each in used if each.isdecimal()}
        self._ids = (number for number in count(1) if number not in taken)
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def track(self, edits: Sequence[Edit], comments: Sequence[Comment]) -> None:
        comments = self._new(comments) if comments else ()
        spans = [(edit.start, edit.end) for edit in edits] + [note[:2] for note in comments]
        self._texts = list(self._cut(spans))
        if comments:
            part = (self._package.parts("comments") or [self._package.add_part("comments")])[0]
            for comment in comments:
                self._comment(comment, part)
        last: dict[int, Any] = {}  # What now ends at an offset, where that is one of our changes.
        for edit in edits:
            texts = self._within(edit.start, edit.end)
            beside = texts or self._beside(edit.start)
            run = beside[0].element.getparent()
            insertion = self._change("ins")
            insertion.append(self._new_run(edit.replacement, run.find(self._w("rPr"))))
            for text in texts:
                last[edit.end] = self._delete(text.element)
            if not edit.replacement:
                continue
            if edit.end in last:
                last[edit.end].addnext(insertion)
            elif beside[0].end == edit.start:
                run.addnext(insertion)
            else:
                run.addprevious(insertion)
            last[edit.end] = insertion

    def _new(self, comments: Sequence[Comment]) -> list[Comment]:
        """Those whose words lack that note. Word may have removed its author's name."""
        notes = {
            note.get(self._w("id")): _words_of(note)
            for part in self._package.parts("comments")
            for note in part.iter(self._w("comment"))
        }
        ranges: dict[str, list[int]] = {}
        places, at = {text.element: text for text in self._texts}, 0
        edges = self._w("commentRangeStart"), self._w("commentRangeEnd")
        body = self._package.root(self._package.main)
        for root in (body, *self._package.parts("footnotes", "endnotes")):
            opened: list[str] = []
            for each in root.iter(self._w("t"), *edges):
                if text := places.get(each):
                    ranges |= {number: [text.start] for number in opened}
                    opened, at = [], text.end
                elif each.tag == edges[0]:
                    opened.append(each.get(self._w("id")))
                elif each.tag == edges[1]:
                    ranges.get(each.get(self._w("id")), []).append(at)
        made = {(*span, notes.get(number)) for number, span in ranges.items()}
        return [
            each
            for each in comments
            if (each.start, each.end, " ".join(each.note.split())) not in made
        ]

    def _within(self, start: int, end: int) -> Sequence[Text]:
        first = bisect_right(self._texts, start, key=attrgetter("end"))
        return self._texts[first : bisect_left(self._texts, end, key=attrgetter("start"))]

    def _beside(self, offset: int) -> Sequence[Text]:
        """The text that an insertion joins."""
        return [text for text in self._within(offset - 1, offset + 1) if text.editable]

    def _cut(self, spans: Sequence[tuple[int, int]]) -> Iterator[Text]:
        """Give each text that a span touches a run to itself, and split it at the span's ends."""
        edges = sorted({edge for span in spans for edge in span})
        touched = {text.start for start, end in spans for text in self._within(start - 1, end + 1)}
        # Last first, so that each of a long run's children is moved only once.
        for text in reversed(self._texts):
            if text.start in touched:
                self._isolate(text.element)
        for text in self._texts:
            cuts = edges[bisect_right(edges, text.start) : bisect_left(edges, text.end)]
            whole, run = text.element.text, text.element.getparent()
            if not cuts or len(whole) != text.end - text.start:
                yield text
                continue
            for start, end in pairwise([text.start, *cuts, text.end]):
                piece = self._run_like(run)
                piece.append(self._new_text(whole[start - text.start : end - text.start]))
                run.addprevious(piece)
                yield Text(start, end, piece[-1], text.editable)
            run.getparent().remove(run)

    def _isolate(self, text: Any) -> None:
        run = text.getparent()
        if following := list(text.itersiblings()):
            run.addnext(after := self._run_like(run))
            after.extend(following)
        if (previous := text.getprevious()) is not None and previous.tag != self._w("rPr"):
            run.addnext(own := self._run_like(run))
            own.append(text)

    def _run_like(self, model: Any) -> Any:
        """Another author's tracked formatting goes with each piece, so that it can be rejected."""
        run = model.makeelement(model.tag, model.attrib)
        if (formatting := model.find(self._w("rPr"))) is not None:
            run.append(self._copy(formatting))
        return run

    def _new_run(self, content: str, formatting: Any = None) -> Any:
        run = self._package.element("r")
        if formatting is not None:
            run.append(self._copy(formatting))
        run.append(self._new_text(_NOT_XML.sub(" ", content)))
        return run

    def _copy(self, formatting: Any) -> Any:
        formatting = deepcopy(formatting)
        for change in formatting.iterfind(f".//*[@{self._w('author')}]"):
            change.set(self._w("id"), str(next(self._ids)))
        return formatting

    def _new_text(self, content: str) -> Any:
        text = self._package.element("t")
        text.text = content
        text.set(_SPACE, "preserve")
        return text

    def _delete(self, text: Any) -> Any:
        run, text.tag = text.getparent(), self._w("delText")
        run.addprevious(deletion := self._change("del"))
        deletion.append(run)
        return deletion

    def _change(self, tag: str) -> Any:
        return self._package.element(tag, id=next(self._ids), author=_AUTHOR, date=self._date)

    def _comment(self, comment: Comment, part: Any) -> None:
        if not (texts := self._within(comment.start, comment.end)):
            return
        element = self._package.element
        part.append(note := self._change("comment"))
        for line in comment.note.splitlines() or [""]:
            note.append(paragraph := element("p"))
            paragraph.append(self._new_run(line))
        number = note.get(self._w("id"))
        texts[0].element.getparent().addprevious(element("commentRangeStart", id=number))
        texts[-1].element.getparent().addnext(end := element("commentRangeEnd", id=number))
        end.addnext(run := element("r"))
        run.append(element("commentReference", id=number))


def _words_of(note: Any) -> str:
    lines = ("".join(text.text or "" for text in each.iter("{*}t")) for each in note.iter("{*}p"))
    return " ".join(" ".join(lines).split())
