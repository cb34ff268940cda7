"""A job loses nothing of the user's, and says what stopped it."""

import csv
import datetime
import gzip
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

TABLE = b"Spring survey\r\n\r\nid;text;cost\r\n007;It soared;1,10\r\n008;Bonjour soared;-\r\n"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and /dev/full")


def save_workbook(path):
    book = openpyxl.Workbook()
    book.active.append(["text", "took", "born"])
    book.active.append(["It soared", datetime.timedelta(hours=30), datetime.date(1850, 1, 2)])
    book.create_sheet("Costs").append([2, "=A1*2"])
    book.save(path)


def test_a_folder_of_tables_is_rewritten_in_place(cli):
    Path("f").mkdir()
    save_workbook("f/a.xlsm")
    wrapped = '{"title": "Mine", "rows": [{"n": 1.10, "text": "It soared"}]}'
    Path("f/b.json").write_text(wrapped)
    Path("f/c.csv.gz").write_bytes(gzip.compress(TABLE))
    assert "'Costs'" in cli("rewrite", "-i", "f", "-o", "f", "--overwrite", status=1).stderr
    book = openpyxl.load_workbook("f/a.xlsm")
    assert (book.active["A2"].value, book["Costs"]["B1"].value) == ("It rose", "=A1*2")
    assert Path("f/b.json").read_text() == wrapped.replace("soared", "rose")
    assert gzip.decompress(Path("f/c.csv.gz").read_bytes()) == TABLE.replace(
        b"It soared", b"It rose"
    )
    assert sorted(path.name for path in Path("f").iterdir()) == ["a.xlsm", "b.json", "c.csv.gz"]


def test_rewrite_gives_the_table_itself_unless_rows_are_asked_for(cli):
    Path("a.csv").write_bytes(TABLE)
    cli("rewrite", "-i", "a.csv", "-o", "b.csv", STOP_AFTER="1", status=130)
    cli("rewrite", "-i", "a.csv", "-o", "b.csv", status=1)
    cli("rewrite", "--input-format", "csv", "-o", "c.csv", pipe=TABLE, status=1)
    expected = TABLE.replace(b"It soared", b"It rose")
    assert Path("b.csv").read_bytes() == Path("c.csv").read_bytes() == expected
    cli("rewrite", "-i", "a.csv", "-o", "d.csv", "-f", "csv", status=1)
    assert 'It soared,"1,10",It rose' in Path("d.csv").read_text()
    Path("a.jsonl").write_text('{"text": "It soared"}\n')
    cli("rewrite", "-i", "a.jsonl", "-o", "b.jsonl")
    assert json.loads(Path("b.jsonl").read_text())["rewritten"] == "It rose"


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv", "a.json"])
def test_results_never_replace_a_table_that_holds_more(cli, name):
    save_workbook("a.xlsx")
    Path("a.csv").write_text("Spring survey\nid,text\n1,It soared\n")
    Path("a.json").write_text('{"title": "Mine", "rows": [{"text": "It soared"}]}')
    before = Path(name).read_bytes()
    assert "another --output" in cli("find", "-i", name, "-o", name, "--overwrite", status=1).stderr
    assert Path(name).read_bytes() == before


def test_a_file_that_breaks_off_is_not_called_done(cli):
    rows = "".join(json.dumps({"text": f"{n} {n**9} " * 50}) + "\n" for n in range(4000))
    Path("a.jsonl.gz").write_bytes(gzip.compress(rows.encode())[:-20])
    said = cli("find", "-i", "a.jsonl.gz", "-o", "b.jsonl", status=1).stderr
    assert "The end of a.jsonl.gz was not read" in said


def test_an_output_never_replaces_the_glossary(cli):
    Path("f").mkdir()
    Path("f/terms.txt").write_text("soared = went up\n")
    for job in (("It soared", "-o", "f/terms.txt"), ("-i", "f", "-o", "f", "--overwrite")):
        assert "--glossary" in cli("rewrite", *job, "--glossary", "f/terms.txt", status=1).stderr
    assert Path("f/terms.txt").read_text() == "soared = went up\n"


@pytest.mark.parametrize("name", ["b.jsonl.partial", ".b.jsonl.lock"])
@pytest.mark.parametrize("content", ["Mine", "My\nnotes\n"])
def test_a_users_file_with_a_jobs_name_is_left_alone(cli, name, content):
    Path(name).write_text(content)
    result = cli("find", "-o", "b.jsonl", "--restart", pipe='{"text": "a"}', status=1)
    assert "in the way" in result.stderr and Path(name).read_text() == content


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_unfinished_work_is_private_and_the_output_keeps_its_permissions(cli):
    Path("b.jsonl").touch(0o640)
    rows = '{"text": "a"}\n' * 3
    cli("find", "-o", "b.jsonl", pipe=rows, STOP_AFTER="2", status=130)
    assert Path("b.jsonl.partial").stat().st_mode & 0o777 == 0o600
    cli("find", "-o", "b.jsonl", pipe=rows)
    assert Path("b.jsonl").stat().st_mode & 0o777 == 0o640


@on_linux
@pytest.mark.parametrize("command", ["find", "rewrite"])
@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.csv", "a.jsonl"])
def test_an_input_is_closed_before_it_is_replaced(cli, monkeypatch, command, name):
    """Windows refuses to replace a file that is open."""
    real = os.replace

    def as_on_windows(draft, path):
        if Path(path).resolve() in [each.resolve() for each in Path("/proc/self/fd").iterdir()]:
            raise PermissionError
        real(draft, path)

    monkeypatch.setattr(os, "replace", as_on_windows)
    Path(name).write_text('"It soared"\n' if name == "a.jsonl" else "text\nIt soared\n")
    cli(command, "-i", name, "-o", name, "--overwrite")
    with Path(name).open():
        again = cli("find", "It soared", "-o", name, status=1)
    assert "another program has it open" in again.stderr


@on_linux
@pytest.mark.parametrize(
    ("output", "most_bytes"), [("-", 10**9), ("b.csv", 300), ("b.xlsx", 4000), ("b.jsonl.gz", 300)]
)
def test_a_full_disk_gives_a_message(tmp_path, stand_in_script, output, most_bytes):
    import resource

    (tmp_path / "a.jsonl").write_text('{"text": "It soared"}\n' * 5)
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(
            [sys.executable, "-B", stand_in_script, "find", "-i", "a.jsonl", "-o", output],
            cwd=tmp_path,
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)),
        )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    assert "Free some space" in done.stderr and not (tmp_path / output).exists()


def test_only_cells_that_could_run_are_guarded_and_they_are_counted(cli):
    kept, guarded = ["+1 555 0100", "-£3.50", "-.25", "--", "@", "-1e5"], ["=1", "@al", "+cmd|x"]
    rows = "".join(json.dumps({"own": cell, "text": "a"}) + "\n" for cell in kept + guarded)
    result = cli("find", "-f", "csv", pipe=rows)
    written = [row["own"] for row in csv.DictReader(io.StringIO(result.stdout))]
    assert written == kept + [f"'{cell}" for cell in guarded]
    assert "before 3 cells" in result.stderr


def test_a_column_with_no_name_keeps_its_place(cli):
    Path("a.csv").write_text("id,,text\n1,,It soared\n2,x,It fell\n")
    assert cli("find", "-i", "a.csv", "-f", "csv").stdout.startswith("id,column 2,text,")


def test_numbers_durations_and_old_dates_come_back(cli):
    numbers = '"a": [2e999, 1.50, -0, 0.1234567890123456789012, 1E3]'
    cli("find", "-o", "b.jsonl", pipe=f'{{{numbers}, "text": "It soared"}}')
    assert numbers in Path("b.jsonl").read_text()
    save_workbook("a.xlsx")
    cli("find", "-i", "a.xlsx", "-o", "b.xlsx")
    _, (_, took, born, *_) = openpyxl.load_workbook("b.xlsx").active.values
    assert (took, born[:10]) == (datetime.timedelta(hours=30), "1850-01-02")


@pytest.mark.parametrize(
    "prose",
    ['It soared. We sent:\n{"a": 1}\n', '{"a": 1} came back, and it soared.\n', "[1] It soared.\n"],
)
def test_piped_prose_that_quotes_json_is_text(cli, prose):
    assert cli("rewrite", pipe=prose).stdout == prose.replace("soared", "rose")
