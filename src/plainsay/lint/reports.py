"""Findings as lines of text, JSON, SARIF and GitHub's annotations."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from plainsay.lint.findings import Finding, Region
from plainsay.lint.linter import Report
from plainsay.lint.settings import absolute, folders_above

RULE = "figurative-language"
_ADVICE = "Figurative words may trip a reader. Say it plainly, or add the meaning."
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def as_text(reports: Sequence[Report]) -> Iterator[str]:
    for report in reports:
        for each in report.findings:
            line = f"{report.source.name}:{each.region.line}:{each.region.column}: {each.message}"
            yield _CONTROL.sub("\ufffd", line)


def as_json(reports: Sequence[Report]) -> Iterator[str]:
    findings = [
        {
            "path": report.source.name,
            **_place(each.region),
            **{n: getattr(each, n) for n in ("text", "lemma", "kind", "meaning", "replacement")},
            "message": each.message,
            "edits": [_place(at) | {"replacement": new} for at, new in each.fix],
        }
        for report in reports
        for each in report.findings
    ]
    errors = [{"path": each.source.name, "error": each.error} for each in reports if each.error]
    yield json.dumps({"findings": findings, "errors": errors}, indent=2, ensure_ascii=False)


def _place(region: Region) -> dict[str, Any]:
    return {name: getattr(region, name) for name in ("line", "column", "end_line", "end_column")}


def as_github(reports: Sequence[Report]) -> Iterator[str]:
    """Workflow commands, escaped as GitHub's own toolkit escapes them."""
    for report in reports:
        if not report.error and not report.findings:
            continue
        file = "file=" + _escaped(_from_top(report).as_posix(), ":,")
        if report.error:
            yield f"::error {file},title=plainsay::{_escaped(report.error)}"
        for each in report.findings:
            at = each.region
            place = f"line={at.line},endLine={at.end_line}"
            if at.line == at.end_line:  # An annotation of several lines may not have columns.
                place += f",col={at.column},endColumn={at.end_column}"
            yield f"::warning {file},{place},title=plainsay::{_escaped(each.message)}"


def _escaped(text: str, also: str = "") -> str:
    text = re.sub(f"[%\r\n{also}]", lambda found: f"%{ord(found[0]):02X}", text)
    return _CONTROL.sub("\ufffd", text)


def _from_top(report: Report) -> Path:
    """GitHub wants paths from the top of the repository, wherever the command ran."""
    path = absolute(report.source.name)
    *_, top = folders_above(path.parent)
    return path.relative_to(top) if (top / ".git").exists() else Path(report.source.name)


def as_sarif(reports: Sequence[Report]) -> Iterator[str]:
    rule = {
        "id": RULE,
        "shortDescription": {"text": "Figurative language"},
        "fullDescription": {"text": _ADVICE},
        "help": {"text": _ADVICE},
    }
    failures = [
        {
            "level": "error",
            "message": _message(each.error),
            "locations": [{"physicalLocation": {"artifactLocation": _artifact(each)}}],
        }
        for each in reports
        if each.error
    ]
    run = {
        "tool": {"driver": {"name": "plainsay", "version": version("plainsay"), "rules": [rule]}},
        "invocations": [
            {"executionSuccessful": not failures, "toolExecutionNotifications": failures}
        ],
        "columnKind": "unicodeCodePoints",
        "results": [result for report in reports for result in _results(report)],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    yield json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _results(report: Report) -> Iterator[dict[str, Any]]:
    artifact = _artifact(report) if report.findings else {}
    for each in report.findings:
        place = {"artifactLocation": artifact, "region": _region(each.region)}
        yield {
            "ruleId": RULE,
            "level": "warning",
            "message": _message(each.message),
            "locations": [{"physicalLocation": place}],
            **({"fixes": [_fix(artifact, each)]} if each.fix else {}),
        }


def _fix(artifact: dict[str, str], finding: Finding) -> dict[str, Any]:
    replacements = [
        {"deletedRegion": _region(at), "insertedContent": {"text": new}} for at, new in finding.fix
    ]
    return {
        "description": _message(f'Write "{finding.replacement}".'),
        "artifactChanges": [{"artifactLocation": artifact, "replacements": replacements}],
    }


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, square brackets make a link and braces a placeholder."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\[\]]", r"\\\g<0>", text))}


def _artifact(report: Report) -> dict[str, str]:
    path = _from_top(report)
    relative = quote(path.as_posix(), errors="surrogateescape")
    return {"uri": path.as_uri() if path.is_absolute() else relative}


def _region(at: Region) -> dict[str, int]:
    return {
        "startLine": at.line,
        "startColumn": at.column,
        "endLine": at.end_line,
        "endColumn": at.end_column,
    }


FORMATS: dict[str, Callable[[Sequence[Report]], Iterator[str]]] = {
    "text": as_text,
    "json": as_json,
    "sarif": as_sarif,
    "github": as_github,
}
