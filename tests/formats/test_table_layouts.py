"""Which rows of a table are data, and that whatever is not read is named."""

import csv
import io
import json
import zipfile
from dataclasses import replace

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from plainsay.formats.reading import read_records
from plainsay.formats.sources import Source, list_sources
from plainsay.text.brackets import parse_brackets

A, B = "Our hopes soared last spring.", "The ice melted in the end."


def read(name, content, column=None):
    notes = []
    source = Source.upload(name, content.encode() if isinstance(content, str) else content)
    records = list(read_records(replace(source, say=notes.append), column))
    return [record.error or record.fields[record.column] for record in records], " ".join(notes)


def as_workbook(**sheets):
    book = openpyxl.Workbook()
    for title, table in sheets.items():
        sheet = book.create_sheet(title)
        for cells in csv.reader(io.StringIO(table)):
            sheet.append([int(cell) if cell.isdigit() else cell or None for cell in cells])
        sheet.sheet_state = "hidden" if title == "Hidden" else "visible"
    book.save(saved := io.BytesIO())
    return saved.getvalue()


IMPORT_IDS = '"{""ImportId"":""_recordId""}","{""ImportId"":""QID4""}"'
LAYOUTS = [
    (f"who,remark,via\nAl,{A},post\nBo,Fine,text\nCy,{B},web", [A, "Fine", B], ""),
    (f"who,remark\nAl,text\nBo,{A}\nCy,{B}", ["text", A, B], ""),
    (f"who,What went well?\nAl,Text\nBo,{A}\nCy,{B}", ["Text", A, B], ""),
    (f"remark\n{A}\ntext\n{B}", [A, "text", B], ""),
    (f"id,,remark,\n1,x,{A},text\n2,y,{B},post", [A, B], ""),
    (f"Exported by,Ann\nid,text\n1,{A}\n2,{B}", [A, B], "title"),
    (f"Survey\ntext\n{A}\n{B}", [A, B], "title"),
    (f"When,Please describe your week.\n2024-01-02,{A}\n2024-01-03,{B}", [A, B], ""),
    (f"What was your week like?\n{A}\n{B}", [A, B], "for the header"),
    (f"1,{A},text\n2,{B},post", [A, B], "no header"),
    (f"text,2019,2020\n{A},1,2\n{B},3,4", [A, B], ""),
    (f"day,remark\n2 May 2024,{A}\n3 June 2024,{B}", [A, B], ""),
    (f"1,{A}\n2,{B}", [A, B], "no header"),
    (f"Al,{A}\nBo,{B}", [A, B], "no header"),
    (f"R_1,Fine\nR_2,{A}\nR_3,{B}", ["Fine", A, B], "no header"),
    (f"1,{A},\n2,{B},x\n3,{A},y", [A, B, A], "no header"),
    (f"{A}\n{B}", [A, B], "no header"),
    (f"ResponseId,Q4\nResponse ID,Say more\n{IMPORT_IDS}\nR_1,{A}\nR_2,{B}", [A, B], "survey"),
    (f"id,Q4\nRespondent,Say more\n{IMPORT_IDS}\nR_1,{A}\nR_2,{B}", [A, B], "survey"),
    (f"StartDate,Q4\nStart Date,Say more\n2024-01-02,{A}", [A], "survey"),
    (f"Respondent ID,Say more,\n,Open-Ended Response,Other\n11,{A},x\n12,{B},y", [A, B], "survey"),
]


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
@pytest.mark.parametrize(("table", "texts", "note"), LAYOUTS)
def test_every_data_row_is_read_and_no_other(kind, table, texts, note):
    found, notes = read(f"a.{kind}", as_workbook(S=table) if kind == "xlsx" else table)
    assert found == texts
    assert note in notes if note else not notes


@pytest.mark.parametrize(
    "lines",
    [
        ["Well, it soared in May", "Then, it fell in June"],
        ["It soared in May.", "It cost 2,500 pounds in all.", "It fell; we left."],
        ["Yes, it soared.", "No, it fell."],
    ],
)
def test_a_list_of_sentences_is_not_split_at_its_commas(lines):
    assert read("a.csv", "\n".join(lines))[0] == lines


def test_an_error_gives_a_long_name_whole():
    name = "What, if anything, would you change about the way in which repairs are booked?"
    [error], _ = read("a.tsv", f"id\t{name}\n1\t{A}\n", "other")
    assert name in error


@pytest.mark.parametrize("separator", ",\t;")
def test_a_stray_quote_that_another_closes_merges_no_rows(separator):
    texts = ['"It soared he said.', "It fell.", 'The pipe is 12"']
    rows = [("id", "text"), *enumerate(texts)]
    found, notes = read("a.csv", "".join(f"{a}{separator}{b}\n" for a, b in rows))
    assert found == texts and "line 2 has a quote" in notes


def test_a_cell_whose_lines_may_be_rows_is_named():
    found, notes = read("a.tsv", 'who\ttext\nAl\t"It soared.\nBo\tIt is 12"\n')
    assert len(found) == 1 and "stray quote" in notes
    assert read("a.csv", 'id,text\n1,"Built:\n2,500 homes"\n')[0] == ["Built:\n2,500 homes"]
    assert read("a.csv", 'id,text\n1,"Dear sir\nThanks, Al"\n') == (["Dear sir\nThanks, Al"], "")


@pytest.mark.parametrize("at", [0, 1, 60])
@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_an_oversized_row_spoils_no_other(monkeypatch, kind, at):
    monkeypatch.setattr("plainsay.formats.tables.cells.MOST_CHARACTERS", 300)
    texts = [A] * at + ["long " * 200] + [B] * 3
    lines = [json.dumps({"text": text}) for text in texts] if kind == "jsonl" else ["text", *texts]
    found, _ = read(f"a.{kind}", "\r\n".join(lines))
    assert "characters" in found.pop(at)
    assert found == [A] * at + [B] * 3


def test_sheets_and_fields_that_are_not_read_are_named():
    book = as_workbook(One=f"text\n{A}", Two=f"id,remark\n1,{B}", Hidden=f"text\n{B}")
    assert read("a.xlsx", book) == ([A], "a.xlsx: sheets not read: 'Two', 'Hidden'.")
    assert read("a.xlsx", book, "Hidden!text")[0] == [B]
    found, notes = read("a.json", json.dumps({"tags": ["x"], "rows": [{"text": A}]}))
    assert found == [A] and "'tags'" in notes


@pytest.mark.parametrize("is_strict", [False, True])
def test_a_workbooks_escapes_are_read(is_strict):
    texts = ["One\r\ntwo", "A typed _x000D_ stays", "Bell\a"]
    with xlsxwriter.Workbook(saved := io.BytesIO()) as book:
        book.add_worksheet().write_column(0, 0, ["text", *texts])
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(copy := io.BytesIO(), "w") as new:
        for name in old.namelist():
            content = old.read(name)
            for part in (b"spreadsheetml", b"officeDocument") * is_strict:
                usual = b"schemas.openxmlformats.org/%s/2006" % part
                content = content.replace(usual, b"purl.oclc.org/ooxml/" + part)
            new.writestr(name, content)
    assert read("a.xlsx", copy.getvalue())[0] == texts


def test_a_folder_gives_each_file_once_and_names_the_rest(tmp_path):
    for name in ("in/a.txt", "in/.b.txt", "in/c.png", "shared/d.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
    for link, target in {"linked": "../shared", "up": "..", "z.txt": "a.txt", "gone": "no"}.items():
        (tmp_path / "in" / link).symlink_to(target)
    notes = []
    sources = list_sources([tmp_path / "in", tmp_path / "in/../in/a.txt"], say=notes.append)
    assert [each.name for each in sources] == [
        f"{tmp_path}/in/a.txt",
        f"{tmp_path}/in/linked/d.txt",
    ]
    assert all(
        f"in/{name}" in " ".join(notes) for name in (".b.txt", "c.png", "up", "z.txt", "gone")
    )


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*'",;\t\r\n[]{}:\\ 1a', "text", "A b c.", '{"text":', "sep="])),
    st.sampled_from(["csv", "tsv", "json", "jsonl"]),
)
def test_any_content_gives_rows_or_a_message(pieces, kind):
    found, _ = read(f"a.{kind}", "".join(pieces))
    assert len(found) <= len(pieces)


# Each takes a moment if the work is linear, and many minutes if it is quadratic.
@pytest.mark.parametrize(
    ("name", "content", "count"),
    [
        ("a.csv", 'id,text\n1,"open\n' + "2,more\n" * 20_000, 20_001),
        ("a.csv", "text," + ",".join(f"c{n}" for n in range(50_000)) + "\nx" * 2000, 2000),
        ("a.json", '{"text":"a"}' + " " * 500_000 + "x", 1),
        ("a.jsonl", "{" + "[ " * 200_000 + "x\n", 1),
    ],
    ids=["open quote", "wide header", "spaces", "brackets"],
)
def test_awkward_files_take_linear_time(name, content, count):
    assert len(read(name, content)[0]) == count


def test_an_unclosed_bracket_takes_linear_time():
    assert parse_brackets("[" + "word " * 200_000 + "[soared]")[1:] == (1_000_001, 1_000_007)
