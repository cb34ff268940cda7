"""Meanings as flash cards, in brackets, and as comments in Word."""

import csv
import re

import docx
import pytest


def test_each_figure_with_a_meaning_has_one_card(cli, write, project):
    write("a.md", 'It zorped. Fees, "all <b>of</b> them",\nskyrocketed. Rents skyrocketed.\n')
    write("b.md", "Tolls skyrocketed. Pay plummeted.\n")
    cli("explain", "-i", ".", "-f", "cards", "-o", "../cards.csv")
    lines = (project.parent / "cards.csv").read_text("utf-8").splitlines()
    assert lines[:2] == ["#separator:Comma", "#html:false"]
    fronts, backs = zip(*csv.reader(lines[2:]), strict=True)
    assert fronts == ('skyrocket — Fees, "all of them", skyrocketed.', "plummet — Pay plummeted.")
    assert f'means "{backs[1]}"' in cli("check", "b.md", status=1).stdout


def test_word_gets_comments_and_keeps_its_words(cli, places):
    text = "Fees skyrocketed and it zorped. Then rents skyrocketed."
    document = docx.Document()
    document.add_paragraph("This is plain.")
    document.add_paragraph(text)
    document.save("a.docx")
    cli("rewrite", "--gloss", "-i", "a.docx", "-o", "../glossed.docx")
    glossed = docx.Document("../glossed.docx")
    [comment] = glossed.comments
    paragraph = glossed.paragraphs[1]
    assert paragraph.text == text
    marked = paragraph._p.xpath("w:commentRangeStart/following-sibling::w:r[1]/w:t/text()")
    assert marked == ["skyrocketed"]
    assert f"skyrocketed ({comment.text})" in cli("rewrite", "--gloss", "-i", "a.docx").stdout
    assert places("--fix")[0] == "a.docx:2:6"


def comments_after_glossing(cli, name):
    cli("rewrite", "--gloss", "-i", name, "-o", f"new-{name}")
    return [comment.text for comment in docx.Document(f"new-{name}").comments]


def test_word_glossed_again_gains_only_the_comments_that_it_lacks(cli):
    document = docx.Document()
    paragraph = document.add_paragraph("Fees sky")
    document.add_comment(paragraph.add_run("rocketed"), "Really?", author="Ann")
    paragraph.add_run(" and the hurdle's height grew.")
    document.save("a.docx")
    once = comments_after_glossing(cli, "a.docx")
    assert len(once) == 3
    assert comments_after_glossing(cli, "new-a.docx") == once

    document = docx.Document("new-a.docx")
    document.paragraphs[0].insert_paragraph_before("Pay plummeted.")
    for comment in document.comments:
        comment.author = "Author"  # As Word leaves it on removing personal information.
    document.save("b.docx")
    *kept, added = comments_after_glossing(cli, "b.docx")
    assert kept == once
    assert f'"plummeted" means "{added}"' in cli("check", "b.docx", status=1).stdout


@pytest.mark.parametrize("word", ["hurdle's", "hurdle’s", "hurdles'", "hurdles’"])
def test_a_gloss_follows_a_possessive(cli, places, write, stages, word):
    if word.startswith("hurdles"):
        stages["LISTED"]["hurdles"] = stages["LISTED"].pop("hurdle")
    path = write("a.md", f"We saw the {word} height.\n")
    once = cli("rewrite", "--gloss", "-i", "a.md").stdout
    assert re.fullmatch(rf"We saw the {word} \(.+\) height\.\n", once)
    path.write_text(once, "utf-8")
    assert cli("rewrite", "--gloss", "-i", "a.md").stdout == once
    assert places(status=0) == []
