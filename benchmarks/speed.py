"""Time every command through every interface, and beside stock runtimes.

    pip install ".[dev,benchmark]"
    python benchmarks/speed.py --data DIR

DIR has the layout that `plainsay evaluate --data` reads, and also ungdc/speeches.jsonl.xz.
Run it on an idle Linux or macOS machine.
"""

import subprocess
import sys
from pathlib import Path

import click
import interfaces
from inputs import speeches

from plainsay.evaluation.report import code_version, data_hash

PARTS = ("start-up", "interfaces", "alternatives", "peak", "corpus")
COMMANDS = tuple(interfaces.ARGUMENTS)


@click.command(help=__doc__)
@click.option("--data", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--part", "parts", multiple=True, type=click.Choice(PARTS), default=PARTS)
@click.option("--command", "commands", multiple=True, type=click.Choice(COMMANDS), default=COMMANDS)
@click.option("--words", default=20_000, help="The large input. `paraphrase` gets a quarter of it.")
@click.option(
    "--score",
    "scored",
    multiple=True,
    default=("plainsay", "PyTorch bf16"),
    help="A runtime whose accuracy to measure.",
)
def main(data, parts, commands, words, scored):
    texts = speeches(data)
    print(f"data hash: {data_hash(texts)} | code: {code_version()}")
    subprocess.run([*interfaces.PLAINSAY, "models", "download"], check=True)
    if "start-up" in parts:
        interfaces.start_up()
    if "interfaces" in parts:
        interfaces.throughput(texts, commands, words)
    if {"alternatives", "peak"} & set(parts):
        import alternatives

        if "alternatives" in parts:
            alternatives.compare(texts, data, scored)
        if "peak" in parts:
            alternatives.share_of_peak(texts)
    if "corpus" in parts:
        script = Path(__file__).with_name("patterns_budgets.py")
        corpus = data / "ungdc" / "speeches.jsonl.xz"
        subprocess.run([sys.executable, script, "--speeches", corpus, "--data", data], check=True)


if __name__ == "__main__":
    main()
