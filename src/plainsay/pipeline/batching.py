"""Running a stage over a stream of inputs in flat memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from plainsay.errors import InputError

In = TypeVar("In")
Checked = TypeVar("Checked")
Out = TypeVar("Out")

_BATCH_CHARACTERS = 100_000
_BATCH_ITEMS = 1024


def run_batched(
    items: Iterable[In],
    check: Callable[[In], Checked],
    size: Callable[[Checked], int],
    run: Callable[[Sequence[Checked]], Iterable[Out]],
    keep_going: bool,
) -> Iterator[Out | InputError]:
    """Check each item, run the good ones in batches, and yield the results in order."""
    if isinstance(items, str):
        raise InputError("Expected several inputs, not one string. Put it in a list.")
    waiting: list[Checked | InputError] = []
    characters = 0

    def flush() -> Iterator[Out | InputError]:
        good = [item for item in waiting if not isinstance(item, InputError)]
        results = iter(run(good) if good else ())
        for item in waiting:
            if isinstance(item, InputError) and not keep_going:
                raise item
            yield item if isinstance(item, InputError) else next(results)
        waiting.clear()

    for item in items:
        try:
            waiting.append(checked := check(item))
            characters += size(checked)
        except InputError as error:
            waiting.append(error)
        if characters >= _BATCH_CHARACTERS or len(waiting) >= _BATCH_ITEMS:
            yield from flush()
            characters = 0
    yield from flush()
