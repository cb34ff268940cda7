"""Rewriting files in their own format, one at a time or a folder at once."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from pathlib import Path

from plainsay.errors import InputError, OptionError
from plainsay.formats.documents.document import Comment
from plainsay.formats.output.row_result import RowResult
from plainsay.formats.sources import DOCUMENT_KINDS, TABLE_KINDS, Source, kind_of
from plainsay.formats.tables.editing import edit_table
from plainsay.jobs.inputs import Named, read_all
from plainsay.jobs.job import Job
from plainsay.jobs.outputs import check_not_an_option, check_output, is_stream, open_output
from plainsay.rows import Task
from plainsay.text.decoding import UTF8, Encoding
from plainsay.text.words import end_of_word

RunTable = Callable[[Job, Sequence[Source], str], None]


def rewrite_files(job: Job, sources: Sequence[Source], run_table: RunTable) -> None:
    """`run_table` writes a table's rewritten texts, a line each, if no table is wanted."""
    if len(sources) > 1 or any(Path(name).is_dir() for name in job.files.inputs):
        _rewrite_folder(job, sources)
    elif sources[0].kind in TABLE_KINDS:
        if _gives_table(job, sources[0]):
            _rewrite_table(job, sources[0])
        else:
            run_table(job, sources, "text")
    else:
        _rewrite_document(job, sources[0])


def _gives_table(job: Job, source: Source) -> bool:
    """Whether the output is named as a file of the table's own format."""
    output = job.files.path
    if output is None:
        return False
    if kind_of(output) == "xlsx" and (".xlsm" in output.name.lower()) != (
        ".xlsm" in source.name.lower()
    ):
        raise OptionError("A rewritten workbook keeps its extension, or Excel would not open it.")
    return kind_of(output) in (source.kind, kind_of(source.name) or None)


def _rewrite_table(job: Job, source: Source) -> None:
    """The user's own file, with only the edits changed. A row that fails stays as it is."""
    output, column = Path(job.files.output or ""), job.files.column
    check_output(output, [source], job.files.overwrite)
    with ExitStack() as stack:
        if not (isinstance(source.content, Path) and source.content.is_file()):
            # A pipe can be read only once.
            kept = Path(stack.enter_context(tempfile.TemporaryDirectory()), "input")
            with source.open() as pipe, kept.open("wb") as copy:
                shutil.copyfileobj(pipe, copy)
            source = replace(source, content=kept)
        records = map(_readable, read_all(job.task, [source], column))
        if is_stream(output):
            results = job.stream(records)
        else:
            results = stack.enter_context(job.resumable(output, records))
        with open_output(output) as file:
            edit_table(source, column, ((each.text, each.edits) for each in results), file)


def _readable(named: Named) -> Named:
    """A file that cannot be read to its end cannot be given back whole."""
    name, record = named
    if record.error and record.place == name:
        raise InputError(record.error)
    return named


def _rewrite_document(job: Job, source: Source) -> None:
    output = job.files.path
    if output:
        check_output(output, [source], job.files.overwrite)
    records = read_all(job.task, [source], job.files.column)
    first = next(records)
    document = first[1].document
    if document and source.kind not in DOCUMENT_KINDS and Path(source.name).is_file():
        raise InputError(
            f"{source.name} is not of a format that plainsay knows, so rewriting it could break "
            "code or markup. If it is plain text, add --input-format txt."
        )
    if document and "offset" in first[1].fields:
        _rewrite_parts(job, chain([first], records), document.encoding if output else UTF8)
        return
    next(records, None)  # This closes the file, which Windows needs in order to replace it.
    wanted = kind_of(output) if output else None
    in_margin = job.interpreter.gloss and source.kind == wanted == "docx"
    # Only `explain` says where each figure starts.
    [result] = (replace(job, task=Task("explain")) if in_margin else job).answer([first])
    if document is None or result.error:
        raise InputError(first[1].error or f"{source.name}: {result.error}")
    job.progress.count(result)
    keeps_format = {"pdf": False, "docx": wanted == "docx", "html": wanted != "txt"}
    if in_margin:
        content = document.rewrite((), comments=_glosses(result))
    elif not keeps_format.get(source.kind, True):
        content = (result.added["rewritten"] + "\n").encode()
    else:
        content = document.rewrite(result.edits, encoding=None if output else "utf-8")
    if output is None:
        job.progress.hide()
    with open_output(output) as file:
        file.write(content)


def _glosses(result: RowResult) -> list[Comment]:
    """A comment on each figure that would have had its meaning in brackets."""
    places = {edit.start for edit in result.edits}
    glossed = (each for each in result.metaphors if end_of_word(result.text, each.end) in places)
    return [Comment(each.start, each.end, each.meaning) for each in glossed if each.meaning]


def _rewrite_parts(job: Job, records: Iterator[Named], encoding: Encoding) -> None:
    """Long plain text. A part that fails is reported, and copied as it is."""

    def write(results: Iterable[RowResult]) -> None:
        with open_output(job.files.path) as file:
            file.write(encoding.mark)
            for result in results:
                if not result.is_document:  # The rest of the file could not be read.
                    raise InputError(f"{result.source} was not rewritten to its end.")
                file.write(result.added.get("rewritten", result.text).encode(encoding.codec))

    if job.files.path is None or is_stream(job.files.path):
        write(job.stream(records))
    else:
        with job.resumable(job.files.path, records) as results:
            write(results)


def _rewrite_folder(job: Job, sources: Sequence[Source]) -> None:
    folder = job.files.path
    if folder is None or folder.is_file() or (folder.suffix and not folder.is_dir()):
        raise OptionError(
            "To rewrite several files, give --output a folder, or choose a --format such as jsonl."
        )
    targets = _targets(job, sources, folder)
    folder.mkdir(parents=True, exist_ok=True)
    with job.journal(folder / ".plainsay") as journal:
        done = set(journal.outcomes())
        for target, source in targets.items():
            if _stamp(source, target) in done:
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            one = replace(job, files=replace(job.files, output=target, inputs=(source.name,)))
            failures = job.progress.failed
            try:
                if source.kind in TABLE_KINDS:
                    _rewrite_table(one, source)
                else:
                    _rewrite_document(replace(one, files=replace(one.files, column=None)), source)
            except InputError as error:
                job.progress.count(
                    RowResult(source.name, source.name, {}, "", {"error": str(error)})
                )
            if job.progress.failed == failures:
                journal.add(source.name, _stamp(source, target))


def _targets(job: Job, sources: Sequence[Source], folder: Path) -> dict[Path, Source]:
    """Where each file goes. The output folder mirrors the input's."""
    roots = [Path(name) for name in job.files.inputs if Path(name).is_dir()]
    inputs = {Path(source.name).resolve() for source in sources}
    targets: dict[Path, Source] = {}
    for source in sources:
        path = Path(source.name)
        root = next((root for root in roots if path.is_relative_to(root)), path.parent)
        if (
            folder.resolve() != root.resolve()
            and folder.resolve().is_relative_to(root.resolve())
            and root in roots
        ):
            raise InputError(f"{folder} is inside {root}, so it would be read as input next time.")
        target = folder / path.relative_to(root)
        if source.kind == "pdf":
            target = target.with_name(target.name + ".txt")
        if target in targets:
            raise InputError(
                f"{targets[target].name} and {path} would both be written to {target}."
            )
        if target.resolve() in inputs and not job.files.overwrite:
            raise InputError(
                f"{target} is also an input. Choose another --output, or add --overwrite."
            )
        check_not_an_option(target, job.interpreter)
        targets[target] = source
    return targets


def _stamp(source: Source, target: Path) -> str:
    """Changes if either file does."""
    paths = [path for path in (Path(source.name), target) if path.exists()]
    states = [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    return hashlib.sha256(ascii(states).encode()).hexdigest()
