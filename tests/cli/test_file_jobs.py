import csv
import datetime
import gzip
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import docx
import filelock
import openpyxl
import pytest

JOB = ("find", "-i", "rows.jsonl", "-o", "out.jsonl")


def write_rows(count):
    lines = (json.dumps({"id": i, "text": f"Price {i} soared"}) + "\n" for i in range(count))
    Path("rows.jsonl").write_text("".join(lines))


def written_ids():
    return [json.loads(line)["id"] for line in Path("out.jsonl").read_text().splitlines()]


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def folder(cli):
    Path("in/deep").mkdir(parents=True)
    Path("in/a.txt").write_bytes("Café prices soared.\r\n".encode("cp1252"))
    Path("in/deep/b.md").write_text("It `soared`, [soared](x) and **melted**.\n")
    Path("in/broken.docx").write_text("not a document")
    Path("in/c.csv").write_text("id,text\n1,It stirred hope\n")
    Path("in/photo.png").write_bytes(b"\0")


def test_ctrl_c_resumes_without_repeating_work(cli, made):
    write_rows(50)
    assert "resume" in cli(*JOB, STOP_AFTER="20", status=130).stderr
    assert not Path("out.jsonl").exists()
    cli(*JOB)
    assert made[-1].answered == 30
    assert written_ids() == list(range(50))
    assert sorted(path.name for path in Path().iterdir()) == ["out.jsonl", "rows.jsonl"]


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_a_kill_in_the_middle_of_a_line_loses_and_doubles_nothing(cli, made, stand_in_script):
    write_rows(3000)
    environment = {**os.environ, "STOP_AFTER": "1500", "STOP_WITH": "SIGKILL"}
    assert subprocess.run([sys.executable, stand_in_script, *JOB], env=environment).returncode == -9
    journal = Path("out.jsonl.partial")
    journal.write_bytes(journal.read_bytes()[:-9])
    cli(*JOB)
    assert made[-1].answered == 1501
    assert written_ids() == list(range(3000))


def test_a_job_does_not_resume_with_other_options_or_input(cli):
    write_rows(10)
    cli(*JOB, STOP_AFTER="5", status=130)
    assert "other options" in cli(*JOB, "--all", status=1).stderr
    Path("rows.jsonl").write_text('{"id": 7, "text": "changed"}\n')
    assert "other input" in cli(*JOB, status=1).stderr
    cli(*JOB, "--restart")
    assert written_ids() == [7]


def test_failures_before_an_interruption_still_count(cli):
    Path("rows.jsonl").write_text('{"id": 0}\n{"id": 1, "text": "a"}\n{"id": 2, "text": "b"}\n')
    cli(*JOB, STOP_AFTER="2", status=130)
    assert "1 of 3 failed" in cli(*JOB, status=1).stderr


def test_two_jobs_cannot_share_an_output(cli):
    write_rows(1)
    with filelock.FileLock(".out.jsonl.lock"):
        assert "Another plainsay" in cli(*JOB, status=1).stderr


def test_a_compressed_name_gives_a_compressed_file(cli):
    write_rows(2)
    cli("find", "-i", "rows.jsonl", "-o", "out.json.gz")
    assert [row["id"] for row in json.loads(gzip.decompress(Path("out.json.gz").read_bytes()))] == [
        0,
        1,
    ]


def test_a_spreadsheet_keeps_its_columns_and_their_types(cli):
    book = openpyxl.Workbook()
    day = datetime.datetime(2020, 5, 17)
    for cells in (
        ["Survey"],
        [],
        ["When", "Score", "Answer"],
        [day, 4.5, "Our hopes soared again"],
    ):
        book.active.append(cells)
    book.save("in.xlsx")
    cli("explain", "-i", "in.xlsx", "-o", "out.xlsx")
    header, row = openpyxl.load_workbook("out.xlsx").active.values
    assert dict(zip(header, row, strict=True)) == {
        "When": day,
        "Score": 4.5,
        "Answer": "Our hopes soared again",
        "metaphor_count": 1,
        "metaphors": "soared",
        "meanings": "soared: rose",
        "lemma": "soared",
        "offsets": "[[10, 16]]",
        "rewritten": "Our hopes rose again",
    }


def test_a_column_that_appears_late_is_kept(cli):
    cli("find", "-o", "out.csv", pipe='{"text": "a"}\n{"text": "b", "late": "=1+1"}\n')
    assert [row["late"] for row in read_csv("out.csv")] == ["", "'=1+1"]


def test_one_bad_file_does_not_stop_a_folder(cli, folder):
    result = cli("find", "-i", "in", "-o", "out.csv", status=1)
    assert "broken.docx is damaged" in result.stderr and "photo.png" in result.stderr
    rows = read_csv("out.csv")
    assert [(Path(row["source"]).name, row["metaphor"] or row["metaphors"]) for row in rows] == [
        ("a.txt", "soared"),
        ("broken.docx", ""),
        ("c.csv", "stirred"),
        ("b.md", "melted"),
    ]


def test_rewrite_mirrors_a_folder_in_each_format(cli, folder, made):
    cli("rewrite", "-i", "in", "-o", "out", STOP_AFTER="1", status=130)
    cli("rewrite", "-i", "in", "-o", "out", status=1)
    assert made[-1].answered == 3
    assert Path("out/a.txt").read_bytes() == "Café prices rose.\r\n".encode("cp1252")
    assert Path("out/deep/b.md").read_text() == "It `soared`, [soared](x) and **vanished**.\n"
    assert Path("out/c.csv").read_text() == "id,text\n1,It caused hope\n"


def test_standard_output_is_always_utf_8(cli, folder):
    assert cli("rewrite", "-i", "in/a.txt").stdout_bytes == "Café prices rose.\r\n".encode()


def test_rewrite_replaces_its_input_only_when_asked(cli, folder):
    before = Path("in/a.txt").read_bytes()
    assert "--overwrite" in cli("rewrite", "-i", "in", "-o", "in", status=1).stderr
    cli("rewrite", "-i", "in/a.txt", "-o", "in/deep/../a.txt", status=1)
    assert Path("in/a.txt").read_bytes() == before
    cli("rewrite", "-i", "in/a.txt", "-o", "in/a.txt", "--overwrite")
    assert b"rose" in Path("in/a.txt").read_bytes()


def test_an_input_with_bad_rows_is_never_replaced(cli):
    Path("a.jsonl").write_text("{oops\n")
    cli("find", "-i", "a.jsonl", "-o", "a.jsonl", "--overwrite", status=1)
    assert Path("a.jsonl").read_text() == "{oops\n"


def test_rewrite_gives_word_tracked_changes_or_plain_text(cli):
    document = docx.Document()
    document.add_paragraph("Prices soared.")
    document.save("a.docx")
    assert cli("rewrite", "-i", "a.docx").stdout == "Prices rose.\n"
    cli("rewrite", "-i", "a.docx", "-o", "b.docx")
    assert docx.Document("b.docx").element.xpath("//w:ins//w:t/text()") == ["rose"]


def test_rewrite_prints_one_line_for_each_row(cli):
    rows = '{"text": "It soared"}\n{"text": "Bonjour"}\n{"text": ""}\n'
    assert cli("rewrite", pipe=rows, status=1).stdout == "It rose\nBonjour\n\n"


def test_long_text_is_rewritten_in_parts_with_nothing_else_changed(cli, monkeypatch):
    monkeypatch.setattr("plainsay.formats.reading.PART_CHARACTERS", 100)
    text = "Prices soared\r\nagain.\r\n\r\n" * 40
    Path("a.txt").write_bytes(text.encode())
    cli("rewrite", "-i", "a.txt", "-o", "b.txt", STOP_AFTER="3", status=130)
    cli("rewrite", "-i", "a.txt", "-o", "b.txt")
    assert Path("b.txt").read_bytes().decode() == text.replace("soared", "rose")
    cli("find", "-i", "a.txt", "-o", "b.csv")
    assert [text[int(r["start"]) : int(r["end"])] for r in read_csv("b.csv")] == ["soared"] * 40


def test_conll_output(cli):
    assert (
        cli("find", "It soared. No.", "-f", "conll").stdout
        == "It\t0\nsoared\t1\n.\t0\n\nNo\t0\n.\t0\n\n"
    )


def test_the_report_counts_groups_and_keeps_text_as_text(cli):
    Path("a.csv").write_text(
        "Year,text\n"
        "2010,It soared and soared again\n"
        "999,<script>alert(1)</script> stirred {{7*7}} hope\n"
        "<img src=x>,none\n"
        "2010,Bonjour\n"
    )
    cli("explain", "-i", "a.csv", "--by", "year", "-o", "r.html", status=1)
    page = Path("r.html").read_text("utf-8")
    rates = re.findall(
        r'<th scope="row">([^<]*)</th>\s*<td class="track">.*?<b>(.*?)</b>', page, re.S
    )
    assert rates == [("2010", "400.0"), ("999", "250.0"), ("&lt;img src=x&gt;", "0.0")]
    assert "<b>300.0</b>" in page and "finder word-list-1" in page and "a.csv, line 5" in page
    assert re.search(r">soared <.*?= rose.*?>2<", page, re.S)
    assert "<script" not in page and "<img" not in page and "{{7*7}}" in page
    assert not re.search(r"https?:|url\(", page)


def test_the_report_keeps_years_in_order(cli):
    Path("a.csv").write_text("year,text\n2010,soared\n999,none\n2001,it soared\n")
    page = cli("find", "-i", "a.csv", "--by", "year", "-f", "html").stdout
    assert re.findall(r'<th scope="row">(\d+)<', page) == ["999", "2001", "2010"]
