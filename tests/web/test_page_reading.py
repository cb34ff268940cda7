"""The page in real browsers: the reading view, and the settings."""

from playwright.sync_api import expect

from plainsay.web.app import create_app

READ = "Read with meanings"


def test_a_meaning_shows_on_hover_focus_and_tap(page, user):
    user.paste(purpose=READ)
    gloss = page.get_by_role("tooltip")
    user.marks().first.hover()
    expect(gloss).to_have_text("soar verb go up fast")
    page.mouse.move(5, 400)
    expect(gloss).to_be_hidden()
    user.marks().first.focus()
    page.keyboard.press("Tab")
    expect(user.marks().nth(1)).to_have_accessible_description("flood verb a very large number")
    page.keyboard.press("Escape")
    expect(gloss).to_be_hidden()
    user.on_a_phone()
    user.marks().last.dispatch_event("click")
    expect(gloss).to_contain_text("does not know")
    box, word = gloss.bounding_box(), user.marks().last.bounding_box()
    assert 0 <= box["x"] <= 390 - box["width"] and box["y"] >= word["y"] + word["height"]
    page.locator("#tally").click()
    expect(gloss).to_be_hidden()


def test_reading_decides_nothing_and_shows_the_authors_words(page, user):
    user.paste(purpose=READ)
    page.keyboard.type("j1jdjlm")
    expect(page.locator("#panel")).to_be_hidden()
    page.get_by_role("button", name="Review", exact=True).click()
    expect(user.marks(".open")).to_have_count(3)
    page.keyboard.type("dj1")
    page.get_by_role("button", name="Read", exact=True).click()
    user.reload()
    expect(user.marks()).to_have_text(["soared", "flood"])
    page.get_by_label("Show all meanings").check()
    added = user.marks().first.evaluate("mark => getComputedStyle(mark, '::after').content")
    assert "go up fast" in added or "data-meaning" in added  # Firefox gives the rule itself.


def test_verse_and_lists_keep_their_lines_and_wrapped_prose_does_not(page, user):
    verse = "The lark has soared,\nthe day is done.\nAnd so to bed.\n\n- eggs\n- milk"
    prose = "This line was cut only because the writer's window was so narrow, and\nit goes on."
    user.paste(f"{verse}\n\n{prose}", READ)
    lines = page.locator("#passages").inner_text().splitlines()
    assert list(filter(None, lines)) == [*filter(None, verse.split("\n")), prose.replace("\n", " ")]
    expect(page.locator("p.next-line")).to_contain_text(["And so to bed."])


def test_the_sensitivity_changes_the_marks_and_keeps_decisions(page, user):
    user.paste("Prices soared. A flood hit the fox and my mouse.")
    page.keyboard.type("j1")
    sensitivity = page.get_by_label("Sensitivity")
    expect(sensitivity).to_have_value("0.5")
    expect(page.get_by_label("Deep")).to_be_hidden()
    sensitivity.press("Home")
    expect(user.marks()).to_have_text(["soaredrose", "fox"])
    sensitivity.press("End")
    expect(user.marks()).to_have_text(["soaredrose", "flood", "fox", "mouse"])
    user.reload()
    expect(sensitivity).to_have_value("1")
    user.marks().last.click()
    expect(page.locator("#panel")).to_contain_text("never replaces a term")


def test_deep_is_offered_by_a_server_that_can_run_it(page, user, serve, listed):
    class Deep(type(listed)):
        flags = frozenset()

        def with_options(self, deep=False, **changes):
            changed = super().with_options(**changes)
            changed.flags = frozenset(["deep"] * deep)
            return changed

        def switched_on(self):
            return self.flags

    page.goto(serve(create_app(Deep())))
    user.paste(purpose=READ)
    page.get_by_label("Deep").check()
    user.marks().first.hover()
    expect(page.get_by_role("tooltip")).to_contain_text("go up fast, deep down")
