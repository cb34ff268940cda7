"""Which files are checked, and with which settings."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from pathspec import GitIgnoreSpec

from plainsay.errors import InputError
from plainsay.formats.sources import DOCUMENT_KINDS, kind_of
from plainsay.lint.settings import DEFAULTS, Settings, absolute, folders_above, settings_in

# A PDF in a repository is made from some other file.
_KINDS_IN_FOLDERS = frozenset(DOCUMENT_KINDS) - {"pdf"}
# Not prose, or not the project's to reword. `exclude` can take one back with "!".
_EXCLUDED = (
    *("node_modules/", "site-packages/", "*.egg-info/", "~$*"),
    *("CMakeLists.txt", "robots.txt", "*requirements*.txt", "**/requirements/*.txt"),
    *("constraints*.txt", "LICEN[CS]E*", "licen[cs]e.*", "COPYING*", "NOTICE*"),
)

Rules = tuple[tuple[Path, GitIgnoreSpec], ...]  # Each after its folder, the nearest first.


class Project:
    """Reads each folder's settings and .gitignore once. Its methods take `absolute` paths."""

    def __init__(self) -> None:
        self.settings = cache(self._settings)
        self._ignoring = cache(self._read_ignoring)
        self._excluding = cache(_excluding)

    def files(self, paths: Iterable[str | Path]) -> list[Path]:
        """The files named, and the documents that Git does not ignore in the folders named."""
        found: dict[Path, Path] = {}
        for path in map(Path, paths):
            if not path.exists():
                raise InputError(f"{path} does not exist.")
            whole = absolute(path)
            for file in self._walk(whole) if path.is_dir() else [whole]:
                if not self.excludes(file):
                    found.setdefault(file, path / file.relative_to(whole))
        return list(found.values())

    def excludes(self, file: Path) -> bool:
        settings = self.settings(file.parent)
        top = settings.file.parent if settings.file else file.parent
        return self._excluding(settings).match_file(file.relative_to(top))

    def _walk(self, folder: Path) -> Iterator[Path]:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        for entry in entries:
            # A link may lead out of the project, where nothing should be fixed.
            if entry.name.startswith(".") or entry.is_symlink():
                continue
            path = folder / entry.name
            if entry.is_dir():
                if not self._ignores(path, "/") and not self._is_foreign(path):
                    yield from self._walk(path)
            elif entry.is_file() and _is_a_document(path) and not self._ignores(path, ""):
                yield path

    def _is_foreign(self, folder: Path) -> bool:
        """Excluded, a virtual environment, or a repository of its own."""
        settings = self.settings(folder.parent)
        top = settings.file.parent if settings.file else folder.parent
        name = folder.relative_to(top).as_posix() + "/"
        is_apart = any((folder / sign).exists() for sign in (".git", "pyvenv.cfg"))
        return is_apart or self._excluding(settings).match_file(name)

    def _ignores(self, path: Path, ending: str) -> bool:
        for folder, rules in self._ignoring(path.parent):
            verdict = rules.check_file(path.relative_to(folder).as_posix() + ending).include
            if verdict is not None:
                return verdict
        return False

    def _settings(self, folder: Path) -> Settings:
        parent = _parent(folder)
        return settings_in(folder) or (self.settings(parent) if parent else DEFAULTS)

    def _read_ignoring(self, folder: Path) -> Rules:
        own = tuple(
            (folder, _rules(file.read_text("utf-8-sig", "surrogateescape").splitlines()))
            for file in (folder / ".gitignore", folder / ".git/info/exclude")
            if file.is_file()
        )
        parent = _parent(folder)
        return own + (self._ignoring(parent) if parent else ())


def _parent(folder: Path) -> Path | None:
    return next(islice(folders_above(folder), 1, None), None)


def _is_a_document(path: Path) -> bool:
    return kind_of(path) in _KINDS_IN_FOLDERS and not is_packed(path)


def is_packed(path: str | Path) -> bool:
    return Path(path).suffix.lower() in (".gz", ".xz", ".bz2")


def _excluding(settings: Settings) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines([*_EXCLUDED, *settings.exclude])
    except ValueError as error:
        raise InputError(f"{settings.file}: exclude has a bad pattern. {error}") from error


def _rules(lines: Iterable[str]) -> GitIgnoreSpec:
    # To Git, "a/**" is what a holds. pathspec would match a itself, hiding what "!" takes back.
    patterns = (line + "/*" if line.endswith("/**") else line for line in lines)
    return GitIgnoreSpec.from_lines(filter(_is_a_pattern, patterns))


def _is_a_pattern(line: str) -> bool:
    """Git passes over a pattern that it cannot read."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True
