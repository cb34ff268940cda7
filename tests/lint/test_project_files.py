"""Settings, comments that switch plainsay off, and baselines."""

import json

import pytest

BOTH = "Fees skyrocketed.\n\nPay plummeted.\n"


@pytest.mark.parametrize(
    ("name", "head"), [("plainsay.toml", "\ufeff"), ("pyproject.toml", "[tool.plainsay]\n")]
)
def test_settings_hold_for_check_and_rewrite(cli, places, write, name, head):
    write(name, head + 'glossary = "terms.lst"\nprefer = { plummet = "drop" }\nexclude = ["old/"]')
    write("terms.lst", "skyrocket\n")
    write("old/a.md", BOTH)
    path = write("docs/a.md", BOTH)
    assert places() == places("docs/a.md", "old/a.md") == ["docs/a.md:3:5"]
    rewritten = cli("rewrite", "-i", "docs/a.md").stdout
    cli("check", "--fix")
    assert path.read_text() == rewritten == BOTH.replace("plummeted", "dropped")


def test_the_nearest_settings_win_and_flags_win_over_them(places, write):
    write("plainsay.toml", "sensitivity = 0")
    write("inner/plainsay.toml", 'keep = ["plummet"]')
    write("other/pyproject.toml", "not TOML at all")
    for folder in (".", "inner", "other"):
        write(f"{folder}/a.md", BOTH)
    assert places() == ["inner/a.md:1:6"]
    assert len(places("--sensitivity", "0.5")) == 5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('endpoint = "http://localhost:1"', "'endpoint' is not a setting"),
        ("caution = 2", "from 0 to 1"),
        ('sensitivity = "high"', "a number"),
        ('keep = "hurdle"', "a list of terms"),
        ('glossary = "none.txt"', "cannot be read"),
        ('exclude = ["!"]', "bad pattern"),
        ("keep = [", "not valid TOML"),
    ],
)
def test_bad_settings_name_the_file_and_the_cause(cli, write, content, cause):
    write("plainsay.toml", content)
    write("a.md", BOTH)
    said = cli("check", status=2).stderr
    assert "plainsay.toml" in said
    assert cause in said


@pytest.mark.parametrize(
    ("kind", "comment"),
    [
        ("md", "<!-- plainsay: {} -->"),
        ("mdx", "{{/* plainsay: {} */}}"),
        ("html", "<!--plainsay: {}--><br>"),
        ("rst", ".. plainsay: {}"),
        ("tex", "% plainsay: {}"),
        ("txt", "# plainsay: {}"),
    ],
)
def test_comments_switch_off_checks_and_rewrites(cli, places, write, kind, comment):
    off, on, following = map(comment.format, ["off", "on", "ignore-next-line"])
    said = "Fees skyrocketed."
    blocks = [off, said, on, said, following, said, said, off, said]
    name = write(f"a.{kind}", "\n\n".join(blocks)).name
    assert places() == [f"{name}:7:6", f"{name}:13:6"]
    assert cli("rewrite", "-i", name).stdout.count("rose fast") == 2


def test_a_comment_can_end_its_line_and_is_only_an_example_in_code(places, write):
    write(
        "a.md",
        "É `<!-- plainsay: off -->`\n\n```\n<!-- plainsay: off -->\n```\n\n"
        "Fees skyrocketed. <!-- plainsay: ignore -->\nPay plummeted.\n",
    )
    assert places() == ["a.md:8:5"]


def test_a_baseline_fails_only_on_new_findings(cli, places, write, monkeypatch):
    write("docs/a.md", BOTH)
    cli("check", "--write-baseline")
    path = write("docs/a.md", "Rents skyrocketed.\n\nFees\nskyrocketed.\n\nOur pay plummeted.\n")
    assert places() == ["docs/a.md:1:7"]
    assert len(places("--no-baseline")) == 3
    monkeypatch.chdir(path.parent)
    assert "1 fixed. 2 in the baseline." in cli("check", "--fix").stderr
    assert "Fees\nskyrocketed" in path.read_text()


def test_writing_a_baseline_keeps_the_files_that_were_not_checked(cli, write, project):
    for name in "abc":
        write(f"{name}.md", BOTH)
    cli("check", "--write-baseline")
    write("a.md", "Plain.")
    (project / "b.md").unlink()
    cli("check", "a.md", "--write-baseline")
    assert list(json.loads((project / ".plainsay-baseline.json").read_text())["files"]) == ["c.md"]


@pytest.mark.parametrize("content", ['{"name": "mine"}', "<<<<<<< HEAD", '{"version": 9}'])
def test_a_file_that_is_no_baseline_is_not_replaced(cli, write, content):
    write("a.md", BOTH)
    path = write("other.json", content)
    assert "other.json" in cli("check", "--baseline", "other.json", status=2).stderr
    cli("check", "--baseline", "other.json", "--write-baseline", status=2)
    assert path.read_text() == content
