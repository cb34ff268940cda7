"""Showing one run of the pattern method, with its evidence."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import zip_longest

from plainsay.cli.view import printable
from plainsay.errors import InputError
from plainsay.formats.output.row_result import RowResult
from plainsay.jobs import Files
from plainsay.jobs.outputs import Output, check_output, choose_format, open_output
from plainsay.patterns.arguments import expressions
from plainsay.patterns.evidence import clearest
from plainsay.patterns.extraction import Pattern
from plainsay.patterns.pairs import Pair
from plainsay.patterns.proposer import no_pair, paraphrases
from plainsay.patterns.systems import SYSTEMS, Trace
from plainsay.pipeline.context import slot_at
from plainsay.schema import Row, Schema
from plainsay.text.brackets import parse_brackets
from plainsay.text.checks import check_span, check_text

_PATTERNS_SHOWN = 3


def show_sentence(
    marked: str, run: Callable[[Pair], Trace], files: Files, top: int, detailed: bool
) -> None:
    slot = slot_at(*check_span(parse_brackets(check_text(marked))))
    [expression] = expressions([slot])
    if expression is None:
        raise InputError(f"{no_pair(slot)} Name the two with --verb, --noun and --relation.")
    show_pair(run(expression.pair), files, top, detailed, {"text": marked}, expression.inflect)


def show_pair(
    trace: Trace,
    files: Files,
    top: int,
    detailed: bool,
    fields: Row | None = None,
    inflect: Callable[[str], str] = str,
) -> None:
    path, schema = files.path, Schema("paraphrase")
    chosen = choose_format("paraphrase", [], path, files.format, files.by)
    if path:
        check_output(path, [], overwrite=False)
    if chosen == "text":
        with open_output(path) as file:
            lines = _lines(trace, top, detailed, inflect)
            file.write(printable("".join(f"{line}\n" for line in lines)).encode())
        return
    pair = trace.pair
    fields = {**(fields or {}), "verb": pair.verb, "noun": pair.noun, "relation": pair.relation}
    added = schema.dump(paraphrases(trace, inflect)[:top])
    if reason := trace.note():
        added["note"] = reason
    if detailed:
        added["trace"] = _trace_fields(trace)
    result = RowResult("text", "text", fields, "text", added)
    Output(schema, chosen, path, single=True, by=None, settings={}).write([result])


def _lines(trace: Trace, top: int, detailed: bool, inflect: Callable[[str], str]) -> Iterator[str]:
    pair, mined = trace.pair, trace.mined
    yield f"{pair.verb} + {pair.noun} ({pair.relation}): {mined.attestations:,} sentence(s) read"
    if detailed and mined.patterns:
        yield "\nPatterns"
        yield from (f"  {score:6.2f}  {pattern}" for pattern, score in mined.patterns.items())
        yield ""
        yield from _stages(trace, top)
    if reason := trace.note():
        yield reason
    if trace.ranking:
        yield f"\n{SYSTEMS[trace.system]}"
    answers = list(trace.ranking)[:top]
    for rank, verb in enumerate(answers, 1):
        yield f"  {rank:>2}. {inflect(verb)}  {trace.ranking[verb]:.2f}"
        yield from _support(trace, verb, detailed)
    earlier = [verb for verb in _listed(trace, top) if verb not in answers]
    if detailed and earlier:
        yield "\nOther candidates"
        for verb in earlier:
            yield f"      {verb}"
            yield from _support(trace, verb, detailed)


def _support(trace: Trace, verb: str, detailed: bool) -> Iterator[str]:
    if common := _extractions(trace, verb).most_common(None if detailed else _PATTERNS_SHOWN):
        yield "        patterns: " + ", ".join(f"{pattern} ({count})" for pattern, count in common)
    for sentence in clearest(trace.sentences(verb))[: None if detailed else 1]:
        yield f"        “{sentence}”"


def _extractions(trace: Trace, verb: str) -> Counter[Pattern]:
    """Neighbours also ranks verbs that no pattern found."""
    candidate = trace.mined.candidates.get(verb)
    return candidate.extractions if candidate else Counter()


def _stages(trace: Trace, top: int) -> Iterator[str]:
    """The rankings side by side, as in the paper's Table 5."""
    columns = [
        [SYSTEMS[system], *(f"{verb} ({score:.2f})" for verb, score in ranking.items())][: top + 1]
        for system, ranking in trace.rankings.items()
    ]
    width = max(len(cell) for column in columns for cell in column) + 3
    for cells in zip_longest(*columns, fillvalue=""):
        yield "".join(cell.ljust(width) for cell in cells).rstrip()


def _listed(trace: Trace, top: int | None = None) -> list[str]:
    """The verbs in any stage's ranking."""
    return list(dict.fromkeys(v for each in trace.rankings.values() for v in list(each)[:top]))


def _trace_fields(trace: Trace) -> Row:
    return {
        "attestations": trace.mined.attestations,
        "patterns": {str(pattern): score for pattern, score in trace.mined.patterns.items()},
        "rankings": {
            system: [{"verb": verb, "score": score} for verb, score in ranking.items()]
            for system, ranking in trace.rankings.items()
        },
        "candidates": {
            verb: {
                "patterns": {str(each): n for each, n in _extractions(trace, verb).items()},
                "sentences": list(clearest(trace.sentences(verb))),
            }
            for verb in _listed(trace)
        },
    }
