"""A statement of a study's method, in words that a paper can use."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import TYPE_CHECKING

from plainsay.schema import Row
from plainsay.study.marked import count_of
from plainsay.study.scales import are_dates
from plainsay.study.table import FEWEST_TESTED, Table

if TYPE_CHECKING:
    from plainsay.study.comparison import Comparison

_INTERVALS = (
    "The document is the unit of analysis. Each count was divided by its design effect: the "
    "jackknife variance over documents divided by the Poisson variance, and at least 1. Rates have "
    "exact 95% Poisson intervals on those counts, widened by Student's t."
)
_GROUPS = (
    "Each group was compared with {rest} by the exact conditional test of two Poisson rates, on "
    "the same counts and with the same widening, which also gives the interval of the log ratio "
    "(base 2, with 0.5 for a count of 0). Log-likelihood (G²) takes words as independent, and is "
    "given only for comparison with other studies."
)
_TREND = (
    "Trends are lines fitted to the documents' rates by least squares, weighted by their {per}, "
    "and slopes are per {unit}. Each was tested by Student's t, with the largest of the HC3, "
    "quasi-Poisson and Poisson variances."
)


def describe_method(study: "Comparison", table: Table | None) -> list[str]:
    """Its paragraphs. With no `table`, nothing was compared."""
    parts = [_corpus(study), _marking(study), _statistics(study, table) if table else ()]
    return [text for sentences in parts if (text := " ".join(sentences))]


def _corpus(study: "Comparison") -> Iterator[str]:
    tally, selection = study.tally, study.selection
    documents, words = count_of(len(tally.words), "document"), int(tally.words.sum())
    yield f"The study covers {documents}, with {count_of(words, 'word')} (counted between spaces)"
    yield f"and {count_of(tally.metaphors, 'metaphor')}."
    if tally.document:
        yield f"Rows with the same {tally.document} make one document."
    if selection.conditions:
        yield f"It is restricted to {' and '.join(map(str, selection.conditions))}."
    topics = [f"with the target domain {' or '.join(selection.targets)}"] * bool(selection.targets)
    if selection.words:
        topics.append(f"in sentences with a form of “{'”, “'.join(selection.words)}”")
    if topics:
        also = "" if selection.targets else ", and only the words of those sentences"
        yield f"Only metaphors {' or '.join(topics)} were counted{also}."
    if study.design.unplaced and tally.by:
        yield f"The comparison leaves out {count_of(study.design.unplaced, 'document')} with no"
        yield f"{tally.by}."
    if study.provenance.failed:
        yield f"{count_of(study.provenance.failed, 'input')} could not be used."


def _marking(study: "Comparison") -> Iterator[str]:
    ways = [_settings(each) for each in study.provenance.settings]
    yield f"Metaphors were marked automatically, and counted with plainsay {version('plainsay')}."
    if len(ways) > 1:
        yield "The texts were not all marked alike, which can itself make them differ."
    yield from ways
    if study.provenance.tagger:
        yield f"Marks that came without domains were given them by {study.provenance.tagger}."
    if reviews := list(dict.fromkeys(study.provenance.reviews)):
        yield f"Corrections come from the reviews of {', '.join(reviews)}."
    yield "The models make mistakes, which no interval allows for."


def _settings(settings: Row) -> str:
    if not settings.get("models"):
        return "The saved marks do not record their models or settings."
    models = ", ".join(f"{stage} {name}" for stage, name in settings["models"].items())
    sensitivity = settings.get("sensitivity")
    if settings.get("all_words"):
        return f"The models ({models}) marked every metaphor-related word, as in MIPVU."
    if not isinstance(sensitivity, int | float):
        return f"The models were: {models}."
    aim = "every figurative content word" if sensitivity == 1 else "only some figures"
    return f"The models ({models}) ran at sensitivity {sensitivity:g}, which aims at {aim}."


def _statistics(study: "Comparison", table: Table) -> Iterator[str]:
    design = table.design
    yield f"Rates are per 1,000 {design.per}, by {study.tally.by}."
    yield "Dispersion is the deviation of proportions (DP) over documents."
    if "p" not in table.columns:
        return
    yield _INTERVALS
    if design.positions:
        unit = "year" if are_dates(design.groups) else f"unit of {study.tally.by}"
        yield _TREND.format(per=design.per, unit=unit)
    else:
        yield _GROUPS.format(rest="the other" if len(design.groups) == 2 else "all the others")
    yield f"Items with at least {max(FEWEST_TESTED, study.min_count)} uses were tested,"
    yield f"and p-values were adjusted for {count_of(table.tests, 'test')} by the"
    yield f"Benjamini–Hochberg procedure (SciPy {version('scipy')})."
