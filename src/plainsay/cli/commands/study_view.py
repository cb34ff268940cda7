"""A study's results, for reading in a terminal."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from plainsay.schema import Row
from plainsay.study import Agreement, Comparison
from plainsay.study.agreement import SCORE_COLUMNS
from plainsay.study.table import SIGNIFICANT, is_significant
from plainsay.study.tally import name_of

_MOST_ROWS = 120
_NAME, _DOMAINS, _WORDS = 16, 26, 14
_PARAGRAPH = 96


def comparison(found: Comparison) -> Iterator[str]:
    """Significant differences first, then the commonest."""
    table, is_trend = found.table, bool(found.design.positions)
    effect = "slope" if is_trend else "log_ratio"
    group = [] if is_trend else [found.tally.by or ""]
    figures = ["uses", "documents", "per 1,000", effect.replace("_", " "), "95% interval", "adj. p"]
    grid, shown = [["", *group, *figures, ""]], 0
    for number in table.ranked():
        if shown >= _MOST_ROWS:
            break
        name = name_of(table.counted, table.items[number])
        for row in table.rows_of(number):
            low, high = row[f"{effect}_low"], row[f"{effect}_high"]
            interval = f"{_figure(low, '-inf')} to {_figure(high, 'inf')}"
            grid.append(
                [
                    name,
                    *([] if is_trend else [row["group"]]),
                    f"{row['count']:,}",
                    f"{row['documents_with']:,}/{row['documents']:,}",
                    _figure(row["per_1000"]),
                    _figure(row[effect]),
                    "-" if low is None and high is None else interval,
                    _p(row["p_adjusted"]),
                    "*" * is_significant(row),
                ]
            )
            name, shown = "", shown + 1
    yield from _aligned(grid, 1 + len(group)) if shown else ["No metaphors were found."]
    if shown and (rest := table.columns["count"].size - shown):
        yield f"{rest:,} more rows. For them all, add --output table.csv."
    note = (
        f"* The adjusted p is below {SIGNIFICANT}. A dash means too few uses or documents to test."
    )
    for paragraph in [note, *found.method.split("\n\n")]:
        yield from ["", *textwrap.wrap(paragraph, _PARAGRAPH)]


def concordance(rows: Iterable[Row], width: int, to_screen: bool) -> Iterator[str]:
    """Each metaphor starts in the same column."""
    if to_screen and sys.stdout.isatty():
        spare = shutil.get_terminal_size().columns - _NAME - _DOMAINS - _WORDS - 5
        width = min(width, max(spare // 2, 12))
    is_empty = True
    for row in rows:
        is_empty = False
        name = row["document"] if len(row["document"]) <= _NAME else row["document"][-_NAME:]
        words = f"[{row['metaphor']}]"
        rest = (words + row["right"])[: max(width + _WORDS, len(words))]
        domains = " → ".join(filter(None, (row["source_domain"], row["target_domain"])))
        line = (
            f"{name:<{_NAME}}  {row['left'][-width:]:>{width}}{rest:<{width + _WORDS}}  {domains}"
        )
        yield line.rstrip()
    if is_empty:
        yield "No metaphors were found."


def agreement(found: Agreement) -> Iterator[str]:
    scores = [
        [row["on"], row["annotators"], f"{row['items']:,}", f"{row['agreed']:.1%}"]
        + ["-" if row[name] is None else f"{row[name]:.3f}" for name in ("kappa", "alpha")]
        for row in found.scores
    ]
    yield from _aligned([list(SCORE_COLUMNS), *scores], 2)
    yield from ["", f"Disagreements: {len(found.disagreements):,}"]
    for row in found.disagreements:
        said = ", ".join(f"{name}: {row[name]}" for name in found.annotators if row[name])
        yield from ["", f"{row['document']}: {row['left']}[{row['words']}]{row['right']}"]
        yield f"  {row['on']}  {said}"
        if row["notes"]:
            yield f"  notes  {' '.join(row['notes'].split())}"


def _figure(value: float | None, missing: str = "-") -> str:
    if value is None:
        return missing
    return f"{value:.2f}" if abs(value) >= 0.1 or not value else f"{value:.2g}"


def _p(value: float | None) -> str:
    return "-" if value is None else "<0.001" if value < 0.001 else f"{value:.3f}"


def _aligned(grid: Sequence[Sequence[str]], names: int) -> Iterator[str]:
    """The first columns hold `names`, and the rest figures."""
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    for cells in grid:
        padded = (
            cell.ljust(widths[at]) if at < names else cell.rjust(widths[at])
            for at, cell in enumerate(cells)
        )
        yield "  ".join(padded).rstrip()
