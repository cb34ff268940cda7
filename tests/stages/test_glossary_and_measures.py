import re

import pytest

from plainsay import Glossary, InputError
from plainsay.evaluation.report import Report, bootstrap, f1, reciprocal_rank
from plainsay.text.words import split_words


def test_a_glossary_file(tmp_path):
    path = tmp_path / "terms.txt"
    path.write_text("# Finance\r\nBear Market\r\n\r\nheadwind = problem\r\n", "utf-16")
    matches = Glossary.read(path).matches(split_words("Bear markets bring headwinds."))
    assert [match.value for match in matches] == [None, "problem"]
    path.write_text("fine\nheadwind =\n")
    with pytest.raises(InputError, match="line 2"):
        Glossary.read(path)


def test_measures():
    assert reciprocal_rank(["stop", "Give up"], ["give-up"]) == 0.5
    assert reciprocal_rank(["stop"], ["end"]) == 0
    score = bootstrap("F1", [(1, 2, 1), (0, 0, 1), (2, 2, 2)], 0, f1)
    assert score.low <= score.value == 0.75 <= score.high


def test_a_report_names_the_code_and_the_data():
    first, again, other = (str(Report("a", "dev", "m", 0, [], [text])) for text in "xxy")
    assert first == again != other
    assert re.search(r"data hash: \w{12} \| code: [\d.]+\S*\+\w{8}$", first)
