"""Where results go, and in what format."""

import errno
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO

from plainsay.errors import InputError, OptionError, PlainsayError, needs_extra
from plainsay.formats.output import writing
from plainsay.formats.output.row_result import RowResult
from plainsay.formats.sources import Say, Source, kind_of, warn
from plainsay.models.manifest import STAGES
from plainsay.pipeline.glossary import Glossary
from plainsay.pipeline.options import Options
from plainsay.results import Command
from plainsay.schema import Row, Schema
from plainsay.text.checks import MOST_CHARACTERS

# Writes results for a person to read. The flag says that the input is one text.
View = Callable[[IO[bytes], Command, Iterable[RowResult], bool], None]

_ROW_FORMATS = ("text", "json", "jsonl", "csv", "tsv", "xlsx")
_MARK_FORMATS = (*_ROW_FORMATS, "html", "conll")
_PACKERS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}
_NOT_TEXT = ("docx", "doc", "odt", "pdf", "xls", "ods", "parquet", "zip")
_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class OutputError(PlainsayError, OSError):
    """The disk is full, or another program holds the output."""


@dataclass(frozen=True)
class Output:
    """`single` says that the input is one text. A report states the `settings`."""

    schema: Schema
    format: str
    path: Path | None
    single: bool
    by: str | None
    settings: Row
    view: View | None = None
    say: Say = warn

    def write(self, results: Iterable[RowResult]) -> None:
        with open_output(self.path) as file:
            if self.format == "jsonl":
                writing.write_jsonl(file, results)
            elif self.format == "json":
                writing.write_json(file, results, single=self.single)
            elif self.format == "conll":
                writing.write_conll(file, results)
            elif self.format == "cards":
                from plainsay.formats.output.cards import write_cards

                write_cards(file, results)
            elif self.format == "html":
                from plainsay.study.report import write_report

                write_report(file, results, self.settings, self.by)
            elif self.format == "text" and self.schema.command == "rewrite":
                writing.write_rewritten(file, results)
            elif self.format == "text":
                assert self.view, "The job checks this before any work is done."
                self.view(file, self.schema.command, results, self.single)
            else:
                mark = self.path is not None
                count = writing.write_spreadsheet(
                    file, self.format, self.schema, results, mark=mark
                )
                if count:
                    self.say(
                        f"Put an apostrophe before {count:,} cell{'s' * (count > 1)} that a "
                        "spreadsheet would run as a formula. Offsets do not count it. To keep "
                        "such cells as they are, write .xlsx or .jsonl."
                    )


def formats_of(command: Command) -> tuple[str, ...]:
    if command == "explain":
        return (*_MARK_FORMATS, "cards")
    return _MARK_FORMATS if command == "find" else _ROW_FORMATS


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
    # JSONL is the format for programs, so an output of that name has the rows' added fields.
    keeps_format &= extension in ("docx", "html", "csv", "tsv", "xlsx", "json")
    if keeps_format and not asked:
        chosen = "text"
    if chosen not in formats_of(command) or (
        extension in _NOT_TEXT and not (keeps_format and chosen == "text")
    ):
        written = ", .".join(
            each.replace("text", "txt") for each in formats_of(command) if each != "cards"
        )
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


def check_not_an_option(path: Path, options: Options) -> None:
    """Not even --overwrite lets results replace the glossary, or a part of a model or index."""
    if not path.is_file():
        return
    used = [name for name in ("corpus", *STAGES) if _lies_in(path, getattr(options, name, None))]
    # A glossary keeps its entries, and not the name of its file.
    if isinstance(options.glossary, Glossary) and 0 < path.stat().st_size < MOST_CHARACTERS:
        with suppress(InputError):
            used += ["glossary"] * (Glossary.read(path).entries == options.glossary.entries)
    if used:
        raise InputError(f"{path} is in use as --{used[0]}. Choose another --output.")


def _lies_in(path: Path, folder: object) -> bool:
    return isinstance(folder, str | Path) and path.resolve().is_relative_to(Path(folder).resolve())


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
def needing_space(path: Path | None) -> Iterator[None]:
    """Wrap whatever writes for `path`, so that a full disk is named as the cause."""
    try:
        yield
    except OSError as error:
        if error.errno not in _FULL:
            raise
        if path is None:
            with suppress(OSError):  # Python would fail again to flush it, as it exits.
                sys.stdout.close()
        raise OutputError(
            f"{path or 'Standard output'} could not be written: {os.strerror(error.errno)}. Free "
            f"some space there and in {tempfile.gettempdir()}, and run the same command again."
        ) from error


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[bytes]]:
    """A file takes its name only once it is complete, so a failure leaves the old one as it was."""
    with needing_space(path), ExitStack() as stack:
        if path is None or is_stream(path):
            file = stack.enter_context(path.open("ab")) if path else sys.stdout.buffer
            yield file
            file.flush()
            return
        file = stack.enter_context(_replacing(path.resolve()))
        if packer := _PACKERS.get(path.suffix.lower()):
            file = stack.enter_context(import_module(packer).open(file, "wb"))
        yield file


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    draft = path.with_name(f".{path.name}.plainsay-draft")
    draft.unlink(missing_ok=True)  # A killed job leaves one.
    try:
        # The draft of a private file is private from its first byte.
        opener = partial(os.open, mode=0o600 if path.exists() else 0o666)
        with open(draft, "xb", opener=opener) as file:
            yield file
        if path.exists():
            shutil.copymode(path, draft)
        try:
            draft.replace(path)
        except PermissionError as error:
            raise OutputError(
                f"{path} could not be replaced. If another program has it open, close it there, "
                "and run the same command again."
            ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
