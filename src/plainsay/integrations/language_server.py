"""The language server: diagnostics, the meaning on hover, and quick fixes."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import tomlkit  # noqa: F401  # Keeping a term needs it, so a missing extra shows at the start.
from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from plainsay.errors import NotEnglishError, PlainsayError
from plainsay.formats.reading import parse_document
from plainsay.formats.sources import DOCUMENT_KINDS, kind_of
from plainsay.lint.baseline import Baselines
from plainsay.lint.cache import Cache
from plainsay.lint.findings import Change, Finding, Region
from plainsay.lint.linter import Linter
from plainsay.lint.reports import RULE
from plainsay.lint.settings import absolute, keep_term
from plainsay.lint.walking import Project
from plainsay.pipeline.glossary import Glossary
from plainsay.text.words import split_words

KEEP = "plainsay.keep"
# Keys that are typed closer together than this start no check.
_PAUSE_SECONDS = 0.04
_CACHE_BYTES = 50_000_000
# For a buffer whose name does not say its format. Editors differ in what they call a language.
_KIND_OF_LANGUAGE = {
    **dict.fromkeys(["plaintext", "text", "gitcommit", "git-commit"], "txt"),
    **dict.fromkeys(["latex", "tex", "plaintex"], "tex"),
    **dict.fromkeys(["restructuredtext", "rst"], "rst"),
    **{"markdown": "md", "mdx": "mdx", "html": "html"},
}


@dataclass(frozen=True)
class _Mark:
    """A finding, at positions in the editor's own units."""

    finding: Finding
    diagnostic: types.Diagnostic
    fix: list[types.TextEdit]
    gloss: list[types.TextEdit]


class _Session:
    """The marks of each open buffer. The models run on one thread, so requests never wait."""

    def __init__(self, server: LanguageServer, options: Mapping[str, Any]) -> None:
        self._server = server
        # Text that was never saved must not reach the disk.
        self._linter = Linter(options, Cache(None, _CACHE_BYTES))
        self._worker = ThreadPoolExecutor(1)
        self._checks: dict[str, asyncio.Task[list[_Mark]]] = {}
        self._problems: dict[str, str] = {}

    def recheck(self, uri: str) -> None:
        self._cancel(uri)
        self._checks[uri] = asyncio.create_task(self._check(uri))

    def recheck_all(self) -> None:
        for uri in list(self._checks):
            self.recheck(uri)

    def forget(self, uri: str) -> None:
        self._cancel(uri)
        self._problems.pop(uri, None)
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    async def marks(self, uri: str, asked: types.Range) -> list[_Mark]:
        """Those that touch a range of the buffer as it is now. None if it changes meanwhile."""
        if (check := self._checks.get(uri)) is None:
            return []
        await asyncio.wait([check])
        if self._checks.get(uri) is not check:
            return []
        ranges = ((each, each.diagnostic.range) for each in check.result())
        return [each for each, at in ranges if at.start <= asked.end and asked.start <= at.end]

    def show_error(self, message: str) -> None:
        shown = types.ShowMessageParams(types.MessageType.Error, f"plainsay: {message}")
        self._server.window_show_message(shown)

    def _cancel(self, uri: str) -> None:
        if check := self._checks.pop(uri, None):
            check.cancel()

    async def _check(self, uri: str) -> list[_Mark]:
        await asyncio.sleep(_PAUSE_SECONDS)
        buffer = self._server.workspace.get_text_document(uri)
        marks, problem = [], ""
        try:
            marks = await asyncio.get_running_loop().run_in_executor(
                self._worker, self._find, _path(uri), buffer.source, buffer.language_id
            )
        except NotEnglishError:
            pass
        except (PlainsayError, OSError) as error:
            if (problem := str(error)) not in self._problems.values():  # Not at every key.
                self.show_error(problem)
        self._problems[uri] = problem
        self._server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri, [each.diagnostic for each in marks], buffer.version)
        )
        return marks

    def _find(self, path: Path, source: str, language: str | None) -> list[_Mark]:
        kind = kind_of(path)
        if kind not in DOCUMENT_KINDS:
            kind = _KIND_OF_LANGUAGE.get(language or "", "")
        project = Project()  # The settings may have changed since the last check.
        if not kind or project.excludes(path):
            return []
        document = parse_document(path.name, source, kind)
        findings = self._linter.check_document(document, project.settings(path.parent))
        new = set(Baselines(project).new(path, findings))
        return [self._mark(source, each, each in new) for each in findings]

    def _mark(self, source: str, finding: Finding, is_new: bool) -> _Mark:
        def edits(changes: Sequence[Change]) -> list[types.TextEdit]:
            return [types.TextEdit(self._range(source, at), new) for at, new in changes]

        levels = types.DiagnosticSeverity
        diagnostic = types.Diagnostic(
            range=self._range(source, finding.region),
            message=finding.message,
            severity=levels.Information if is_new else levels.Hint,
            code=RULE,
            source="plainsay",
        )
        return _Mark(finding, diagnostic, edits(finding.fix), edits(finding.gloss))

    def _range(self, source: str, at: Region) -> types.Range:
        """The editor chooses whether a column counts UTF-8, UTF-16 or UTF-32."""
        units = self._server.workspace.position_codec.client_num_units
        return types.Range(
            types.Position(at.line - 1, units(source[at.start - at.column + 1 : at.start])),
            types.Position(at.end_line - 1, units(source[at.end - at.end_column + 1 : at.end])),
        )


def make_server(options: Mapping[str, Any]) -> LanguageServer:
    """A server that is ready to start.

    Args:
        options: Keywords for `Interpreter`. They override each project's settings.
    """
    # To apply a partial change, pygls would also end lines at form feeds, which editors do not.
    server = LanguageServer("plainsay", version("plainsay"), types.TextDocumentSyncKind.Full)
    session = _Session(server, options)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        session.recheck(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        session.recheck(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        session.recheck(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        session.forget(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        asked = types.Range(params.position, params.position)
        for mark in await session.marks(params.text_document.uri, asked):
            content = types.MarkupContent(types.MarkupKind.PlainText, mark.finding.message)
            return types.Hover(content, mark.diagnostic.range)
        return None

    offered = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, offered)
    async def quick_fixes(params: types.CodeActionParams) -> list[types.CodeAction]:
        uri, only = params.text_document.uri, params.context.only
        if only and types.CodeActionKind.QuickFix not in only:
            return []
        return [a for mark in await session.marks(uri, params.range) for a in _actions(uri, mark)]

    @server.command(KEEP)
    def keep(term: str, uri: str) -> None:
        try:
            keep_term(term, _path(uri))
        except (PlainsayError, OSError) as error:
            session.show_error(str(error))
        session.recheck_all()

    return server


def _actions(uri: str, mark: _Mark) -> Iterator[types.CodeAction]:
    def action(title: str, **does: Any) -> types.CodeAction:
        kind = types.CodeActionKind.QuickFix
        return types.CodeAction(title=title, kind=kind, diagnostics=[mark.diagnostic], **does)

    finding = mark.finding
    if mark.fix:
        edit = types.WorkspaceEdit({uri: mark.fix})
        yield action(f'Replace with "{finding.replacement}"', edit=edit, is_preferred=True)
    if mark.gloss:
        yield action(f'Add "({finding.meaning})"', edit=types.WorkspaceEdit({uri: mark.gloss}))
    if uri.startswith("file:"):
        # A glossary matches inflections, but not every variant that the dictionary does.
        is_matched = Glossary([finding.lemma]).matches(split_words(finding.text))
        term = finding.lemma if is_matched else finding.text
        title = f'Keep "{term}" in this project'
        yield action(title, command=types.Command(title=title, command=KEEP, arguments=[term, uri]))


def _path(uri: str) -> Path:
    """A buffer that is no file is taken to be in the working folder."""
    return absolute(to_fs_path(uri) or "untitled")
