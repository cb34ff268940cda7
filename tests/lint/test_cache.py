"""The cache saves work, changes no answer, and stays private and small."""

import stat
import time

from plainsay.lint import cache
from plainsay.lint.cache import Cache
from plainsay.models.network import Network


def test_only_a_changed_file_option_or_program_is_checked_again(cli, write, stages, monkeypatch):
    def read(*arguments):
        stages["Finder"].read.clear()
        return cli("check", *arguments, status=1).stdout, len(stages["Finder"].read)

    write("a.md", "Fees skyrocketed.")
    write("b.md", "Pay plummeted.")
    said, count = read("-f", "json")
    assert count == 2
    assert read("-f", "json") == (said, 0)
    write("b.md", "Pay plummeted again.")
    assert read()[1] == 1
    assert read("--caution", "1")[1] == read("--no-cache")[1] == 2
    write("plainsay.toml", 'keep = ["plummet"]')
    assert read()[1] == 2
    monkeypatch.setattr(stages["Judge"], "version", "newer", raising=False)
    assert read()[1] == 2
    monkeypatch.setattr(cache, "program_digest", lambda: b"another dictionary")
    assert read()[1] == 2


def test_the_digest_covers_code_and_dictionary(tmp_path, monkeypatch):
    monkeypatch.setattr("plainsay.__file__", str(tmp_path / "__init__.py"))
    (tmp_path / "lexicon").mkdir()
    digests = set()
    for name, content in [("a.py", "1"), ("a.py", "2"), ("lexicon/words.txt", "3")]:
        (tmp_path / name).write_text(content)
        digests.add(cache.program_digest.__wrapped__())
    assert len(digests) == 3


def test_the_models_read_only_a_changed_paragraph_and_answer_the_same(interpreter, monkeypatch):
    paragraphs = [
        "The scandal torpedoed her campaign. Prices skyrocketed, and he hit the roof.",
        "The backbone carries the traffic. Her voice was a rusty hinge.",
        "We were drowning in emails.",
    ]
    remembering = interpreter.remembering(Cache(None))
    lengths, run = [], Network.run

    def counted(network, sequences, *rest, **options):
        lengths.extend(map(len, sequences))
        return run(network, sequences, *rest, **options)

    def work(chosen, text):
        lengths.clear()
        return chosen.explain(text), sum(lengths)

    monkeypatch.setattr(Network, "run", counted)
    text, added = "\n\n".join(paragraphs), "Their anger boiled over."
    assert work(remembering, text) == work(interpreter, text)
    assert work(remembering, "\n\n".join(reversed(paragraphs)))[1] == 0
    longer = f"{added}\n\n{text}"
    assert work(remembering, longer) == (interpreter.explain(longer), work(interpreter, added)[1])


def test_it_is_private_and_can_be_refused_or_cleared(cli, write):
    write("a.md", "Fees skyrocketed.")
    cli("check", "--no-cache", status=1)
    assert not cache.answers_folder().exists()
    cli("check", status=1)
    [file] = cache.answers_folder().iterdir()
    assert [stat.S_IMODE(each.stat().st_mode) for each in (file.parent, file)] == [0o700, 0o600]
    cli("check", "--clear-cache")
    assert not file.exists()


def test_a_damaged_or_unwritable_cache_stops_nothing(places, write, monkeypatch):
    path = write("a.md", "Fees skyrocketed.")
    places()
    [file] = cache.answers_folder().iterdir()
    file.write_bytes(b"damaged" * 999)
    assert places() == places() == ["a.md:1:6"]
    assert file.read_bytes().startswith(b"SQLite")
    monkeypatch.setenv("PLAINSAY_CACHE", str(path))
    assert places() == ["a.md:1:6"]


def test_old_answers_make_room_and_expire(tmp_path, monkeypatch):
    store = Cache(tmp_path, most_bytes=100_000)
    for number in range(60):
        store.put({str(number): b"secret" * 1000})
    assert list(store.get(["0", "59"])) == ["59"]
    [file] = tmp_path.iterdir()
    assert file.stat().st_size < 130_000
    later = time.time() + (cache.MOST_DAYS + 1) * 24 * 60 * 60
    monkeypatch.setattr(time, "time", lambda: later)
    store.close()
    assert b"secret" not in file.read_bytes()
