"""Where results go, and in what format."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import IO

from plainsay.errors import InputError, OptionError, needs_extra
from plainsay.formats.output import writing
from plainsay.formats.output.row_result import RowResult
from plainsay.formats.sources import Source, kind_of
from plainsay.results import Command
from plainsay.schema import Schema

# Writes results for a person to read. The flag says that the input is one text.
View = Callable[[IO[bytes], Command, Iterable[RowResult], bool], None]

_ROW_FORMATS = ("text", "json", "jsonl", "csv", "tsv", "xlsx")
_MARK_FORMATS = (*_ROW_FORMATS, "html", "conll")
_PACKERS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}
_NOT_TEXT = ("docx", "doc", "odt", "pdf", "xls", "ods", "parquet", "zip")


@dataclass(frozen=True)
class Output:
    """`single` says that the input is one text, not a collection."""

    schema: Schema
    format: str
    path: Path | None
    single: bool
    by: str | None
    versions: dict[str, str]
    view: View | None = None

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
            elif self.format == "text" and self.schema.command == "rewrite":
                writing.write_rewritten(file, results)
            elif self.format == "text":
                assert self.view, "The job checks this before any work is done."
                self.view(file, self.schema.command, results, self.single)
            else:
                mark = self.path is not None
                writing.write_spreadsheet(file, self.format, self.schema, results, mark=mark)


def formats_of(command: Command) -> tuple[str, ...]:
    return _MARK_FORMATS if command in ("find", "explain") else _ROW_FORMATS


def choose_format(
    command: Command,
    sources: Sequence[Source],
    path: Path | None,
    asked: str | None,
    by: str | None,
) -> str:
    """The format asked for, checked before any work is done."""
    extension = kind_of(path) if path else ""
    chosen = asked or (extension if extension in _MARK_FORMATS else "text")
    keeps_format = command == "rewrite" and [extension] == [each.kind for each in sources]
    keeps_format &= extension in ("docx", "html")
    if keeps_format and extension == "html" and not asked:
        chosen = "text"
    if chosen not in formats_of(command) or (
        extension in _NOT_TEXT and not (keeps_format and chosen == "text")
    ):
        written = ", .".join(each.replace("text", "txt") for each in formats_of(command))
        raise OptionError(f"{command} cannot write this as .{extension}. Use .{written}.")
    if by and chosen != "html":
        raise OptionError("--by is for the HTML report. Add --output report.html.")
    if chosen == "xlsx":
        if path is None and sys.stdout.isatty():
            raise OptionError("An Excel file needs --output.")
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
        if isinstance(content, bytes):
            return False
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
