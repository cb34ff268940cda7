"""Each table format comes back unchanged outside its edits."""

import csv
import datetime
import io
import json
import re
import zipfile

import openpyxl
import pytest
import xlsxwriter
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from plainsay import Edit, InputError
from plainsay.formats.reading import read_document, read_records
from plainsay.formats.sources import Source
from plainsay.formats.tables.editing import edit_table
from plainsay.text.edits import apply_edits

PIECES = ["soared", " ", "a", ",", ";", '"', "\n", "\r\n", "\\", "é", "😀", "<b>&", "_x000D_"]
TEXTS = st.lists(
    st.lists(st.sampled_from(PIECES), max_size=8).map(lambda each: "It " + "".join(each)),
    min_size=1,
    max_size=4,
)
ENCODINGS = st.sampled_from(
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")]
)
LINE_ENDS = st.sampled_from(["\n", "\r\n", "\r"])


def texts_of(name, content):
    records = read_records(Source.upload(name, content), "text")
    return [record.error or record.fields[record.column] for record in records]


def rise(text, new="rose"):
    return [Edit(*found.span(), new) for found in re.finditer("soared", text)]


def edited(name, content, edit=rise):
    texts = texts_of(name, content)
    changes = [(text, edit(text)) for text in texts]
    edit_table(Source.upload(name, content), "text", changes, file := io.BytesIO())
    return file.getvalue()


def as_csv(texts, separator=",", end="\r\n", quoting=csv.QUOTE_MINIMAL):
    lines = []
    for cells in [
        ("id", "text", "n"),
        *((f"row{'s' * n}", t, "1.10") for n, t in enumerate(texts)),
    ]:
        csv.writer(line := io.StringIO(), delimiter=separator, quoting=quoting).writerow(cells)
        lines.append(line.getvalue().removesuffix("\r\n"))
    return end.join(["Spring survey", "", *lines])


def as_json(texts, kind, end="\n", escaped=True):
    rows = [f'{{ "n":1.10e400, "text" : {json.dumps(t, ensure_ascii=escaped)} }}' for t in texts]
    if kind == "jsonl":
        return (end * 2).join(rows)
    return f'{{"title": "Mine",{end} "rows": [{f" ,{end}".join(rows)}], "n": -0}}{end}'


def as_workbook(texts, inline=False):
    with xlsxwriter.Workbook(saved := io.BytesIO(), {"constant_memory": inline}) as book:
        sheet, bold = book.add_worksheet("Said"), book.add_format({"bold": True})
        sheet.write_row(0, 0, ["text", "length", "copy"], bold)
        for row, text in enumerate(texts, 1):
            sheet.write_string(row, 0, text, bold)
            sheet.write_formula(row, 1, f"=LEN(A{row + 1})")
            sheet.write_string(row, 2, text)
        costs = book.add_worksheet("Costs")
        costs.write_row(0, 0, [3, "=A1*2"])
        costs.write_datetime(
            1, 0, datetime.timedelta(hours=30), book.add_format({"num_format": 46})
        )
        costs.write_comment(0, 0, "A note")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Costs!$A$1:$B$1"})
        costs.insert_chart("D4", chart)
    return saved.getvalue()


def parts_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@settings(max_examples=60)
@given(TEXTS, st.sampled_from(",;\t|"), LINE_ENDS, st.sampled_from([0, 1]), ENCODINGS)
def test_csv_is_unchanged_outside_its_edits(texts, separator, end, quoting, encoding):
    mark, codec = encoding
    content = mark + as_csv(texts, separator, end, quoting)
    assert edited("a.csv", content.encode(codec)) == content.replace("soared", "rose").encode(codec)


@settings(max_examples=60)
@given(TEXTS, st.sampled_from(["json", "jsonl"]), LINE_ENDS, st.booleans(), ENCODINGS)
def test_json_is_unchanged_outside_its_edits(texts, kind, end, escaped, encoding):
    mark, codec = encoding
    content = mark + as_json(texts, kind, end, escaped)
    expected = content.replace("soared", "rose").encode(codec)
    assert edited(f"a.{kind}", content.encode(codec)) == expected


@settings(max_examples=20)
@given(TEXTS, st.booleans())
def test_a_workbook_is_unchanged_outside_its_edits(texts, inline):
    before = as_workbook(texts, inline)
    after = edited("a.xlsx", before)
    assert texts_of("a.xlsx", after) == [text.replace("soared", "rose") for text in texts]
    old, new = parts_of(before), parts_of(after)
    assert list(old) == list(new)
    sheet = "xl/worksheets/sheet1.xml"
    assert {name for name in old if old[name] != new[name]} <= {sheet}
    # Of an edited cell, only the place and the style are left to compare.
    cell = re.compile(rb'(<c r="A\d+" s="\d+").*?</c>', re.DOTALL)
    assert len({cell.sub(rb"\1", each[sheet]).partition(b"\n")[2] for each in (old, new)}) == 1


@settings(max_examples=80)
@given(TEXTS, st.sampled_from(["csv", "json", "jsonl", "xlsx"]), st.data())
def test_any_edit_is_read_back(texts, kind, data):
    makers = {"csv": lambda: as_csv(texts).encode(), "xlsx": lambda: as_workbook(texts)}
    content = makers.get(kind, lambda: as_json(texts, kind).encode())()
    edits = {}
    for text in texts:
        ends = sorted(data.draw(st.lists(st.integers(0, len(text)), min_size=4, max_size=4)))
        words = data.draw(st.lists(st.sampled_from(PIECES), min_size=2, max_size=2))
        edits[text] = [Edit(*ends[:2], words[0]), Edit(*ends[2:], words[1])]
    expected = [apply_edits(text, edits[text]) for text in texts]
    assume(not any(text.startswith("\r") for text in expected))  # That would be guarded.
    assert texts_of(f"a.{kind}", edited(f"a.{kind}", content, edits.get)) == expected


@pytest.mark.parametrize(
    "content",
    [
        b'sep=;\nid;text\n1;"It ""soared"" up"\n2;"It soared\n3;It soared;too;many\n',
        b'id, text\n1, "Yes, it soared"\n2,   It soared\n',
        b"text\nWell, it soared, then fell\n",
        "id,text\n1,The café’s prices soared\n".encode("cp1252"),
    ],
)
def test_untidy_csv_comes_back(content):
    expected = re.sub(b"soared(?!;too)", b"rose", content)
    assert edited("a.csv", content) == expected


def test_an_edit_makes_no_formula_and_the_users_own_stay():
    content = b"text,sum\nsoared again,=1+1\n- It soared,@al\n"
    made = edited("a.csv", content, lambda text: rise(text, "=A1"))
    assert made == b"text,sum\n'=A1 again,=1+1\n- It =A1,@al\n"


def test_a_replacement_that_the_encoding_lacks_is_refused():
    content = "text\nThe café’s prices soared\n".encode("cp1252")
    with pytest.raises(InputError, match="UTF-8"):
        edited("a.csv", content, lambda text: rise(text, "↑"))


def test_a_cells_own_formatting_and_a_formula_are_kept(caplog):
    with xlsxwriter.Workbook(saved := io.BytesIO()) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.write(0, 0, "text")
        sheet.write_rich_string(1, 0, "It ", bold, "soa", "red and ", bold, "soared", " again")
        sheet.write_formula(2, 0, '="It soared"', None, "It soared")
    after = openpyxl.load_workbook(io.BytesIO(edited("a.xlsx", saved.getvalue())), rich_text=True)
    runs = [(str(run), hasattr(run, "font") and run.font.b) for run in after.active["A2"].value]
    assert [text for text, is_bold in runs if is_bold] == ["rose", "rose"]
    assert str(after.active["A2"].value) == "It rose and rose again"
    assert after.active["A3"].value == '="It soared"' and "did not edit A3" in caplog.text


@settings(max_examples=60)
@given(TEXTS, st.sampled_from(["csv", "json", "jsonl"]), LINE_ENDS)
def test_a_tables_source_map_leads_to_the_words_in_the_file(texts, kind, end):
    content = as_csv(texts, end=end) if kind == "csv" else as_json(texts, kind, end)
    document = read_document(Source.upload(f"a.{kind}", content.encode()))
    lines = re.split(r"\r\n?|\n", content)
    expected = [(n, e.start + 1) for n, line in enumerate(lines, 1) for e in rise(line)]
    edits = rise(document.text)
    assert [document.source_map.position(edit.start) for edit in edits] == expected
    assert document.rewrite(edits).decode() == content.replace("soared", "rose")


def test_libreoffice_opens_each_rewritten_workbook(libreoffice, tmp_path):
    texts = ["It soared.", ' It "soared" <b>&\né😀 ', "It soared _x000D_", "No change"]
    book = openpyxl.Workbook()
    for row, text in enumerate(["text", *texts], 1):
        book.active.append([text, f"=LEN(A{row})", text])
    book.save(tmp_path / "openpyxl.xlsx")
    (tmp_path / "shared.xlsx").write_bytes(as_workbook(texts))
    (tmp_path / "inline.xlsx").write_bytes(as_workbook(texts, inline=True))
    [office] = libreoffice("xlsx", tmp_path / "shared.xlsx")
    office.rename(tmp_path / "office.xlsx")
    paths = sorted(tmp_path.glob("*.xlsx"))
    for path in paths:
        path.write_bytes(edited(path.name, path.read_bytes()))
    for path in libreoffice("csv:Text - txt - csv (StarCalc):44,34,76", *paths):
        _, *rows = csv.reader(io.StringIO(path.read_text("utf-8")))
        assert [row[0] for row in rows] == [row[2].replace("soared", "rose") for row in rows]
        assert [row[2] for row in rows[:2]] == texts[:2] and len(rows) == len(texts)
