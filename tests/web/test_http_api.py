import http.client
import json
import mimetypes
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from plainsay import ModelError
from plainsay.pipeline.options import Options
from plainsay.rows import STAGES, Task, run_rows
from plainsay.web import schemas
from plainsay.web.app import create_app

TEXT = "😀 Prices soared in May."
ROW = {"text": TEXT, "start": 9, "end": 15, "candidate": "Prices rose in May."}
FIELDS = {"paraphrase": ["text", "start", "end"], "grade": ["text", "candidate"]}


@pytest.mark.parametrize("command", STAGES)
def test_each_command_gives_the_documented_row(client, listed, command):
    row = {name: ROW[name] for name in FIELDS.get(command, ["text"])}
    [expected] = run_rows(listed, Task(command), [row])
    assert client.post(f"/api/{command}", json=row).json() == expected
    batch = client.post(f"/api/{command}/batch", json={"rows": [{"id": 7, **row}]}).json()
    assert batch == {"rows": [{"id": 7, **expected}], "models": listed.versions(*STAGES[command])}
    documented = (
        schemas.answer_model(command).model_validate(expected).model_dump(exclude_unset=True)
    )
    assert row | documented == expected


def test_options_reach_the_interpreter(client):
    found = client.post("/api/find", json={"text": TEXT, "all_words": True}).json()["metaphors"]
    assert [TEXT[each["start"] : each["end"]] for each in found] == ["soared", "in"]
    ranked = client.post("/api/paraphrase", json={"text": "Prices [soared].", "top": 1}).json()
    assert [each["text"] for each in ranked["paraphrases"]] == ["rose"]
    body = {"rows": [{"note": TEXT}], "column": "note"}
    [row] = client.post("/api/rewrite/batch", json=body).json()["rows"]
    assert row["rewritten"] == "😀 Prices rose in May."


def test_a_bad_row_keeps_its_place_in_a_batch(client):
    rows = [{"text": "Bonjour"}, {"text": 3}, {}, {"text": "half \ud83d"}, {"text": TEXT}]
    headers = {"Content-Type": "application/json"}
    answer = client.post("/api/find/batch", content=json.dumps({"rows": rows}), headers=headers)
    assert ["error" in row for row in answer.json()["rows"]] == [True, True, True, True, False]
    assert answer.json()["rows"][3]["text"] == "half \ud83d"


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        ("find", "{", "not valid JSON"),
        ("find", "[]", "Send a JSON object"),
        ("find", "{}", "text: Field required"),
        ("find", '{"text": NaN}', "text: Input should be a valid string"),
        ("find", '{"text": "a", "all": true}', "all: Extra inputs"),
        ("find", '{"text": "\\ud83d"}', "broken character"),
        ("find", '{"text": "Bonjour"}', "not English"),
        ("paraphrase", '{"text": "No brackets."}', "square brackets"),
        ("paraphrase", '{"text": "Short.", "start": 2, "end": 99}', "outside the text"),
        ("paraphrase", '{"text": "[a]", "top": 0}', "top: "),
        ("find/batch", json.dumps({"rows": [{}] * (schemas.MOST_ROWS + 1)}), "at most 100000"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_is_explained(client, path, content, cause):
    headers = {"Content-Type": "application/json"}
    answer = client.post(f"/api/{path}", content=content, headers=headers)
    assert (answer.status_code, cause in answer.json()["detail"]) == (422, True), answer.text


def test_a_missing_model_is_not_the_callers_fault(serve):
    class Offline(Options):
        def find_many(self, *arguments, **options):
            raise ModelError("Could not download the model.")

    url = serve(create_app(Offline()))
    answer = httpx2.post(f"{url}/api/find", json={"text": TEXT}, trust_env=False)
    assert (answer.status_code, answer.json()["detail"]) == (503, "Could not download the model.")


def test_openapi_covers_every_command(client):
    paths = client.get("/openapi.json").json()["paths"]
    commands = {f"/api/{command}{form}" for command in STAGES for form in ("", "/batch")}
    assert set(paths) == {
        *commands,
        "/api/models",
        "/api/compare",
        "/api/concordance",
        "/api/agree",
    }


@pytest.mark.parametrize("command", STAGES)
@pytest.mark.parametrize("form", ["", "Batch"])
def test_each_documented_example_is_answered(client, command, form):
    described = client.get("/openapi.json").json()["components"]["schemas"]
    [example] = described[f"{command.title()}{form}Request"]["examples"]
    answer = client.post(f"/api/{command}/{form.lower()}".rstrip("/"), json=example)
    assert answer.status_code == 200 and '"error"' not in answer.text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "elsewhere.example", "Origin": "http://elsewhere.example"}, 403),
        ({"Host": "localhost.elsewhere.example"}, 403),
        ({"Host": "["}, 403),
        ({"Host": "localhost:8642", "Origin": "http://localhost:8642"}, 200),
        ({"Host": "[::1]:8642"}, 200),
        ({"Host": "desk:8642"}, 200),
    ],
)
def test_only_the_servers_own_pages_are_answered(client, headers, status):
    answer = client.post("/api/find", json={"text": TEXT}, headers=headers)
    assert answer.status_code == status
    assert "access-control-allow-origin" not in answer.headers


def test_a_large_request_is_refused_before_its_body_is_sent(url):
    connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=30)
    connection.request("POST", "/api/find", headers={"Content-Length": "12000001"})
    answer = connection.getresponse()
    assert (answer.status, "--max-request-mb" in answer.read().decode()) == (413, True)
    connection.close()


@pytest.mark.parametrize("path", ["/api/find", "/workbench/open?name=a.txt"])
def test_a_large_request_of_undeclared_length_is_refused(client, path):
    assert client.post(path, content=(b" " * 10**6 for _ in range(13))).status_code == 413


def test_twenty_clients_at_once_each_get_their_own_answer(serve, interpreter):
    url = serve(create_app(interpreter))
    texts = [f"In week {n} the scandal torpedoed her campaign{'!' * (n % 3)}." for n in range(20)]

    def ask(text):
        return httpx2.post(f"{url}/api/find", json={"text": text}, timeout=120, trust_env=False)

    with ThreadPoolExecutor(20) as pool:
        answers = [answer.json() for answer in pool.map(ask, texts)]
    assert answers == [next(run_rows(interpreter, Task("find"), [{"text": t}])) for t in texts]
    assert all(answer["metaphors"] for answer in answers)


def test_a_slow_request_does_not_hold_up_the_others(client, listed):
    listed.gate.clear()
    with ThreadPoolExecutor(20) as pool:
        slow = [
            pool.submit(client.post, "/api/find", json={"text": f"{n} slowly"}) for n in range(19)
        ]
        quick = client.post("/api/find", json={"text": TEXT})
        assert quick.status_code == 200
        assert not any(each.done() for each in slow)
        listed.gate.set()
    assert [each.result().json()["text"] for each in slow] == [f"{n} slowly" for n in range(19)]


def test_a_batch_stops_when_its_client_has_gone(client, listed, monkeypatch):
    started, stopped, read = threading.Event(), threading.Event(), []

    def find_many(texts, **options):
        try:
            for text in texts:
                read.append(text)
                started.set()
                time.sleep(0.01)
                yield []
        finally:
            stopped.set()

    monkeypatch.setattr(listed, "find_many", find_many)
    connection = http.client.HTTPConnection(client.base_url.host, client.base_url.port)
    body = json.dumps({"rows": [{"text": "a"}] * 2000})
    connection.request("POST", "/api/find/batch", body, {"Content-Type": "application/json"})
    assert started.wait(30)
    connection.close()
    assert stopped.wait(60) and len(read) < 1000


def test_a_batch_gives_numbers_back_as_they_were_written(client):
    row = '{"n":[3e999,2.50],"text":"a"'
    headers = {"Content-Type": "application/json"}
    assert (
        row in client.post("/api/find/batch", content=f'{{"rows":[{row}}}]}}', headers=headers).text
    )


def test_scripts_are_served_as_scripts_whatever_the_system_says(serve, listed):
    mimetypes.add_type("text/plain", ".js")
    answer = httpx2.get(serve(create_app(listed)) + "/static/main.js", trust_env=False)
    assert answer.headers["content-type"].startswith("text/javascript")
