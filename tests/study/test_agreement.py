import csv
import io
from pathlib import Path

import pytest
from sklearn.metrics import cohen_kappa_score

from plainsay.formats.conll import format_conll
from plainsay.study import agree
from plainsay.study.agreement import cohens_kappa, krippendorffs_alpha

TEXT = "We fight on a long path. A flood didn't come, and Mr. Li lost heart."


def test_kappa():
    # They agree on 35 of 50, and by chance would on half: (0.7 - 0.5) / (1 - 0.5).
    assert cohens_kappa(["yy"] * 20 + ["yn"] * 5 + ["ny"] * 10 + ["nn"] * 15) == pytest.approx(0.4)
    pairs = ["aa", "ab", "bb", "cb", "cc", "ca", "aa"]
    assert cohens_kappa(pairs) == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))
    assert cohens_kappa(["aa"]) is None


def test_alpha_with_missing_labels():
    # Krippendorff's own example of four observers, for which he gives 0.743.
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = [
        [None if label == "." else label for label in unit] for unit in zip(*observers, strict=True)
    ]
    assert krippendorffs_alpha(units) == pytest.approx(0.743, abs=0.0005)
    assert krippendorffs_alpha(["aa", "aa"]) is None


def test_two_reviews_are_scored_on_words_and_on_domains(cli, review):
    changes = {
        "path": {"status": "dismissed", "note": "a real one"},
        "flood": {"source_domain": "weather", "note": "storms"},
    }
    review("a.json", [TEXT], annotator="Ana")
    review("b.json", [TEXT], changes, added=["long"], annotator="Ben")
    words, source, target = agree(["a.json", "b.json"]).scores
    # Of 16 words both mark 4, each marks one more, and neither marks 10.
    assert (words["items"], words["agreed"], words["kappa"]) == (16, 0.875, 0.7091)
    assert (source["items"], source["agreed"], target["kappa"]) == (3, 0.6667, 1)
    listed = cli("agree", "a.json", "b.json", "--disagreements", "-f", "csv").stdout
    assert [
        (r["words"], r["Ana"], r["Ben"], r["notes"]) for r in csv.DictReader(io.StringIO(listed))
    ] == [
        ("long", "literal", "metaphor", ""),
        ("path", "metaphor", "literal", ""),
        ("flood", "water", "weather", "Ben: storms"),
    ]
    shown = cli("agree", "a.json", "b.json").stdout
    assert "0.709" in shown and "a long [path]." in shown


def test_label_files_are_matched_with_reviews_however_their_words_are_divided(cli, review):
    review("a.json", [TEXT])
    spans = [
        (TEXT.index(w), TEXT.index(w) + len(w)) for w in ("fight", "path", "flood", "lost heart")
    ]
    labels = format_conll(TEXT, spans)
    Path("b.conll").write_text(labels.replace("did\t0\nn't\t0", "didn't\t0") + "Extra\t1\n")
    Path("c.conll").write_text(labels.partition("\n\n")[0].replace("path\t1", "path\t0"))
    notes = []
    found = agree(["a.json", "b.conll", "c.conll"], say=notes.append)
    assert [(row["items"], row["kappa"]) for row in found.scores] == [
        (16, None),
        (16, 1),
        (6, 0.5714),
        (6, 0.5714),
    ]
    assert 0.8 < found.scores[0]["alpha"] < 1 and len(found.disagreements) == 1
    assert notes == ["b.conll: left out 1 sentence that no other file has."]


def test_files_that_cannot_be_compared_are_refused(cli, review):
    review("a.json", [TEXT])
    review("b.json", ["Another flood."])
    Path("plain.jsonl").write_text('{"text": "Not marked."}')
    assert "at least two" in cli("agree", "a.json", status=1).stderr
    assert "shares no sentence" in cli("agree", "a.json", "b.json", status=1).stderr
    assert "neither a review" in cli("agree", "a.json", "plain.jsonl", status=1).stderr
    assert "cannot be read" in cli("agree", "a.json", "gone.json", status=1).stderr
