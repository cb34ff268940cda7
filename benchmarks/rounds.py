"""Plot what each round of labelling gained, from the scores in rounds.csv.

python benchmarks/rounds.py docs/rounds.png
"""

import csv
import sys
from itertools import groupby
from pathlib import Path

from matplotlib.figure import Figure

with Path(__file__).with_suffix(".csv").open(encoding="utf-8") as file:
    measures = [
        (name, list(rows)) for name, rows in groupby(csv.DictReader(file), lambda r: r["measure"])
    ]
figure = Figure(figsize=(4.6 * len(measures), 3.2), layout="constrained")
for axes, (name, rows) in zip(figure.subplots(1, len(measures)), measures, strict=True):
    bars = axes.bar(
        [row["round"].replace("; ", "\n") for row in rows], [float(row["score"]) for row in rows]
    )
    axes.bar_label(bars, fmt="%.0f%%")
    axes.set_title(name, fontsize=10)
    axes.tick_params(labelsize=8)
    axes.margins(y=0.1)
figure.savefig(sys.argv[1], dpi=110)
