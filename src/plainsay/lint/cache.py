"""Answers kept between runs. They hold the user's words, so the store is private and bounded."""

import hashlib
import logging
import os
import shutil
import sqlite3
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import plainsay
from plainsay.models.manifest import TENSORS, cache_folder

_FILE = "answers-v1.sqlite"
MOST_BYTES, MOST_DAYS = 200_000_000, 30
_DAY = 24 * 60 * 60
# None of these bears on an answer. A model's card has the hash of its tensors.
_UNREAD = ("__pycache__", "training", "datasets", "evaluation", "web", TENSORS)


def answers_folder() -> Path:
    return cache_folder() / "answers"


def clear() -> None:
    if answers_folder().exists():
        shutil.rmtree(answers_folder())


@cache
def program_digest() -> bytes:
    """Changes with plainsay's code, dictionary or models, or with any installed package."""
    digest = hashlib.sha256(sys.version.encode())
    for folder, folders, files in os.walk(Path(plainsay.__file__).parent):
        folders[:] = sorted(set(folders).difference(_UNREAD))
        for name in sorted(set(files).difference(_UNREAD)):
            digest.update(name.encode() + Path(folder, name).read_bytes())
    installed = {each.name for entry in sys.path for each in Path(entry).glob("*.dist-info")}
    digest.update(ascii(sorted(installed)).encode())
    return digest.digest()


class Cache:
    """A `Memory` in SQLite, for one thread at a time. If it fails, the work goes on without it.

    Args:
        folder: Where it is kept, or None to keep it in memory.
        most_bytes: Past this, the answers that were used longest ago are dropped.
    """

    def __init__(self, folder: Path | None, most_bytes: int = MOST_BYTES) -> None:
        self._path = folder / _FILE if folder else None
        self._most_bytes = most_bytes
        self._connection: sqlite3.Connection | None = None
        self._failed = False
        self._used: set[bytes] = set()

    def get(self, questions: Sequence[str]) -> dict[str, bytes]:
        found = {}
        with self._transaction() as store:
            for question in questions if store else ():
                key = _key(question)
                asked = "SELECT answer, used FROM answers WHERE key = ?"
                if store and (row := store.execute(asked, [key]).fetchone()):
                    found[question] = row[0]
                    if row[1] < time.time() - _DAY:  # A run that changes nothing writes nothing.
                        self._used.add(key)
        return found

    def put(self, answers: Mapping[str, bytes]) -> None:
        now = time.time()
        with self._transaction() as store:
            if store:
                rows = ((_key(question), now, answer) for question, answer in answers.items())
                store.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?, ?)", rows)
                self._tidy(store)

    def close(self) -> None:
        if self._connection:
            self.put({})
        if self._connection:
            self._connection.close()
            self._connection = None

    def _tidy(self, store: sqlite3.Connection) -> None:
        now = time.time()
        store.executemany(
            "UPDATE answers SET used = ? WHERE key = ?", [(now, k) for k in self._used]
        )
        self._used.clear()
        store.execute("DELETE FROM answers WHERE used < ?", [now - MOST_DAYS * _DAY])
        oldest = (
            "SELECT rowid FROM answers ORDER BY used LIMIT (SELECT count(*) / 8 + 1 FROM answers)"
        )
        while _size(store) > self._most_bytes:
            if not store.execute(f"DELETE FROM answers WHERE rowid IN ({oldest})").rowcount:
                break

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection | None]:
        try:
            if not self._connection and not self._failed:
                self._connection = _connect(self._path)
        except (sqlite3.Error, OSError) as error:
            self._give_up(error)
        if not self._connection:
            yield None
            return
        try:
            with self._connection:
                yield self._connection
        except sqlite3.Error as error:
            self._connection.close()
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        logging.getLogger("plainsay").warning(f"Going on without the cache {self._path}: {error}.")
        self._connection, self._failed = None, True
        is_damaged = type(error) is sqlite3.DatabaseError
        if is_damaged and self._path:
            self._path.unlink(missing_ok=True)


def _connect(path: Path | None) -> sqlite3.Connection:
    if path:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.touch(0o600)
    store = sqlite3.connect(path or ":memory:", timeout=10, check_same_thread=False)
    store.executescript(
        """PRAGMA secure_delete = ON;
        CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, used REAL, answer BLOB);
        CREATE INDEX IF NOT EXISTS by_use ON answers (used);"""
    )
    return store


def _size(store: sqlite3.Connection) -> int:
    pages, free, size = (
        int(store.execute(f"PRAGMA {name}").fetchone()[0])
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size


def _key(question: str) -> bytes:
    return hashlib.sha256(program_digest() + question.encode(errors="surrogatepass")).digest()
