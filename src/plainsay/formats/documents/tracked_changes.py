"""Making edits in a Word document as tracked changes (ECMA-376, part 1, section 17.13.5)."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count
from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from plainsay.results import Edit

_AUTHOR = "plainsay"
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Tracker:
    """`texts` holds each <w:t> element, in order, after the offset at which it starts."""

    def __init__(self, roots: Sequence[Any], texts: Sequence[tuple[int, Any]]) -> None:
        used = (element.get(qn("w:id"), "") for root in roots for element in root.iter("{*}*"))
        self._ids = count(1 + max((int(each) for each in used if each.isdecimal()), default=0))
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self._starts = [start for start, _ in texts]
        self._texts = [text for _, text in texts]

    def track(self, edits: Sequence[Edit]) -> None:
        # Last first: each element keeps the text before an edit, so earlier offsets stay true.
        for edit in reversed(edits):
            first = bisect_right(self._starts, edit.start) - 1
            stop = max(first + 1, bisect_left(self._starts, edit.end))
            runs = [
                _cut_out(text, max(0, edit.start - start), edit.end - start)
                for start, text in zip(
                    self._starts[first:stop], self._texts[first:stop], strict=True
                )
            ]
            if edit.replacement:
                insertion = self._change("w:ins")
                insertion.append(_run_like(runs[0], _NOT_XML.sub(" ", edit.replacement)))
                runs[-1].addnext(insertion)
            for run in runs:
                self._delete(run)
        for text in self._texts:
            run = text.getparent()
            if not text.text and all(child is text or child.tag == qn("w:rPr") for child in run):
                run.getparent().remove(run)

    def _delete(self, run: Any) -> None:
        text = run[-1]
        if not text.text:
            run.getparent().remove(run)
            return
        text.tag = qn("w:delText")
        run.addprevious(deletion := self._change("w:del"))
        deletion.append(run)

    def _change(self, tag: str) -> Any:
        details = {"w:id": str(next(self._ids)), "w:author": _AUTHOR, "w:date": self._date}
        return OxmlElement(tag, {qn(name): value for name, value in details.items()})


def _cut_out(text: Any, start: int, end: int) -> Any:
    """Split a run in three, each formatted as it was, and return the middle one."""
    run, whole = text.getparent(), text.text
    middle, after = _run_like(run, whole[start:end]), _run_like(run, whole[end:])
    following = list(text.itersiblings())
    after.extend(following)
    _set_text(text, whole[:start])
    if whole[end:] or following:
        run.addnext(after)
    run.addnext(middle)
    return middle


def _run_like(model: Any, content: str) -> Any:
    run = OxmlElement("w:r")
    if (formatting := model.find(qn("w:rPr"))) is not None:
        run.append(formatting := deepcopy(formatting))
        for change in formatting.findall(qn("w:rPrChange")):  # Its id must stay unique.
            formatting.remove(change)
    run.append(text := OxmlElement("w:t"))
    _set_text(text, content)
    return run


def _set_text(text: Any, content: str) -> None:
    text.text = content
    text.set(qn("xml:space"), "preserve")
