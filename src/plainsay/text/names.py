"""Finding a column or field by its name, however the user spelled it."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

# A name, or several of which the first that is there is taken.
Wanted = str | tuple[str, ...]


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold())


def alternatives(wanted: Wanted) -> tuple[str, ...]:
    return (wanted,) if isinstance(wanted, str) else wanted


def find_column(names: Sequence[str] | Mapping[str, Any], wanted: Wanted) -> str | None:
    for alternative in alternatives(wanted):
        if alternative in names:
            return alternative
        for name in names:
            if column_key(name) == column_key(alternative):
                return name
    return None


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())
