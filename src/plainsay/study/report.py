"""The HTML report: one file, with no scripts and no outside assets."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from importlib.util import find_spec
from pathlib import PurePath
from typing import IO, Any, NamedTuple
from urllib.parse import quote

import jinja2
import numpy as np

from plainsay.formats.output.row_result import RowResult
from plainsay.highlight import STYLE, highlight
from plainsay.results import Metaphor
from plainsay.schema import Row, load
from plainsay.study import charts
from plainsay.study.comparison import Comparison
from plainsay.study.corpus import Provenance
from plainsay.study.drawing import Drawing
from plainsay.study.examples import Examples
from plainsay.study.marked import Marked, count_of
from plainsay.study.method import describe_method
from plainsay.study.scales import AmbiguousDateError
from plainsay.study.selection import Selection
from plainsay.study.table import Design, Table, is_significant
from plainsay.study.tally import Counted, Item, Tally, name_of

# The counts cover everything. What is shown is capped, so that a browser can open the page.
_MOST_TEXTS, _MOST_CHARACTERS = 1000, 2_000_000
_MOST_BARS, _MOST_COMMON, _MOST_TABLE_ROWS, _MOST_GROUPS_TESTED = 100, 20, 400, 300
_PARTS, _FEWEST_WORDS_TO_PART = 10, 1000
_WRAPPED_LINE = re.compile(r"(?<=[^\s.!?:\"”])[ \t]*(?:\r\n?|\n)(?=[^\s\-*•\d])")
_HEADINGS: dict[Counted, str] = {
    "source": "Source domains",
    "target": "Target domains",
    "mapping": "Mappings",
    "lemma": "Lemmas",
}


@dataclass(frozen=True)
class _Shown:
    marked: Marked
    group: str

    @property
    def html(self) -> str:
        # Spaces take the place of hard wraps, one for one, so the offsets hold.
        flowing = _WRAPPED_LINE.sub(lambda wrap: " " * len(wrap[0]), self.marked.text)
        marks = (load(Metaphor, mark).as_highlight() for mark in self.marked.marks)
        return re.sub(r"[\r\n]\s*", "<p></p>", highlight(flowing, marks, style=False))


class _Bar(NamedTuple):
    label: str
    metaphors: int
    words: int

    @property
    def rate(self) -> float:
        return 1000 * self.metaphors / max(self.words, 1)


class _Chart(NamedTuple):
    """Drawn twice, as a wide chart shrunk to a phone could not be read."""

    wide: str
    narrow: str
    download: str

    @classmethod
    def of(cls, draw: Callable[[int], Drawing]) -> "_Chart":
        wide = draw(charts.WIDE)
        download = f"data:image/svg+xml;charset=utf-8,{quote(wide.file(), safe='')}"
        return cls(wide.inline(), draw(charts.NARROW).inline(), download)


def write_report(
    file: IO[bytes], results: Iterable[RowResult], settings: Row, by: str | None = None
) -> None:
    """The report of `find` or `explain`, charted by the column `by`, or else by document."""
    tally, provenance, shown = Tally(by), Provenance([settings]), list[_Shown]()
    counted: Counted = "source" if settings.get("domains") else "lemma"
    examples, left_out, characters = Examples(counted), 0, 0
    for result in results:
        provenance.sources[result.source] = None
        if result.problem:
            provenance.add_problem(result.problem)
            continue
        marked = _as_marked(result)
        group = tally.add(marked)
        examples.add(marked, group)
        if marked.marks or marked.is_document:
            if len(shown) < _MOST_TEXTS and characters < _MOST_CHARACTERS:
                shown.append(_Shown(marked, group))
                characters += len(marked.text)
            else:
                left_out += 1
    design = Design.of(tally, trend=False)
    with suppress(AmbiguousDateError):  # The work is done, so such dates are taken as names.
        design = Design.of(tally)
    is_few = design.positions or len(design.groups) <= _MOST_GROUPS_TESTED
    is_compared = by and is_few and len(design.groups) > 1
    least, tested = 5 * (counted == "lemma"), find_spec("scipy") is not None
    study = Comparison(tally, design, counted, Selection(), provenance, examples, least, tested)
    page = render_report(study, study.table if is_compared else None, shown, left_out)
    file.writelines(part.encode(errors="replace") for part in page)


def _as_marked(result: RowResult) -> Marked:
    is_document = result.is_document or result.place == result.source
    own = {} if is_document else {k: v for k, v in result.fields.items() if k != result.column}
    text, marks = result.text, result.added["metaphors"]
    return Marked(result.source, result.place, own, text, marks, len(text.split()), 0, is_document)


def render_report(
    study: Comparison, table: Table | None, shown: Sequence[_Shown] = (), left_out: int = 0
) -> Iterator[str]:
    """The page, in pieces. With no `table`, no groups are compared."""
    tally, sources = study.tally, study.provenance.sources
    folder = _shared_folder(sources)
    title = PurePath(next(iter(sources)) if len(sources) == 1 else folder).name
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {
        "number": "{:,}".format,
        "counted": count_of,
        "short": lambda name: name.removeprefix(folder + os.sep).removeprefix(f"{title}, "),
    }
    environment.tests["significant"] = is_significant
    template = files(__package__).joinpath("report.html.jinja").read_text("utf-8")
    links, lemmas = _Links(study.examples), _uses(tally, "lemma")
    return environment.from_string(template).generate(
        title=title,
        study=study,
        tally=tally,
        total=_Bar("", tally.metaphors, int(tally.words.sum())),
        compared=_compared(table, links) if table and table.counted != "all" else None,
        rates=_rates(study, table is not None, shown),
        heat_map=_heat_map(tally, links) if tally.has_domains else None,
        different=len(lemmas),
        commonest=list(lemmas.items())[:_MOST_COMMON],
        lines=links.sections(),
        shown=shown,
        left_out=left_out,
        explained=bool(study.examples.meanings),
        method=describe_method(study, table),
        highlight_style=STYLE,
    )


class _Links:
    """Gives an anchor to each item that a chart or a table shows, to lead to its lines."""

    def __init__(self, examples: Examples) -> None:
        self._examples = examples
        self._anchors: dict[tuple[Counted, Item], str] = {}

    def to(self, counted: Counted) -> charts.Anchor:
        def anchor(item: Item) -> str | None:
            if not self._examples.lines(counted, item):
                return None
            return self._anchors.setdefault((counted, item), f"lines-{len(self._anchors)}")

        return anchor

    def sections(self) -> dict[str, list[tuple[str, str, Any]]]:
        sections: dict[str, list[tuple[str, str, Any]]] = {}
        for (counted, item), anchor in sorted(self._anchors.items()):
            entry = anchor, name_of(counted, item), self._examples.lines(counted, item)
            sections.setdefault(_HEADINGS[counted], []).append(entry)
        return {name: sections[name] for name in _HEADINGS.values() if name in sections}


def _uses(tally: Tally, counted: Counted) -> dict[Item, int]:
    counts = tally.counts(counted)
    return dict(zip(counts.items, map(int, counts.total(counts.uses)), strict=True))


def _compared(table: Table, links: _Links) -> Row | None:
    if not table.items:
        return None
    anchor, listed = links.to(table.counted), list[Row]()
    for number in table.ranked():
        if len(listed) >= _MOST_TABLE_ROWS:
            break
        item = table.items[number]
        named = {"name": name_of(table.counted, item), "anchor": anchor(item)}
        listed += [row | named for row in table.rows_of(number)]
    return {
        "heading": _HEADINGS[table.counted],
        "chart": _Chart.of(lambda width: charts.main_chart(table, width, anchor)),
        "rows": listed,
        "is_cut": len(listed) < table.columns["count"].size,
        "charted": len(charts.charted(table)),
        "table": table,
    }


def _heat_map(tally: Tally, links: _Links) -> _Chart:
    uses = _uses(tally, "mapping")
    return _Chart.of(lambda width: charts.heat_map(uses, width, links.to("mapping")))


def _rates(study: Comparison, is_compared: bool, shown: Sequence[_Shown]) -> Row | None:
    """All metaphors together. Numbers and dates keep their order, and other groups are ranked."""
    tally, counts = study.tally, study.tally.counts("all")
    if tally.by is None and len(tally.groups) < 2:
        if tally.texts != 1 or not shown or shown[0].marked.words < _FEWEST_WORDS_TO_PART:
            return None
        return {"title": "through the text", "bars": list(_along(shown[0].marked))}
    group_of, size = tally.group_of, len(tally.groups)
    uses = np.bincount(group_of[counts.document], counts.uses, size)
    words = np.bincount(group_of, tally.words, size)
    bars = [_Bar(*bar) for bar in zip(tally.groups, map(int, uses), map(int, words), strict=True)]
    bars = sorted(bars, key=lambda bar: -bar.words)[:_MOST_BARS]
    order = {name: at for at, name in enumerate(study.design.groups) if study.design.is_ordered}
    bars.sort(key=lambda bar: (order.get(bar.label, size), -bar.rate))
    rates: Row = {"title": f"by {tally.by or 'document'}", "bars": bars, "rest": size - len(bars)}
    if is_compared and (study.design.positions or size <= _MOST_GROUPS_TESTED):
        design = Design.of(tally, trend=bool(study.design.positions))
        table = Table(counts, "all", design, tested=study.tested)
        rates["rows"] = {row.get("group"): row for row in table.rows()}
        if design.positions:
            rates["chart"] = _Chart.of(lambda width: charts.main_chart(table, width))
    return rates


def _along(marked: Marked) -> Iterator[_Bar]:
    for part in range(_PARTS):
        start, end = (len(marked.text) * each // _PARTS for each in (part, part + 1))
        inside = sum(start <= mark["start"] < end for mark in marked.marks)
        label = f"{100 * part // _PARTS}–{100 * (part + 1) // _PARTS}%"
        yield _Bar(label, inside, len(marked.text[start:end].split()))


def _shared_folder(names: Iterable[str]) -> str:
    try:
        return os.path.commonpath([PurePath(name).parent for name in names])
    except ValueError:
        return ""
