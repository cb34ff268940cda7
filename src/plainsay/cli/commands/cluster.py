"""The cluster command."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from plainsay.cli.options import build_interpreter, interpreter_options
from plainsay.cli.progress import StatusLine
from plainsay.errors import needs_extra
from plainsay.jobs import Files
from plainsay.results import Command
from plainsay.rows import STAGES, Task


@click.command()
@click.argument("command", type=click.Choice(list(STAGES)), metavar="COMMAND")
@click.option(
    "-i",
    "--input",
    "paths",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    required=True,
    help="A .jsonl or .parquet file, or a folder of them. Can be repeated.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    help="A .jsonl or .parquet file. An interrupted job resumes when you run it again.",
)
@click.option("--column", metavar="NAME", help="The column or field that holds the text.")
@click.option("--address", help="The cluster to join, such as auto. By default, a private one.")
@click.option("--workers", type=click.IntRange(1), metavar="N", help="By default, all that fit.")
@click.option("--all", "all_words", is_flag=True, help="find: mark every metaphor-related word.")
@click.option("--top", type=click.IntRange(1), default=10, help="paraphrase: how many to give.")
@click.option("--restart", is_flag=True, help="Discard an interrupted job's progress.")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress.")
@interpreter_options()
def cluster(
    command: Command,
    paths: tuple[Path, ...],
    output: Path,
    column: str | None,
    address: str | None,
    workers: int | None,
    all_words: bool,
    top: int,
    restart: bool,
    quiet: bool,
    settings: dict[str, Any],
) -> None:
    """Run COMMAND (explain, find, paraphrase, grade or rewrite) over a Ray cluster.

    Rows come out in order, as on one machine. Each worker has --threads cores (by default 1).

    \b
    plainsay cluster find --input speeches/ --output found.parquet
    plainsay cluster explain --input rows.jsonl --output out.jsonl --address auto
    """
    with needs_extra("ray"):
        from plainsay.integrations.cluster.job import run_on_cluster
        from plainsay.integrations.cluster.pipeline import Pool

    if all_words and command != "find":
        raise click.UsageError("--all is for find.")
    settings = {"threads": 1} | {name: _absolute(name, value) for name, value in settings.items()}
    gpus = int(settings.get("device") == "cuda")
    pool = Pool(partial(build_interpreter, settings), workers, settings["threads"], gpus)
    task = Task(command, all_words=all_words, top=top)
    files = Files(paths, output, column=column, restart=restart)
    status = StatusLine(quiet=quiet)
    with status.reporting(output):
        run_on_cluster(pool, task, files, address=address, progress=status)


def _absolute(name: str, value: Any) -> Any:
    """Workers have their own working folder."""
    if name == "corpus" and Path(value).exists():
        return str(Path(value).resolve())
    return value.resolve() if isinstance(value, Path) else value
