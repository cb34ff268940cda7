"""The page in real browsers: opening a document, a whole review, and accessibility."""

import json
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from starlette.responses import HTMLResponse

from plainsay.web.app import create_app

# Saved by the page of plainsay 0.2.0, with its own models.
RELEASED = Path(__file__).parent / "data"


def test_a_whole_review_with_the_mouse(page, user):
    user.paste()
    expect(user.marks()).to_have_text(["soared", "flood", "fox"])
    user.marks().nth(1).click()
    expect(page.locator("#meaning")).to_have_text("a very large number")
    expect(page.locator("#replacements .rating")).to_have_text(["90% likely", "45% likely"])
    expect(page.get_by_text("Our corpus says abundance.")).to_be_visible()
    user.button("Look for more").click()
    expect(page.locator(".words")).to_have_text(["abundance", "lot", "changed"])
    user.button("abundance").click()

    user.marks().first.click()
    page.get_by_label("Your own words").fill("banana")
    expect(page.locator("#own-grade")).to_contain_text("May change the meaning1.2 of 4")
    page.get_by_label("Your own words").fill("went up")
    expect(page.locator("#own-grade")).to_contain_text("3.7 of 4😀 Prices went up after")
    page.get_by_role("button", name="Use", exact=True).click()

    user.marks().last.click()
    expect(page.locator("#meaning")).to_contain_text("does not know")
    user.button("Not a metaphor").click()
    # Part of a word, after an emoji and two insertions, selects that word.
    page.locator("#passages p").first.evaluate(
        "p => getSelection().setBaseAndExtent(p.lastChild, 5, p.lastChild, 7)"
    )
    user.button("Mark a missed one").click()
    expect(page.locator("#target")).to_have_text("orders")
    expect(page.locator(".words")).to_have_text(["changed"])

    expect(page.locator("#tally")).to_have_text("3 metaphors · 2 accepted · 1 to review")
    assert user.export() == user.TEXT.replace("soared after a flood", "went up after an abundance")
    labels = user.export("Export annotations").splitlines()
    assert [line[:-2] for line in labels if line.endswith("\t1")] == ["soared", "flood", "orders"]


def test_a_whole_review_with_the_keyboard(page, user):
    keys = page.keyboard
    expect(page.get_by_label("Your text")).to_be_focused()
    page.get_by_label("Review and rewrite").check()
    page.get_by_label("Your text").fill(user.TEXT)
    keys.press("Control+Enter")
    expect(user.marks()).to_have_count(3)
    expect(page.locator("#passages")).to_be_focused()
    keys.type("j2nelarge number\n")
    keys.type("ndul")
    expect(user.marks(".kept")).to_be_focused()
    keys.type("mTIME  fl\n")
    expect(page.locator("#meaning")).to_have_text("time passes quickly")
    keys.press("Enter")
    keys.press("Enter")
    expect(page.locator("#target")).to_be_focused()
    expect(user.marks(".accepted")).to_have_count(2)
    keys.type("1")
    keys.press("Escape")
    expect(user.marks(".accepted").last).to_be_focused()
    assert user.export() == (
        "😀 Prices increased after a large number of orders.\n\nHe is a fox, and changed."
    )


def test_highlights_arrive_in_parts_and_survive_a_reload_midway(page, user, listed):
    listed.gate.clear()
    try:
        text = "Prices soared. " + "That is all. " * 60 + "\n\nIt slowly stirred a flood."
        user.paste(text, wait=False)
        expect(user.marks()).to_have_text(["soared"])
        expect(page.locator("#progress")).to_be_visible()
        expect(user.button("Accept all sure")).to_be_disabled()
        page.keyboard.type("j1mstirred a\n")
        user.reload()
        expect(user.marks()).to_have_text(["soaredrose", "stirred a"])
    finally:
        listed.gate.set()
    expect(user.marks()).to_have_text(["soaredrose", "stirred a", "flood"])
    expect(page.locator("#progress")).to_be_hidden()
    expect(user.button("Accept all sure")).to_be_enabled()


def test_a_draft_and_earlier_reviews_are_kept(page, user):
    page.get_by_label("Review and rewrite").check()
    page.get_by_label("Your text").fill(user.TEXT)
    page.reload()
    user.button("Find metaphors").dblclick()
    user.button("Accept all sure").click()
    page.get_by_role("link", name="New").click()
    expect(page.locator("#recent li")).to_contain_text(["2 of 3 marks decided"])
    expect(page.locator("#recent li")).to_have_count(1)
    page.get_by_role("link", name="Pasted text.txt").click()
    expect(user.marks(".accepted ins")).to_have_text(["rose", "an abundance"])
    page.get_by_role("link", name="New").click()
    user.button("Remove").click()
    user.button("Remove it").click()
    expect(page.locator("#recent")).to_be_hidden()


def test_a_saved_review_reopens_with_its_document(page, user, tmp_path):
    user.drop("notes.md", "# Notes\n\nPrices *soared* in `flood` mode.\n")
    expect(user.marks()).to_have_text(["soared"])
    page.keyboard.type("j1")
    name, saved = user.download("Save review")
    (tmp_path / "a.json").write_text(saved, "utf-8")
    assert name == "notes.review.json"
    content = json.loads(saved)
    assert (content["version"], content["passages"][0]["models"]["finder"]) == (2, "listed-finder")
    page.get_by_role("link", name="New").click()
    page.locator("#file").set_input_files(tmp_path / "a.json")
    expect(user.marks(".accepted")).to_be_visible()
    assert user.export() == "# Notes\n\nPrices *rose* in `flood` mode.\n"


@pytest.mark.parametrize("kept_in", ["a file", "the browser"])
def test_a_review_of_version_1_opens_whole(page, user, kept_in):
    saved = RELEASED / "review-0.2.0.json"
    if kept_in == "a file":
        page.locator("#file").set_input_files(saved)
    else:
        expect(page.get_by_label("Your text")).to_be_focused()
        page.evaluate(
            """stores => new Promise((resolve) => {
                indexedDB.open("plainsay", 1).onsuccess = ({ target }) => {
                    const writing = target.result.transaction(Object.keys(stores), "readwrite");
                    for (const [name, rows] of Object.entries(stores)) {
                        for (const [key, value] of rows) writing.objectStore(name).put(value, key);
                    }
                    writing.oncomplete = () => resolve();
                };
            })""",
            json.loads((RELEASED / "browser-0.2.0.json").read_bytes()),
        )
        page.reload()
        expect(page.locator("#recent")).to_contain_text("4 of 8 marks decided")
        page.get_by_role("link", name="housing.md").click()
    expect(page.locator("#tally")).to_have_text("7 metaphors · 2 accepted · 4 to review")
    expect(user.marks(".accepted ins")).to_have_text(["large number", "climbed"])
    expect(user.marks(":is(.kept, .dismissed)")).to_have_count(2)
    before = [m for each in json.loads(saved.read_bytes())["passages"] for m in each["marks"]]
    user.marks().first.click()
    expect(page.locator("#meaning")).to_have_text("a very large number")
    expect(page.locator(".words")).to_have_text([each["text"] for each in before[0]["paraphrases"]])
    expect(page.locator("#replacements .rating").first).to_contain_text("of 4")
    assert user.export() == (RELEASED / "review-0.2.0.plain.md").read_text("utf-8")
    passages = json.loads(user.export("Save review"))["passages"]
    after = [mark for each in passages for mark in each["marks"]]
    assert [new | old for old, new in zip(before, after, strict=True)] == after


def test_a_table_asks_for_its_column_even_if_one_is_called_text(page, user):
    user.drop("a.csv", "id,said,text\n1,It soared in May.,Yes\n2,Bonjour à tous,No\n")
    picker = page.get_by_label("Which column of a.csv")
    expect(picker.locator("option")).to_have_text(["text: Yes", "said: It soared in May."])
    picker.select_option("said")
    user.button("Use this column").click()
    expect(page.locator("#tally")).to_contain_text("1 to review · 1 passage not read")


def test_the_picker_and_a_problem_go_with_their_file(page, user):
    user.drop("a.csv", "asked,said\nWhat did it do?,It soared in May.\n")
    expect(page.locator("#columns")).to_be_visible()
    user.drop("broken.docx", "not a zip")
    expect(page.get_by_role("alert")).to_contain_text("broken.docx is damaged")
    expect(page.locator("#columns")).to_be_hidden()
    user.drop("large.txt", 13_000_000)
    expect(page.get_by_role("alert")).to_contain_text("is 13 MB. The page takes up to 3 MB")
    user.paste()
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_dropped_folder_is_called_one(page, browser, tmp_path):
    if browser.browser_type.name != "chromium":
        pytest.skip("Only Chromium can be made to drop a real folder.")
    expect(page.get_by_label("Your text")).to_be_focused()
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
    for event in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": event, "x": 50, "y": 300, "data": data})
    expect(page.get_by_role("alert")).to_contain_text(f"{tmp_path.name} is a folder")


def test_reading_resumes_and_the_error_goes_when_the_server_is_back(page, user):
    page.route("**/workbench/read", lambda route: route.abort())
    user.paste(wait=False)
    expect(page.get_by_role("alert")).to_contain_text("The server did not answer")
    page.unroute("**/workbench/read")
    user.button("Read the rest").click()
    expect(user.marks()).to_have_count(3)
    expect(page.get_by_role("alert")).to_be_hidden()


def test_markup_in_a_document_stays_text(page, user):
    markup = "<img src=x onerror=alert(1)>"
    user.drop(f"{markup}.txt", f"{markup} soared")
    user.marks().click()
    page.keyboard.type(f"e{markup}\n")
    expect(page.locator("#passages")).to_have_text(f"{markup} soared{markup}")
    expect(page.locator("#own-grade")).to_contain_text(markup)
    assert page.locator("img").count() == 0


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 1280), ("dark", 390)])
def test_axe_finds_no_fault_in_any_view(page, user, scheme, width):
    def check():
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()

    page.set_viewport_size({"width": width, "height": 800})
    page.evaluate("scheme => document.documentElement.style.colorScheme = scheme", scheme)
    user.paste(f"{user.TEXT} It stirred, and soared.")
    page.keyboard.type("j1jljdjeroused")
    expect(page.locator("#own-grade")).to_contain_text("Seems to fit")
    check()
    page.get_by_role("button", name="Read", exact=True).click()
    user.marks().first.click()
    check()
    page.get_by_role("link", name="plainsay").click()
    user.drop("a.csv", "asked,said\nWhat did it do?,It soared in May.\n")
    expect(page.locator("#columns")).to_be_visible()
    check()


def test_another_sites_page_is_refused(page, url, serve):
    page.goto(serve(HTMLResponse("<p>Another site")))
    with page.expect_response("**/workbench/open*") as response:
        page.evaluate(
            "url => fetch(url, { method: 'POST', mode: 'no-cors', body: 'Prices soared.' })",
            f"{url}/workbench/open?name=a.txt",
        )
    assert response.value.status == 403


def test_the_api_documentation_runs_its_example_with_no_outside_assets(page, user):
    page.get_by_role("link", name="JSON API").click()
    page.get_by_text("Rank literal paraphrases").first.click()
    user.button("Try it out").click()
    body = page.locator("textarea").input_value()
    assert json.loads(body) == {"text": "The scandal [torpedoed] her campaign."}
    user.button("Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("changed")


def test_the_example_with_the_real_models(page, user, serve, interpreter):
    page.goto(serve(create_app(interpreter)))
    user.button("Try an example").click()
    page.locator("#tally[aria-busy=false], #problem:visible").wait_for(timeout=180_000)
    expect(page.locator("#problem-text")).to_be_empty(timeout=100)
    page.get_by_role("button", name="Review", exact=True).click()
    page.keyboard.type("mforty\n")
    page.keyboard.type("emany\n")
    expect(page.locator("#own-grade")).to_contain_text("of 4", timeout=180_000)
    expect(page.locator("#meaning")).not_to_contain_text("Not looked up", timeout=180_000)
    assert "many" in user.export().splitlines()[-1]
