"""What the linter reports of one document."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from plainsay.formats.documents.document import Document
from plainsay.formats.switches import Switches, edits_of
from plainsay.pipeline.context import figures_in
from plainsay.pipeline.glossary import Glossary
from plainsay.protocols import Figure
from plainsay.results import Edit, Explanation
from plainsay.text.words import end_of_word, split_words

_BRACKETS = re.compile(r"\s\(((?:[^()]|\([^()]{1,200}\)){1,200})\)")


class Region(NamedTuple):
    """A stretch of a file, in code points. Lines and columns count from 1, and ends are exclusive.

    In Word a line is a paragraph, and in a PDF a page.
    """

    start: int
    end: int
    line: int
    column: int
    end_line: int
    end_column: int


class Change(NamedTuple):
    """`replacement` is escaped as the file's format needs."""

    region: Region
    replacement: str


class Finding(NamedTuple):
    """A figure in a file.

    Args:
        region: Where it stands.
        text: Its words, on one line.
        lemma: Its dictionary form.
        kind: Its part of speech, or its kind of phrase.
        meaning: What it means here, if that is known.
        replacement: The plain words, if `rewrite` would put them in.
        fix: The changes that put them in.
        gloss: The changes that add the meaning in brackets.
        context: A hash of its sentence, which neither moving nor wrapping the lines changes.
    """

    region: Region
    text: str
    lemma: str
    kind: str
    meaning: str | None
    replacement: str | None
    fix: tuple[Change, ...]
    gloss: tuple[Change, ...]
    context: str

    @property
    def message(self) -> str:
        if self.meaning:
            said = f'"{self.text}" means "{self.meaning}".'
        else:
            said = f'"{self.text}" is figurative' + (
                "." if self.replacement else "; its meaning is not known."
            )
        return said + (f' Write "{self.replacement}".' if self.replacement else "")


def safe_edits(document: Document, explanation: Explanation) -> Explanation:
    """The explanation with just the edits that `rewrite` makes in the file."""
    return document.narrow(Switches(document).obey(explanation))


def findings_in(
    document: Document, explanation: Explanation, glossary: Glossary | None
) -> Iterator[Finding]:
    """Each figure that is not switched off, kept by the glossary, or explained in the text."""
    switches = Switches(document)
    explanation = document.narrow(switches.obey(explanation))
    explained, read_to = set[tuple[str, str | None]](), 0
    for figure in figures_in(document.text, explanation.metaphors):
        metaphor = figure.metaphor
        if metaphor.start < read_to:
            continue
        brackets = _BRACKETS.match(document.text, end_of_word(document.text, metaphor.end))
        if brackets and _is_a_gloss(brackets[1], figure):
            explained.add((metaphor.lemma, metaphor.meaning))
            read_to = brackets.end()
        is_settled = (metaphor.lemma, metaphor.meaning) in explained or switches.is_off(metaphor)
        if not is_settled and not (glossary and _is_kept(glossary, figure)):
            yield _finding(document, figure, edits_of(explanation, metaphor))


def _is_a_gloss(words: str, figure: Figure) -> bool:
    """The brackets change the sentence, and with it perhaps the sense that is chosen."""
    from plainsay.meanings.options import listed_options

    known = [figure.metaphor.meaning, *(each.gloss for each in listed_options(figure.slot))]
    return " ".join(words.split()) in known


def _is_kept(glossary: Glossary, figure: Figure) -> bool:
    slot = figure.slot
    words = split_words(slot.text)
    return any(
        match.value is None
        and words[match.first].start < slot.end
        and words[match.stop - 1].end > slot.start
        for match in glossary.matches(words)
    )


def _finding(document: Document, figure: Figure, edits: Sequence[Edit]) -> Finding:
    metaphor = figure.metaphor
    text = " ".join(metaphor.text.split())
    end = end_of_word(document.text, metaphor.end)
    added = [Edit(end, end, f" ({metaphor.meaning})")] if metaphor.meaning else []
    sentence = " ".join(figure.slot.text.split())
    return Finding(
        _region(document, *document.source_map.source_span(metaphor.start, metaphor.end)),
        text,
        metaphor.lemma or text.lower(),
        metaphor.kind,
        metaphor.meaning,
        metaphor.paraphrases[0].text if edits else None,
        _changes(document, edits),
        _changes(document, added),
        hashlib.sha256(sentence.encode()).hexdigest()[:12],
    )


def _changes(document: Document, edits: Sequence[Edit]) -> tuple[Change, ...]:
    if document.source_map.unit != "line":  # Word and PDF cannot be changed as text.
        return ()
    return tuple(
        Change(_region(document, edit.start, edit.end), edit.replacement)
        for edit in document.source_edits(edits)
    )


def _region(document: Document, start: int, end: int) -> Region:
    place = document.source_map.source_position
    return Region(start, end, *place(start), *place(end))


def dump_findings(findings: Iterable[Finding], note: str | None) -> bytes:
    return json.dumps([list(findings), note]).encode()


def load_findings(stored: bytes) -> tuple[list[Finding], str | None]:
    rows, note = json.loads(stored)
    findings = []
    for each in map(Finding._make, rows):
        fix, gloss = (
            tuple(Change(Region(*region), new) for region, new in changes)
            for changes in (each.fix, each.gloss)
        )
        findings.append(each._replace(region=Region(*each.region), fix=fix, gloss=gloss))
    return findings, note
