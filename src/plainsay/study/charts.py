"""A study's charts: rates by group, trends, and sources against targets."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta

import numpy as np

from plainsay.study.drawing import CHARACTER, COLOURS, Drawing, clipped, scale, ticks
from plainsay.study.examples import MOST_GROUPS_SHOWN
from plainsay.study.scales import are_dates
from plainsay.study.statistics import Sample
from plainsay.study.table import SIGNIFICANT, Table, is_significant
from plainsay.study.tally import Item, name_of

WIDE, NARROW = 720, 330
Anchor = Callable[[Item], str | None]
_MOST_ROWS, _MOST_PANELS, _MOST_POINTS = 16, 12, 20
_DOCUMENTS_A_POINT = 8
_STAR = f"* adjusted p < {SIGNIFICANT}"


def charted(table: Table) -> list[int]:
    """The places of the items that the chart has room for, commonest first."""
    return sorted(table.ranked()[: _MOST_PANELS if table.design.positions else _MOST_ROWS])


def main_chart(table: Table, width: int = WIDE, anchor: Anchor = lambda item: None) -> Drawing:
    draw = _trends if table.design.positions else _intervals
    intervals = ", with 95% intervals" * ("p" in table.columns)
    drawing = Drawing(width, f"Uses per 1,000 {table.design.per}{intervals}")
    if table.items:
        draw(drawing, table, anchor)
    drawing.text(width / 2, drawing.height + 10, drawing.title, "middle")
    drawing.height += 22
    if any(is_significant(row) for number in charted(table) for row in table.rows_of(number)):
        drawing.notes.append(_STAR)
    if drawing.notes:
        drawing.text(
            width / 2, drawing.height + 4, "; ".join(drawing.notes), "middle", font_size="11"
        )
        drawing.height += 16
    return drawing


def _intervals(drawing: Drawing, table: Table, anchor: Anchor) -> None:
    sizes = table.columns[table.design.per][0]
    groups = sorted(np.argsort(-sizes, stable=True)[:MOST_GROUPS_SHOWN].tolist())
    rows = {at: [table.rows_of(at)[group] for group in groups] for at in charted(table)}
    names = {at: name_of(table.counted, table.items[at]) for at in rows}
    left = min(max(map(len, names.values())) * CHARACTER + 20, drawing.width * 0.4)
    top = _legend(drawing, [table.design.groups[group] for group in groups], left)
    if hidden := len(sizes) - len(groups):
        drawing.text(left, top, f"and {hidden:,} smaller groups", font_size="11")
        top += 14
    cells = [row for each in rows.values() for row in each]
    highest = _top([row["per_1000"] for row in cells], [row["per_1000_high"] for row in cells])
    x, step = scale(0, highest, left, drawing.width - 20), 10 * len(groups) + 12
    bottom = top + step * len(rows)
    for tick in ticks(0, highest, drawing.width // 90 + 1):
        drawing.line(x(tick), top, x(tick), bottom)
        drawing.text(x(tick), bottom + 11, f"{tick:g}", "middle")
    for place, (at, of_groups) in enumerate(rows.items()):
        y = top + step * place
        if place % 2 == 0:
            drawing.add("rect", x=0, y=y, width=drawing.width, height=step, fill_opacity=".04")
        weight = "bold" if any(map(is_significant, of_groups)) else "normal"
        with drawing.about(names[at], anchor(table.items[at])):
            label = clipped(names[at], left - 12)
            drawing.text(left - 10, y + step / 2, label, "end", font_weight=weight)
        for series, row in enumerate(of_groups):
            middle, end = y + 11 + 10 * series, row["per_1000_high"] or row["per_1000"]
            with drawing.about(f"{row['group']}: {row['per_1000']:.3g} ({row['count']:,} uses)"):
                if row["per_1000_high"]:
                    drawing.line(x(row["per_1000_low"]), middle, x(end), middle, COLOURS[series])
                if end > highest:
                    arrow = f"M{x(end):.1f} {middle - 3:.1f}l5 3l-5 3z"
                    drawing.add("path", d=arrow, fill=COLOURS[series])
                drawing.point(x(row["per_1000"]), middle, series)
            if is_significant(row) and (len(groups) > 2 or row["log_ratio"] > 0):
                drawing.text(x(end) + 7, middle + 3, "*", font_size="16")
    drawing.height = bottom + 22


def _legend(drawing: Drawing, names: Sequence[str], left: float) -> float:
    """Returns where it ends."""
    x, y = left, 12
    for series, name in enumerate(names):
        label = clipped(name, drawing.width - left - 16)
        if x > left and x + 16 + CHARACTER * len(label) > drawing.width:
            x, y = left, y + 17
        drawing.point(x + 4, y, series)
        drawing.text(x + 13, y, label)
        x += CHARACTER * len(label) + 32
    return y + 16


def _top(rates: Sequence[float], highs: Sequence[float | None]) -> float:
    """One very wide interval must not flatten the rest."""
    widest = max((high for high in highs if high and math.isfinite(high)), default=0)
    return 1.02 * max(max(rates), min(widest, 2 * max(rates))) or 1


def _trends(drawing: Drawing, table: Table, anchor: Anchor) -> None:
    design, numbers = table.design, charted(table)
    low, high = design.positions[0], design.positions[-1]
    positions = np.array(design.positions)[design.group_of]
    periods = design.group_of
    # A point from a document or two has an interval too wide to say anything.
    bins = int(np.clip(np.count_nonzero(design.sizes) // _DOCUMENTS_A_POINT, 6, _MOST_POINTS))
    if len(design.groups) > bins:
        periods = np.minimum((positions - low) / (high - low) * bins, bins - 1) // 1
        drawing.notes.append(f"Points pool {bins} equal ranges")
    counts, points = table.counts.only(numbers), []
    for period in np.unique(periods[design.sizes > 0]):
        sizes = design.sizes * (periods == period)
        sample = Sample.of(counts, sizes)
        rates = sample.count / sample.size
        ends = sample.interval(sample.effect) if "p" in table.columns else (rates * np.nan,) * 2
        points.append((sizes @ positions / sample.size, 1000 * np.array([rates, *ends])))
    across = min(len(numbers), 3 if drawing.width > NARROW else 2)
    width, height = drawing.width / across, 220 if len(numbers) == 1 else 140
    centre, margin = design.sizes @ positions / design.sizes.sum(), (high - low) / 25
    labels = _time_labels(design.groups, low, high, int(width / 80) + 1)
    for place, number in enumerate(numbers):
        left, top = width * (place % across) + 34, height * (place // across) + 26
        right, bottom = left + width - 48, top + height - 50
        own = [(position, *figures[:, place]) for position, figures in points]
        highest = _top([point[1] for point in own], [point[3] for point in own])
        x, y = scale(low - margin, high + margin, left, right), scale(0, highest, bottom, top)
        [row], name = table.rows_of(number), name_of(table.counted, table.items[number])
        with drawing.about(name, anchor(table.items[number])):
            label = clipped(name, width - 50) + " *" * is_significant(row)
            drawing.text(left, top - 14, label, font_weight="bold")
        for tick in ticks(0, highest, height // 45):
            drawing.line(left, y(tick), right, y(tick))
            drawing.text(left - 4, y(tick), f"{tick:g}", "end", font_size="10")
        for tick, label in labels.items():
            drawing.line(x(tick), bottom, x(tick), bottom + 4)
            drawing.text(x(tick), bottom + 11, label, "middle", font_size="10")
        for position, rate, least, most in own:
            with drawing.about(f"{rate:.3g}"):
                if math.isfinite(most):
                    drawing.line(x(position), y(least), x(position), y(most), COLOURS[5])
                drawing.add("circle", cx=x(position), cy=y(rate), r=2.4, fill=COLOURS[0])
        if slope := row.get("slope"):
            # The line stops where it leaves the panel.
            limits = sorted(centre + (edge - row["per_1000"]) / slope for edge in (0, highest))
            span = max(low, limits[0]), min(high, limits[1])
            (x1, y1), (x2, y2) = (
                (x(at), y(row["per_1000"] + slope * (at - centre))) for at in span
            )
            drawing.line(x1, y1, x2, y2, COLOURS[1] if is_significant(row) else "#8c959f")
    drawing.height = height * math.ceil(len(numbers) / across)


def _time_labels(groups: Sequence[str], low: float, high: float, most: int) -> dict[float, str]:
    if are_dates(groups) and high - low < 3:
        places = np.linspace(low, high, max(most // 2, 1) + 2)[1:-1].tolist()
        days = (date(int(at), 1, 1) + timedelta(round(at % 1 * 365)) for at in places)
        return {at: day.isoformat() for at, day in zip(places, days, strict=True)}
    found = ticks(low, high, most, whole=high - low >= 2)
    return {tick: f"{tick:.10g}" for tick in (found if len(found) > 1 else (low, high))}


def heat_map(uses: Mapping[Item, int], width: int, anchor: Anchor) -> Drawing:
    """The commonest sources down the side and targets along the top, with each mapping's uses."""
    drawing, side = Drawing(width, "Uses of each source domain for each target domain"), 30
    totals = Counter[str](), Counter[str]()
    for item, count in uses.items():
        totals[0][item[0]] += count
        totals[1][item[1]] += count
    left, top = 88, 84
    sources = [name for name, _ in totals[0].most_common(20)]
    targets = [name for name, _ in totals[1].most_common((width - left - 24) // side)]
    drawing.text(left - 6, top - 9, "source ↓", "end", font_style="italic")
    drawing.text(left - 6, top - 28, "target →", "end", font_style="italic")
    for column, target in enumerate(targets):
        turn = f"translate({left + side * column + side / 2} {top - 6}) rotate(-60)"
        drawing.text(0, 0, clipped(target, 92), transform=turn)
    most = max(uses.get((source, target), 0) for source in sources for target in targets) or 1
    for row, source in enumerate(sources):
        y = top + 24 * row
        drawing.text(left - 6, y + 12, clipped(source, left - 6), "end")
        for column, target in enumerate(targets):
            count, x = uses.get((source, target), 0), left + side * column
            depth = math.sqrt(count / most)
            link = anchor((source, target)) if count else None
            with drawing.about(f"{source} → {target}: {count:,}", link):
                shade = {"fill": COLOURS[0], "fill_opacity": f"{max(depth, 0.03):.2f}"}
                drawing.add("rect", "", x=x, y=y, width=side - 1, height=23, **shade)
                if count:
                    label = f"{count / 1000:.0f}k" if count >= 10_000 else str(count)
                    ink = "#fff" if depth > 0.75 else "currentColor"
                    drawing.text(x + side / 2, y + 11, label, "middle", font_size="10", fill=ink)
    drawing.height = top + 24 * len(sources) + 4
    return drawing
