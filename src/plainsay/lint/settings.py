"""A project's settings, from the nearest `plainsay.toml` or `[tool.plainsay]`."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from plainsay.errors import InputError
from plainsay.formats.sources import read_text
from plainsay.pipeline.glossary import Glossary
from plainsay.pipeline.options import Options

OWN_FILE, SHARED_FILE = "plainsay.toml", "pyproject.toml"
# These come with a repository that anyone may have written, so none may name a service or a model.
_NUMBERS = ("sensitivity", "caution")
_WANTED = {
    **dict.fromkeys(_NUMBERS, "a number from 0 to 1"),
    "glossary": "a file's path, in quotes",
    "keep": 'a list of terms, such as ["bear market"]',
    "prefer": 'a table of replacements, such as { roadmap = "plan" }',
    "exclude": 'a list of patterns, such as ["drafts/"]',
}


@dataclass(frozen=True, eq=False)
class Settings:
    """What a settings file says.

    Args:
        file: Where they were read, or None for the defaults.
        options: Keywords for `Interpreter`.
        exclude: Patterns, as in .gitignore, from the folder of `file`.
    """

    file: Path | None = None
    options: dict[str, Any] = field(default_factory=dict)
    exclude: tuple[str, ...] = ()


DEFAULTS = Settings()


def absolute(path: str | Path) -> Path:
    """With links among its folders followed, so that one project has one set of paths."""
    path = Path(path)
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def folders_above(folder: Path) -> Iterator[Path]:
    """An absolute folder and its parents, as far as the top of its Git repository."""
    for each in (folder, *folder.parents):
        yield each
        if (each / ".git").exists():
            return


def project_root(path: Path, settings: Settings) -> Path:
    """Where a new settings file or baseline for the file at `path` belongs."""
    *_, top = folders_above(path.parent)
    if (top / ".git").exists():
        return top
    if settings.file:
        return settings.file.parent
    here = Path.cwd()
    return here if path.is_relative_to(here) and here not in (top, Path.home()) else path.parent


def find_settings(folder: Path) -> Settings:
    """The settings nearest above an absolute folder. Those farther up are not merged in."""
    return next(filter(None, map(settings_in, folders_above(folder))), DEFAULTS)


def settings_in(folder: Path) -> Settings | None:
    for file in (folder / OWN_FILE, folder / SHARED_FILE):
        if file.is_file() and (table := _read_table(file)) is not None:
            return _checked(file, table)
    return None


def _read_table(file: Path) -> Any:
    # Another tool's file need not be valid, unless it speaks of plainsay.
    if file.name == SHARED_FILE and b"plainsay" not in file.read_bytes():
        return None
    try:
        content = tomllib.loads(read_text(file))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{file} is not valid TOML: {error}.") from error
    tools = content.get("tool")
    nested = tools.get("plainsay") if isinstance(tools, dict) else None
    return content if nested is None and file.name == OWN_FILE else nested


def _checked(file: Path, table: Any) -> Settings:
    if not isinstance(table, dict):
        raise InputError(f"{file}: tool.plainsay must be a table.")
    for name, value in table.items():
        if name not in _WANTED:
            raise InputError(f"{file}: {name!r} is not a setting. Use {', '.join(_WANTED)}.")
        if not _fits(name, value):
            raise InputError(f"{file}: {name} must be {_WANTED[name]}, not {value!r:.60}.")
    options = {name: table[name] for name in _NUMBERS if name in table}
    try:
        Options(**options)
        listed = Glossary.read(file.parent / table["glossary"]) if "glossary" in table else None
    except InputError as error:
        raise InputError(f"{file}: {error}") from error
    entries = (listed.entries if listed else {}) | table.get("prefer", {})
    entries |= dict.fromkeys(table.get("keep", ()))
    if entries:
        options["glossary"] = Glossary(
            [term for term, new in entries.items() if new is None],
            {term: new for term, new in entries.items() if new is not None},
        )
    return Settings(file, options, tuple(table.get("exclude", ())))


def _fits(name: str, value: Any) -> bool:
    if name in _NUMBERS:
        return type(value) in (int, float)
    if name == "prefer":
        return isinstance(value, dict) and all(map(_is_text, [*value, *value.values()]))
    if name == "glossary":
        return _is_text(value)
    return isinstance(value, list) and all(map(_is_text, value))


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())


def keep_term(term: str, path: Path) -> Path:
    """Add a term to `keep` in the settings of the file at `path`, and say which file has them."""
    import tomlkit  # Keeps the user's comments and layout. It is in the `lsp` extra.

    from plainsay.jobs.outputs import open_output

    settings = find_settings(path.parent)
    file = settings.file or project_root(path, settings) / OWN_FILE
    content: Any = tomlkit.parse(read_text(file) if settings.file else "")
    kept = content.get("tool", {}).get("plainsay", content).setdefault("keep", tomlkit.array())
    if term not in kept:
        kept.append(term)
        with open_output(file) as output:
            output.write(tomlkit.dumps(content).encode())
    return file
