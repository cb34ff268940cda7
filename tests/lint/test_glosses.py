"""Meanings as flash cards, and as comments in Word."""

import csv

import docx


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
