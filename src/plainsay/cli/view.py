"""The readable view. Without colour, as in a pipe, metaphors stand in [brackets]."""

import os
import re
import shutil
import sys
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import IO, Any

import click

from plainsay.formats.output.row_result import RowResult
from plainsay.results import Command, Metaphor
from plainsay.rows import Task, read_question
from plainsay.text.names import find_column

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|\r\s*\r")
_LINE_BREAK = re.compile(r"(?<=[.!?\"”])[ \t]*\r?\n")
_LONGEST_PARAGRAPH = 1500
_WIDEST_LINE = 100
_EVIDENCE_SHOWN = 2


def printable(text: str) -> str:
    """A file's control characters must not reach the terminal as commands."""
    return _CONTROL.sub("\ufffd", re.sub(r"\r\n?|\f", "\n", text))


def write_view(
    file: IO[bytes], command: Command, results: Iterable[RowResult], single: bool
) -> None:
    on_screen = file is sys.stdout.buffer
    wanted = file.isatty() or (on_screen and bool(os.environ.get("FORCE_COLOR")))
    view = _View(colour=wanted and not os.environ.get("NO_COLOR"))
    last_heading = None
    for result in results:
        if result.error:
            continue
        heading = printable(result.text if command == "grade" else result.place)
        lines = []
        if heading != last_heading and not single:
            lines += [""] * (last_heading is not None) + [view.style(heading, bold=True)]
        last_heading = heading
        if command == "grade":
            lines.append(view.grade(result))
        else:
            lines += view.paraphrases(result) if command == "paraphrase" else view.marks(result)
        if file.isatty():
            lines = [_wrap(line) for each in lines for line in each.split("\n")]
        file.write("".join(f"{line}\n" for line in lines).encode())
        file.flush()


class _View:
    def __init__(self, colour: bool) -> None:
        self._colour = colour

    def style(self, text: str, **look: Any) -> str:
        return click.style(text, **look) if self._colour else text

    def grade(self, result: RowResult) -> str:
        is_paraphrase = result.added["is_paraphrase"]
        verdict = self.style(
            "yes" if is_paraphrase else "no ", fg="green" if is_paraphrase else "red"
        )
        candidate = result.fields[find_column(result.fields, "candidate") or "candidate"]
        return f"  {result.added['grade']:.1f}  {verdict}  {_one_line(candidate)}"

    def paraphrases(self, result: RowResult) -> Iterator[str]:
        text, start, end = read_question(Task("paraphrase", column=result.column), result.fields)
        yield _fill(text, 0, len(text), [(start, end, self._mark(text[start:end]))])
        if meaning := result.added.get("meaning"):
            yield f"  = {self.style(_one_line(meaning), fg='green', bold=True)}"
        if source := result.added.get("source_domain"):
            yield self._domains(source, result.added["target_domain"])
        listed = result.added["paraphrases"]
        width = max((len(each["text"]) for each in listed), default=0)
        for rank, each in enumerate(listed, 1):
            words = self.style(_one_line(each["text"]).ljust(width), fg="green")
            yield f"  {rank:>2}. {words}  " + self.style(f"{each['score']:.2f}", dim=True)
            for sentence in each.get("evidence", [])[:_EVIDENCE_SHOWN]:
                yield self.style(f"        {_one_line(sentence)}", dim=True)
        if not listed:
            yield self.style("  No paraphrase found.", dim=True)

    def marks(self, result: RowResult) -> Iterator[str]:
        """Each paragraph, then its metaphors, so that a long text can be read straight through."""
        text, metaphors = result.text, result.metaphors
        starts = [metaphor.start for metaphor in metaphors]
        edit_starts = [edit.start for edit in result.edits]
        for number, (start, end) in enumerate(_paragraphs(text)):
            inside = metaphors[bisect_left(starts, start) : bisect_left(starts, end)]
            edits = result.edits[bisect_left(edit_starts, start) : bisect_left(edit_starts, end)]
            yield from [""] * bool(number)
            marked = [(m.start, m.end, self._mark(text[m.start : m.end])) for m in inside]
            yield _fill(text, start, end, marked)
            width = max((len(_one_line(metaphor.text)) for metaphor in inside), default=0)
            for metaphor in inside:
                words = self.style(_one_line(metaphor.text).ljust(width), fg="yellow", bold=True)
                describe = self._meanings if "rewritten" in result.added else self._scores
                domains = self._domains(metaphor.source_domain, metaphor.target_domain)
                yield f"  {words}  {describe(metaphor)}{domains}"
            if edits:
                made = [
                    (e.start, e.end, self.style(printable(e.replacement), fg="green"))
                    for e in edits
                ]
                yield self.style("Plainly: ", dim=True) + _fill(text, start, end, made)
        if text.strip() and not metaphors:
            yield self.style("  No metaphors found.", dim=True)

    def _mark(self, words: str) -> str:
        words = printable(words)
        return (
            self.style(words, fg="yellow", bold=True, underline=True)
            if self._colour
            else f"[{words}]"
        )

    def _domains(self, source: str | None, target: str | None) -> str:
        return "  " + self.style(_one_line(f"{source} -> {target}"), fg="cyan") if source else ""

    def _scores(self, metaphor: Metaphor) -> str:
        details = f"score {metaphor.score:.2f}  novelty {metaphor.novelty:+.2f}  {metaphor.kind}"
        return self.style(details, dim=True)

    def _meanings(self, metaphor: Metaphor) -> str:
        if metaphor.meaning is None:
            return self.style(f"meaning not known ({metaphor.kind})", dim=True)
        meaning = self.style(_one_line(metaphor.meaning), fg="green", bold=True)
        return f"= {meaning}  {self.style(f'({metaphor.kind})', dim=True)}"


def _wrap(line: str) -> str:
    """A terminal would break the line in the middle of a word."""
    width = min(shutil.get_terminal_size().columns, _WIDEST_LINE)
    return click.wrap_text(line, width, subsequent_indent="    " if line.startswith(" ") else "")


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _paragraphs(text: str) -> Iterator[tuple[int, int]]:
    """Some files have no blank lines. There, a line that ends a sentence ends a paragraph."""
    start = 0
    for stop in [*(gap.end() for gap in _PARAGRAPH_BREAK.finditer(text)), len(text)]:
        is_long = stop - start > _LONGEST_PARAGRAPH
        cuts = [gap.end() for gap in _LINE_BREAK.finditer(text, start, stop)] if is_long else []
        for end in [*cuts, stop]:
            if text[start:end].strip():
                yield start, end
            start = end


def _fill(text: str, start: int, end: int, insertions: list[tuple[int, int, str]]) -> str:
    parts = []
    for first, last, shown in insertions:
        if first >= start:
            parts += [printable(text[start:first]), shown]
            start = last
    return ("".join(parts) + printable(text[start:end])).strip()
