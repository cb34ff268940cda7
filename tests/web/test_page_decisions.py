"""The page in real browsers: no work is lost, no decision flips, and the export is as shown."""

from playwright.sync_api import expect

LONG = "\n\n".join(f"In week {week} the prices soared once more." for week in range(120))


def test_a_new_mark_asks_before_it_replaces_work_and_is_undone_after_a_reload(page, user):
    user.paste()
    page.keyboard.type("j1mprices soared\n")
    expect(page.get_by_role("dialog")).to_contain_text("replace your work on “soared”")
    user.button("Cancel").click()
    expect(user.marks().first).to_have_text("soaredrose")
    page.keyboard.type("mprices soared\n")
    user.button("Replace it").click()
    expect(user.marks().first).to_have_text("Prices soared")
    user.reload()
    user.button("Undo").click()
    expect(user.marks().first).to_have_text("soaredrose")
    user.button("Redo").click()
    expect(user.marks().first).to_have_text("Prices soared")
    expect(user.button("Redo")).to_be_focused()


def test_typed_words_are_kept_and_offered_at_export(page, user):
    user.paste()
    page.keyboard.type("jewent up")
    user.marks().last.click()
    user.reload()
    user.marks(".drafting").click()
    expect(page.get_by_label("Your own words")).to_have_value("went up")
    user.button("Export document").click()
    expect(page.get_by_role("dialog")).to_contain_text("“went up” for “soared”")
    assert user.export("Export without them") == user.TEXT
    user.button("Export document").click()
    assert user.export("Use them") == user.TEXT.replace("soared", "went up")


def test_two_tabs_follow_each_other_even_to_a_removal(page, user):
    user.paste()
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("#passages .mark")).to_have_count(3)
    other.keyboard.type("j1")
    expect(user.marks(".accepted")).to_have_count(1)
    other.get_by_role("link", name="New").click()
    other.get_by_role("button", name="Remove").click()
    other.get_by_role("button", name="Remove it").click()
    expect(page.locator("#saved")).to_have_text("Not kept")
    other.close()
    page.keyboard.type("jj1")
    user.button("Keep it again").click()
    user.reload()
    expect(user.marks(".accepted")).to_have_count(2)


def test_repeating_a_click_or_a_key_flips_nothing(page, user):
    user.paste()
    user.marks().first.click()
    user.button("rose").dblclick()
    page.keyboard.type("1")
    user.button("Next metaphor").focus()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator("#target")).to_have_text("fox")
    expect(user.button("Next metaphor")).to_be_focused()
    expect(user.marks(".accepted")).to_have_text(["soaredrose"])
    user.button("Undo").click()
    expect(user.marks(".accepted")).to_have_count(0)


def test_accept_all_leaves_what_was_taken_back(page, user):
    user.paste("It soared. It stirred. What a flood.")
    page.keyboard.type("j1u")
    user.button("Accept all sure").click()
    expect(user.marks(".accepted")).to_have_count(2)
    expect(user.button("Accept all sure")).to_be_focused()
    page.keyboard.type("jt")
    expect(user.marks(".open")).to_have_text(["soared", "stirred"])
    expect(user.button("Accept all sure")).to_be_disabled()


def test_the_page_shows_what_the_export_writes(page, user):
    user.paste("Soared, it did. It was a flood. Then a flood of mail.")
    page.keyboard.type("j1j1jea lot\n")
    expect(user.marks(" ins")).to_have_text(["Rose", "an abundance", "a lot"])
    shown = page.locator("#passages p").evaluate(
        "p => (p.querySelectorAll('del').forEach((old) => old.remove()), p.textContent)"
    )
    assert shown == user.export() == "Rose, it did. It was an abundance. Then a lot of mail."


def test_a_change_that_the_format_cannot_take_is_shown_at_once(page, user):
    user.drop("a.md", "A title.\n\nYes, *time* flies.\n")
    user.wait_until_read()
    page.keyboard.type("mtime flies\n")
    page.keyboard.type("eit is late\n")
    expect(user.marks(".refused")).to_have_text(["time flies"])
    expect(page.locator("#refused")).to_contain_text("cannot be written")
    expect(page.locator("#tally")).to_contain_text("0 accepted · 1 to review · 1 change cannot")
    user.export()
    expect(page.get_by_role("alert")).to_contain_text("“time flies” in paragraph 2")
    page.keyboard.type("t")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_reload_keeps_the_place(page, user):
    user.paste(LONG)
    user.marks().nth(70).click()
    page.keyboard.type("ljlkk")
    before = user.marks().nth(69).bounding_box()["y"]
    user.reload()
    expect(user.marks().nth(69)).to_be_focused()
    assert abs(user.marks().nth(69).bounding_box()["y"] - before) < 2
    page.keyboard.type("nn")
    expect(user.marks().nth(73)).to_be_focused()


def test_on_a_phone_the_panel_spares_the_word_and_a_second_tap(page, user):
    user.on_a_phone()
    user.paste(LONG)
    boxes = user.marks().evaluate_all("all => all.map((m) => m.getBoundingClientRect().toJSON())")
    visible = [box for box in boxes if box["top"] > 0 and box["bottom"] < 750]
    assert len(visible) >= 10
    # The lowest word is where the panel's verdicts will be.
    page.mouse.dblclick(visible[-1]["x"] + 5, visible[-1]["y"] + 10)
    word, panel = user.marks("[aria-current]").bounding_box(), page.locator("#panel").bounding_box()
    assert 0 < word["y"] < panel["y"] - word["height"]
    expect(page.locator("#tally")).to_contain_text("120 to review")
    page.locator("#details").evaluate("details => details.scrollTop = 50")
    user.button("Next metaphor").click()
    assert page.locator("#details").evaluate("details => details.scrollTop") == 0
    user.button("Close the panel").click()
    expect(page.locator("#panel")).to_be_hidden()
    user.button("Menu").click()
    assert user.export() == LONG
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
