import io
import re
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from plainsay import Edit, InputError
from plainsay.formats.documents.document import Comment

W = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
ANN = "w:author='Ann' w:date='2020-01-01T00:00:00Z'"
TRACKED_BOLD = f"<w:b/><w:rPrChange w:id='7' {ANN}><w:rPr/></w:rPrChange>"


def run(text, formatting=""):
    return f"<w:r><w:rPr>{formatting}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>"


def field(step):
    return f"<w:r><w:fldChar w:fldCharType='{step}'/></w:r>"


def word_file(*paragraphs, footnote=None, header=None):
    file = docx.Document()
    file.styles.add_style("Secret", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    for content in paragraphs:
        file.element.body[-1].addprevious(parse_xml(f"<w:p {nsdecls('w')}>{content}</w:p>"))
    if footnote:
        xml = f"<w:footnotes {nsdecls('w')}><w:footnote w:id='2'><w:p>{footnote}</w:p>"
        xml += "</w:footnote></w:footnotes>"
        name, package = PackURI("/word/footnotes.xml"), file.part.package
        part = Part(name, CONTENT_TYPE.WML_FOOTNOTES, xml.encode(), package)
        file.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    if header:
        file.sections[0].header.paragraphs[0].text = header
    file.save(saved := io.BytesIO())
    return saved.getvalue()


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def with_parts_changed(data, change):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, content in parts_of(data).items():
            archive.writestr(name, change(content))
    return saved.getvalue()


def find(data, path):
    return etree.fromstring(parts_of(data)["word/document.xml"]).xpath(path, namespaces=W)


def as_strict(xml):
    old, new = (
        rb"schemas.openxmlformats.org/(\w+)/2006/(main|relationships)",
        rb"purl.oclc.org/ooxml/\1/\2",
    )
    return re.sub(old, lambda each: each[0] if each[1] == b"package" else each.expand(new), xml)


def letters_on_rejecting(data):
    """Each character with its formatting, once plainsay's changes are rejected."""
    letters = []
    for each in find(data, "//w:r[not(parent::w:ins[@w:author='plainsay'])]/*[not(self::w:rPr)]"):
        formatting = [tag.tag for tag in each.getparent().iterfind("w:rPr//*", W)]
        letters += [(letter, formatting) for letter in each.text or [each.tag]]
    return letters


REPORT = word_file(
    run("Prices ") + run("sa", "<w:i/>") + run("nk and sank again", TRACKED_BOLD),
    field("begin")
    + "<w:r><w:instrText>TOC</w:instrText></w:r>"
    + field("separate")
    + run("One sank"),
    run("Two sank"),
    field("end") + run("Three sank") + "<w:r><w:footnoteReference w:id='2'/></w:r>",
    "<w:pPr><w:pStyle w:val='IntenseQuote'/></w:pPr>" + run("Four sank"),
    f"<w:del w:id='1' {ANN}><w:r><w:delText>gone</w:delText></w:r></w:del>"
    f"<w:ins w:id='2' {ANN}>{run('Five sank')}</w:ins>",
    f"<w:hyperlink w:anchor='a'>{run('Six sank')}</w:hyperlink>",
    footnote=run("Seven sank"),
)


def test_fields_quotations_links_and_other_peoples_changes_are_left(open_as, edits_of):
    document = open_as("a.docx", REPORT)
    rewritten = document.rewrite(edits_of(document, "sank", "fell"))
    assert open_as("a.docx", rewritten).text.split("\n\n") == [
        *("Prices fell and fell again", "One sank", "Two sank", "Three fell"),
        *("Four sank", "Five sank", "Six sank", "Seven fell"),
    ]
    assert letters_on_rejecting(rewritten) == letters_on_rejecting(REPORT)
    assert len(ids := find(rewritten, "//*[@w:author]/@w:id")) == len(set(ids))
    assert len(find(rewritten, "//w:ins/w:r[w:rPr/w:i]")) == 1
    changed = {name for name, _ in parts_of(rewritten).items() - parts_of(REPORT).items()}
    assert changed == {"word/document.xml", "word/footnotes.xml"}
    assert document.source_map.position(document.text.index("Two") + 4) == (3, 5)


def test_hidden_text_is_named_and_a_citation_is_apart_from_its_word(open_as):
    raised = "<w:vertAlign w:val='superscript'/>"
    content = run("It sank") + run("4,5", raised) + run(" No", "<w:vanish/>")
    content += run(" No", "<w:rStyle w:val='Secret'/>") + run(" on the 4", "<w:vanish w:val='0'/>")
    document = open_as("a.docx", word_file(content + run("th", raised), header="Draft"))
    assert document.text == "It sank[4,5] on the 4th"
    assert document.left_out == ("hidden text", "headers and footers")


def test_a_text_box_is_read_once_after_its_paragraph(open_as):
    box = f"<w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent>"
    both = (
        "<w:r><mc:AlternateContent xmlns:mc='urn:compatibility'>"
        f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>"
    )
    assert open_as("a.docx", word_file(run("One ") + both + run("two"))).text == "One two\n\nBoxed"


def with_dead_link(xml):
    return xml.replace(
        b"</Relationships>",
        b"<Relationship Id='x' Type='a/footnotes' Target='NULL'/></Relationships>",
    )


@pytest.mark.parametrize("change", [as_strict, with_dead_link])
def test_unusual_files_are_read_and_rewritten(change, open_as):
    document = open_as("a.docx", with_parts_changed(word_file(run("It sank")), change))
    rewritten = document.rewrite([Edit(3, 7, "fell")], comments=[Comment(0, 2, "Note")])
    again = open_as("a.docx", rewritten)
    assert (again.text, again.left_out) == ("It fell", ("comments",))


@pytest.mark.parametrize("data", [b"", word_file()], ids=["no bytes", "no text"])
def test_an_empty_file_is_an_empty_document(data, open_as):
    document = open_as("a.docx", data)
    assert (document.text, document.rewrite([])) == ("", data)


def test_comments_are_attached_to_their_words(open_as):
    data = word_file(run("The plan hit a ") + run("brick wall today", "<w:b/>"))
    for note in ("was <blocked>", "again"):
        data = open_as("a.docx", data).rewrite([], comments=[Comment(9, 25, note)])
    comments = list(docx.Document(io.BytesIO(data)).comments)
    assert [comment.text for comment in comments] == ["was <blocked>", "again"]
    for comment in comments:
        edge = f"w:commentRange{{}}[@w:id={comment.comment_id}]"
        inside = f"//w:t[preceding::{edge.format('Start')}][following::{edge.format('End')}]/text()"
        assert "".join(find(data, inside)) == "hit a brick wall"
    with pytest.raises(InputError, match="Only a Word file"):
        open_as("a.txt", "It sank").rewrite([], comments=[Comment(0, 2, "Note")])


@settings(max_examples=40)
@given(
    st.sets(st.integers(1, 11)),
    st.lists(st.integers(0, 12), min_size=4, max_size=4),
    st.sampled_from(["", "X"]),
)
def test_accepting_gives_the_rewrite_and_rejecting_gives_the_original(open_as, cuts, bounds, new):
    text, cuts, (a, b, c, d) = "abc def ghij", sorted(cuts), sorted(bounds)
    pieces = zip([0, *cuts], [*cuts, None], strict=True)
    runs = "".join(run(text[start:end], "<w:i/>" * (start % 2)) for start, end in pieces)
    data = word_file(runs.replace("</w:t></w:r>", "</w:t><w:lastRenderedPageBreak/></w:r>", 1))
    rewritten = open_as("a.docx", data).rewrite([Edit(a, b, new), Edit(c, d, "Y")])
    assert "".join(find(rewritten, "//w:t/text()")) == text[:a] + new + text[b:c] + "Y" + text[d:]
    assert letters_on_rejecting(rewritten) == letters_on_rejecting(data)


def rejected_in_libreoffice(path):
    """The text of a flat OpenDocument file, with the changes by plainsay undone."""
    root = etree.parse(path).getroot().find("{*}body")
    ours = {
        region.get(f"{{{region.nsmap['text']}}}id"): region[0]
        for region in root.iter("{*}changed-region")
        if region.findtext(".//{*}creator") == "plainsay"
    }
    etree.strip_elements(root, "{*}tracked-changes", "{*}annotation", with_tail=False)
    xml = etree.tostring(root, encoding="unicode")
    for name, change in ours.items():
        mark = f'<text:change[-a-z]* text:change-id="{name}"/>'
        if change.tag.endswith("insertion"):
            xml = re.sub(f"{mark}.*?{mark}", "", xml)
        else:  # Deleted words stay in place, or in some versions are kept with the change.
            kept = (text for each in change.iterfind("{*}p") for text in each.itertext())
            xml = re.sub(mark, "".join(kept), xml)
    return re.sub("<[^>]*>", "", re.sub("<text:s/>", " ", xml)).split(), len(ours)


def test_libreoffice_opens_each_rewrite_and_rejecting_gives_the_original(
    libreoffice, open_as, edits_of, tmp_path
):
    files = {"report": REPORT, "strict": with_parts_changed(word_file(run("It sank.")), as_strict)}
    for name, data in files.items():
        document = open_as("a.docx", data)
        edits = [Edit(2, 2, " (more)"), *edits_of(document, "sank", "fell")]
        (tmp_path / f"{name}.docx").write_bytes(data)
        rewritten = document.rewrite(edits, comments=[Comment(0, 5, "A note")])
        (tmp_path / f"{name}-new.docx").write_bytes(rewritten)
    opened = {path.stem: path for path in libreoffice("fodt", *tmp_path.iterdir())}
    for name in files:
        before, _ = rejected_in_libreoffice(opened[name])
        after, changes = rejected_in_libreoffice(opened[f"{name}-new"])
        assert after == before and changes >= 3
        assert "A note" in opened[f"{name}-new"].read_text()
