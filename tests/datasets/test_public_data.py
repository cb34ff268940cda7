"""The readers, on small files written in each data set's layout."""

import csv
import hashlib
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from plainsay import InputError, ServiceError
from plainsay.datasets import figqa, munch, store, vua
from plainsay.datasets.store import DataStore


def write(folder, name, *rows):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def test_vua_gains_novelty_and_loses_its_unannotated_stretch(tmp_path):
    header = ["txt_id", "sen_ix", "sentence", "label_seq", "pos_seq"]
    row = ["Rents soared", "[0, 1]", "['NOUN', 'VERB']"]
    write(tmp_path, "vua/VUA_seq_formatted_train.csv", header, ["doc", "7", *row])
    write(tmp_path, "vua/VUA_seq_formatted_val.csv", header, ["b1g-fragment02", "800", *row])
    corpus = [["doc", "6", "M_Cold words"], ["doc", "7", "Rents M_soared"]]
    write(
        tmp_path, "vua/vuamc_corpus_train.csv", ["txt_id", "sentence_id", "sentence_txt"], *corpus
    )
    scores = [["text id", "sentence id", "token id", "score"], [0, 0, 0, 0.1], [0, 1, 1, 0.5]]
    write(tmp_path, "novelty/vuamc_novelty.csv", *scores)
    (sentence,) = vua.read(DataStore(tmp_path), "train")
    assert (sentence.labels, sentence.novelty) == ((False, True), (None, 0.5))


def test_munch_is_split_by_document(tmp_path):
    test, train = (min(munch.documents(split)) for split in ("test", "train"))
    rows = [
        [1, "Rents <b>soared</b>.", f"{test}-4", "rose went-up"],
        [2, "<b>A</b>", f"{train}-1", "b"],
    ]
    write(tmp_path, "munch/for_generation.csv", ["idx", "s0", "sid", "human_ans"], *rows)
    assert munch.read(DataStore(tmp_path), "test") == [
        munch.Item("Rents soared.", 6, 12, ("rose", "went-up"))
    ]


def test_figqa_labels_choose_the_right_ending(tmp_path):
    header = ["startphrase", "ending1", "ending2", "labels", "qid"]
    write(
        tmp_path,
        "fig-qa/train_xl.csv",
        header,
        ["a", "no", "yes", 1, "X16"],
        ["b", "yes", "no", 0, 3],
    )
    assert figqa.read(DataStore(tmp_path), "dev") == [figqa.Question("a", "yes", "no")]
    assert figqa.read(DataStore(tmp_path), "train") == [figqa.Question("b", "yes", "no")]
    with pytest.raises(InputError, match=r"dev\.csv is missing"):
        figqa.read(DataStore(tmp_path), "test")


def test_a_download_is_kept_only_if_its_checksum_matches(tmp_path, monkeypatch):
    (tmp_path / "rows.csv").write_bytes(b"a\n1\n")
    origins = {
        "set/good.csv": {
            "path": "rows.csv",
            "upstream_sha256": hashlib.sha256(b"a\n1\n").hexdigest(),
        },
        "set/bad.csv": {"path": "rows.csv", "upstream_sha256": "0" * 64},
    }
    (tmp_path / "origins.json").write_text(json.dumps(origins))
    monkeypatch.setattr(store, "files", lambda _: tmp_path)
    monkeypatch.setenv("PLAINSAY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setattr(store, "_RAW_FILE", f"http://127.0.0.1:{server.server_port}/{{path}}")
        try:
            assert DataStore().rows("set/good.csv") == [{"a": "1"}]
            with pytest.raises(ServiceError, match="--data"):
                DataStore().path("set/bad.csv")
        finally:
            server.shutdown()
    assert [file.name for file in (tmp_path / "cache/data/set").iterdir()] == ["good.csv"]
