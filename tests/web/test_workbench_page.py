"""The page, in real Chromium."""

import json

from playwright.sync_api import expect
from starlette.responses import HTMLResponse

from plainsay.web.app import create_app

TEXT = "😀 Prices soared after a flood of orders.\n\nHe is a fox, and time flies."


def paste(page, text=TEXT):
    page.get_by_label("Your text").fill(text)
    page.get_by_role("button", name="Find metaphors").click()


def marks(page, state=""):
    return page.locator(f"#passages .mark{state}")


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value


def exported(page, button="Export document"):
    return downloaded(page, button).path().read_text("utf-8")


def drop(page, name, content):
    page.evaluate(
        """([name, content]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([content], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        [name, content],
    )


def test_a_whole_review_with_the_mouse(page):
    paste(page)
    expect(marks(page)).to_have_text(["soared", "flood", "fox"])
    marks(page).nth(1).click()
    expect(page.locator("#meanings .words")).to_have_text(["abundance", "lot"])
    expect(page.locator("#meanings .grade")).to_have_text(["3.5 of 4", "3.7 of 4"])
    expect(page.get_by_text("Our corpus says abundance.")).to_be_visible()
    page.get_by_role("button", name="More meanings").click()
    expect(page.locator("#meanings .words")).to_have_text(["abundance", "lot", "changed"])
    page.get_by_role("button", name="abundance").click()

    marks(page).first.click()
    page.get_by_label("Your own words").fill("banana")
    expect(page.locator("#own-grade")).to_contain_text("May change the meaning1.2 of 4")
    page.get_by_label("Your own words").fill("went up")
    expect(page.locator("#own-grade")).to_contain_text("3.7 of 4😀 Prices went up after")
    page.get_by_role("button", name="Use", exact=True).click()

    marks(page).last.click()
    page.get_by_role("button", name="Not a metaphor").click()
    # Part of a word, after an emoji and two insertions, selects that word.
    page.locator("#passages p").first.evaluate(
        "p => getSelection().setBaseAndExtent(p.lastChild, 5, p.lastChild, 7)"
    )
    page.get_by_role("button", name="Mark a missed one").click()
    expect(page.locator("#target")).to_have_text("orders")
    expect(page.locator("#meanings .words")).to_have_text(["changed"])

    expect(page.locator("#tally")).to_have_text("3 metaphors · 2 accepted · 1 to review")
    assert exported(page) == TEXT.replace("soared after a flood", "went up after an abundance")
    labels = exported(page, "Export annotations").splitlines()
    assert [line[:-2] for line in labels if line.endswith("\t1")] == ["soared", "flood", "orders"]


def test_a_whole_review_with_the_keyboard(page):
    keys = page.keyboard
    expect(page.get_by_label("Your text")).to_be_focused()
    keys.insert_text(TEXT)
    keys.press("Control+Enter")
    expect(marks(page)).to_have_count(3)
    keys.type("j2je")
    keys.type("large number\n")
    keys.type("jdul")
    expect(marks(page, ".kept")).to_be_focused()
    keys.type("mTIME  fl\n")
    expect(page.locator("#meanings .words")).to_have_text(["changed"])
    keys.press("Enter")
    keys.press("Enter")
    expect(marks(page, ".accepted")).to_have_count(3)
    keys.press("Escape")
    for button in ("#undo", "#open-missed", "#export-document"):
        keys.press("Shift+Tab")
        expect(page.locator(button)).to_be_focused()
    with page.expect_download() as download:
        keys.press("Enter")
    assert download.value.path().read_text("utf-8") == (
        "😀 Prices increased after a large number of orders.\n\nHe is a fox, and changed."
    )


def test_highlights_arrive_in_parts_and_survive_a_reload_midway(page, listed):
    listed.gate.clear()
    try:
        paste(page, "Prices soared. " + "That is all. " * 60 + "\n\nIt slowly stirred a flood.")
        expect(marks(page)).to_have_text(["soared"])
        expect(page.locator("#progress")).to_be_visible()
        page.keyboard.type("j1mstirred a\n")
        expect(page.locator("#saved")).to_have_text("Kept in this browser")
        page.reload()
        expect(marks(page)).to_have_text(["soaredrose", "stirred a"])
    finally:
        listed.gate.set()
    expect(marks(page)).to_have_text(["soaredrose", "stirred a", "flood"])
    expect(page.locator("#progress")).to_be_hidden()


def test_a_draft_and_earlier_reviews_are_kept(page):
    page.get_by_label("Your text").fill(TEXT)
    page.reload()
    page.get_by_role("button", name="Find metaphors").click()
    page.get_by_role("button", name="Accept all sure").click()
    page.get_by_role("link", name="New").click()
    page.get_by_role("link", name="Pasted text.txt").click()
    expect(marks(page, ".accepted ins")).to_have_text(["rose", "abundance"])
    page.get_by_role("link", name="New").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#recent")).to_be_hidden()


def test_two_tabs_do_not_overwrite_each_other(page):
    paste(page)
    expect(marks(page)).to_have_count(3)
    other = page.context.new_page()
    other.goto(page.url)
    expect(marks(other)).to_have_count(3)
    other.keyboard.type("j1")
    expect(marks(page, ".accepted")).to_have_count(1)
    page.keyboard.type("jj1")
    expect(marks(other, ".accepted")).to_have_count(2)


def test_a_saved_review_reopens_with_its_document(page):
    drop(page, "notes.md", "# Notes\n\nPrices *soared* in `flood` mode.\n")
    expect(marks(page)).to_have_text(["soared"])
    page.keyboard.type("j1")
    saved = downloaded(page, "Save review")
    content = saved.path().read_bytes()
    assert saved.suggested_filename == "notes.review.json"
    assert json.loads(content)["passages"][0]["models"]["finder"] == "listed-finder"
    page.get_by_role("link", name="New").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a file").click()
    chooser.value.set_files({"name": "a.json", "mimeType": "application/json", "buffer": content})
    expect(marks(page, ".accepted")).to_be_visible()
    assert exported(page) == "# Notes\n\nPrices *rose* in `flood` mode.\n"


def test_problems_are_shown_and_a_table_asks_for_its_column(page):
    drop(page, "broken.docx", "not a zip")
    expect(page.get_by_role("alert")).to_contain_text("broken.docx is damaged")
    drop(page, "a.csv", "asked,said\nWhat did it do?,It soared in May.\nAnd then?,Bonjour à tous\n")
    page.get_by_label("Which column").select_option("said")
    page.get_by_role("button", name="Use this column").click()
    expect(page.locator("#tally")).to_contain_text("1 to review · 1 passage not read")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_reading_resumes_when_the_server_is_back(page):
    page.route("**/workbench/read", lambda route: route.abort())
    paste(page)
    expect(page.get_by_role("alert")).to_contain_text("The server did not answer")
    page.unroute("**/workbench/read")
    page.get_by_role("button", name="Read the rest").click()
    expect(marks(page)).to_have_count(3)


def test_markup_in_a_document_stays_text(page):
    markup = "<img src=x onerror=alert(1)>"
    drop(page, f"{markup}.txt", f"{markup} soared")
    marks(page).click()
    page.keyboard.type(f"e{markup}\n")
    expect(page.locator("#passages")).to_have_text(f"{markup} soared{markup}")
    expect(page.locator("#own-grade")).to_contain_text(markup)
    assert page.locator("img").count() == 0


def test_another_sites_page_is_refused(page, url, serve):
    page.goto(serve(HTMLResponse("<p>Another site")))
    with page.expect_response("**/workbench/open*") as response:
        page.evaluate(
            "url => fetch(url, { method: 'POST', mode: 'no-cors', body: 'Prices soared.' })",
            f"{url}/workbench/open?name=a.txt",
        )
    assert response.value.status == 403


def test_the_api_documentation_needs_no_outside_assets(page):
    page.get_by_role("link", name="JSON API").click()
    expect(page.get_by_text("Mark the metaphors").first).to_be_visible()


def test_the_example_with_the_real_models(page, serve, interpreter):
    page.goto(serve(create_app(interpreter)))
    page.get_by_role("button", name="Try an example").click()
    page.locator("#tally[aria-busy=false], #problem:visible").wait_for(timeout=180_000)
    expect(page.locator("#problem-text")).to_be_empty(timeout=100)
    marks(page).first.click()
    meaning = page.locator("#meanings .words").first.inner_text()
    page.keyboard.type("1")
    assert meaning.lower() in exported(page).lower()
    expect(marks(page, ".accepted ins")).to_have_text([meaning])
