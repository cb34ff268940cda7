import os
import random
import subprocess

import pytest

from plainsay import InputError
from plainsay.formats.reading import read_document

SENTENCES = [
    "The Secretary-General offered a well-known defence of the difficult reorganisation.",
    "Officials estimated that 412 low-income households were significantly affected in 2023.",
    "Nevertheless, the administration’s long-term recommendations remained unchanged.",
    "A café owner described the flooding as an extraordinarily expensive inconvenience.",
    "Representatives of the neighbourhood questioned the decision-making behind it.",
    "Few believed that the state-of-the-art equipment would be delivered before winter.",
]


def article():
    """Each heading and paragraph, over several pages."""
    choose, blocks = random.Random(1), []
    for heading in ("Background", "What the council found", "Next steps"):
        blocks.append(("h2", heading))
        blocks += [
            ("p", " ".join(choose.choices(SENTENCES, k=choose.randint(2, 9)))) for _ in range(9)
        ]
    return blocks


def webpage(columns):
    body = "".join(f"<{tag}>{text}</{tag}>" for tag, text in article())
    style = f"columns: {columns}; text-align: justify; font-family: Liberation Serif"
    return f"<!doctype html><meta charset=utf-8><title>Report</title><body style='{style}'>{body}"


def assert_word_for_word(path):
    text = read_document(path).text
    assert text.split() == " ".join(text for _, text in article()).split()
    paragraphs = text.split("\n\n")
    assert all(text in paragraphs for tag, text in article() if tag == "h2")
    assert all(each.endswith(".") for each in paragraphs if ("h2", each) not in article())


@pytest.mark.parametrize("options", ["onecolumn", "twocolumn", "twocolumn,twoside,12pt"])
def test_a_pdf_from_latex(options, program, tmp_path):
    body = "\n\n".join(f"\\section*{{{text}}}" if tag == "h2" else text for tag, text in article())
    (tmp_path / "a.tex").write_text(
        f"\\documentclass[{options}]{{article}}\\pagestyle{{myheadings}}\\markboth{{Ann Lee}}"
        f"{{Report}}\\begin{{document}}\\thispagestyle{{plain}}{body}\\end{{document}}"
    )
    command = [program("pdflatex"), "-interaction=batchmode", "a.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=120)
    assert_word_for_word(tmp_path / "a.pdf")


@pytest.mark.parametrize("columns", [1, 3])
def test_a_pdf_from_chromium(columns, program, tmp_path):
    (page := tmp_path / "a.html").write_text(webpage(columns))
    command = [program("chromium"), "--headless", "--disable-gpu", "--no-first-run"]
    command += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    command += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command += [f"--user-data-dir={tmp_path / 'profile'}", "--print-to-pdf=a.pdf", page.as_uri()]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=120)
    assert_word_for_word(tmp_path / "a.pdf")


def test_pdfs_from_libreoffice(libreoffice, tmp_path):
    import docx
    from docx.oxml.ns import qn

    for columns in "12":
        file = docx.Document()
        file.sections[0].header.paragraphs[0].text = "Report of the inquiry"
        file.element.xpath("//w:cols")[0].set(qn("w:num"), columns)
        for tag, text in article():
            file.add_paragraph(text, "Heading 2" if tag == "h2" else None)
        file.save(tmp_path / f"{columns}.docx")
    for path in libreoffice("pdf", *tmp_path.iterdir()):
        assert_word_for_word(path)


def pdf_of(*pages):
    """Each page is a list of (x, y, text), or with a size. PDFium rebuilds the missing index."""
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for at, lines in enumerate(pages):
        stream = " ".join(
            f"BT /F {size[0] if size else 12} Tf {x} {y} Td ({text}) Tj ET"
            for x, y, text, *size in lines
        )
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {4 + 2 * at} 0 R{font}>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    body = "".join(f"{number} 0 obj{each} endobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>"


def column(*texts, x=72, y=700):
    return [(x, y - 14 * at, text) for at, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("end", "start", "word"),
    [
        ("excite-", "ment", "excitement"),
        ("far-", "reaching", "far-reaching"),
        ("Attorney-", "General", "Attorney-General"),
        ("mother-in-", "law", "mother-in-law"),
        ("under-", "stood", "understood"),
        ("1990-", "1995", "1990-1995"),
        ("pre-", "and post-war", "pre- and post-war"),
    ],
)
def test_only_a_hyphen_that_split_a_word_is_dropped(end, start, word, open_as):
    pdf = pdf_of(column(f"They wrote in the paper of the {end}", f"{start} today."))
    assert open_as("a.pdf", pdf).text == f"They wrote in the paper of the {word} today."


def test_a_sentence_runs_on_past_footers_headers_and_notes(open_as):
    first = column("The board met twice in the spring, and", "each time its members chose to sweep")
    second = column("the matter under the carpet.")
    edges = [[(72, 760, "Minutes"), (300, 40, f"- {number} -")] for number in (17, 18)]
    document = open_as(
        "a.pdf", pdf_of([*edges[0], *first, (72, 90, "See below.", 8)], edges[1] + second)
    )
    assert document.text.endswith("chose to sweep the matter under the carpet.\n\nSee below.")
    assert document.left_out == ("running headers and footers ('Minutes')",)
    assert document.source_map.position(document.text.index("matter")).line == 2


def test_figures_at_the_edge_of_a_page_are_kept(open_as):
    pages = [
        [(72, 760, year), (72, 700, f"Ships built {where}:"), (72, 40, total)]
        for year, where, total in [("1998", "here", "35"), ("1999", "abroad", "71")]
    ]
    words = open_as("a.pdf", pdf_of(*pages)).text.split()
    assert [word for word in words if word.isdigit()] == ["1998", "35", "1999", "71"]


def test_columns_drawn_row_by_row_are_read_in_turn(open_as):
    left = column("The first column starts here", "and it goes on to its end.", x=72)
    right = column("The second one comes after", "it and has two lines too.", x=320)
    title = (72, 740, "A title that is wide enough to run across both of the columns", 16)
    text = open_as("a.pdf", pdf_of([title, left[0], right[0], left[1], right[1]])).text
    assert text.split() == " ".join(line[2] for line in [title, *left, *right]).split()


def test_verse_keeps_its_lines(open_as):
    verse = [
        "The tide goes out",
        "And leaves the harbour wall to dry in the sun",
        "The gulls remain",
    ]
    assert open_as("a.pdf", pdf_of(column(*verse))).text == "\n".join(verse)


def test_pages_with_no_text_are_named_and_a_scan_is_refused(open_as):
    document = open_as("a.pdf", pdf_of([], column("It sank."), [], []))
    assert (document.text, document.left_out) == (
        "It sank.",
        ("pages with no text layer (1, 3, 4)",),
    )
    with pytest.raises(InputError, match="scan"):
        open_as("a.pdf", pdf_of(column("1"), []))
