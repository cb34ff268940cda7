"""Prints the fields `tone`, `gist` and `echo` as each front gives them, without and with `loud`."""

import csv
import io
import json
import runpy
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import spacy
from click.testing import CliRunner
from fastapi.testclient import TestClient

import plainsay
from plainsay.cli.main import main
from plainsay.formats.output.row_result import RowResult
from plainsay.integrations import spacy_component
from plainsay.integrations.cluster.parquet import write_parquet
from plainsay.rows import Task
from plainsay.web.app import create_app

STAND_IN = Path(__file__).parents[1] / "cli" / "word_list_interpreter.py"
WordList = runpy.run_path(str(STAND_IN))["WordListInterpreter"]
plainsay.pipeline.interpreter.Interpreter = spacy_component.Interpreter = WordList
client = TestClient(create_app(WordList()), base_url="http://localhost")
ROW = {"text": "It [soared]"}


def new_fields(row):
    holder = row["metaphors"][0] if isinstance(row.get("metaphors"), list) else row
    return {name: holder[name] for name in ("tone", "gist", "echo") if name in holder}


def run(command, loud, *arguments, pipe=None):
    arguments = [command, *arguments, *["--loud"] * loud]
    result = CliRunner().invoke(main, arguments, pipe or json.dumps(ROW), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def as_json(command, loud):
    return json.loads(run(command, loud, "-f", "jsonl"))


def as_csv(command, loud, pipe=None):
    return next(csv.DictReader(io.StringIO(run(command, loud, "-f", "csv", pipe=pipe))))


def as_concordance(command, loud):
    return as_csv(command, loud, pipe=ROW["text"])


def as_xlsx(command, loud):
    run(command, loud, "-o", "out.xlsx")
    return dict(zip(*openpyxl.load_workbook("out.xlsx").active.values, strict=True))


def as_parquet(command, loud):
    file, result = io.BytesIO(), RowResult("", "", {}, "text", as_json(command, loud))
    write_parquet(file, [result], pa.schema([]), Task(command).schema(WordList(loud=loud)))
    return pq.read_table(file).to_pylist()[0]


def as_http(command, loud):
    return client.post(f"/api/{command}", json=ROW | {"loud": loud}).json()


def as_spacy(command, loud):
    nlp = spacy.blank("en")
    nlp.add_pipe("plainsay", config={"command": command, "options": {"loud": loud}})
    doc = nlp(ROW["text"])
    assert doc.spans["metaphors"][0]._.metaphor.tone == "wry"
    return doc.user_data["plainsay"]


seen = {
    ask.__name__.removeprefix("as_"): {
        command: [new_fields(ask(command, loud)) for loud in (False, True)]
        for command in ["find", "explain", *["paraphrase"] * (ask is not as_spacy)]
    }
    for ask in (as_json, as_csv, as_concordance, as_xlsx, as_parquet, as_http, as_spacy)
}
seen["openapi"] = client.get("/openapi.json").json()["components"]["schemas"]
seen["help"] = [run(command, False, "--help") for command in ("find", "serve", "cluster")]
seen["help"].append(plainsay.Interpreter.__doc__)

[reading] = client.post("/workbench/read", json={"texts": [ROW["text"]]}).json()
seen["new mark"] = new_fields(reading["marks"][0])
mark = {"start": 4, "end": 10, "origin": "model", "kind": "verb", "sure": True, "paraphrases": []}
passage = {"record": 0, "start": 0, "marks": [mark], **ROW}
older = {
    "format": "plainsay-review",
    "version": 1,
    "name": "a.txt",
    "file": "",
    "passages": [passage],
}
opened = client.post("/workbench/open?name=a.json", content=json.dumps(older)).json()
seen["older mark"] = new_fields(opened["passages"][0]["marks"][0])
print(json.dumps(seen))
