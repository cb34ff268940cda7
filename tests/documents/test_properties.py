"""Whatever the markup, a rewrite changes only its edits, and reading takes linear time."""

import gc
import re
import time
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plainsay import Edit, InputError
from plainsay.formats.reading import parse_document

COMMON = [" ", "\n", "\n\n", "\r\n", "\t", "😀", "é", ".", "a "]
MARKDOWN = [*"*_`[]()>#|\\{}$<", "&amp;", "- ", "    ", "```", "<b>", "</b>", "<div>", "[[", "]]"]
MARKDOWN += ["!!! note", ":::", "{{", "{%", "[^", "[@", "```{note}\n"]
SUBTITLES = ["<i>", "</i>", "<", ">", "<v ", "{\\", "}", "&amp;", "&", "1", "NOTE", "-"]
SUBTITLES += ["\n\n00:03.000 --> 00:04.000\n"]
MARKUP = {
    "txt": ["http://", "www."],
    "md": MARKDOWN,
    "mdx": [*MARKDOWN, "<A ", "/>", "import ", '"', "'", "/*"],
    "html": [
        *"<>&\"'=\x00",
        "<p>",
        "</p>",
        "<b ",
        "<!--",
        "-->",
        "&amp;",
        "<script>",
        "<br>",
        "{{",
    ],
    "rst": [*"*`_|\\:[", "**", "``", "   ", "- ", ".. ", ".. note:: ", "::", "====", "| ", ":a: "],
    "tex": [
        *"{}[]$%&~\\",
        "\\emph{",
        "\\footnote{",
        "\\begin{quote}",
        "\\end{quote}",
        "\\verb|",
        "\\item",
        "\\\\",
        "\\x",
        "\\begin{verbatim}",
        "\\url{",
        "--",
        "\\'",
    ],
    "srt": SUBTITLES,
    "vtt": SUBTITLES,
}
OPENING = {
    "srt": "1\n00:00:01,000 --> 00:00:02,000\n",
    "vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n",
}


@pytest.mark.parametrize("kind", MARKUP)
@settings(max_examples=150)
@given(data=st.data())
def test_a_file_is_unchanged_outside_its_edits(kind, data):
    parts = st.sampled_from(MARKUP[kind]) | st.sampled_from(COMMON) | st.just("sank")
    source = OPENING.get(kind, "") + "".join(data.draw(st.lists(parts, max_size=30)))
    document = parse_document("a", source, kind)
    assert document.rewrite([]).decode() == source
    edits = [Edit(*found.span(), "fell") for found in re.finditer("sank", document.text)]
    edits = list(filter(document.can_apply, edits))
    rewritten = document.rewrite(edits).decode()
    assert rewritten.replace("fell", "sank") == source and rewritten.count("fell") == len(edits)
    again = parse_document("a", rewritten, kind).text
    assert again.replace("fell", "sank") == document.text
    for edit in edits:
        assert again[edit.start : edit.end] == "fell"
        assert document.source_map.offset(document.source_map.position(edit.start)) == edit.start


@pytest.mark.parametrize("kind", MARKUP)
@settings(max_examples=60)
@given(words=st.text("ab1 *_`[]()<>&{}#$%|\\!:.+=", min_size=1, max_size=8), inserts=st.booleans())
def test_new_words_stay_text(kind, words, inserts):
    document = parse_document("a", OPENING.get(kind, "") + "It sank here.", kind)
    words = f"x{' '.join(words.split())}x"
    words = words.replace("`", "‘") if kind == "tex" else words  # TeX prints it so.
    edit = Edit(7, 7, f" ({words})") if inserts else Edit(3, 7, words)
    if document.can_apply(edit):
        text = parse_document("a", document.rewrite([edit]).decode(), kind).text
        assert text == document.text[: edit.start] + edit.replacement + document.text[edit.end :]
    else:
        assert kind == "srt"  # It has no way to escape a tag.


def seconds_to_read(kind, source):
    gc.freeze()  # Or a collection would also go through all that earlier tests have loaded.
    try:
        start = time.process_time()
        with suppress(InputError):
            parse_document("a", OPENING.get(kind, "") + source, kind)
        return time.process_time() - start
    finally:
        gc.unfreeze()


@pytest.mark.parametrize("kind", MARKUP)
def test_repeated_markup_takes_linear_time(kind):
    parse_document("a", "", kind)
    for mark in [*MARKUP[kind], " ", "\n"]:
        for unit in (mark, f"{mark}a "):
            count = 3000 // len(unit)
            small = seconds_to_read(kind, unit * count)
            # Only what is slow enough to measure is tried at eight times the size.
            if small > 0.008:
                assert seconds_to_read(kind, unit * count * 8) < small * 24 + 0.2, repr(unit)
