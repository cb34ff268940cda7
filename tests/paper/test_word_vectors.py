import gzip
import struct

import numpy as np
import pytest

from plainsay.errors import InputError
from plainsay.grade.paper.vectors import read_word2vec

# 1.35e-19 packs to four spaces, which the binary reader must not take for separators.
ENTRIES = {
    "fox": (3, 4),
    "Fox": (1, 0),
    "New_York": (1, 0),
    "café": (1.3563156e-19, 2),
    "sly": (1, 0),
}
TEXT = ("5 2\n" + "".join(f"{word} {x} {y} \n" for word, (x, y) in ENTRIES.items())).encode()


def binary(end, entries=ENTRIES):
    packed = (word.encode() + b" " + struct.pack("<2f", *v) + end for word, v in entries.items())
    return b"%d 2\n" % len(entries) + b"".join(packed)


@pytest.fixture
def read(tmp_path):
    def read(name, content, *arguments):
        (tmp_path / name).write_bytes(content)
        return read_word2vec(tmp_path / name, *arguments)

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.txt", TEXT),
        ("v.vec", b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n")),
        ("v.txt.gz", gzip.compress(TEXT, mtime=0)),
        ("v.bin", binary(b"\n")),
        ("V.BIN.GZ", gzip.compress(binary(b""), mtime=0)),
    ],
    ids=["text", "windows", "gzip", "binary", "binary gzip"],
)
def test_every_form_gives_the_same_unit_vectors(read, name, content):
    vectors = read(name, content)
    assert vectors.words == ["fox", "café", "sly"]
    np.testing.assert_allclose(vectors.table, [[0, 0], [0.6, 0.8], [0, 1], [1, 0]], atol=1e-3)


def test_a_binary_file_longer_than_one_read(read):
    entries = {f"w{i}": (i, 1) for i in range(80_000)}
    assert read("v.bin", binary(b"\n", entries), ["w79999"], 0).words == ["w79999"]


def test_rare_words_are_kept_only_if_needed(read):
    assert read("v.txt", TEXT, ["How SLY!"], 1).words == ["fox", "sly"]


def test_sentences_are_padded_and_cut_at_the_front(read):
    padded = read("v.txt", TEXT).padded(["The sly FOX.", "", "sly " + "fox " * 25])
    assert padded.tolist() == [[0] * 23 + [3, 1], [0] * 25, [1] * 25]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.txt", b"fox 1 2\n", "line 1 must give"),
        ("v.txt", b"1 2\nfox 1\n", "'fox' does not hold 2 numbers"),
        ("v.txt", b"1 2\nfox 1 nan\n", "'fox' does not hold 2 numbers"),
        ("v.txt", binary(b"\n"), r"must end in \.bin"),
        ("v.bin", binary(b"\n")[:-5], "promises 5 words, but it holds 4"),
        ("v.gz", TEXT, "not a whole word2vec file"),
        ("v.txt", b"1 2\nFox 1 2\n", "none of the words"),
    ],
)
def test_bad_files(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)
