"""From files to findings. A document is always explained whole, as `rewrite` explains it."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby, tee
from pathlib import Path
from typing import Any

from plainsay.errors import InputError, MissingExtraError, NotEnglishError
from plainsay.formats.documents.document import Document
from plainsay.formats.reading import PART_CHARACTERS, read_document
from plainsay.formats.sources import DOCUMENT_KINDS, Source
from plainsay.jobs.outputs import open_output
from plainsay.lint.cache import Cache
from plainsay.lint.findings import Finding, dump_findings, findings_in, load_findings, safe_edits
from plainsay.lint.settings import Settings, absolute
from plainsay.lint.walking import Project, is_packed
from plainsay.pipeline import interpreter as pipeline
from plainsay.pipeline.glossary import Glossary
from plainsay.results import Edit, Explanation
from plainsay.rows import STAGES
from plainsay.text.edits import apply_edits


@dataclass(frozen=True)
class Report:
    """What was found in one file.

    Args:
        source: The file.
        findings: In order.
        note: What was not read, and why.
        error: Why the file could not be checked.
        digest: A hash of the bytes that were checked.
    """

    source: Source
    findings: list[Finding] = field(default_factory=list)
    note: str | None = None
    error: str | None = None
    digest: str = ""


class Linter:
    """Checks files, each with its nearest settings. One thread may use it at a time.

    Args:
        options: Keywords for `Interpreter`. They override the settings.
        cache: Keeps each file's findings, and the models' answers about each part of it.
    """

    def __init__(self, options: Mapping[str, Any], cache: Cache) -> None:
        self.project = Project()
        self._given, self._cache = options, cache
        self._base = pipeline.Interpreter(**options).remembering(cache)
        self._models = self._base.identities(*STAGES["explain"])

    def check(self, sources: Iterable[Source]) -> Iterator[Report]:
        """A report for each file, in order. A file that has not changed is not even parsed."""
        for settings, group in groupby(sources, self.settings_of):
            yield from self._check(group, self.interpreter(settings))

    def check_document(self, document: Document, settings: Settings) -> list[Finding]:
        """The findings in a text that need not be saved, such as an editor's."""
        chosen = self.interpreter(settings)
        return _findings(document, chosen.explain(document.text), chosen)

    def fix(self, report: Report) -> int:
        """Make the safe edits of a report's findings in its file, and count the findings fixed."""
        source = report.source
        fixes = [each.fix for each in report.findings if each.fix]
        if not fixes or not isinstance(source.content, Path) or is_packed(source.name):
            return 0
        data = source.read_bytes()
        if _digest(data) != report.digest:
            raise InputError(f"{source.name} changed while it was checked, so it was not fixed.")
        document = _read(source, data)
        edits = [Edit(at.start, at.end, new) for changes in fixes for at, new in changes]
        with open_output(source.content) as file:
            file.write(document.encoding.encode(apply_edits(document.source_map.source, edits)))
        return len(fixes)

    def rewrite(self, source: Source) -> bytes:
        """A text file as `rewrite` would write it."""
        document = _read(source, source.read_bytes())
        if _is_read_in_parts(document):
            raise InputError(f"{source.name} is too long for a patch. Rewrite it to a new file.")
        explanation = self.interpreter(self.settings_of(source)).explain(document.text)
        return document.rewrite(safe_edits(document, explanation).edits)

    def settings_of(self, source: Source) -> Settings:
        return self.project.settings(absolute(source.name).parent)

    def interpreter(self, settings: Settings) -> "pipeline.Interpreter":
        options = {name: new for name, new in settings.options.items() if name not in self._given}
        glossary = options.pop("glossary", self._base.glossary)
        return self._base.with_options(**options).with_glossary(glossary)

    def _check(self, sources: Iterable[Source], chosen: "pipeline.Interpreter") -> Iterator[Report]:
        # An endpoint or a corpus may answer otherwise next time.
        is_repeatable = not (chosen.endpoint or chosen.corpus)
        topic = _digest(ascii([chosen.deciding_options(), self._models]).encode())

        def question(report: Report) -> str:
            return ascii([topic, report.source.name, report.source.kind, report.digest])

        def open_file(source: Source) -> tuple[Report, Document | None]:
            try:
                data = source.read_bytes()
                report = Report(source, digest=_digest(data))
                for stored in self._cache.get([question(report)] * is_repeatable).values():
                    findings, note = load_findings(stored)
                    return replace(report, findings=findings, note=note), None
                return report, _read(source, data)
            except (InputError, MissingExtraError) as error:
                return Report(source, error=_named(source, error)), None

        kept, asked = tee(map(open_file, sources))
        texts = (document.text if document else "" for _, document in asked)
        answers = chosen.explain_many(texts, keep_going=True)
        for answer, (report, document) in zip(answers, kept, strict=True):
            if document:
                report = _answered(report, document, answer, chosen)
                if is_repeatable and not report.error:
                    self._cache.put({question(report): dump_findings(report.findings, report.note)})
            yield report


def _read(source: Source, data: bytes) -> Document:
    """`data` is what `source` gave, so that the hash and the findings are of the same bytes."""
    if source.kind not in DOCUMENT_KINDS:
        raise InputError(
            f"{source.name} is not a document that plainsay knows (.{', .'.join(DOCUMENT_KINDS)}). "
            "If it is plain text, add --input-format txt."
        )
    return read_document(source if is_packed(source.name) else replace(source, content=data))


def _answered(
    report: Report,
    document: Document,
    answer: Explanation | InputError,
    chosen: "pipeline.Interpreter",
) -> Report:
    if isinstance(answer, NotEnglishError):  # A translation is no fault in a repository.
        return replace(report, note=f"{document.name}: left out, as it is not in English.")
    if isinstance(answer, InputError):
        return replace(report, error=_named(report.source, answer))
    return replace(report, findings=_findings(document, answer, chosen), note=document.notice)


def _findings(
    document: Document, explanation: Explanation, chosen: "pipeline.Interpreter"
) -> list[Finding]:
    if _is_read_in_parts(document):
        explanation = replace(explanation, edits=())
    glossary = chosen.glossary if isinstance(chosen.glossary, Glossary) else None
    return list(findings_in(document, explanation, glossary))


def _is_read_in_parts(document: Document) -> bool:
    """`rewrite` cuts such a file, and so might not make the same edits."""
    return document.rewritten_kind == "txt" and len(document.text) > PART_CHARACTERS


def _named(source: Source, error: Exception) -> str:
    return str(error) if str(error).startswith(source.name) else f"{source.name}: {error}"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
