import io
import json
import zipfile
from urllib.parse import unquote

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plainsay.formats.conll import read_annotations
from plainsay.formats.sources import Source
from plainsay.web.opening import split_passages


def upload(client, name, content, **query):
    return client.post("/workbench/open", params={"name": name, **query}, content=content)


def offered(client, name, content):
    return [each["name"] for each in upload(client, name, content, ask=True).json()["columns"]]


def mark(review, words, status="accepted", replacement=None):
    passage = next(each for each in review["passages"] if words in each["text"])
    start = passage["text"].index(words)
    made = {"start": start, "end": start + len(words), "origin": "user", "status": status}
    passage["marks"].append({**made, "replacement": replacement})
    passage["read"] = True


def export(client, review, kind="document"):
    return client.post(f"/workbench/export/{kind}", json=review)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["It rose. ", "a", " ", "\n", "\r\n", "😀", '"', "x" * 900])))
def test_passages_hold_all_the_text_in_order(parts):
    text = "".join(parts)
    pieces = [text[start:end] for start, end in split_passages(text)]
    assert "".join("".join(pieces).split()) == "".join(text.split())


def test_a_wrapped_sentence_stays_in_one_passage():
    text = "Prices\nsoared. Wages\nfell.\nNext one.\n\nLast"
    passages = [text[start:end] for start, end in split_passages(text)]
    assert passages == ["Prices\nsoared. Wages\nfell.", "Next one.", "Last"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_only_accepted_words_change(client, encoding):
    text = "The café’s prices soared.\r\n\r\nIt was a\r\nflood of mail. He is a fox.\r\n"
    review = upload(client, "Notes é.txt", text.encode(encoding)).json()
    mark(review, "flood", replacement="abundance\x0b")
    mark(review, "fox", "kept")
    mark(review, "soared", "open")
    answer = export(client, review)
    assert answer.content.decode(encoding) == text.replace("a\r\nflood", "an\r\nabundance")
    assert unquote(answer.headers["content-disposition"]).endswith("''Notes é.plain.txt")


def test_an_article_that_the_user_replaced_is_not_repaired_again(client):
    review = upload(client, "a.txt", b"With a flood.").json()
    mark(review, "a", replacement="one")
    mark(review, "flood", replacement="excess")
    assert export(client, review).text == "With one excess."


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("It was an avalanche of mail.", "a lot", "It was a lot of mail."),
        ("An avalanche of mail came.", "plenty", "Plenty of mail came."),
        ("The avalanche of mail came.", "a lot", "A lot of mail came."),
        ("Read the avalanche.", "many letters", "Read the many letters."),
        ("It was an **avalanche** of mail.", "a lot", "It was a **lot** of mail."),
        ("It was an avalanche.", "no-win case", "It was a no-win case."),
        ("Is Plan A avalanche?", "a risk", "Is Plan A a risk?"),
    ],
)
def test_own_words_never_leave_two_articles(client, text, words, expected):
    review = upload(client, "a.md", text.encode()).json()
    mark(review, "avalanche", replacement=words)
    assert export(client, review).text == expected


def test_a_letter_that_a_tables_encoding_lacks_is_reported_with_its_row(client):
    table = "text\nThe café’s prices soared in May.\n".encode("cp1252")
    review = upload(client, "a.csv", table).json()
    mark(review, "soared", replacement="went ↑")
    assert not client.post("/workbench/edits", json=review).json()[0][0]["possible"]
    answer = export(client, review)
    assert answer.content == table and "line 2" in unquote(answer.headers["plainsay-warning"])


def test_markdown_code_is_locked_and_a_change_to_it_is_reported(client):
    review = upload(client, "a.md", b"Prices **soared** in `flood` mode.\n").json()
    [passage] = review["passages"]
    assert [passage["text"][start:end] for start, end in passage["locked"]] == ["flood"]
    mark(review, "soared", replacement="rose")
    mark(review, "flood", replacement="lot")
    answer = export(client, review)
    assert answer.text == "Prices **rose** in `flood` mode.\n"
    assert unquote(answer.headers["plainsay-warning"]).endswith("“flood” in paragraph 1.")
    [edits] = client.post("/workbench/edits", json=review).json()
    assert [edit["possible"] for edit in edits] == [True, False]


def test_word_files_get_tracked_changes(client):
    import docx

    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph("A first line.")
    document.add_paragraph("Prices soared in May.")
    document.save(file)
    review = upload(client, "a.docx", file.getvalue()).json()
    mark(review, "soared", replacement="rose <fast>")
    body = zipfile.ZipFile(io.BytesIO(export(client, review).content)).read("word/document.xml")
    assert b">soared</w:delText>" in body
    assert b"rose &lt;fast&gt;" in body.split(b"<w:ins ")[1]


def test_a_table_asks_for_its_column_and_keeps_the_others(client):
    table = b"id;asked;said\n1;What did prices do?;They soared in May.\n2;And then what?;=1 + 1\n"
    assert offered(client, "a.csv", table) == ["asked", "said"]
    review = upload(client, "a.csv", table, column="said").json()
    mark(review, "soared", replacement="rose")
    assert export(client, review).content == table.replace(b"soared", b"rose")


def test_a_table_with_no_header_keeps_its_first_row(client):
    table = b"1,Who did what then?,It soared in May.\n2,And what came next?,It fell in June.\n"
    assert "column 3" in offered(client, "a.csv", table)
    review = upload(client, "a.csv", table, column="column 3").json()
    assert "no header" in review["passages"][-1]["error"]
    mark(review, "soared", replacement="rose")
    assert export(client, review).content == table.replace(b"soared", b"rose")


def test_a_workbook_offers_each_sheets_columns(client):
    book = openpyxl.Workbook()
    for title, text in (("Spring", "It soared in May."), ("Autumn", "It fell in October.")):
        sheet = book.create_sheet(title)
        sheet.append([f"{title} id", "said"])
        sheet.append([1, text])
    book.save(saved := io.BytesIO())
    columns = offered(client, "a.xlsx", saved.getvalue())
    assert columns == ["Spring!said", "Autumn!said"]
    text, note = upload(client, "a.xlsx", saved.getvalue(), column=columns[1]).json()["passages"]
    assert text["text"] == "It fell in October." and "'Spring'" in note["error"]


def test_a_review_that_counted_a_surveys_headers_as_rows_is_still_exported(client):
    table = b"ResponseId,Q1\nResponse ID,What happened to it?\nR_1,It soared in May.\n"
    review = upload(client, "a.csv", table).json()
    mark(review, "soared", replacement="rose")
    question = {"record": 0, "start": 0, "text": "What happened to it?"}
    review["passages"] = [question, review["passages"][0] | {"record": 1}]
    assert export(client, review).content == table.replace(b"soared", b"rose")


def test_a_bad_row_does_not_stop_the_rest(client):
    rows = b'{"text": "It soared."}\n{"text": oops}\n{"text": "Half \\ud83d"}\n'
    review = upload(client, "a.jsonl", rows).json()
    assert [bool(passage["error"]) for passage in review["passages"]] == [False, True, True]
    assert len(export(client, review).text.splitlines()) == 3


def test_annotations_are_what_training_reads(client):
    review = upload(client, "a.txt", b"It soared past a fox.\n\nNot read yet.").json()
    mark(review, "soared past", "kept")
    mark(review, "fox", "dismissed")
    answer = export(client, review, "annotations")
    assert read_annotations(Source.upload("a.conll", answer.content)) == [
        (["It", "soared", "past", "a", "fox", "."], [False, True, True, False, False, False])
    ]
    assert "not read: 1" in unquote(answer.headers["plainsay-warning"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_review_reopens_under_any_name(client, encoding):
    review = upload(client, "a.txt", "The café’s prices soared.".encode()).json()
    saved = json.dumps(review, ensure_ascii=False, indent=2).encode(encoding)
    assert upload(client, "a.review (1).JSON", saved).json() == review


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda review: review.update(version=3), "format version 3"),
        (lambda review: review.pop("file"), "file: Field required"),
        (lambda review: review["passages"][0]["marks"][0].update(end=99), "leaves the text"),
        (lambda review: review["passages"][0]["marks"][0].pop("replacement"), "needs a replace"),
    ],
)
def test_a_damaged_review_is_refused(client, damage, cause):
    review = upload(client, "a.txt", b"Prices soared.").json()
    mark(review, "soared", replacement="rose")
    damage(review)
    assert cause in upload(client, "a.json", json.dumps(review)).json()["detail"]


def test_a_review_from_a_release_that_read_less_is_still_exported(client):
    source = "<p>Once passed over.</p>\n\nPrices soared in the spring, and then soared."
    review = upload(client, "a.md", source.encode()).json()
    review["passages"] = [{**review["passages"][1], "start": 0}]
    mark(review, "soared", replacement="rose")
    assert export(client, review).text == source.replace("soared", "rose", 1)


def test_the_page_is_told_what_a_document_leaves_out(client):
    review = upload(client, "a.html", b"<nav>Menu</nav><p>Prices soared.").json()
    assert review["passages"][-1]["error"] == "a.html: left out elements (<nav>)."


def test_edits_are_never_made_in_other_text(client):
    review = upload(client, "a.txt", b"Prices soared.").json()
    review["passages"][0]["text"] = "Wages soared."
    mark(review, "soared", replacement="rose")
    assert "is not what plainsay now reads" in export(client, review).json()["detail"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b" \n", "holds no text"),
        ("a.csv", b"", "holds no text"),
        ("a.docx", b"not a zip", "damaged"),
        ("a.xlsx", b"not a zip", "damaged"),
        ("a.png", bytes(range(256)) * 9, "binary"),
        ("a.json", b'{"format": "plainsay-review", "ver', "damaged review"),
        ("a.txt", b"a " * 1_000_001, "over 2,000,000 characters"),
        ("a.pdf", b" " * 3_000_001, "over 3 MB"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_a_file_that_cannot_be_opened_is_explained(client, name, content, cause):
    answer = upload(client, name, content)
    assert (answer.status_code, cause in answer.json()["detail"]) == (422, True), answer.text


def test_own_words_are_graded_in_their_sentence(client):
    text = "It rained. Then came a flood of mail. We read it."
    body = {"text": text, "start": 23, "end": 28, "replacement": "excess"}
    graded = client.post("/workbench/grade", json=body).json()
    assert graded["candidate"] == "Then came an excess of mail."
    assert client.post("/workbench/grade", json={**body, "end": 99}).status_code == 422


def test_a_setting_that_this_server_cannot_offer_is_left_out(client):
    body = {"texts": ["A flood, a fox."], "settings": {"sensitivity": 0, "deep": True}}
    [reading] = client.post("/workbench/read", json=body).json()
    assert [each["lemma"] for each in reading["marks"]] == ["fox"]


def test_only_the_changes_that_rewrite_would_make_are_safe(client):
    [reading] = client.post("/workbench/read", json={"texts": ["A flood, a fox."]}).json()
    assert [each["safe"] for each in reading["marks"]] == [True, False]
