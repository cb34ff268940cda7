import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plainsay import InputError
from plainsay.formats.conll import format_conll, read_annotations
from plainsay.formats.output.table_writer import write_table
from plainsay.formats.reading import read_records, read_texts
from plainsay.formats.sources import Source
from plainsay.formats.tables.scanning import read_table

TEXTS = ["Zoë’s hopes soared, then fell; sadly.", "The £5 note melted away."]
CLEAN = f'id,text\n1,"{TEXTS[0]}"\n2,{TEXTS[1]}\n'
OBJECTS = [{"text": text} for text in TEXTS]


def upload(name, content):
    return Source.upload(name, content.encode() if isinstance(content, str) else content)


def texts_of(name, content, column=None):
    records = read_records(upload(name, content), column)
    return [record.error or record.fields[record.column] for record in records]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for cells in rows:
            sheet.append(cells)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


SAVED_FORMS = {
    **{
        f"{each}.csv": CLEAN.encode(each) for each in ("cp1252", "utf-16", "utf-16-be", "utf-8-sig")
    },
    "old-mac.csv": CLEAN.replace("\n", "\r"),
    "titled.CSV": "Survey, 2020\n# Exported today\n\n" + CLEAN.replace("id,text", "ID,Text "),
    "gaps.csv": CLEAN.replace("\n", "\n\n,\n"),
    "semicolons.csv": f'sep=;\nid;text\n1;"{TEXTS[0]}"\n2;{TEXTS[1]}\n',
    "padded.csv": f'id, text\n1, "{TEXTS[0]}"\n2, {TEXTS[1]}\n',
    "other-name.tsv": f"Survey\n\tyear\tanswer\n1\t2020\t{TEXTS[0]}\n2\t2021\t{TEXTS[1]}\n",
    "one-column.csv": "\n".join(["text", *TEXTS]),
    "one-named-column.csv": "\n".join(["Sentence", *TEXTS]),
    "no-header.csv": "\n".join(TEXTS),
    "array.json": json.dumps(OBJECTS, indent=1),
    "wrapped.json": json.dumps({"count": 2, "data": OBJECTS}),
    "strings.json": json.dumps(TEXTS),
    "array.jsonl": json.dumps(OBJECTS, indent=1),
    "lines.json": "\n".join(map(json.dumps, OBJECTS)),
    "a.csv.gz": gzip.compress(CLEAN.encode()),
    "a.csv.xz": lzma.compress(CLEAN.encode()),
    "a.csv.bz2": bz2.compress(CLEAN.encode()),
    "notes-first.xlsx": workbook(
        Notes=[["Read me"]],
        Data=[["Title"], [], [None, "id", "Answer"], [None, 1, TEXTS[0]], [None, 2, TEXTS[1]]],
    ),
    "two-sheets.xlsx": workbook(A=[["text"], [TEXTS[0]]], B=[["Text"], [TEXTS[1]]]),
}


@pytest.mark.parametrize("name", SAVED_FORMS)
def test_files_as_people_save_them_give_the_same_texts(name):
    assert texts_of(name, SAVED_FORMS[name]) == TEXTS


def test_rows_know_their_line_and_answer_to_any_letter_case():
    rows = list(
        read_table(upload("a.csv", 'Title\nID,Text\n1,"a\nb"\n\n2,c\n'), ["id", ("body", "text")])
    )
    assert [(row.line, row["text"], row.get("other")) for row in rows] == [
        (3, "a\nb", None),
        (6, "c", None),
    ]


def test_an_unclear_or_missing_column_lists_the_columns():
    table = "before,after\nIt soared up,It went up\n"
    assert "--column" in texts_of("a.csv", table)[0]
    assert "'before', 'after'" in texts_of("a.csv", table, "body")[0]
    assert texts_of("a.csv", table, "AFTER") == ["It went up"]


def test_a_stray_quote_or_separator_spoils_no_other_row():
    table = 'id,text\n1,"Never closed\n2,fine\n3,"two\nlines"\n4,"Hi" he said\n5,too,many\n'
    *texts, error = texts_of("a.csv", table)
    assert texts == ['"Never closed', "fine", "two\nlines", '"Hi" he said']
    assert "line 7" in error


def test_a_stray_byte_far_into_a_file_spoils_only_its_row(monkeypatch):
    monkeypatch.setattr("plainsay.text.decoding._SAMPLE_BYTES", 64)
    good = '{"text": "café crème brûlée"}\n'.encode()
    found = texts_of("a.jsonl", good * 3 + b'{"text": "caf\xe9"}\n' + good)
    assert ["line 4" in text for text in found] == [False, False, False, True, False]


def test_a_file_that_starts_as_ascii_is_utf_8(monkeypatch):
    monkeypatch.setattr("plainsay.text.decoding._SAMPLE_BYTES", 64)
    assert texts_of("a.txt", "plain " * 20 + "café")[0].endswith("café")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.text("ab ,;\t\"\n'é", min_size=1).filter(str.strip), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_any_well_formed_table_is_read_exactly(texts, separator):
    csv.writer(saved := io.StringIO(), delimiter=separator).writerows(
        [("id", "text"), *enumerate(texts)]
    )
    assert texts_of("a.csv", saved.getvalue()) == texts


def test_folders_are_read_in_order_without_hidden_files(tmp_path):
    for name in ("b.txt", "a.md", ".hidden.txt", "~$lock.docx", "photo.png"):
        (tmp_path / name).write_text(name)
    assert list(read_texts([tmp_path])) == ["a.md", "b.txt"]


def test_an_archive_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("plainsay.formats.sources.MOST_UNPACKED_BYTES", 10**6)
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("large.xml", bytes(2 * 10**6))
    for name in ("a.docx", "a.xlsx"):
        assert "unpacks to over 1 MB" in texts_of(name, saved.getvalue())[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", bytes(range(256)) * 9, "binary"),
        ("a.csv", workbook(A=[["text"]]), "binary"),
        ("a.xlsx", CLEAN, "not a .xlsx"),
        ("a.doc", "", "Save it as .docx"),
        ("a.txt.gz", gzip.compress(CLEAN.encode())[:-9], "cannot be read"),
        ("a.json", '[\n{"text": }]', "line 2"),
        ("a.json", "[" * 10**5, "nested"),
        ("a.srt", "no cues here", "not a .srt"),
        ("a.pdf", "text", "not a .pdf"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_unusable_files_name_the_cause(name, content, cause):
    [error] = texts_of(name, content)
    assert error.startswith(name) and cause in error


def test_no_cell_becomes_a_formula(tmp_path):
    cells = ["=1+1", " @SUM(A1)", "-2+3", "<r><t>x</t></r>", "-4.5", "{=A1}", str(10**20)]
    rows = [{"=name": cell} for cell in [*cells[:-1], 10**20]]
    write_table(tmp_path / "a.xlsx", ["=name"], rows)
    saved = [cell for [cell] in openpyxl.load_workbook(tmp_path / "a.xlsx").active]
    assert [cell.value for cell in saved] == ["=name", *cells]
    assert {cell.data_type for cell in saved} == {"s"}
    write_table(tmp_path / "a.csv", ["=name"], rows)
    lines = (tmp_path / "a.csv").read_text("utf-8-sig").splitlines()
    assert lines == ["'=name", "'=1+1", "' @SUM(A1)", *cells[2:]]


def test_excel_never_cuts_a_cell_short(tmp_path):
    with pytest.raises(InputError, match="32,767"):
        write_table(tmp_path / "a.xlsx", ["text"], [{"text": "a" * 40_000}])


def test_token_labels_are_read_back():
    written = format_conll("It didn't soar; #1, ok. Next one", [(10, 14)])
    first, second = read_annotations(upload("a.conll", written))
    assert first[0] == ["It", "did", "n't", "soar", ";", "#", "1", ",", "ok", "."]
    assert first[1] == [False] * 3 + [True] + [False] * 6
    assert second == (["Next", "one"], [False, False])


@pytest.mark.parametrize(
    "content",
    [
        "-DOCSTART- O\n\nIt PRP O\nsoared VBD B-MET\n, , O\n",
        "# text = It soared,\r\n1\tIt\tL\r\n2\tsoared\tM\r\n3\t,\tL\r\n\r\n\r\n",
        'Token,Label\nIt,0\nsoared,1\n",",0\n,\n',
        "word;label\nIt;no\nsoared;yes\n,;no\n",
    ],
)
def test_other_label_schemes(content):
    assert read_annotations(upload("a", content)) == [(["It", "soared", ","], [False, True, False])]


def test_an_unknown_label_names_its_line():
    with pytest.raises(InputError, match="line 2"):
        read_annotations(upload("a", "It\t0\nsoared\tperhaps\n"))
