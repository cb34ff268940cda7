"""A cluster job's input files, which are read once to ask and again to write the answers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from plainsay.errors import InputError
from plainsay.formats.reading import Record, read_records
from plainsay.formats.sources import Source, kind_of
from plainsay.integrations.cluster.parquet import common_schema, declared_schema, read_parquet
from plainsay.jobs.inputs import Named, question_in, read_all
from plainsay.rows import Task

KINDS = ("jsonl", "parquet")


@dataclass(frozen=True)
class Inputs:
    sources: list[Source]
    task: Task
    column: str | None

    @classmethod
    def at(cls, paths: Iterable[Path], task: Task, column: str | None) -> "Inputs":
        """The files named, and the JSONL and Parquet files in the folders named, by name."""
        files = dict.fromkeys(file for path in paths for file in _files_at(path))
        # Ray's processes have their own working folder.
        sources = [Source(str(file), kind_of(file), file.resolve()) for file in files]
        return cls(sources, task, column)

    def records(self, kinds: tuple[str, ...] = KINDS) -> Iterator[Named]:
        def read(source: Source, column: str | None, required: Sequence[str]) -> Iterator[Record]:
            reader = read_parquet if source.kind == "parquet" else read_records
            return reader(source, column, required) if source.kind in kinds else iter(())

        return read_all(self.task, self.sources, self.column, read)

    def questions(self, skip: int) -> Iterator[Any]:
        return (question_in(self.task, record) for _, record in islice(self.records(), skip, None))

    def schema(self) -> pa.Schema:
        """The Parquet types of the user's columns. JSONL is read to its end to find them."""
        declared = [declared_schema(each) for each in self.sources if each.kind == "parquet"]
        if len(self.sources) > 1 and not any("source" in each.names for each in declared):
            declared.insert(0, pa.schema({"source": pa.string()}))
        return common_schema(declared, (record.fields for _, record in self.records(("jsonl",))))


def _files_at(path: Path) -> list[Path]:
    # Spark and Hive keep unfinished parts and notes under names that start with _ or a dot.
    inside = [
        file
        for file in sorted(path.rglob("*"))
        if not any(part.startswith(("_", ".")) for part in file.relative_to(path).parts)
    ]
    files = [file for file in inside or [path] if file.is_file() and kind_of(file) in KINDS]
    if not files:
        raise InputError(f"{path} is not a .jsonl or .parquet file, or a folder that holds one.")
    return files
