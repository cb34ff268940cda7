"""Where results go, and in what format."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import IO

import click

from plainsay.cli.options import MARK_FORMATS, Files
from plainsay.errors import InputError, needs_extra
from plainsay.formats.output import writing
from plainsay.formats.output.row_result import RowResult
from plainsay.formats.sources import Source, kind_of
from plainsay.rows import Command

_PACKERS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}
_NOT_TEXT = ("docx", "doc", "odt", "pdf", "xls", "ods", "parquet", "zip")


@dataclass(frozen=True)
class Output:
    """`single` says that the input is one text, not a collection."""

    command: Command
    format: str
    path: Path | None
    single: bool
    by: str | None
    versions: dict[str, str]

    def write(self, results: Iterable[RowResult]) -> None:
        with open_output(self.path) as file:
            if self.format == "jsonl":
                writing.write_jsonl(file, results)
            elif self.format == "json":
                writing.write_json(file, results, single=self.single)
            elif self.format == "conll":
                writing.write_conll(file, results)
            elif self.format == "html":
                from plainsay.formats.output.report import write_report

                write_report(file, results, self.versions, self.by)
            elif self.format == "text":
                from plainsay.cli.view import write_view

                write_view(file, self.command, results, single=self.single)
            else:
                mark = self.path is not None
                writing.write_spreadsheet(file, self.format, self.command, results, mark=mark)


def choose_format(files: Files, sources: Sequence[Source], command: Command) -> str:
    """The format asked for, checked before any work is done."""
    extension = kind_of(files.output) if files.output else ""
    chosen = files.format or (extension if extension in MARK_FORMATS else "text")
    tracked = command == "rewrite" and [extension] == [each.kind for each in sources] == ["docx"]
    if chosen not in files.formats or (
        extension in _NOT_TEXT and not (tracked and chosen == "text")
    ):
        written = ", .".join(each.replace("text", "txt") for each in files.formats)
        raise click.UsageError(f"{command} cannot write this as .{extension}. Use .{written}.")
    if files.by and chosen != "html":
        raise click.UsageError("--by is for the HTML report. Add --output report.html.")
    if chosen == "xlsx":
        if files.output is None and sys.stdout.isatty():
            raise click.UsageError("An Excel file needs --output.")
        with needs_extra("files"):
            import_module("xlsxwriter")
    return chosen


def check_output(path: Path, sources: Sequence[Source], overwrite: bool) -> bool:
    """Refuse a place that cannot or must not be written. True if it is one of the inputs."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give --output a file name.")
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist.")
    is_input = path.is_file() and any(_is_same_file(path, source) for source in sources)
    if is_input and not overwrite:
        raise InputError(f"{path} is also an input. Choose another --output, or add --overwrite.")
    return is_input


def _is_same_file(path: Path, source: Source) -> bool:
    with suppress(OSError):
        content = source.content
        status = content.stat() if isinstance(content, Path) else os.fstat(content.fileno())
        return os.path.samestat(path.stat(), status)
    return False


def is_stream(path: Path | None) -> bool:
    """Standard output, a device or a named pipe: something that cannot be replaced."""
    if path is None or str(path).startswith(("/dev/std", "/dev/fd/")):
        return True
    return path.exists() and not (path.is_file() or path.is_dir())


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[bytes]]:
    """A file takes its name only once it is complete, so a failure leaves the old one as it was."""
    if path is None or is_stream(path):
        with ExitStack() as stack:
            file = stack.enter_context(path.open("ab")) if path else sys.stdout.buffer
            yield file
            file.flush()
        return
    packer = _PACKERS.get(path.suffix.lower())
    path = path.resolve()
    draft = path.with_name(f".{path.name}.draft")
    try:
        with (import_module(packer).open if packer else open)(draft, "wb") as file:
            yield file
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
