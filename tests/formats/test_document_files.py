import io
import re

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st

from plainsay import Edit, Explanation, InputError, Metaphor, Paraphrase
from plainsay.formats.reading import read_document
from plainsay.formats.sources import Source
from plainsay.highlight import highlight

MARKDOWN = """---
title: soared
---
# Café prices soared

- They *soared*
  again, `soared`, [soared](http://x/soared) &amp; ![soared](a.png) www.x.org/soared

```
soared
```

| a | b |
|---|---|
| soared | <code>soared</code> |
"""
SRT = (
    "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>It soared</i>\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\n2\nhigh up\n"
)
VTT = "WEBVTT\n\nNOTE soared\n\nsoared\n00:01.000 --> 00:02.000 line:0\n<v Al>soared &amp; fell\n"


def open_as(name, content):
    return read_document(
        Source.upload(name, content.encode() if isinstance(content, str) else content)
    )


def edits_of(document, old, new):
    return [Edit(*found.span(), new) for found in re.finditer(re.escape(old), document.text)]


def saved(word_file):
    word_file.save(data := io.BytesIO())
    return data.getvalue()


def pdf_of(*lines):
    """The smallest PDF that PDFium opens: it rebuilds the missing index itself."""
    shown = " ".join(f"({line}) Tj T*" for line in lines)
    stream = f"BT /F 12 Tf 14 TL 20 700 Td {shown} ET"
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        f"4 0 obj<</Length {len(stream)}>>stream\n{stream}\nendstream endobj\n"
        "trailer<</Root 1 0 R>>"
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_markdown_is_rewritten_only_in_its_prose(newline):
    document = open_as("a.md", MARKDOWN.replace("\n", newline))
    expected = MARKDOWN
    for prose in ("*soared*", "| soared |"):
        expected = expected.replace(prose, prose.replace("soared", "rose"))
    rewritten = document.rewrite(edits_of(document, "soared", "rose")).decode()
    assert rewritten == expected.replace("\n", newline)


def test_an_article_is_repaired_across_markup_and_replacements_stay_text():
    document = open_as("a.md", "It is a **sharp** mind")
    assert (
        document.rewrite(edits_of(document, "a sharp", "an able*")) == b"It is an **able\\*** mind"
    )


def test_edits_of_one_metaphor_stand_or_fall_together():
    document = open_as("a.md", "He brushed it [aside](x). It soared. `soared`")
    spans = [(3, 19), (24, 30), (32, 38)]
    metaphors = tuple(Metaphor(a, b, document.text[a:b], 1, 0, "verb") for a, b in spans)
    edits = (Edit(3, 10, "ignored"), Edit(13, 19, ""), Edit(24, 30, "rose"), Edit(32, 38, "rose"))
    narrowed = document.narrow(Explanation(document.text, metaphors, "", edits))
    assert narrowed.rewritten == "He brushed it aside. It rose. soared"
    assert narrowed.metaphors == (metaphors[1],)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["soared", *" *_`[]()>#|\\\n\t😀é", "\r\n", "&amp;", "- "]), max_size=25
    )
)
def test_markdown_offsets_always_point_at_the_source(parts):
    source = "é " + "".join(parts)
    document = open_as("a.md", source)
    edits = [edit for edit in edits_of(document, "soared", "SOARED") if document.can_apply(edit)]
    rewritten = document.rewrite(edits).decode()
    assert rewritten.lower() == source and rewritten.count("SOARED") == len(edits)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_srt_keeps_its_timing_tags_and_encoding(encoding):
    content = SRT.replace("\n", "\r\n")
    document = open_as("a.srt", content.encode(encoding))
    assert document.text.split() == ["It", "soared", "2", "high", "up"]
    assert not document.can_apply(Edit(3, 11, "across cues"))
    edits = [*edits_of(document, "soared", "rose"), *edits_of(document, "2", "two")]
    expected = content.replace("soared", "rose").replace("2\r\nhigh", "two\r\nhigh")
    assert document.rewrite(edits) == expected.encode(encoding)


def test_vtt_leaves_notes_and_cue_names_alone():
    document = open_as("a.vtt", VTT)
    assert document.text == "soared & fell"
    assert document.rewrite([Edit(0, 6, "<up>")]).decode() == VTT.replace(">soared", ">&lt;up&gt;")


def test_html_gives_what_a_browser_shows():
    page = (
        "<?xml version='1.0' encoding='utf-8'?><html><head><title>No</title>"
        "<style>p{}</style></head>"
        "<nav>Menu</nav><h1>Café</h1><p>It <b>so</b>ared\n  &amp; <a href=x>fell</a>.<!-- no -->"
        "<p>One<br>two<script>no()</script><p hidden>No<pre>no</pre>"
    )
    assert open_as("a.html", page).text == "Café\n\nIt soared & fell.\n\nOne\ntwo"
    assert open_as("a.html", "").text == ""


def test_pdf_text_is_rejoined_and_a_scan_is_refused():
    lines = [
        "Heading",
        "The news of the day stirred much excite-",
        "ment in the town and in the country.",
        "1",
    ]
    text = open_as("a.pdf", pdf_of(*lines)).text
    assert text.startswith("Heading\n\nThe news") and text.endswith("country.")
    assert "excitement" in text
    with pytest.raises(InputError, match="scan"):
        open_as("a.pdf", pdf_of())


def test_word_changes_are_tracked_with_formatting_intact():
    word_file = docx.Document()
    paragraph = word_file.add_paragraph("Prices ", style="Body Text")
    paragraph.add_run("so").bold = True
    paragraph.add_run("ared\tand soared.").italic = True
    word_file.add_table(1, 1).cell(0, 0).text = "It soared"
    document = open_as("a.docx", saved(word_file))
    changed = docx.Document(io.BytesIO(document.rewrite(edits_of(document, "soared", "rose"))))
    find = changed.element.xpath
    assert find("//w:del//w:delText/text()") == ["so", "ared", "soared", "soared"]
    assert len(find("//w:ins/w:r[w:rPr/w:b]")) == len(find("//w:ins/w:r[w:rPr/w:i]")) == 1
    assert len(set(find("//w:ins/@w:id | //w:del/@w:id"))) == 7
    assert changed.paragraphs[0].style.name == "Body Text"
    assert open_as("a.docx", saved(changed)).text == "Prices rose\tand rose.\n\nIt rose"


def test_word_reads_footnotes_and_respects_other_peoples_changes():
    word_file = docx.Document()
    word_file.element.body.insert(
        0,
        parse_xml(
            f"<w:p {nsdecls('w')}><w:del w:id='1'><w:r><w:delText>gone</w:delText></w:r></w:del>"
            "<w:ins w:id='2'><w:r><w:t>soared</w:t></w:r></w:ins></w:p>"
        ),
    )
    notes = (
        f"<w:footnotes {nsdecls('w')}><w:footnote>"
        "<w:p><w:r><w:t>It soared</w:t></w:r></w:p></w:footnote></w:footnotes>"
    )
    name = PackURI("/word/footnotes.xml")
    part = Part(name, CONTENT_TYPE.WML_FOOTNOTES, notes.encode(), word_file.part.package)
    word_file.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document = open_as("a.docx", saved(word_file))
    rewritten = document.rewrite(edits_of(document, "soared", "rose"))
    assert open_as("a.docx", rewritten).text == "soared\n\nIt rose"


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    st.sets(st.integers(1, 11)),
    st.lists(st.integers(0, 12), min_size=4, max_size=4),
    st.sampled_from(["", "X"]),
)
def test_accepting_gives_the_rewrite_and_rejecting_gives_the_original(cuts, bounds, new):
    text, cuts, (a, b, c, d) = "abc def ghij", sorted(cuts), sorted(bounds)
    word_file = docx.Document()
    paragraph = word_file.add_paragraph()
    for start, end in zip([0, *cuts], [*cuts, None], strict=True):
        paragraph.add_run(text[start:end])
    rewritten = open_as("a.docx", saved(word_file)).rewrite([Edit(a, b, new), Edit(c, d, "Y")])
    find = docx.Document(io.BytesIO(rewritten)).element.xpath
    assert "".join(find("//w:t/text()")) == text[:a] + new + text[b:c] + "Y" + text[d:]
    assert "".join(find("//w:p/w:r/w:t/text() | //w:delText/text()")) == text


@pytest.mark.parametrize("edits", [[Edit(0, 3, "a"), Edit(2, 4, "b")], [Edit(3, 99, "a")]])
def test_impossible_edits_are_refused(edits):
    with pytest.raises(InputError, match="overlaps"):
        open_as("a.txt", "some text").rewrite(edits)


def test_highlighting_keeps_text_as_text():
    metaphor = Metaphor(4, 7, "a&b", 0.9, 0, "noun", (Paraphrase("<img>", 1),))
    page = highlight("<b> a&b </b>", [metaphor.as_highlight()], style=False)
    assert '&lt;b&gt; <mark class="unsure" tabindex="0">a&amp;b<' in page
    assert "&lt;img&gt;" in page and "<b>" not in page
