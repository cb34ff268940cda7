"""The record of a job's finished rows, from which an interrupted job resumes."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

from plainsay.errors import InputError
from plainsay.formats.tables.json_values import dump_json
from plainsay.jobs.outputs import needing_space

_VERSION = 1
_OPENING = b'{"plainsay_journal":'


class Journal:
    """A header with the job's settings, then a line for each input: its digest and its outcome.

    Inputs are matched by content, so a job resumes from a pipe too, and notices a changed file.
    """

    def __init__(self, path: Path, file: IO[bytes], settings: dict[str, Any]) -> None:
        self.path = path
        self.count = 0
        self._file = file
        # Only a digest of the settings is kept, as an address among them may hold a password.
        header = json.dumps({"plainsay_journal": _VERSION, "settings": _digest(settings)}).encode()
        file.seek(0)
        found = file.readline()
        self._start = end = len(header) + 1
        for line in file:
            if line.endswith(b"\n"):  # A kill can cut the last line short.
                self.count, end = self.count + 1, end + len(line)
        if not self.count:
            file.truncate(0)
            file.write(header + b"\n")
        elif found.rstrip() != header:
            raise self._mismatch("with other options or models")
        else:
            file.truncate(end)

    def skip_done(self, inputs: Iterator[Any]) -> Iterator[str]:
        """Take each finished input from `inputs`, and yield its outcome."""
        for digest, outcome in self._entries():
            if digest != _digest(next(inputs, None)):
                raise self._mismatch("on other input")
            yield outcome

    def add(self, content: Any, outcome: str) -> None:
        self._file.write(f"{_digest(content)} {outcome}\n".encode())
        self._file.flush()
        self.count += 1

    def outcomes(self) -> Iterator[str]:
        return (outcome for _, outcome in self._entries())

    def _entries(self) -> Iterator[list[str]]:
        self._file.seek(self._start)
        return (line.decode(errors="replace").rstrip("\n").split(" ", 1) for line in self._file)

    def _mismatch(self, how: str) -> InputError:
        return InputError(
            f"{self.path} holds {self.count:,} results of an unfinished job that ran {how}. "
            "Run that job again to finish it, or add --restart to discard them."
        )


@contextmanager
def open_journal(output: Path, settings: dict[str, Any], restart: bool) -> Iterator[Journal]:
    """The journal lies beside the output, and is removed when the block ends without an error."""
    import filelock

    path = output.with_name(output.name + ".partial")
    lock_path = output.with_name(f".{output.name}.lock")
    _check_ours(path, _OPENING)
    _check_ours(lock_path, b"")
    lock = filelock.FileLock(lock_path)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout as error:
        raise InputError(f"Another plainsay is writing {output}.") from error
    is_spent = False
    try:
        if restart:
            path.unlink(missing_ok=True)
        # It holds the user's text, so it is for no other eyes, whatever the output will be.
        private = partial(os.open, mode=0o600)
        with needing_space(output), open(path, "a+b", opener=private) as file:
            journal = Journal(path, file, settings)
            try:
                yield journal
                is_spent = True
            finally:
                is_spent = is_spent or not journal.count
    finally:
        if is_spent:
            path.unlink()
        lock.release()
        with suppress(OSError):
            lock_path.unlink()


def _check_ours(path: Path, opening: bytes) -> None:
    """A file of the user's may have the name that a job needs. One of ours may be cut short."""
    if not os.path.lexists(path):
        return
    if path.is_file() and not path.is_symlink():
        # Windows does not let a held lock be read, so an empty file is not opened.
        if not path.stat().st_size:
            return
        with path.open("rb") as file:
            if opening and opening.startswith(file.read(len(opening))):
                return
    raise InputError(
        f"{path} is in the way, and plainsay did not write it. Move it, or choose another --output."
    )


def _digest(content: Any) -> str:
    return hashlib.blake2b(dump_json(content).encode(), digest_size=8).hexdigest()
