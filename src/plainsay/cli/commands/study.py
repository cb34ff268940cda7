"""The compare, concordance and agree commands."""

import functools
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

import click

from plainsay import study
from plainsay.cli.commands import study_view
from plainsay.cli.options import Decorator, build_interpreter, input_options, interpreter_options
from plainsay.cli.progress import StatusLine
from plainsay.cli.view import printable
from plainsay.formats.sources import Source
from plainsay.jobs import Files
from plainsay.jobs.inputs import open_sources
from plainsay.jobs.outputs import check_not_an_option, open_output
from plainsay.jobs.studying import TABLE_FORMATS, choose_study_format, save_marks, write_table
from plainsay.study.agreement import DISAGREEMENT_COLUMNS, SCORE_COLUMNS
from plainsay.study.concordance import COLUMNS
from plainsay.study.reviews import is_review
from plainsay.study.selection import Selection
from plainsay.study.statistics import scipy_stats
from plainsay.study.table import Per
from plainsay.study.tally import Counted

_PATH = click.Path(path_type=Path, allow_dash=True, readable=False)


@dataclass(frozen=True)
class _Run:
    corpus: study.Corpus
    status: StatusLine
    path: Path | None
    format: str


def _output_options(formats: Sequence[str]) -> list[Decorator]:
    return [
        click.option("-o", "--output", type=_PATH, help="Write here."),
        click.option(
            "-f",
            "--format",
            type=click.Choice(formats, case_sensitive=False),
            help="By default the extension of --output, or else text.",
        ),
    ]


def _with(options: Iterable[Decorator], command: Any) -> Any:
    return functools.reduce(lambda made, option: option(made), reversed(list(options)), command)


def _study_options(*own_formats: str) -> Decorator:
    """Add what compare and concordance share. The command gets `run`, a context to work in."""
    formats = (*TABLE_FORMATS, *own_formats)
    options = [
        click.argument("more_inputs", nargs=-1, metavar=""),
        *input_options("A file or folder of texts, saved results or reviews"),
        click.option(
            "--topic",
            multiple=True,
            help="A target domain, or your own words with commas between them.",
        ),
        click.option(
            "--where",
            multiple=True,
            metavar="CONDITION",
            help="Such as source_domain=war or 'year>=1990'. Can be repeated.",
        ),
        *_output_options(formats),
        click.option(
            "--save",
            type=_PATH,
            help="Keep the marks in this .jsonl file, to give as --input next time. It resumes.",
        ),
        click.option("--restart", is_flag=True, help="Discard an interrupted --save's progress."),
        click.option("-q", "--quiet", is_flag=True, help="Show no progress."),
        click.option("--no-domains", is_flag=True, help="Do without the domains model."),
        interpreter_options("find"),
    ]
    own = ("inputs", "more_inputs", "input_format", "column", "output", "format", "save", "restart")

    def decorate(command: Callable[..., None]) -> Any:
        @functools.wraps(command)
        def prepared(quiet: bool, no_domains: bool, settings: dict[str, Any], **given: Any) -> None:
            taken = {name: given.pop(name) for name in own}
            inputs, save = (*taken.pop("inputs"), *taken.pop("more_inputs")), taken.pop("save")
            Selection(given["topic"], given["where"])  # A mistake is told before any work.
            settings = {"sensitivity": 1.0, "domains": not no_domains} | settings
            files = Files(inputs, by=given.get("by"), **taken)
            command(_running(files, formats, save, settings, quiet), **given)

        return _with(options, prepared)

    return decorate


@contextmanager
def _running(
    files: Files, formats: Sequence[str], save: Path | None, settings: dict[str, Any], quiet: bool
) -> Iterator[_Run]:
    if not files.inputs and sys.stdin.isatty():
        raise click.UsageError("Give a file or folder with --input.")
    status, interpreter = StatusLine(quiet=quiet), build_interpreter(settings)
    sources = open_sources(files.inputs or ("-",), files.input_format, status.say)
    chosen = choose_study_format(files.path, files.format, formats, sources)
    for path in filter(None, (files.path, save)):
        check_not_an_option(path, interpreter)
    if save and files.path and save.resolve() == files.path.resolve():
        raise click.UsageError("Give --save and --output different files.")
    if save:
        reviews = [source for source in sources if is_review(source)]
        texts = [source for source in sources if source not in reviews]
        saving = StatusLine(quiet=quiet)
        with saving.drawing(save):
            save_marks(interpreter, texts, replace(files, output=save), saving)
        sources = [Source.of(save), *reviews]
    corpus = study.Corpus(sources, interpreter, column=files.column, say=status.say)
    corpus.watch = lambda marked: status.add(marked.words if marked else None)
    with status.reporting(files.path, resumes=False):
        yield _Run(corpus, status, files.path, chosen)


def _write_lines(path: Path | None, lines: Iterable[str]) -> None:
    with open_output(path) as file:
        file.writelines(f"{printable(line)}\n".encode() for line in lines)


@click.command()
@click.option("--by", required=True, metavar="COLUMN", help="The column that holds the groups.")
@click.option(
    "--of",
    type=click.Choice(get_args(Counted)),
    default="source",
    help="Count by source domain (the default), target domain, mapping or lemma, or all together.",
)
@click.option("--document", metavar="COLUMN", help="Rows that share this are one document.")
@click.option(
    "--per",
    type=click.Choice(get_args(Per)),
    default="words",
    help="Take rates over words (the default), or over all the metaphors that are kept.",
)
@click.option("--trend/--no-trend", default=None, help="By default, numbers and dates make one.")
@click.option("--min-count", type=click.IntRange(0), default=0, help="Leave out rarer items.")
@_study_options("html", "svg")
def compare(running: Any, **asked: Any) -> None:
    """Compare the metaphors of groups of documents, or follow them through time.

    Every figurative content word is counted: --sensitivity is 1, and --domains is on.

    \b
    plainsay compare --input speeches.csv --by party --save marked.jsonl
    plainsay compare --input marked.jsonl --by year --topic migration --output report.html
    """
    scipy_stats()
    with running as run:
        found = study.compare(run.corpus, **asked, examples=run.format == "html")
        run.status.hide()
        if run.format in ("html", "svg"):
            with open_output(run.path) as file:
                made = found.html() if run.format == "html" else found.svg()
                file.write(made.encode(errors="replace"))
        elif run.format == "text":
            _write_lines(run.path, study_view.comparison(found))
        else:
            write_table(run.path, run.format, found.table.header, found.rows(), run.status.say)


@click.command()
@click.option(
    "--sort",
    multiple=True,
    metavar="COLUMN",
    help="Such as left, right, lemma or year. --sort=-novelty reverses. Can be repeated.",
)
@click.option("--width", type=click.IntRange(1), default=70, help="Characters of context a side.")
@_study_options("inception")
def concordance(running: Any, **asked: Any) -> None:
    """List each metaphor in its context, with its lemma, its domains and your own columns.

    Every figurative content word is listed: --sensitivity is 1, and --domains is on.

    \b
    plainsay concordance --input marked.jsonl --where source_domain=water --sort lemma
    plainsay concordance --input speeches.csv --topic migrant,refugee --output lines.xlsx
    """
    with running as run:
        if run.format == "inception":
            texts = Selection(asked["topic"], asked["where"]).read(run.corpus)
            with open_output(run.path) as file:
                file.write(study.inception_archive(texts))
            return
        if run.path is None and sys.stdout.isatty():
            run.status.hide()
        rows = study.concordance(run.corpus, **asked)
        if run.format == "text":
            _write_lines(run.path, study_view.concordance(rows, asked["width"], run.path is None))
        else:
            write_table(run.path, run.format, COLUMNS, rows, run.status.say)


def _agree(files: tuple[str, ...], output: Path | None, format: str | None, listing: bool) -> None:
    """Score how far annotators agree on words and on domains, and list where they do not.

    Each file is a review from the workbench, saved results, or CoNLL token labels.

    \b
    plainsay agree ana.review.json ben.review.json
    plainsay agree ana.review.json ben.review.json --disagreements --output settle.xlsx
    """
    say, path = StatusLine(quiet=True).say, Files(output=output).path
    chosen = choose_study_format(path, format, TABLE_FORMATS, [*map(Source.of, files)])
    found = study.agree(files, say=say)
    if chosen == "text":
        _write_lines(path, study_view.agreement(found))
    elif listing:
        columns = [*DISAGREEMENT_COLUMNS, *found.annotators]
        write_table(path, chosen, columns, found.disagreements, say)
    else:
        write_table(path, chosen, SCORE_COLUMNS, found.scores, say)


agree = click.command("agree")(
    _with(
        [
            click.argument("files", nargs=-1, required=True, metavar="REVIEW REVIEW..."),
            *_output_options(TABLE_FORMATS),
            click.option(
                "--disagreements",
                "listing",
                is_flag=True,
                help="Have the table list these, in place of the scores.",
            ),
        ],
        _agree,
    )
)
