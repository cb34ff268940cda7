"""Progress and problems, on standard error."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from plainsay.cli.view import printable
from plainsay.formats.output.row_result import RowResult
from plainsay.jobs.job import Progress
from plainsay.jobs.outputs import is_stream
from plainsay.models.manifest import DEEP_PROGRESS, PREPARING

_TERMINAL_SECONDS, _LOG_SECONDS = 1.0, 15.0
_INTERRUPTED = 130
_WAITING = "Working [{elapsed}]"
_READING = "Reading deeply [{elapsed}{postfix}]"
_COUNT = "{n} done [{elapsed}{postfix}]"
_BAR = "{l_bar}{bar}| {n}/{total} [{elapsed}<{remaining}{postfix}]"


class StatusLine(Progress):
    """A status line that a terminal redraws each second, and a log gets four times a minute.

    A thread draws it, so that it moves while one long document is being worked on.
    """

    def __init__(self, *, quiet: bool) -> None:
        super().__init__()
        self.wants_total = not quiet and sys.stderr.isatty()
        self._words = self._resumed = 0
        self._quiet = quiet
        self._started = time.monotonic()
        self._stopped = threading.Event()
        self._drawing = threading.Lock()
        self._width = 0

    @contextmanager
    def drawing(self, journal_of: Path | None) -> Iterator[None]:
        """Draw while a job runs. If it is stopped, it can resume that output."""
        if not self._quiet:
            threading.Thread(target=self._draw, daemon=True).start()
        try:
            yield
        except KeyboardInterrupt:
            resumes = self.done and not is_stream(journal_of)
            self.say("Stopped." + " Run the same command again to resume." * bool(resumes))
            sys.exit(_INTERRUPTED)
        finally:
            self.hide()

    @contextmanager
    def reporting(self, output: Path | None, resumes: bool = True) -> Iterator[None]:
        """Draw while a job runs, then say how it ended and set the exit status."""
        with self.drawing(output if resumes else None):
            yield
        if self.failed:
            cut = ", ".join(self.unfinished)
            rest = f"The end of {cut} was not read." if cut else "The rest were done."
            self.say(f"{self.failed:,} of {self.done:,} failed. {rest}")
            sys.exit(1)
        if not self._quiet and not is_stream(output):
            self.say(f"Wrote {output}.")

    @property
    def found_no_text(self) -> bool:
        return bool(self.done) and not (self._words or self._resumed or self.failed)

    def count(self, result: RowResult, *, resumed: bool = False) -> None:
        self._resumed += resumed
        self._words += 0 if resumed else len(result.text.split())
        super().count(result, resumed=resumed)

    def add(self, words: int | None) -> None:
        """Count a text that has no result of its own. One with no `words` failed."""
        self.done += 1
        self.failed += words is None
        self._words += words or 0

    def say(self, message: str) -> None:
        with self._drawing:
            self._erase()
            print(printable(message), file=sys.stderr, flush=True)

    def hide(self) -> None:
        with self._drawing:
            self._stopped.set()
            self._erase()

    def _erase(self) -> None:
        if self._width:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)
            self._width = 0

    def _draw(self) -> None:
        from tqdm import tqdm

        on_terminal = sys.stderr.isatty()
        while not self._stopped.wait(_TERMINAL_SECONDS if on_terminal else _LOG_SECONDS):
            elapsed = time.monotonic() - self._started
            deep, waiting = DEEP_PROGRESS.text, _READING if DEEP_PROGRESS.text else _WAITING
            line = tqdm.format_meter(
                self.done,
                self.total,
                elapsed,
                ncols=78 if on_terminal else None,
                ascii=True,
                initial=self._resumed,
                postfix=deep or f"{self._words / elapsed:,.0f} words/s",
                bar_format=(_BAR if self.total else _COUNT) if self.done else waiting,
            )
            with self._drawing:
                # A model's first download draws its own bar, which this one would overwrite.
                if not self._stopped.is_set() and not PREPARING.is_set():
                    self._erase()
                    print(line, end="" if on_terminal else "\n", file=sys.stderr, flush=True)
                    self._width = len(line) if on_terminal else 0
