import csv
import io
import json
import re
import sys
import zipfile
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import cassis
import pytest

from plainsay import InputError
from plainsay.study import Corpus, compare, concordance

RED, BLUE = "We fight and fight and fight on a path.", "A flood of migrants flooded the long path."
SPEECHES = "id,Party,year,text\n" + "".join(
    f"s{n},{'Red' if n % 2 else 'Blue'},{1990 + n},{RED if n % 2 else BLUE}\n" for n in range(20)
)


@pytest.fixture
def speeches(cli):
    Path("s.csv").write_text(SPEECHES)
    return "s.csv"


def rows_of(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


def counts(comparison):
    return {
        tuple(row.values())[: list(row).index("count")]: row["count"] for row in comparison.rows()
    }


def test_compare_counts_every_figurative_word_by_group(cli, speeches):
    rows = rows_of(cli("compare", "-i", speeches, "--by", "party", "-f", "csv"))
    found = {(row["source_domain"], row["group"]): row for row in rows}
    war, journey = found["war", "Red"], found["journey", "Red"]
    assert (war["count"], war["words"], war["per_1000"]) == ("30", "90", "333.3333")
    assert (war["documents_with"], war["documents"], war["dispersion"]) == ("10", "10", "0.0")
    assert float(war["p_adjusted"]) < 0.001 < 0.5 < float(journey["p_adjusted"])
    assert journey["count"] == "10" and war["p"] == found["war", "Blue"]["p"]
    shown = cli("compare", "-i", speeches, "--by", "party").stdout
    assert re.search(r"Red +30 +10/10 +333.33 .*<0.001 +\*", shown) and "for 3" in shown


def test_saved_marks_give_the_same_table_and_method_with_no_model(cli, speeches, read):
    first = cli("compare", "-i", speeches, "--by", "party", "--save", "m.jsonl")
    assert len(read) == 20
    second = cli("compare", "-i", "m.jsonl", "--by", "party")
    assert len(read) == 20 and first.stdout == second.stdout and not second.stderr
    assert re.search(r"finder\slisted-1.*sensitivity\s1,", second.stdout, re.S)


def test_results_of_find_are_taken_as_they_are(cli, speeches):
    cli("find", "-i", speeches, "--domains", "-o", "m.jsonl")
    result = cli("compare", "-i", "m.jsonl", "--by", "party", "-f", "csv")
    assert {row["source_domain"] for row in rows_of(result)} == {"war", "water"}
    assert result.stderr.count("--sensitivity 1") == 1


def test_marks_that_were_saved_without_domains_are_given_them(cli, speeches, read):
    cli("find", "-i", speeches, "--sensitivity", "1", "-o", "m.jsonl")
    asked = ["compare", "-i", "m.jsonl", "--by", "party"]
    shown = cli(*asked).stdout
    assert len(read) == 20 and re.search(r"^war .*given\sthem\sby\slisted-1", shown, re.S | re.M)
    assert "have no domains" in cli(*asked, "--no-domains", status=1).stderr
    assert "given" not in cli(*asked, "--of", "lemma").stdout.partition("Rates are")[0]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--by", "sect"], 1, "no column 'sect'. It has: 'id', 'Party', 'year'"),
        (["--by", "sect", "--save", "m.jsonl"], 1, "no column 'sect'"),
        (["--by", "party", "--where", "party"], 1, "Write a condition like"),
        (["--by", "party", "--where", "year>old"], 1, "needs a number or a date"),
        (["--by", "party", "-o", "s.csv"], 1, "also an input"),
        (["--by", "party", "-o", "a.pdf"], 2, "cannot be written as .pdf"),
        (["--by", "party", "--save", "a.csv"], 2, "ends in .jsonl"),
    ],
)
def test_mistakes_are_told_before_any_text_is_read(cli, speeches, read, arguments, status, message):
    assert message in cli("compare", "-i", speeches, *arguments, status=status).stderr
    assert not read and Path(speeches).read_text() == SPEECHES


def test_a_bad_row_is_named_and_the_rest_are_counted(cli, saved):
    rows = [saved(RED, g="a"), saved(BLUE, g="b"), saved(RED, g="b") | {"text": "Changed."}]
    result = cli("compare", "--by", "g", pipe="\n".join(map(json.dumps, rows)), status=1)
    assert "line 3: Its metaphors are not at their offsets" in result.stderr
    assert "2 documents" in result.stdout and re.search(r"1\sinput\scould", result.stdout)


def test_inflections_are_one_lemma_and_a_noun_is_not_its_verb(saved):
    text = "A flood, floods, it flooded. He lost heart and she loses heart."
    found = counts(compare(Corpus([saved(text, g="a"), saved("No.", g="b")]), "g", of="lemma"))
    assert {key[:2]: count for key, count in found.items() if count} == {
        ("flood", "noun"): 2,
        ("flood", "verb"): 1,
        ("lose heart", "phrase"): 2,
    }


def test_rows_that_share_an_id_or_a_named_column_are_one_document(saved):
    rows = [saved(RED, id=n // 2, speaker=n // 4, g="AB"[n // 8]) for n in range(16)]
    rows += [saved(RED, id=0, speaker=0, g="a "), saved(RED, id=99, speaker=9, g=None)]
    by_id, by_speaker = (compare(Corpus(rows), "g", document=name) for name in (None, "speaker"))
    assert [next(each.rows())["documents"] for each in (by_id, by_speaker)] == [4, 2]
    assert by_id.design.groups == ["A", "B"] and "leaves out 1 document with no g" in by_id.method


def test_a_column_called_source_does_not_join_rows(saved):
    rows = [saved(RED, source=paper) for paper in ("Times", "Post", "Post", "Times")]
    assert [row["documents"] for row in compare(Corpus(rows), "source", of="all").rows()] == [2, 2]


@pytest.mark.parametrize("by", ["party", "year"])
def test_texts_with_no_metaphors_give_empty_results(cli, by):
    Path("a.csv").write_text("party,year,text\na,1,No.\nb,2,Nor here.\nb,3,None.\nc,4,\n")
    asked = ["-i", "a.csv", "--by", by, "-f"]
    assert "No metaphors were found." in cli("compare", *asked, "text").stdout
    assert not rows_of(cli("compare", *asked, "csv"))
    assert ElementTree.fromstring(cli("compare", *asked, "svg").stdout).findall("{*}circle") == []
    for command in ("compare", "find"):
        assert "<b>0.0</b>" in cli(command, *asked, "html").stdout
    assert "0 documents" in cli("find", " ", "-f", "html").stdout


def test_a_topic_is_a_target_domain_or_the_sentences_with_some_words(saved):
    text = "We fight for refugees. A flood came. The path of a migrant is long."
    corpus = Corpus([saved(text, g=group) for group in "ab"])
    for topic, domains, words in [
        ("Migration", {"water"}, 14),
        ("refugee, migrants", {"war", "journey"}, 11),
        ("refug*", {"war"}, 4),
        (["migration", "refugee"], {"water", "war"}, 14),
    ]:
        rows = list(compare(corpus, "g", topic=topic).rows())
        assert {row["source_domain"] for row in rows} == domains and rows[0]["words"] == words


def test_rates_may_be_taken_over_metaphors(saved):
    row = next(compare(Corpus([saved(RED, g=1), saved(BLUE, g=2)]), "g", per="metaphors").rows())
    assert (row["source_domain"], row["metaphors"], row["per_1000"]) == ("war", 4, 750)


@pytest.mark.parametrize(
    "written", ["{}", "{}-01-01", "1 Jan {}", "January 1st, {}", "{}/01/01 10:00", "01.01.{}"]
)
def test_numbers_and_dates_give_a_trend_by_the_year(saved, written):
    years = {2000: 0, 2001: 1, 2002: 2, 2010: 10}
    rows = [
        saved("fight " * n + "so " * (100 - n), when=written.format(y)) for y, n in years.items()
    ]
    found = compare(Corpus([*rows, saved(RED, when="n/a")]), "when")
    assert next(found.rows())["slope"] == pytest.approx(10)
    assert len(list(compare(Corpus(rows), "when", trend=False).rows())) == 4


def test_dates_that_may_be_read_two_ways_are_refused(saved):
    rows = [saved(RED, when=day) for day in ("01/02/2020", "03/04/2020", "05/06/2020")]
    with pytest.raises(InputError, match="'01/02/2020' may have its day or its month first"):
        compare(Corpus(rows), "when")
    design = compare(Corpus([*rows, saved(RED, when="13/01/2020")]), "when").design
    assert design.groups[:2] == ["13/01/2020", "01/02/2020"]


def test_folders_of_documents_are_groups(cli):
    for name, text in {"red/a.txt": RED, "red/b.md": f"{RED} `fight`", "blue/a.txt": BLUE}.items():
        Path("all", name).parent.mkdir(parents=True, exist_ok=True)
        Path("all", name).write_text(text)
    direct = cli("compare", "-i", "all", "--by", "folder", "-f", "csv", "--save", "m.jsonl")
    assert direct.stdout == cli("compare", "all", "--by", "folder", "-f", "csv").stdout
    red = rows_of(direct)[1]
    assert (red["group"], red["count"], red["documents"]) == ("red", "6", "2")


def test_a_concordance_has_contexts_and_the_users_columns(cli):
    Path("a.csv").write_text("id,kind,text\n=1+1,speech,Then a flood of migrants came.\n")
    [row] = rows_of(cli("concordance", "-i", "a.csv", "-f", "csv"))
    assert list(row.values())[:4] == ["'=1+1", "Then a ", "flood", " of migrants came."]
    assert (row["lemma"], row["source_domain"], row["novelty"]) == ("flood", "water", "0.25")
    assert (row["kind"], row["input_kind"], row["start"]) == ("noun", "speech", "7")
    shown = cli("concordance", "-i", "a.csv").stdout
    assert re.search(r"Then a \[flood\] of migrants came. +water → migration", shown)
    for extension in ("xlsx", "tsv", "json", "jsonl"):
        assert f"Wrote c.{extension}" in cli("concordance", "a.csv", "-o", f"c.{extension}").stderr
    assert json.loads(Path("c.json").read_text())[0]["id"] == "=1+1"


def test_a_concordance_filters_and_sorts(listed, read):
    texts = {9: "A big flood.", 10: "Zoe fought a fight.", 11: "Our path.", 8: "The flood."}
    corpus = Corpus([{"n": n, "text": text} for n, text in texts.items()], listed)

    def found(**asked):
        return [row["metaphor"] for row in concordance(corpus, **asked)]

    assert found(where=["n>=9", "source domain != journey,WAR"]) == ["flood"]
    assert "The flood." not in read
    assert found(sort="-n", where="novelty<0.3") == ["path", "fight", "flood", "flood"]
    assert found(sort="left") == ["fight", "flood", "path", "flood", "fought"]
    assert found(sort=["source_domain", "-novelty"])[:3] == ["path", "fought", "fight"]


def test_a_review_is_studied_with_its_corrections_and_its_tables_columns(review, listed):
    changes = {"fight": {"status": "dismissed"}, "flood": {"source_domain": "weather", "note": "?"}}
    table = f"id,party,text\nr,Red,{RED}\nb,Blue,{BLUE}\n"
    path = review("r.json", [RED, BLUE], changes, table, added=["long"], annotator="Ana")
    corpus = Corpus(path, listed.with_options(domains=False))
    found = compare(corpus, "party")
    assert {key: count for key, count in counts(found).items() if count} == {
        ("journey", "Red"): 1,
        **{(domain, "Blue"): 1 for domain in ("journey", "weather", "water", "(none)")},
    }
    assert "reviews of Ana" in found.method
    [row] = concordance(corpus, where="note=?")
    assert (row["document"], row["metaphor"], row["annotator"]) == ("b", "flood", "Ana")


def test_a_review_corrects_the_same_text_in_saved_results(review, saved, listed):
    changes = {"flooded": {"status": "dismissed"}, "flood": {"source_domain": "weather"}}
    path = review("r.json", [BLUE], changes, added=["long"])
    rows = list(concordance(Corpus([saved(BLUE, id="b"), saved("A path.", id="c"), path], listed)))
    assert [(row["document"], row["metaphor"], row["source_domain"]) for row in rows] == [
        ("b", "flood", "weather"),
        ("b", "long", "shape"),
        ("b", "path", "journey"),
        ("c", "path", "journey"),
    ]
    with pytest.raises(InputError, match=r"both review t\.txt"):
        list(concordance(Corpus([path, review("other.json", [BLUE])])))


def test_unread_passages_are_left_out_and_damage_is_named(review):
    path, notes = review("r.json", [RED]), []
    content = json.loads(path.read_text())
    content["passages"].append({"record": 0, "start": 50, "text": "Not yet read."})
    path.write_text(json.dumps(content | {"file": "A" * 9000}, sort_keys=True))
    assert [each.words for each in Corpus(path, say=notes.append).texts()] == [9]
    assert "left out 1 passage" in notes[0]
    path.write_text(path.read_text()[:-9])
    with pytest.raises(InputError, match="damaged review"):
        list(Corpus(path).texts())


def test_the_export_for_inception_keeps_each_mark_on_its_words(cli, saved):
    rows = [saved("🌊 <b>\x0cA flood\r\nflooded.", id="../a"), saved(RED, id="../A")]
    cli("concordance", "-o", "out.zip", pipe="\n".join(map(json.dumps, rows)))
    with zipfile.ZipFile("out.zip") as archive:
        assert archive.namelist() == ["layer.xml", "documents/a.xmi", "documents/A_2.xmi"]
        layer, xmi = archive.read("layer.xml"), archive.read("documents/a.xmi")
    assert layer.startswith(b"<?xml")  # INCEpTION tells a type system from a layer's JSON by this.
    cas = cassis.load_cas_from_xmi(io.BytesIO(xmi), cassis.load_typesystem(io.BytesIO(layer)))
    found = [(m.get_covered_text(), m.sourceDomain) for m in cas.select("webanno.custom.Metaphor")]
    assert found == [("flood", "water"), ("flooded", "water")]
    assert b'begin="9"' in xmi  # Java counts the emoji twice.


@pytest.mark.parametrize("command", [["compare"], ["find", "--domains"]])
def test_the_report_has_charts_to_save_that_lead_to_their_lines(cli, command):
    Path("s.csv").write_text(SPEECHES.replace("Blue", "<b>&\x01"))
    page = cli(*command, "-i", "s.csv", "--by", "party", "-f", "html").stdout
    files = re.findall(
        r'download="(\w+).svg" href="data:image/svg\+xml;charset=utf-8,([^"]*)"', page
    )
    assert [name for name, _ in files] == ["source", "mappings"]
    chart, heat_map = ([*ElementTree.fromstring(unquote(svg)).itertext()] for _, svg in files)
    assert {"war", "Red", "<b>& ", "*"} <= set(chart) and "water → migration: 20" in heat_map
    assert set(re.findall(r'href="#([\w-]+)"', page)) <= set(re.findall(r' id="([\w-]+)"', page))
    assert re.search(r">war</h3>\s*<p[^>]*><span>We [^<]*<b>fight</b>.*?>s\d+ · Red<", page)
    assert "Benjamini" in page and "finder listed-1" in page and ">line " not in page
    assert "<b>&\x01" not in page and "<script" not in page


def test_a_trend_is_drawn_on_a_true_time_axis(saved):
    rows = [saved(RED, year=year) for year in (1950, 1960, 2000) for _ in range(2)]
    chart = ElementTree.fromstring(compare(Corpus(rows), "year", of="all").svg())
    first, second, third = (float(each.get("cx")) for each in chart.findall(".//{*}circle"))
    assert (third - second) / (second - first) == pytest.approx(4, rel=0.01)


def test_without_scipy_compare_names_the_extra_and_a_report_has_rates(cli, speeches, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy", None)
    assert "'study' extra" in cli("compare", "-i", speeches, "--by", "party", status=1).stderr
    for by in ("party", "year"):
        page = cli("find", "--domains", "-i", speeches, "--by", by, "-f", "html").stdout
        assert "install the <code>study</code> extra" in page and "Benjamini" not in page
