"""Where input comes from: a file, a folder of files, a pipe or an upload."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

from plainsay.errors import InputError, PlainsayError
from plainsay.text.decoding import decode, read_whole

TABLE_KINDS = ("csv", "tsv", "xlsx", "json", "jsonl")
DOCUMENT_KINDS = ("txt", "md", "html", "docx", "pdf", "srt", "vtt")
MOST_UNPACKED_BYTES = 250_000_000

_ALIASES = {
    "text": "txt",
    "markdown": "md",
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


@dataclass(frozen=True)
class Source:
    """`name` is what messages call it. `kind` is its format, as the usual file extension."""

    name: str
    kind: str
    content: Path | IO[bytes]

    @classmethod
    def of(cls, path: "str | Path | Source", kind: str | None = None) -> "Source":
        if isinstance(path, Source):
            return path
        return cls(str(path), kind or kind_of(path), Path(path))

    @classmethod
    def upload(cls, name: str, data: bytes) -> "Source":
        return cls(name, kind_of(name), io.BytesIO(data))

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
        data = io.BytesIO(self.read_bytes())
        with self.parsing(), zipfile.ZipFile(data) as archive:
            # zipfile never unpacks more than the size that the index states.
            self._check_size(sum(member.file_size for member in archive.infolist()))
        return data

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
def open_text(path: str | Path | Source) -> Iterator[io.TextIOWrapper]:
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
    paths: Iterable[str | Path],
    kind: str | None = None,
    on_skip: Callable[[Path], object] = lambda path: None,
) -> list[Source]:
    """The files named, and those of a known format in the folders named, in order of name."""
    sources = []
    for path in map(Path, paths):
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        if not path.is_dir():
            sources.append(Source.of(path, kind))
            continue
        before = len(sources)
        for file in sorted(path.rglob("*")):
            # Word and Excel leave a "~$" lock file beside each open document.
            hidden = any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
            if hidden or not file.is_file():
                continue
            if kind or kind_of(file) in (*TABLE_KINDS, *DOCUMENT_KINDS, *_SAVE_AS):
                sources.append(Source.of(file, kind))
            else:
                on_skip(file)
        if len(sources) == before:
            known = ", .".join((*DOCUMENT_KINDS, *TABLE_KINDS))
            raise InputError(f"{path} holds no file that can be read (.{known}).")
    return sources
