"""The HTML report: one file, with no scripts and no outside assets."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import PurePath
from typing import IO, Any

import jinja2

from plainsay.formats.output.row_result import RowResult
from plainsay.formats.output.tally import Rate, Tally, rates_along
from plainsay.highlight import STYLE, highlight
from plainsay.results import Metaphor
from plainsay.text.names import find_column, is_blank

# The counts cover everything. What is shown is capped, so that a browser can open the page.
_MOST_TEXTS, _MOST_CHARACTERS = 1000, 2_000_000
_MOST_GROUPS, _MOST_COMMON, _MOST_PROBLEMS = 100, 20, 50
_PARTS, _FEWEST_WORDS_TO_PART = 10, 1000
_WRAPPED_LINE = re.compile(r"(?<=[^\s.!?:\"”])[ \t]*(?:\r\n?|\n)(?=[^\s\-*•\d])")
_SORTABLE = re.compile(r"-?\d+(\.\d+)?|\d{4}-\d\d.*")
_BLANK = "(blank)"


@dataclass(frozen=True)
class _Shown:
    label: str
    group: str
    text: str
    metaphors: list[Metaphor]
    is_document: bool

    @property
    def html(self) -> str:
        # Spaces take the place of hard wraps, one for one, so the offsets hold.
        flowing = _WRAPPED_LINE.sub(lambda wrap: " " * len(wrap[0]), self.text)
        marks = map(Metaphor.as_highlight, self.metaphors)
        return re.sub(r"[\r\n]\s*", "<p></p>", highlight(flowing, marks, style=False))


def write_report(
    file: IO[bytes], results: Iterable[RowResult], versions: dict[str, str], by: str | None = None
) -> None:
    """Rates are charted by the column `by`, or else by document."""
    tally, shown, problems = Tally(), list[_Shown](), list[str]()
    sources: dict[str, None] = {}
    failed = left_out = characters = 0
    for result in results:
        sources[result.source] = None
        if result.problem:
            failed += 1
            if failed <= _MOST_PROBLEMS:
                problems.append(result.problem)
            continue
        text, metaphors, group = result.text, result.metaphors, _group(result, by)
        tally.add(text, metaphors, group, result.place)
        if metaphors or result.is_document or result.place == result.source:
            if len(shown) < _MOST_TEXTS and characters < _MOST_CHARACTERS:
                is_document = result.is_document or result.place == result.source
                shown.append(_Shown(result.place, group, text, metaphors, is_document))
                characters += len(text)
            else:
                left_out += 1
    folder = _shared_folder(sources)
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["number"] = "{:,}".format
    environment.filters["short"] = lambda name: name.removeprefix(folder + os.sep)
    template = files(__package__).joinpath("report.html.jinja").read_text("utf-8")
    page = environment.from_string(template).generate(
        title=PurePath(next(iter(sources)) if len(sources) == 1 else folder).name,
        tally=tally,
        commonest=tally.commonest(_MOST_COMMON),
        chart=_chart(tally, shown, by),
        by=by,
        shown=shown,
        left_out=left_out,
        explained=any(metaphor.meaning for each in shown for metaphor in each.metaphors),
        problems=problems,
        failed=failed,
        versions=versions,
        highlight_style=STYLE,
    )
    file.writelines(part.encode(errors="replace") for part in page)


def _shared_folder(names: Iterable[str]) -> str:
    try:
        return os.path.commonpath([PurePath(name).parent for name in names])
    except ValueError:
        return ""


def _group(result: RowResult, by: str | None) -> str:
    name = find_column(result.fields, by) if by else None
    if name is None:
        return result.source if by is None or find_column(["source"], by) else _BLANK
    value = result.fields[name]
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return _BLANK if is_blank(value) else str(value).strip().removesuffix(" 00:00:00")


def _chart(tally: Tally, shown: list[_Shown], by: str | None) -> dict[str, Any] | None:
    """Numbers and dates keep their order. Other groups are ranked by rate."""
    groups: dict[str, Rate] = tally.groups
    if by is None and len(groups) < 2:
        if tally.total.texts != 1 or not shown or tally.total.words < _FEWEST_WORDS_TO_PART:
            return None
        bars = list(rates_along(shown[0].text, shown[0].metaphors, _PARTS).items())
        return {"title": "through the text", "bars": bars, "is_series": True, "left_out": 0}
    bars = sorted(groups.items(), key=lambda bar: -bar[1].words)[:_MOST_GROUPS]
    is_series = all(_SORTABLE.fullmatch(label) or label == _BLANK for label, _ in bars)
    bars.sort(key=lambda bar: _position(bar[0]) if is_series else (-bar[1].per_thousand, ""))
    return {
        "title": f"by {by or 'document'}",
        "bars": bars,
        "is_series": is_series and len(bars) > 5,
        "left_out": len(groups) - len(bars),
    }


def _position(label: str) -> tuple[float, str]:
    try:
        return float(label), ""
    except ValueError:
        return float("inf"), label
