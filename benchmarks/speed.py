"""Time every command through every interface, and beside stock runtimes.

    pip install ".[dev,benchmark]"
    python benchmarks/speed.py --data DIR

DIR has the layout that `plainsay evaluate --data` reads, with genres/ and ungdc/.
Run it on an idle Linux or macOS machine.
"""

import subprocess
import sys
from pathlib import Path

import click
import interfaces
from features import time_features
from inputs import mixed_documents

from plainsay.evaluation.report import code_version, data_hash

PARTS = ("start-up", "interfaces", "features", "alternatives", "peak", "corpus")
COMMANDS = tuple(interfaces.ARGUMENTS)


@click.command(help=__doc__)
@click.option("--data", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--part", "parts", multiple=True, type=click.Choice(PARTS), default=PARTS)
@click.option("--command", "commands", multiple=True, type=click.Choice(COMMANDS), default=COMMANDS)
@click.option("--words", default=20_000, help="The large input. `paraphrase` gets a quarter of it.")
@click.option(
    "--runtime",
    "runtimes",
    multiple=True,
    default=("OpenVINO", "OpenVINO int8", "ONNX Runtime int8"),
    help="A runtime in stock.py to compare with.",
)
def main(data, parts, commands, words, runtimes):
    texts = mixed_documents(data)
    print(f"data hash: {data_hash(texts)} | code: {code_version()}")
    subprocess.run([*interfaces.PLAINSAY, "models", "download"], check=True)
    if "start-up" in parts:
        interfaces.start_up()
    if "interfaces" in parts:
        interfaces.throughput(texts, commands, words)
    if "features" in parts:
        time_features(texts, words)
    if {"alternatives", "peak"} & set(parts):
        import alternatives

        if "alternatives" in parts:
            alternatives.compare(texts, data, runtimes)
        if "peak" in parts:
            alternatives.share_of_peak(texts)
    if "corpus" in parts:
        script = Path(__file__).with_name("patterns_budgets.py")
        corpus = data / "ungdc" / "speeches.jsonl.xz"
        subprocess.run([sys.executable, script, "--speeches", corpus, "--data", data], check=True)


if __name__ == "__main__":
    main()
