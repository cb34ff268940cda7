"""The record of a job's finished rows, from which an interrupted job resumes."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from plainsay.errors import InputError

_VERSION = 1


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
    lock = filelock.FileLock(output.with_name(f".{output.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout as error:
        raise InputError(f"Another plainsay is writing {output}.") from error
    is_spent = False
    try:
        if restart:
            path.unlink(missing_ok=True)
        with path.open("a+b") as file:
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
            Path(lock.lock_file).unlink()


def _digest(content: Any) -> str:
    return hashlib.blake2b(json.dumps(content, default=str).encode(), digest_size=8).hexdigest()
