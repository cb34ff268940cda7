"""Progress and problems, on standard error."""

import sys
import threading
import time
from types import TracebackType

from plainsay.cli.view import printable
from plainsay.formats.output.row_result import RowResult

_TERMINAL_SECONDS, _LOG_SECONDS = 1.0, 15.0
_WAITING = "Working [{elapsed}]"
_COUNT = "{n} done [{elapsed}{postfix}]"
_BAR = "{l_bar}{bar}| {n}/{total} [{elapsed}<{remaining}{postfix}]"


class Progress:
    """A status line that a terminal redraws each second, and a log gets four times a minute.

    A thread draws it, so that it moves while one long document is being worked on.
    """

    def __init__(self, *, quiet: bool, total: int | None = None) -> None:
        self.done = self.failed = self.words = 0
        self._total = total
        self._resumed = 0
        self._quiet = quiet
        self._started = time.monotonic()
        self._stopped = threading.Event()
        self._drawing = threading.Lock()
        self._width = 0

    def __enter__(self) -> "Progress":
        if not self._quiet:
            threading.Thread(target=self._draw, daemon=True).start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self.hide()

    def count(self, result: RowResult, *, resumed: bool = False) -> None:
        self.done += 1
        self._resumed += resumed
        self.words += 0 if resumed else len(result.text.split())
        if result.problem:
            self.failed += 1
            self.say(result.problem)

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
            line = tqdm.format_meter(
                self.done,
                self._total,
                elapsed,
                ncols=78 if on_terminal else None,
                ascii=True,
                initial=self._resumed,
                postfix=f"{self.words / elapsed:,.0f} words/s",
                bar_format=(_BAR if self._total else _COUNT) if self.done else _WAITING,
            )
            with self._drawing:
                # A model's first download draws its own bar, which this one would overwrite.
                if not self._stopped.is_set() and not getattr(tqdm, "_instances", None):
                    self._erase()
                    print(line, end="" if on_terminal else "\n", file=sys.stderr, flush=True)
                    self._width = len(line) if on_terminal else 0
