import codecs

import pytest

from plainsay import Edit, InputError
from plainsay.formats.reading import parse_document

SOURCE = "# Title\r\n\r\n😀 &amp; **sank** fast\r\n"


def test_offsets_become_lines_and_columns():
    document = parse_document("a.md", SOURCE)
    start = document.text.index("sank")
    assert document.source_map.span(start, start + 4) == ((3, 11), (3, 15))
    assert document.source_map.span(start, start + 4, utf16=True) == ((3, 12), (3, 16))
    assert document.source_map.span(start - 2, start - 1) == ((3, 3), (3, 8))


def test_positions_become_offsets():
    document = parse_document("a.md", SOURCE)
    offset, start = document.source_map.offset, document.text.index("sank")
    assert offset((3, 11)) == offset((3, 12), utf16=True) == start
    assert offset((3, 5)) == start - 2
    assert [offset(place) for place in [(1, 1), (3, 9), (1, 99), (9, 1)]] == [None] * 4


def test_edits_are_given_as_the_file_needs_them():
    document = parse_document("untitled", SOURCE, "md")
    end, at = document.text.index(" fast"), SOURCE.index("** fast")
    assert document.source_edits([Edit(end, end, " (a*b)")]) == [Edit(at, at, " (a\\*b)")]


@pytest.mark.parametrize(
    ("mark", "codec"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (b"", "utf-16-be"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_BE, "utf-32-be"),
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.rst", "a.tex"])
def test_a_file_keeps_its_encoding(name, mark, codec, open_as, edits_of):
    text = "It’s said that Zoë’s café sank – “again”.\r\n"
    document = open_as(name, mark + text.encode(codec))
    assert document.text.strip() == text.strip()
    rewritten = document.rewrite(edits_of(document, "sank", "failed"))
    assert rewritten == mark + text.replace("sank", "failed").encode(codec)


def test_a_letter_that_the_encoding_lacks_does_not_change_the_encoding(open_as):
    data, edit = "The café sank".encode("cp1252"), Edit(9, 13, "→")
    assert open_as("a.txt", data).rewrite([edit]) == data
    assert open_as("a.html", data).rewrite([edit]) == data.replace(b"sank", b"&#8594;")


@pytest.mark.parametrize(
    "text", ["It’s late", "“Go”", "the café", "one – two", "a naïve plan", "Müller", "so… on"]
)
def test_mac_roman_is_named_and_windows_is_read(text, open_as):
    assert open_as("a.txt", f"Hi\n{text}".encode("cp1252")).text == f"Hi\n{text}"
    with pytest.raises(InputError, match=r"Mac Roman.*line 2"):
        open_as("a.txt", f"Hi\r{text}".encode("mac-roman"))


def test_mixed_encodings_are_named_by_line(open_as):
    with pytest.raises(InputError, match="line 3 has UTF-8, and line 2 has another"):
        open_as("a.txt", "Hi\nIt’s\n".encode("cp1252") + "Renée\n".encode())
