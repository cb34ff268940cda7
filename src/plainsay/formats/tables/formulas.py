"""Which CSV cells a spreadsheet would run."""

import re

_STARTS_FORMULA = re.compile(r"\s*[=＝]")
_MAY_START_FORMULA = re.compile(r"\s*[+\-@＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)*[eE][-+]?\d+")


def is_formula(cell: str) -> bool:
    """With no letter, a cell can call no function: it is a phone number, an amount or a dash."""
    if _STARTS_FORMULA.match(cell):
        return True
    is_suspect = _MAY_START_FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return bool(is_suspect) and any(map(str.isalpha, cell))
