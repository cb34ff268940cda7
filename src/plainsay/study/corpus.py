"""A study's texts: marked now, or read from saved results and from reviews."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, islice, tee
from pathlib import Path
from typing import Any

from plainsay.errors import InputError
from plainsay.formats.reading import Record, read_records
from plainsay.formats.sources import DOCUMENT_KINDS, Say, Source, kind_of, list_sources, warn
from plainsay.formats.tables.columns import SAMPLE_ROWS, missing_columns
from plainsay.pipeline.interpreter import Interpreter
from plainsay.results import Metaphor
from plainsay.rows import Task, read_question
from plainsay.schema import Row
from plainsay.study.marked import BUILT_IN_COLUMNS, Marked, count_of
from plainsay.study.reviews import Reviewed, is_review, read_review, without_spaces

# The field in which saved results say how they were made, and the version of its format.
MADE_WITH, MADE_WITH_VERSION = "plainsay", 1
_NOT_THE_USERS = ("metaphors", "rewritten", MADE_WITH)
_MOST_PROBLEMS = 50


@dataclass
class Provenance:
    """How a corpus came by its marks, and what could not be read.

    Args:
        settings: Each different set of models and options. An empty one is not known.
        sources: The files that were read.
        tagger: The model that named domains which saved marks or reviews lacked, if one did.
        reviews: The annotator of each review, or else its file.
        failed: How many inputs could not be used.
        problems: The first few of those, each with its cause.
    """

    settings: list[Row] = field(default_factory=list)
    sources: dict[str, None] = field(default_factory=dict)
    tagger: str | None = None
    reviews: list[str] = field(default_factory=list)
    failed: int = 0
    problems: list[str] = field(default_factory=list)

    def add_settings(self, settings: Row) -> None:
        if settings not in self.settings:
            self.settings.append(settings)

    def add_problem(self, problem: str) -> None:
        self.failed += 1
        if self.failed <= _MOST_PROBLEMS:
            self.problems.append(problem)


def settings_of(interpreter: Interpreter) -> Row:
    """What a method statement needs to know of the `interpreter` that made the marks."""
    return {"models": interpreter.versions("finder"), "sensitivity": interpreter.sensitivity}


class Corpus:
    """Texts to study. Nothing is read until a study asks, and each study reads them again.

    Plain texts are marked by the models. Results saved as JSON or JSONL, and reviews, are taken
    as they are. A review of a text that is also among the other inputs corrects that text.

    Args:
        inputs: Files and folders, or rows as dictionaries.
        interpreter: What marks plain texts, with its options as they are. By default, one that
            marks every figurative content word and names its domains.
        column: The column or field that holds the text, if that is not plain to see.
        say: Told of each input that fails or is left out.
        only_saved: Refuse texts that are not yet marked.
    """

    def __init__(
        self,
        inputs: str | Path | Iterable[str | Path | Source | Mapping[str, Any]],
        interpreter: Interpreter | None = None,
        *,
        column: str | None = None,
        say: Say = warn,
        only_saved: bool = False,
    ) -> None:
        given = [inputs] if isinstance(inputs, str | Path) else list(inputs)
        self._rows = [dict(each) for each in given if isinstance(each, Mapping)]
        self.sources = [
            *list_sources([each for each in given if isinstance(each, str | Path)], say=say),
            *(each for each in given if isinstance(each, Source)),
        ]
        self._interpreter = interpreter or Interpreter(sensitivity=1, domains=True)
        self._column, self._only_saved = column, only_saved
        self.say = say
        self.provenance = Provenance()
        # Called with each text, or its failure, to show progress.
        self.watch: Callable[[Marked | None], None] = lambda marked: None

    def texts(
        self, columns: Sequence[str] = (), wanted: Callable[[Marked], bool] = lambda each: True
    ) -> Iterator[Marked]:
        """Each text that could be read, lazily. `provenance` is complete once they all are.

        Args:
            columns: Columns that every file must have.
            wanted: Asked of each text before it is marked.
        """
        self.provenance = Provenance(sources=dict.fromkeys(each.name for each in self.sources))
        reviews = [source for source in self.sources if is_review(source)]
        reviewed, settings = self._read_reviews(reviews)
        applied = set()
        others = [source for source in self.sources if source not in reviews]
        files = (self._open(name, records, columns) for name, records in self._files(others))
        for is_saved, group in groupby(files, key=lambda file: file[0]):
            texts = filter(wanted, chain.from_iterable(file[1] for file in group))
            for marked in texts if is_saved else self._mark(texts):
                if reviewed and (whole := without_spaces(marked.text)) in reviewed:
                    applied.add(whole)
                    for each in reviewed[whole]:
                        marked = each.correct(marked)
                self.watch(marked)
                yield marked
        rest = [
            each.marked for whole in reviewed if whole not in applied for each in reviewed[whole]
        ]
        for name, review in groupby(rest, key=lambda marked: marked.source):
            self.provenance.add_settings(settings[name])
            _check_columns(listed := list(review), columns)
            yield from filter(wanted, listed)

    def with_domains(self, marked: Marked) -> Marked:
        """Name the domains that its marks were never given, if the interpreter names any."""
        lacking = [m for m in marked.marks if "source_domain" not in m or "target_domain" not in m]
        if not lacking or not self._interpreter.domains:
            return marked
        self.provenance.tagger = (
            self.provenance.tagger or self._interpreter.versions("tagger")["tagger"]
        )
        named = self._interpreter.name_domains(
            marked.text, [(m["start"], m["end"]) for m in lacking]
        )
        filled = {
            id(mark): {"source_domain": source, "target_domain": target} | mark
            for mark, (source, target) in zip(lacking, named, strict=True)
        }
        return replace(marked, marks=[filled.get(id(mark), mark) for mark in marked.marks])

    def _read_reviews(
        self, sources: Sequence[Source]
    ) -> tuple[dict[str, list[Reviewed]], dict[str, Row]]:
        """The reviews of each text, and the settings of each file."""
        settings: dict[str, Row] = {}
        reviewed: dict[str, list[Reviewed]] = {}
        for source in sources:
            review = read_review(source)
            self.provenance.reviews.append(review.annotator or source.name)
            models = {k: v for k, v in review.models.items() if k in ("finder", "tagger")}
            settings[source.name] = {"models": models, "sensitivity": review.sensitivity}
            if review.unread:
                unread = count_of(review.unread, "passage")
                self.say(f"{source.name}: left out {unread} that the workbench had not read.")
            for each in review.texts:
                earlier = reviewed.setdefault(each.whole, [])
                if any(
                    other.marked.source != source.name and other.marked.place == each.marked.place
                    for other in earlier
                ):
                    raise InputError(
                        f"{earlier[0].marked.source} and {source.name} both review "
                        f"{each.marked.place}. Give one. `plainsay agree` shows where they differ."
                    )
                earlier.append(each)
        return reviewed, settings

    def _files(self, sources: Sequence[Source]) -> Iterator[tuple[str, Iterator[Record]]]:
        for source in sources:
            yield source.name, read_records(source, self._column)
        if self._rows:
            column = self._column or "text"
            yield "rows", (Record(f"row {n}", row, column) for n, row in enumerate(self._rows, 1))

    def _open(
        self, name: str, records: Iterator[Record], columns: Sequence[str]
    ) -> tuple[bool, Iterator[Marked]]:
        """Whether a file holds saved results, and its texts."""
        sample = list(islice(records, SAMPLE_ROWS))
        if sample and sample[0].error and sample[0].place == name and len(self.sources) == 1:
            raise InputError(sample[0].error)
        is_saved = any(has_marks(record.fields) for record in sample)
        if self._only_saved and not is_saved:
            raise InputError(f"{name} is neither a review nor results that plainsay saved.")
        good = [_marked(name, record, "", is_saved) for record in sample if not record.error]
        _check_columns(good, columns)
        return is_saved, self._texts_in(name, chain(sample, records), is_saved)

    def _texts_in(self, name: str, records: Iterable[Record], is_saved: bool) -> Iterator[Marked]:
        for record in records:
            text = record.error or read_question(Task("find", column=record.column), record.fields)
            if record.error or isinstance(text, InputError):
                self._fail(record.place, str(text))
            elif is_saved and (fault := _fault_in(record.fields, text)):
                self._fail(record.place, fault)
            else:
                if is_saved:
                    self._note_saved(name, record.fields.get(MADE_WITH))
                yield _marked(name, record, text, is_saved)

    def _note_saved(self, name: str, made: Any) -> None:
        is_known = isinstance(made, dict) and isinstance(made.get("models"), dict)
        settings = {key: made.get(key) for key in ("models", "sensitivity")} if is_known else {}
        if not settings and settings not in self.provenance.settings and not self._only_saved:
            self.say(
                f"{name}: using its marks as they were saved. They cover every figurative word "
                "only if they were made with --sensitivity 1."
            )
        self.provenance.add_settings(settings)

    def _mark(self, texts: Iterable[Marked]) -> Iterator[Marked]:
        kept, asked = tee(texts)
        schema = Task("find").schema(self._interpreter)
        answers = self._interpreter.find_many((each.text for each in asked), keep_going=True)
        settings = settings_of(self._interpreter)
        for found, marked in zip(answers, kept, strict=True):
            self.provenance.add_settings(settings)
            if isinstance(found, InputError):
                self._fail(marked.place, str(found))
                continue
            prose: list[Metaphor] = list(filter(marked.is_prose, found))
            yield replace(marked, marks=schema.dump(prose)["metaphors"])

    def _fail(self, place: str, cause: str) -> None:
        problem = cause if cause.startswith(place) else f"{place}: {cause}"
        self.provenance.add_problem(problem)
        self.say(problem)
        self.watch(None)


def has_marks(fields: Row) -> bool:
    """Whether a row is a saved result. A user's own column may also be called metaphors."""
    marks = fields.get("metaphors")
    return isinstance(marks, list) and all(isinstance(mark, dict) for mark in marks[:1])


def _fault_in(fields: Row, text: str) -> str | None:
    if not isinstance(marks := fields.get("metaphors"), list):
        return str(fields.get("error") or "The row has no list of metaphors, as the others do.")
    try:
        if all(text[m["start"] : m["end"]] == m["text"] != "" for m in marks):
            return None
    except (KeyError, TypeError):
        return "Each of its metaphors needs `start`, `end` and `text`."
    return "Its metaphors are not at their offsets. The text was changed, or --column is wrong."


def _marked(name: str, record: Record, text: str, is_saved: bool) -> Marked:
    hidden = (record.column, *_NOT_THE_USERS) if is_saved else (record.column,)
    fields = {key: value for key, value in record.fields.items() if key not in hidden}
    marks = record.fields.get("metaphors", []) if is_saved else []
    words = len(text.split())
    if record.document or (is_saved and _is_of_a_document(fields)):
        name, offset = str(fields["source"]), fields.get("offset", 0)
        return Marked(name, name, {}, text, marks, words, offset, True, record.document)
    source = str(fields.get("source", name)) if is_saved else name
    return Marked(source, record.place, fields, text, marks, words)


def _is_of_a_document(fields: Row) -> bool:
    """A long one has a row for each part. A user's own `source` is more often a newspaper."""
    if fields.keys() - {"offset"} != {"source"}:
        return False
    return isinstance(fields.get("offset"), int) or kind_of(str(fields["source"])) in DOCUMENT_KINDS


def _check_columns(sample: Sequence[Marked], columns: Sequence[str]) -> None:
    names = [name for marked in sample for name in marked.fields]
    if missing := [name for name in columns if sample and not any(m.has(name) for m in sample)]:
        raise missing_columns(sample[0].source, [*names, *BUILT_IN_COLUMNS], missing)
