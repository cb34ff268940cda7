"""`plainsay check`: what it reads, reports and fixes."""

import gzip
import json
import os
from pathlib import Path

import jsonschema
import pytest

FEES = "Fees skyrocketed.\n"


def test_a_finding_has_its_place_in_the_file_its_meaning_and_its_replacement(cli, write):
    write(
        "a.md", "# Title\r\n\r\n```\r\nskyrocketed\r\n```\r\n\r\n😀 &amp; **fees** skyrocketed.\r\n"
    )
    result = cli("check", "a.md", status=1)
    [line] = result.stdout.splitlines()
    assert line.startswith('a.md:7:18: "skyrocketed" means "')
    assert line.endswith('Write "rose fast".')
    assert "1 finding in 1 file. 1 can be fixed" in result.stderr


def test_an_unknown_meaning_is_admitted(cli):
    said = cli("check", "-", pipe="It zorped.", status=1).stdout
    assert said == 'standard input:1:4: "zorped" is figurative; its meaning is not known.\n'


def test_plain_and_foreign_files_pass(cli, write):
    write("a.md", "Fees rose.\n")
    write("empty.md", "")
    write("fr.md", "Les frais ont beaucoup augmenté cette année, et nous sommes très inquiets.\n")
    result = cli("check")
    assert not result.stdout
    assert "fr.md: left out" in result.stderr


def test_a_file_that_fails_gives_status_2_and_the_rest_are_checked(cli, places, write):
    write("a.md", FEES)
    write("bad.md", bytes(range(256)) * 9)
    write("code.py", FEES)
    assert places(status=2) == ["a.md:1:6"]
    assert "--input-format txt" in cli("check", "code.py", status=2).stderr
    assert places("code.py", "--input-format", "txt") == ["code.py:1:6"]
    assert "does not exist" in cli("check", "none.md", status=2).stderr


def test_folders_are_read_as_git_reads_them(places, write, git):
    write(".gitignore", "build/\n*.gen.md\n/top.md\n!\nsub/deep/**\n")
    write("sub/.gitignore", "!kept.gen.md\nlocal.md\n")
    write(".git/info/exclude", "mine.md\n")
    for folder in ("", "sub/", "sub/build/", "sub/deep/"):
        for name in ("a", "top", "kept.gen", "other.gen", "local", "mine"):
            write(f"{folder}{name}.md", FEES)
    listed = git("ls-files", "--others", "--exclude-standard", "*.md").decode().split()
    assert sorted(places()) == sorted(f"{name}:1:6" for name in listed)
    assert places("sub") == [f"{name}:1:6" for name in listed if name.startswith("sub/")]
    assert places("top.md", "./top.md") == ["top.md:1:6"]


def test_files_that_are_not_the_projects_prose_are_passed_over(places, write, project):
    for name in ("requirements-dev.txt", "LICENSE.md", "node_modules/x/a.md", "env/a.md"):
        write(name, FEES)
    write("env/pyvenv.cfg", "")
    (project / "link.md").symlink_to(write("../outside.md", FEES))
    assert places(status=0) == places("requirements-dev.txt", status=0) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_fix_changes_only_the_safe_words_and_reports_the_rest(places, write, encoding):
    text = "The café’s fees skyrocketed and it zorped.\r\n\r\nThey face a *hurdle* now.\r\n"
    path = write("a.md", text.encode(encoding))
    assert places("--fix") == ["a.md:1:34"]
    fixed = text.replace("skyrocketed", "rose fast").replace("a *hurdle", "an *obstacle")
    assert path.read_bytes() == fixed.encode(encoding)


@pytest.mark.parametrize(
    "addition",
    ["", "\n# The hurdle\n\nRead on.\n", "\nThis rate is called a hurdle.\n", "\nA hurdle.\n" * 2],
)
def test_fix_is_rewrite_even_when_another_paragraph_changes_the_rule(cli, write, addition):
    first = "We face the hurdle now. He said, “Fees skyrocketed.” Pay plummeted.\n"
    write("a.md", first)
    cli("check", status=1)
    path = write("a.md", first + addition)
    expected = cli("rewrite", "-i", "a.md").stdout
    cli("check", "--fix", status=1)
    assert path.read_text() == expected
    assert "fell fast" in expected
    assert ("obstacle" in expected) == (not addition)


def test_fix_leaves_a_file_that_changed_meanwhile(cli, write, stages, monkeypatch):
    path, find = write("a.md", FEES), stages["Finder"].find

    def find_while_the_user_types(*arguments):
        path.write_text("Other words entirely.")
        return find(*arguments)

    monkeypatch.setattr(stages["Finder"], "find", find_while_the_user_types)
    assert "changed while" in cli("check", "--fix", status=2).stderr
    assert path.read_text() == "Other words entirely."


def test_a_packed_file_is_checked_and_not_fixed(places, write):
    path = write("a.md.gz", packed := gzip.compress(FEES.encode()))
    assert places("a.md.gz", "--fix") == ["a.md.gz:1:6"]
    assert path.read_bytes() == packed


def test_the_output_may_not_replace_what_is_read(cli, write):
    path, terms = write("a.md", FEES), write("terms.lst", "hurdle\n")
    write("plainsay.toml", 'glossary = "terms.lst"')
    cli("check", "-o", "a.md", status=2)
    cli("check", "-o", "terms.lst", status=2)
    assert (path.read_text(), terms.read_text()) == (FEES, "hurdle\n")


def test_a_figure_that_the_text_explains_is_not_reported(cli, places, write):
    write("a.md", "Fees skyrocketed. Then rents skyrocketed.\n")
    write("a.md", cli("rewrite", "--gloss", "-i", "a.md").stdout)
    assert places(status=0) == []
    write("a.md", "Fees skyrocketed (see the table).\n")
    assert places() == ["a.md:1:6"]


def test_json_has_the_edits(cli, write):
    write("a.md", "We face a hurdle. We ironed\nout the rest.\n")
    first, second = json.loads(cli("check", "-f", "json", status=1).stdout)["findings"]
    assert [(e["column"], e["replacement"]) for e in first["edits"]] == [
        (9, "an"),
        (11, "obstacle"),
    ]
    assert (second["text"], second["end_line"], second["end_column"]) == ("ironed out", 2, 4)


def test_github_annotations_are_escaped_and_start_from_the_top(cli, write, monkeypatch):
    monkeypatch.chdir(write("docs/a,b%.md", "It zorped. We ironed\nout the rest.\n").parent)
    first, second = cli("check", "-f", "github", status=1).stdout.splitlines()
    assert first.startswith("::warning file=docs/a%2Cb%25.md,line=1,endLine=1,col=4,endColumn=10,")
    assert "line=1,endLine=2,title" in second


def test_sarif_fits_the_schema(cli, write):
    if not os.environ.get("SARIF_SCHEMA") and not os.environ.get("CI"):
        pytest.skip("SARIF_SCHEMA does not name the schema's file")
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_bytes())
    cli("check", "-o", "none.sarif")
    write("my notes.md", "😀 Fees skyrocketed and it zorped.\n")
    write("bad.md", bytes(range(256)) * 9)
    cli("check", "-o", "some.sarif", status=2)
    for name in ("none.sarif", "some.sarif"):
        jsonschema.validate(log := json.loads(Path(name).read_bytes()), schema)
    [run] = log["runs"]
    place = run["results"][0]["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startColumn"]) == (
        "my%20notes.md",
        8,
    )
    assert ["fixes" in each for each in run["results"]] == [True, False]
    assert not run["invocations"][0]["executionSuccessful"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", b"Fees skyrocketed.\n\n" + b"Same.\n" * 9 + b"\nPay plummeted."),
        ("sub/two words.txt", b"One.\r\nFees skyrocketed.\r\n"),
        ('caf\u00e9 "1".md', "The café’s\ffees skyrocketed.\n".encode("cp1252")),
        ("marked.md", FEES.encode("utf-8-sig")),
        ("wide.txt", (FEES * 2).encode("utf-16")),
        ("mac.txt", b"One.\rFees skyrocketed.\r"),
    ],
)
def test_git_applies_the_patch(cli, write, git, name, content):
    path = write(name, content)
    cli("rewrite", "-i", name, "-o", "../" + path.name)
    git("apply", input=cli("rewrite", "--diff", ".").stdout_bytes)
    assert path.read_bytes() == Path("..", path.name).read_bytes() != content


def test_a_patch_refuses_what_git_could_not_apply(cli, write):
    write("../outside.md", FEES)
    write("a.csv", "text\n" + FEES)
    assert "outside this folder" in cli("rewrite", "--diff", "../outside.md", status=1).stderr
    assert "not a text document" in cli("rewrite", "--diff", "a.csv", status=1).stderr
    cli("rewrite", "--diff", status=2)
