"""A rewrite as a patch that `git apply` and `patch -p1` take."""

import difflib
import io
import os
import re
from dataclasses import replace
from pathlib import Path

from plainsay.errors import InputError
from plainsay.formats.sources import TABLE_KINDS, Source
from plainsay.lint.linter import Linter
from plainsay.lint.walking import is_packed

_NEEDS_QUOTES = re.compile(rb'[\x00-\x1f"\\\x7f]')


def can_patch(source: Source) -> bool:
    return source.kind not in ("docx", "pdf", *TABLE_KINDS) and not is_packed(source.name)


def patch_for(linter: Linter, source: Source) -> bytes:
    """In the file's own encoding and line ends, with its path from the working folder."""
    if not can_patch(source):
        raise InputError(f"{source.name} is not a text document, so a patch cannot change it.")
    path = Path(source.name).resolve()
    if not path.is_relative_to(Path.cwd()):
        raise InputError(f"{source.name} is outside this folder. Run --diff from one above it.")
    old = source.read_bytes()
    new = linter.rewrite(replace(source, content=old))
    name = os.fsencode(path.relative_to(Path.cwd()).as_posix())
    # Git ends a line only at a line feed.
    before, after = io.BytesIO(old).readlines(), io.BytesIO(new).readlines()
    lines = difflib.diff_bytes(
        difflib.unified_diff, before, after, _quoted(b"a/" + name), _quoted(b"b/" + name)
    )
    ending = b"\n\\ No newline at end of file\n"
    return b"".join(line if line.endswith(b"\n") else line + ending for line in lines)


def _quoted(name: bytes) -> bytes:
    if _NEEDS_QUOTES.search(name):
        return b'"%s"' % _NEEDS_QUOTES.sub(lambda found: b"\\%03o" % ord(found[0]), name)
    return name + b"\t" if b" " in name else name
