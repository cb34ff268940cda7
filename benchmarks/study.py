"""What `compare` costs on saved results, and how often random groups seem to differ.

    python benchmarks/study.py mark speeches.jsonl.xz marked.jsonl
    python benchmarks/study.py time marked.jsonl --by country
    python benchmarks/study.py halves marked.jsonl

`mark` needs no model: it marks a fixed quarter of the longer words, wherever they stand, and gives
each a made-up domain. The counts then come in bursts as real words do. `halves` takes any results.
"""

import json
import re
import resource
import subprocess
import sys
from dataclasses import replace
from functools import cache
from zlib import crc32

import numpy as np

from plainsay.domains import SOURCE_DOMAINS, TARGET_DOMAINS
from plainsay.formats.tables.scanning import read_table
from plainsay.study import Corpus
from plainsay.study.table import SIGNIFICANT, Design, Table
from plainsay.study.tally import Tally

SOURCES, TARGETS = list(SOURCE_DOMAINS), list(TARGET_DOMAINS)
TRIALS = 100


@cache
def made_up(word: str) -> dict | None:
    code = crc32(word.encode())
    if code % 4:
        return None
    described = {"text": word, "score": code % 9973 / 10_000, "novelty": code % 7919 / 10_000}
    domains = {"source_domain": SOURCES[code // 4 % 40], "target_domain": TARGETS[code // 160 % 40]}
    return described | {"kind": "noun", "lemma": word} | domains


def mark(speeches: str, output: str) -> None:
    with open(output, "w", encoding="utf-8") as file:  # noqa: PTH123
        for row in read_table(speeches):
            metaphors = [
                {"start": word.start(), "end": word.end(), **described}
                for word in re.finditer(r"\b[a-z]{5,}", row["text"])
                if (described := made_up(word[0]))
            ]
            print(json.dumps(row.fields | {"metaphors": metaphors}), file=file)


def time(marked: str, *options: str) -> None:
    command = [sys.executable, "-m", "plainsay", "compare", "--input", marked, *options]
    shown = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(shown[shown.find("The study covers") :].partition("\n\n")[0])
    print(f"{used.ru_utime + used.ru_stime:.1f} CPU seconds, {used.ru_maxrss / 1024:.0f} MB")


def halves(marked: str) -> None:
    """Also counts what log-likelihood alone would find, at p < 0.05 over all the tests."""
    from scipy.stats import chi2, false_discovery_control

    tally, random = Tally(), np.random.default_rng(0)
    for text in Corpus(marked).texts():
        tally.add(text)
    whole, size = Design.of(tally), len(tally.words)
    print(f"{size:,} documents, {tally.words.sum():,.0f} words, {tally.metaphors:,} metaphors")
    for counted in ("source", "mapping", "lemma"):
        counts, found, naive = tally.counts(counted), 0, 0
        for _ in range(TRIALS):
            design = replace(whole, groups=["a", "b"], group_of=random.permutation(size) % 2)
            columns = Table(counts, counted, design, least=5).columns
            found += (columns["p_adjusted"] < SIGNIFICANT).any()
            by_words = false_discovery_control(chi2.sf(columns["log_likelihood"][:, 0], 1))
            naive += (by_words < SIGNIFICANT).any()
        print(f"{counted}: {found} of {TRIALS} differ. By log-likelihood, {naive}.")


if __name__ == "__main__":
    {"mark": mark, "time": time, "halves": halves}[sys.argv[1]](*sys.argv[2:])
