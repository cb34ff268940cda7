import json

import pytest
from fastapi.testclient import TestClient

from plainsay.web.app import create_app

ROWS = [{"party": "ab"[n % 2], "text": "We fight on a path." if n % 2 else "No."} for n in range(8)]


@pytest.fixture
def post(listed):
    app = create_app(listed.with_options(sensitivity=0.5, domains=False))
    with TestClient(app, base_url="http://localhost") as client:
        yield lambda name, **body: client.post(f"/api/{name}", json=body)


def test_compare(post):
    found = post("compare", rows=[*ROWS, {"party": "a", "text": "Bonjour"}], by="party").json()
    assert [(row["source_domain"], row["count"]) for row in found["rows"]][:2] == [
        ("journey", 0),
        ("journey", 4),
    ]
    assert found["notes"] == ["row 9: The text is not English."]
    assert "sensitivity 1" in found["method"] and found["svg"].startswith("<svg")
    refused = post("compare", rows=ROWS, by="year")
    assert refused.status_code == 422 and "no column 'year'" in refused.json()["detail"]


def test_concordance(post):
    rows = post("concordance", rows=ROWS, topic="poverty").json()["rows"]
    assert [(row["document"], row["metaphor"], row["party"]) for row in rows][:1] == [
        ("row 2", "fight", "b")
    ]
    assert len(rows) == 4


def test_agree(post, review):
    changes = {"path": {"status": "dismissed"}}
    files = [review(f"{n}.json", [ROWS[1]["text"]], each) for n, each in enumerate([{}, changes])]
    found = post("agree", reviews=[json.loads(path.read_text()) for path in files]).json()
    assert found["annotators"] == ["review 1", "review 2"] and found["scores"][0]["agreed"] == 0.8
    assert post("agree", reviews=[{}, {}]).status_code == 422
