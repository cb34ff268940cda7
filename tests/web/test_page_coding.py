"""The page in real browsers: a review's annotator, and a mark's domains and note."""

import io
import json
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from plainsay.study import Corpus, concordance

RELEASED = Path(__file__).parent / "data" / "review-0.2.0.json"


def test_domains_and_notes_outlast_undo_a_new_reading_and_a_reload(page, user, tmp_path):
    user.paste()
    page.get_by_label("Annotator").press_sequentially("Ana ud")
    user.marks().nth(1).click()
    user.button("Leave as it is").click()
    # These letters are also keys that decide.
    page.get_by_label("Source domain").press_sequentially("Wild sea")
    page.get_by_label("Note").press_sequentially("dull?")
    user.button("Undo").click()
    expect(user.marks(":is(.kept, .dismissed)")).to_have_count(0)
    page.get_by_label("Domains", exact=True).check()
    expect(page.get_by_label("Target domain")).to_have_value("money")
    user.wait_until_read()
    user.reload()
    expect(page.get_by_label("Source domain")).to_have_value("wild sea")
    expect(page.get_by_label("Annotator")).to_have_value("Ana ud")
    expect(page.locator("#source_domain-list option[value=war]")).to_be_attached()
    user.marks().last.click()
    expect(page.get_by_label("Note")).to_have_value("")
    user.button("Not a metaphor").click()

    name, content = user.download("Save review")
    (saved := tmp_path / name).write_text(content, "utf-8")
    assert name.endswith(".Ana ud.review.json")
    shown = ("metaphor", "source_domain", "target_domain", "note", "annotator")
    assert [tuple(map(row.get, shown)) for row in concordance(Corpus(saved))] == [
        ("soared", "height", "money", None, "Ana ud"),
        ("flood", "wild sea", "money", "dull?", "Ana ud"),
    ]


def test_the_server_keeps_what_was_coded_and_exports_it(client):
    review = json.loads(RELEASED.read_bytes()) | {"annotator": "Ana"}
    mark = next(mark for passage in review["passages"] for mark in passage["marks"])
    mark |= {"source_domain": "sea", "coded": ["source_domain"], "note": "<why>"}
    opened = client.post("/workbench/open?name=a.json", content=json.dumps(review)).json()
    again = next(mark for passage in opened["passages"] for mark in passage["marks"])
    assert opened["annotator"] == "Ana" and again | mark == again
    exported = client.post("/workbench/export/inception", json=opened)
    xmi = zipfile.ZipFile(io.BytesIO(exported.content)).read("documents/housing.md.xmi").decode()
    assert xmi.count(":Metaphor ") == 7 and 'sourceDomain="sea"' in xmi and "&lt;why&gt;" in xmi


def test_a_released_review_is_studied_as_it_is(listed):
    assert len(list(concordance(Corpus(RELEASED, listed)))) == 7
