import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plainsay.datasets.ratings import RatedSet, read_paper_corpus, read_ratings
from plainsay.datasets.store import DataStore
from plainsay.errors import InputError

CORPUS = "\nHe is a rock \n He is steady#4\n He owns a café #1\n\n\nShe flew\n She ran#3,5\n"
SETS = [
    RatedSet("He is a rock", ("He is steady", "He owns a café"), (4, 1)),
    RatedSet("She flew", ("She ran",), (3.5,)),
]
TRUTH = [1, 2, 3, 4, 4, 3, 2, 1]


@pytest.fixture
def read(tmp_path):
    def read(content, name="ratings.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        notes = []
        return read_ratings(tmp_path / name, notes.append), "\n".join(notes)

    return read


def by_rater(**grades):
    rows = [f"M,c{i},{who},{g}," for who, given in grades.items() for i, g in enumerate(given)]
    return "\n".join(["text,candidate,rater,rating,expected", *rows]) + "\n"


@pytest.mark.parametrize(
    ("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16"), ("\r", "cp1252")]
)
def test_reads_the_papers_format(read, line_end, encoding):
    assert read(CORPUS.replace("\n", line_end), encoding=encoding) == (SETS, "")


def test_gets_past_the_published_files_oddities_and_says_so(read):
    oddities = "\nTrap\na#1\nb#1\nc#1\nd#1\n\nNo grades\na\nb\n\n###*###\n"
    sets, notes = read(CORPUS + oddities)
    assert sets == SETS
    assert "line 10: left out an attention check" in notes
    assert "line 16: left out a set that has no grades" in notes


def test_reads_the_corpus_from_a_data_folder(toy_data, toy_sets):
    assert read_paper_corpus(DataStore(toy_data)) == toy_sets


def test_only_grades_above_two_are_paraphrases():
    assert RatedSet("m", ("a", "b", "c"), (2, 2.05, 1)).labels == [False, True, False]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("r.txt", "M\na#4\nb#5\n", "line 3: a grade must be a number from 1 to 4, not '5'"),
        ("r.txt", "M\na#4\nb#high\n", "line 3: a grade must be"),
        ("r.txt", "M\na#4\n #2\n", "line 3: the candidate is empty"),
        ("r.txt", "M\na#4\nN\nb#1\n", "line 3: end this candidate with its grade"),
        ("r.txt", "M\na#4\n\nb#1\n", "line 4: a set must start with its metaphor"),
        ("r.txt", "M\n\nN\na#4\n", "line 1: this metaphor has no candidates"),
        ("r.txt", "", "no rated pairs"),
        ("r.csv", "text,candidate,rating\nM,a,4\nM,b,0\n", "line 3: a grade must be"),
        ("r.csv", "text,candidate,rating\nM,a,nan\n", "line 2: a grade must be"),
        ("r.csv", "text,candidate,rating\nM, ,4\n", "line 2: the candidate is empty"),
        ("r.csv", "text,candidate,rating\n,a,4\n", "line 2: the metaphor is empty"),
        ("r.csv", "text,candidate,rating\nM,a,\n", "line 2: this pair has no rating"),
        ("r.csv", "text,candidate,stars\nM,a,4\n", "no column 'rating'"),
        ("r.jsonl", '{"text": "M", "candidate": "a", "rating": true}', "line 1: a grade must be"),
        ("r.jsonl", '{"text": "M", "candidate": ["a"], "rating": 4}', "line 1: the candidate must"),
    ],
)
def test_bad_input_names_the_line(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.csv", "text,candidate,rating\nM,a,4\nM,b,1\nM ,a,3\n"),
        ("r.csv", "My study\n\nMetaphor;Paraphrase;Score\nM;a;3,5\nM;b;1E+00\n"),
        ("r.csv", "text,candidate,Rater 1,Rater 2\nM,a,4,3\nM,b,,1\n"),
        ("r.csv", "text,candidate,grade,rating\nM,a,1.2,3.5\nM,b,3.9,1\n"),
        ("r.csv", "text,candidate,rater,rating\nM,a,x,4\nM,a,x,4\nM,a,y,3\nM,b,y,1\n"),
        ("r.txt", "text\tcandidate\tlabel\nM\ta\t3.5\nM\tb\t1\n"),
        (
            "r.jsonl",
            '{"text": "M", "candidate": "a", "ratings": [4, 3]}\n'
            '{"text": "M", "candidate": "b", "ratings": {"ann": 1}}\n',
        ),
    ],
)
def test_table_layouts_agree(read, name, content):
    assert read(content, name) == ([RatedSet("M", ("a", "b"), (3.5, 1))], "")


@pytest.mark.parametrize(
    ("grades", "reason"),
    [([3] * 8, "gave 3 to all 8 pairs"), ([5 - g for g in TRUTH], "disagrees with the other")],
)
def test_a_rogue_is_dropped_and_named(read, grades, reason):
    sets, notes = read(by_rater(ann=TRUTH, bob=TRUTH, eve=grades), "r.csv")
    assert sets[0].grades == tuple(TRUTH)
    assert f"dropped rater 'eve', who {reason}" in notes
    assert notes.count("dropped rater") == 1


def test_control_pairs_catch_a_rater_and_are_not_data(read):
    controls = "Trap,t,ann,2,1\nTrap,t,eve,4,\n"
    sets, notes = read(by_rater(ann=[4, 1], eve=[3, 2, 4]) + controls, "r.csv")
    assert sets == [RatedSet("M", ("c0", "c1"), (4, 1))]
    assert "'eve', who failed 1 of 1 control pairs" in notes
    assert "only dropped raters rated: 1" in notes


@pytest.mark.parametrize(
    "grades",
    [
        {"ann": TRUTH, "bob": TRUTH, "cy": [2, 1, 4, 3, 4, 2, 3, 1]},
        {"ann": TRUTH, "bob": [5 - g for g in TRUTH]},
        {"ann": [1, 1, 1, 1, 4], "bob": [1, 1, 1, 1]},
        {"ann": TRUTH, "bob": [2, 2]},
        {"ann": [2] * 8},
    ],
)
def test_nobody_is_dropped_without_evidence(read, grades):
    assert read(by_rater(**grades), "r.csv")[1] == ""


def test_dropped_raters_are_logged_by_default(tmp_path, caplog):
    (tmp_path / "r.csv").write_text(by_rater(ann=TRUTH, eve=[1] * 8))
    read_ratings(tmp_path / "r.csv")
    assert "eve" in caplog.text


sentences = st.from_regex(r"[a-zé]{1,5}( [a-z#,\"’]{1,5}){0,3}", fullmatch=True)
rated = st.dictionaries(sentences, st.sampled_from([1.5, 2.0, 4.0]), min_size=1, max_size=4)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.dictionaries(sentences, rated, min_size=1, max_size=3))
def test_both_formats_round_trip(tmp_path_factory, corpus):
    folder = tmp_path_factory.mktemp("round")
    sets = [RatedSet(m, tuple(given), tuple(given.values())) for m, given in corpus.items()]
    blocks = [
        "\n".join([m, *(f"{c}#{g}" for c, g in given.items())]) for m, given in corpus.items()
    ]
    rows = [{"text": m, "candidate": c, "rating": g} for m in corpus for c, g in corpus[m].items()]
    (folder / "r.txt").write_text("\n\n".join(blocks), "utf-8")
    (folder / "r.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert read_ratings(folder / "r.txt") == read_ratings(folder / "r.jsonl") == sets
