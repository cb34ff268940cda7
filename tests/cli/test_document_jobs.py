import codecs
from pathlib import Path

PAGE = "<!doctype html>\n<nav>Menu</nav><p class=soared>Prices <b>soared</b>.</p>\n"
REWRITTEN = PAGE.replace(">soared", ">rose")


def test_a_page_is_rewritten_in_place_or_as_text(cli):
    Path("in").mkdir()
    Path("in/a.html").write_text(PAGE)
    result = cli("rewrite", "-i", "in/a.html")
    assert result.stdout == REWRITTEN
    assert result.stderr.count("a.html: left out elements (<nav>).") == 1
    for output in ("b.html", "b.txt"):
        cli("rewrite", "-i", "in/a.html", "-o", output)
    cli("rewrite", "-i", "in", "-o", "out")
    assert Path("b.html").read_text() == Path("out/a.html").read_text() == REWRITTEN
    assert Path("b.txt").read_text() == "Prices rose.\n"


def test_an_unknown_extension_is_read_but_rewritten_only_when_told(cli):
    Path("a.adoc").write_text("Prices soared.")
    assert "soared" in cli("find", "-i", "a.adoc").stdout
    assert "--input-format txt" in cli("rewrite", "-i", "a.adoc", status=1).stderr
    assert cli("rewrite", "-i", "a.adoc", "--input-format", "txt").stdout == "Prices rose."


def test_long_text_keeps_its_encoding(cli, monkeypatch):
    monkeypatch.setattr("plainsay.formats.reading.PART_CHARACTERS", 100)
    text = "Prices soared again.\n\n" * 20
    Path("a.txt").write_bytes(codecs.BOM_UTF16_BE + text.encode("utf-16-be"))
    cli("rewrite", "-i", "a.txt", "-o", "b.txt")
    expected = text.replace("soared", "rose").encode("utf-16-be")
    assert Path("b.txt").read_bytes() == codecs.BOM_UTF16_BE + expected
