"""Where input comes from: a file, a folder of files, a pipe or an upload."""

import bz2
import gzip
import io
import logging
import lzma
import os
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import IO, Any

from plainsay.errors import InputError, PlainsayError
from plainsay.text.decoding import Decoded, decode, read_whole

TABLE_KINDS = ("csv", "tsv", "xlsx", "json", "jsonl")
DOCUMENT_KINDS = ("txt", "md", "mdx", "rst", "tex", "html", "docx", "pdf", "srt", "vtt")
MOST_UNPACKED_BYTES = 250_000_000

_ALIASES = {
    "text": "txt",
    "markdown": "md",
    "mdown": "md",
    "mkd": "md",
    "qmd": "md",
    "rmd": "md",
    "rest": "rst",
    "latex": "tex",
    "ltx": "tex",
    "htm": "html",
    "xhtml": "html",
    "tab": "tsv",
    "xlsm": "xlsx",
    "ndjson": "jsonl",
}
_SAVE_AS = {
    **dict.fromkeys(["doc", "odt", "rtf", "pages"], "Save it as .docx"),
    **dict.fromkeys(["xls", "ods", "numbers"], "Save it as .xlsx or .csv"),
    **dict.fromkeys(["zip", "tar", "tgz", "7z", "epub"], "Unpack it and pass the folder"),
}
_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
_MOST_NAMED = 20

Say = Callable[[str], object]


def warn(message: str) -> None:
    """Where notes go when nobody asks for them. Python prints such a log on standard error."""
    logging.getLogger("plainsay").warning(message)


@dataclass(frozen=True)
class Source:
    """`name` is what messages call it. `kind` is its format, as the usual file extension.

    A reader tells `say` of whatever it leaves out, in a sentence that starts with the name.
    """

    name: str
    kind: str
    content: Path | bytes | IO[bytes] = field(repr=False)
    say: Say = field(default=warn, compare=False, repr=False)

    @classmethod
    def of(cls, path: "str | Path | Source", kind: str | None = None) -> "Source":
        if isinstance(path, Source):
            return path
        return cls(str(path), kind or kind_of(path), Path(path))

    @classmethod
    def upload(cls, name: str, data: bytes) -> "Source":
        return cls(name, kind_of(name), data)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, unpacked as they are read if the name ends in .gz, .xz or .bz2."""
        if self.kind in _SAVE_AS:
            advice = _SAVE_AS[self.kind]
            raise InputError(f"{self.name}: .{self.kind} files cannot be read. {advice}.")
        unpack = _UNPACKERS.get(PurePath(self.name).suffix.lower())
        try:
            with ExitStack() as stack:
                file = self.content
                if isinstance(file, Path):
                    file = stack.enter_context(file.open("rb"))
                elif isinstance(file, bytes):
                    file = io.BytesIO(file)
                yield stack.enter_context(unpack(file)) if unpack else file
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"{self.name} cannot be read: {cause}.") from error

    def read_bytes(self) -> bytes:
        data = io.BytesIO()
        with self.open() as file:
            while block := file.read(1 << 20):
                data.write(block)
                self._check_size(data.tell())
        return data.getvalue()

    def read_archive(self) -> IO[bytes]:
        """An Office file, once its index shows that it unpacks within the limit."""
        self.check_archive(data := self.read_bytes())
        return io.BytesIO(data)

    def check_archive(self, data: bytes) -> None:
        with self.parsing(), zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile never unpacks more than the size that the index states.
            self._check_size(sum(member.file_size for member in archive.infolist()))

    @contextmanager
    def parsing(self) -> Iterator[None]:
        """Wrap a format library, which may raise anything at all on a damaged file."""
        try:
            yield
        except PlainsayError:
            raise
        except Exception as error:
            raise InputError(
                f"{self.name} is damaged, has a password, or is not a .{self.kind} file "
                f"({' '.join(str(error).split())[:120]})."
            ) from error

    def _check_size(self, size: int) -> None:
        if size > MOST_UNPACKED_BYTES:
            raise InputError(
                f"{self.name} unpacks to over {MOST_UNPACKED_BYTES // 10**6} MB. "
                "Split it, or save it as text, CSV or JSONL."
            )


@contextmanager
def open_text(path: str | Path | Source) -> Iterator[Decoded]:
    """A text file in whatever encoding it has, with its line ends as they are."""
    source = Source.of(path)
    with source.open() as file, decode(file, source.name) as text:
        yield text


def read_text(path: str | Path | Source) -> str:
    """The whole of a text file."""
    source = Source.of(path)
    with open_text(source) as file:
        return read_whole(file, source.name)


def kind_of(path: str | PurePath) -> str:
    """A file's format, by its extension. An unknown extension is kept as it is."""
    name = PurePath(PurePath(path).name.lower())
    if name.suffix in _UNPACKERS:
        name = PurePath(name.stem)
    extension = name.suffix[1:]
    return _ALIASES.get(extension, extension)


def list_sources(
    paths: Iterable[str | Path], kind: str | None = None, say: Say = warn
) -> list[Source]:
    """The files named, and those of a known format in the folders named, each once.

    Args:
        paths: Files and folders. A folder is read in order of name, with its linked folders.
        kind: The format of every file, if their extensions do not say it.
        say: Told of whatever is left out, now and when the files are read.
    """
    sources: dict[object, Source] = {}
    left_out: dict[str, list[Path]] = defaultdict(list)
    for path in map(Path, paths):
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        files = list(_files_in(path, kind, left_out, set())) if path.is_dir() else [path]
        if not files:
            known = ", .".join((*DOCUMENT_KINDS, *TABLE_KINDS))
            raise InputError(f"{path} holds no file that can be read (.{known}).")
        for file in files:
            if (identity := _identity(file)) in sources:
                left_out["already read"].append(file)
            else:
                sources[identity] = replace(Source.of(file, kind), say=say)
    for reason, files in left_out.items():
        rest = Counter(file.suffix.lower() or "other" for file in files[_MOST_NAMED:])
        names = [*map(str, files[:_MOST_NAMED]), *(f"{n:,} more {s}" for s, n in rest.items())]
        say(f"Left out {len(files):,} ({reason}): {', '.join(names)}")
    return list(sources.values())


def _files_in(
    folder: Path, kind: str | None, left_out: dict[str, list[Path]], seen: set[object]
) -> Iterator[Path]:
    seen.add(_identity(folder))
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        left_out[error.strerror or "cannot be read"].append(folder)
        return
    # Unlike pathlib, os.path does not raise for a path that may not be looked at.
    for path in paths:
        is_known = kind_of(path) in (*TABLE_KINDS, *DOCUMENT_KINDS, *_SAVE_AS)
        if path.name.startswith(("~$", "._")):  # What Office and macOS leave beside a file.
            continue
        if path.name.startswith("."):
            if is_known or os.path.isdir(path):  # noqa: PTH112
                left_out["hidden"].append(path)
        elif os.path.isfile(path):  # noqa: PTH113
            if kind or is_known:
                yield path
            else:
                left_out["another format"].append(path)
        elif not os.path.isdir(path):  # noqa: PTH112
            left_out["a broken link, or not a file that can be read"].append(path)
        elif _identity(path) in seen or folder.resolve().is_relative_to(path.resolve()):
            left_out["a link to a folder that is above it or already read"].append(path)
        else:
            yield from _files_in(path, kind, left_out, seen)


def _identity(path: Path) -> object:
    """The same for every name of one file. Some network drives number no files."""
    status = path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
