"""Comparing the metaphors of groups of documents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import get_args

from plainsay.errors import InputError
from plainsay.schema import Row
from plainsay.study.corpus import Corpus, Provenance
from plainsay.study.examples import Examples
from plainsay.study.method import describe_method
from plainsay.study.selection import NO_DOMAINS, Selection
from plainsay.study.statistics import scipy_stats
from plainsay.study.table import Design, Per, Table
from plainsay.study.tally import Counted, Tally


@dataclass(frozen=True)
class Comparison:
    """What `compare` found.

    Args:
        tally: The counts.
        design: The groups or the scale.
        counted: What the table's rows are.
        selection: The topic and the conditions.
        provenance: How the marks were made, and what failed.
        examples: Concordance lines for the report.
        min_count: Items with fewer uses are left out.
        tested: There are intervals and tests.
    """

    tally: Tally
    design: Design
    counted: Counted
    selection: Selection
    provenance: Provenance
    examples: Examples
    min_count: int = 0
    tested: bool = True

    @cached_property
    def table(self) -> Table:
        counts = self.tally.counts(self.counted)
        return Table(counts, self.counted, self.design, self.min_count, self.tested)

    def rows(self) -> Iterator[Row]:
        """A row for each item and group, or in a trend for each item. The commonest come first."""
        return self.table.rows()

    @property
    def method(self) -> str:
        """The corpus, the models and the statistics, in words fit for a paper."""
        return "\n\n".join(describe_method(self, self.table))

    def svg(self) -> str:
        """The chart of the table: the items that differ most surely, then the commonest."""
        from plainsay.study.charts import main_chart

        return main_chart(self.table).file()

    def html(self) -> str:
        """The report."""
        from plainsay.study.report import render_report

        return "".join(render_report(self, self.table))


def compare(
    corpus: Corpus,
    by: str,
    *,
    of: Counted = "source",
    topic: str | Iterable[str] = (),
    where: str | Iterable[str] = (),
    document: str | None = None,
    per: Per = "words",
    trend: bool | None = None,
    min_count: int = 0,
    examples: bool = True,
) -> Comparison:
    """Compare each group of documents with the rest, or fit a trend. Needs the `study` extra.

    Args:
        corpus: The texts.
        by: The column whose values are the groups.
        of: Count by "source" domain, "target" domain, "mapping" or "lemma", or "all" together.
        topic: A target domain, or words with commas between them.
        where: Conditions such as "year>=1990" or "kind!=term".
        document: The column that says which rows make one document. By default their id.
        per: Take rates over "words", or over all the "metaphors" that are kept.
        trend: Whether to fit a trend. By default, three or more numbers or dates make one.
        min_count: Leave out items with fewer uses.
        examples: Keep concordance lines for the report, which takes longer.
    """
    for name, value, allowed in (("of", of, get_args(Counted)), ("per", per, get_args(Per))):
        if value not in allowed:
            raise InputError(f"{name} must be one of {', '.join(allowed)}, not {value!r}.")
    scipy_stats()  # Say that it is missing before the corpus is read.
    selection, tally, kept = Selection(topic, where), Tally(by, document), Examples(of)
    needs_domains = of not in ("lemma", "all")
    for marked in selection.read(corpus, [by, document], needs_domains):
        group = tally.add(marked)
        if examples:
            kept.add(marked, group)
    if tally.metaphors and not tally.has_domains and needs_domains:
        raise InputError(NO_DOMAINS)
    design = Design.of(tally, per, trend)
    if len(design.groups) < 2:
        found = f"only {design.groups[0]!r}" if design.groups else "none"
        narrowed = " Check the topic and the conditions." * bool(topic or where)
        raise InputError(f"A comparison needs two values of {by!r}, and found {found}.{narrowed}")
    return Comparison(tally, design, of, selection, corpus.provenance, kept, min_count)
