"""The check and lsp commands, and `rewrite --diff`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from plainsay.cli.options import interpreter_options
from plainsay.cli.view import printable
from plainsay.errors import InputError, NotEnglishError, PlainsayError, needs_extra
from plainsay.formats.sources import DOCUMENT_KINDS, Source
from plainsay.jobs import Files
from plainsay.jobs.outputs import check_not_an_option, check_output, open_output
from plainsay.lint import cache
from plainsay.lint.baseline import Baselines
from plainsay.lint.linter import Linter, Report
from plainsay.lint.patches import can_patch, patch_for
from plainsay.lint.reports import FORMATS
from plainsay.lint.settings import absolute

_FOUND, _FAILED = 1, 2
_FILE = click.Path(dir_okay=False, path_type=Path)
_PIPE = "standard input"


@click.command()
@click.argument("paths", nargs=-1, metavar="[FILE]...")
@click.option(
    "-f",
    "--format",
    "form",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="By default the extension of --output, or else text.",
)
@click.option("-o", "--output", type=_FILE, help="Write the findings here.")
@click.option(
    "--input-format",
    type=click.Choice(DOCUMENT_KINDS, case_sensitive=False),
    help="For a pipe, or named files with another extension.",
)
@click.option("--fix", is_flag=True, help="Make the safe edits in the files, and show the rest.")
@click.option("--write-baseline", is_flag=True, help="Accept today's findings from now on.")
@click.option("--baseline", type=_FILE, help="Use this in place of .plainsay-baseline.json.")
@click.option("--no-baseline", is_flag=True, help="Show the old findings too.")
@click.option("--no-cache", is_flag=True, help="Neither read nor store answers on disk.")
@click.option("--clear-cache", is_flag=True, help="Delete the stored answers, and check nothing.")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress or summary.")
@interpreter_options("explain")
def check(
    paths: tuple[str, ...],
    form: str | None,
    output: Path | None,
    input_format: str | None,
    fix: bool,
    write_baseline: bool,
    baseline: Path | None,
    no_baseline: bool,
    no_cache: bool,
    clear_cache: bool,
    quiet: bool,
    settings: dict[str, Any],
) -> None:
    """Show each figure in the files and folders as path:line:column: message.

    With no FILE, checks this folder, and with - standard input. Exits with 1 if there are
    findings, and with 2 if something could not be checked.

    \b
    plainsay check README.md docs/
    plainsay check --fix
    plainsay check --output plainsay.sarif
    """
    if "-" in paths and (fix or write_baseline):
        raise click.UsageError("--fix and --write-baseline need files, not standard input.")
    if fix and write_baseline:
        raise click.UsageError("Run --fix first, and then --write-baseline.")
    store = cache.Cache(None if no_cache else cache.answers_folder())
    with _failing_apart(), closing(store):
        if clear_cache:
            return cache.clear()
        linter = Linter(settings, store)
        sources = _sources(linter, paths or (".",), input_format)
        _check_output(output, linter, sources)
        baseline = baseline and absolute(baseline)
        reports = list(_with_progress(linter.check(sources), len(sources), quiet))
        if write_baseline:
            checked = [(absolute(r.source.name), r.findings) for r in reports if not r.error]
            for written in Baselines(linter.project, baseline).write(checked):
                _say(f"Wrote {written}.")
        tally = _Tally(linter, None if no_baseline else Baselines(linter.project, baseline))
        reports = [tally.settle(report, fix) for report in reports]
        extension = output.suffix[1:].lower() if output else ""
        with open_output(output) as file:
            for line in FORMATS[form or (extension if extension in FORMATS else "text")](reports):
                file.write(line.encode(errors="backslashreplace") + b"\n")
    for message in (each.error or each.note for each in reports):
        if message:
            _say(message)
    if not quiet:
        _say(tally.summary(reports))
    if any(each.error for each in reports):
        sys.exit(_FAILED)
    sys.exit(_FOUND if any(each.findings for each in reports) else 0)


class _Tally:
    """Takes out what the baseline accepts or a fix removes, and counts it."""

    def __init__(self, linter: Linter, baselines: Baselines | None) -> None:
        self._linter, self._baselines = linter, baselines
        self._old = self._fixed = 0

    def settle(self, report: Report, fix: bool) -> Report:
        new = report
        if self._baselines and report.findings:
            findings = self._baselines.new(absolute(report.source.name), report.findings)
            new = replace(report, findings=findings)
        try:
            fixed = self._linter.fix(new) if fix else 0
        except (InputError, OSError) as error:
            return replace(new, error=str(error))
        if fixed:  # What is left has moved.
            self._fixed += fixed
            return self.settle(next(self._linter.check([report.source])), fix=False)
        self._old += len(report.findings) - len(new.findings)
        return new

    def summary(self, reports: Sequence[Report]) -> str:
        findings = [each for report in reports for each in report.findings]
        checked = sum(not report.error for report in reports)
        counts = {
            "fixed": self._fixed,
            "can be fixed with --fix": sum(bool(each.fix) for each in findings),
            "in the baseline": self._old,
        }
        rest = "".join(f" {count:,} {what}." for what, count in counts.items() if count)
        return f"{_counted(len(findings), 'finding')} in {_counted(checked, 'file')}.{rest}"


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def _sources(linter: Linter, paths: Sequence[str], kind: str | None) -> list[Source]:
    named = set(map(Path, paths))
    files = linter.project.files(path for path in paths if path != "-")
    sources = [Source.of(file, kind if file in named else None) for file in files]
    if "-" in paths:
        sources.insert(0, Source(_PIPE, kind or "txt", sys.stdin.buffer))
    return sources


def _check_output(output: Path | None, linter: Linter, sources: Sequence[Source]) -> None:
    if output is None:
        return
    if check_output(output, sources, overwrite=True):
        raise InputError(f"{output} is among the files to read. Choose another --output.")
    for settings in set(map(linter.settings_of, sources)):
        check_not_an_option(output, linter.interpreter(settings))


def _with_progress(reports: Iterator[Report], total: int, quiet: bool) -> Iterator[Report]:
    if quiet or not sys.stderr.isatty():
        yield from reports
    else:
        from tqdm import tqdm

        yield from tqdm(reports, total=total, unit=" files", delay=1, leave=False)


@contextmanager
def _failing_apart() -> Iterator[None]:
    """A script must be able to tell a check that failed from one that found something."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (PlainsayError, OSError) as error:
        _say(f"Error: {error}")
        sys.exit(_FAILED)


def _say(message: str) -> None:
    click.echo(printable(message), err=True)


def write_diff(words: Sequence[str], files: Files, settings: dict[str, Any]) -> None:
    """`rewrite --diff`, whose arguments are files."""
    paths = [*map(str, files.inputs), *words]
    if not paths or "-" in paths:
        raise click.UsageError("--diff needs files or folders.")
    if files.format:
        raise click.UsageError("--diff writes a patch, so it takes no --format.")
    failed = False
    with closing(cache.Cache(None)) as store:
        linter = Linter(settings, store)
        sources = _sources(linter, paths, files.input_format)
        _check_output(files.path, linter, sources)
        with open_output(files.path) as file:
            for source in sources:
                try:
                    file.write(patch_for(linter, source))
                except InputError as error:
                    _say(str(error) if source.name in str(error) else f"{source.name}: {error}")
                    is_left_out = isinstance(error, NotEnglishError) or not can_patch(source)
                    failed |= not is_left_out or Path(source.name) in map(Path, paths)
    if failed:
        sys.exit(1)


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Some editors add it.
@interpreter_options("explain")
def lsp(settings: dict[str, Any]) -> None:
    """Run a language server on standard input and output. An editor starts it."""
    with needs_extra("lsp"):
        from plainsay.integrations.language_server import make_server

    make_server(settings).start_io()
