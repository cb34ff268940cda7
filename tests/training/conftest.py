"""Tiny random base models with the real tokenizers, served in place of the hub."""

import dataclasses
import hashlib
import shutil

import pytest

from plainsay.models import download, manifest

torch = pytest.importorskip("torch", reason="needs the train extra")
transformers = pytest.importorskip("transformers", reason="needs the train extra")


@pytest.fixture(scope="session")
def tiny_folders(tmp_path_factory):
    folders = {}
    for base, loader in (
        (manifest.ROBERTA, transformers.AutoModelForMaskedLM),
        (manifest.DEBERTA, transformers.AutoModelForSequenceClassification),
    ):
        folder = folders[base.repository] = tmp_path_factory.mktemp("base")
        config = transformers.AutoConfig.from_pretrained(download.base_file(base, manifest.CONFIG))
        sizes = {"hidden_size": 32, "intermediate_size": 64, "pooler_hidden_size": 32}
        config.update(sizes | {"num_hidden_layers": 4, "num_attention_heads": 2})
        config.initializer_range = 0.1
        torch.manual_seed(0)
        loader.from_config(config).save_pretrained(folder)
        shutil.copyfile(download.base_file(base, manifest.TOKENIZER), folder / manifest.TOKENIZER)
    return folders


@pytest.fixture
def tiny_bases(tiny_folders, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAINSAY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(
        download, "hf_hub_download", lambda name, file, revision: tiny_folders[name] / file
    )
    for name, folder in tiny_folders.items():
        digest = hashlib.sha256((folder / manifest.WEIGHTS).read_bytes()).hexdigest()
        tiny = dataclasses.replace(manifest.BASES[name], weights_sha256=digest)
        monkeypatch.setitem(manifest.BASES, name, tiny)
    return tiny_folders
