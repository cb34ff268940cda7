"""Numbers and dates as places on an axis."""

import re
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache

from plainsay.errors import InputError

_NUMBER = re.compile(r"[-+]?(\d{1,15}(\.\d*)?|\.\d+)([eE][-+]?\d\d?)?")
_NOT_GIVEN = re.compile(r"|n/?a|nan|null|none|unknown|n\.?d\.?|[-–—?.]", re.IGNORECASE)
_TIME_OF_DAY = re.compile(r"[T ]\d\d?:\d\d.*")
_DATE_FORMS = (
    *("%Y %m %d", "%Y %m", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%B %Y", "%b %Y"),
    *("%d %b %y", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y"),
)


class AmbiguousDateError(InputError):
    """Nothing in a column says whether its days or its months come first."""


def positions_of(labels: Iterable[str]) -> dict[str, float]:
    """Each label as a number, or a date as a year with a fraction. Empty if any is neither.

    Labels that stand for a missing value, such as "n/a", are left out.
    """
    given = [label for label in labels if not _NOT_GIVEN.fullmatch(label)]
    if all(map(_NUMBER.fullmatch, given)):
        return {label: float(label) for label in given}
    if not all(map(_readings, given)):
        return {}
    # A column is written in one way, so a single 31/01 settles how to read 01/02.
    orders = [order for order in (0, 1) if all(order in _readings(label) for label in given)]
    scales = [{label: _readings(label)[order] for label in given} for order in orders]
    if len(scales) == 2 and scales[0] != scales[1]:
        doubtful = next(label for label in given if scales[0][label] != scales[1][label])
        raise AmbiguousDateError(
            f"The date {doubtful!r} may have its day or its month first. Write dates as 2024-01-31."
        )
    return scales[0] if scales else {}


def are_dates(labels: Iterable[str]) -> bool:
    """Of labels that have positions, whether those are in years."""
    return not all(map(_NUMBER.fullmatch, labels))


@lru_cache(maxsize=100_000)
def _readings(label: str) -> dict[int, float]:
    """A date as read with its day first (0), and with its month first (1)."""
    if len(label) > 40 or not re.search(r"\d", label):
        return {}
    plain = re.sub(r"(?<=\d)(st|nd|rd|th)\b|[-/.,]", " ", _TIME_OF_DAY.sub("", label))
    readings: dict[int, float] = {}
    for form in _DATE_FORMS:
        try:
            day = datetime.strptime(" ".join(plain.split()), form)
        except ValueError:
            continue
        days = datetime(day.year, 12, 31).timetuple().tm_yday
        year = day.year + (day.timetuple().tm_yday - 1) / days
        if not form.startswith(("%d %m", "%m %d")):
            return {0: year, 1: year}
        readings.setdefault(int(form.startswith("%m")), year)
    return readings
