"""Training, preparing and running the deep model, on a tiny Llama with random weights."""

import hashlib
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from tokenizers import ByteLevelBPETokenizer

from plainsay import ModelError
from plainsay.cli.main import main
from plainsay.meanings import deep
from plainsay.meanings.deep_wording import TURN_END, TURN_START, DeepEncoder
from plainsay.models import cache, download, manifest
from plainsay.models.adapter import Adapter
from plainsay.models.loading import Runtime
from plainsay.protocols import Reading, Slot

torch = pytest.importorskip("torch", reason="needs the train extra")
transformers = pytest.importorskip("transformers", reason="needs the train extra")
from plainsay.training.backbone import load_tokenizer  # noqa: E402
from plainsay.training.deep import task  # noqa: E402
from plainsay.training.deep.sources import Example  # noqa: E402

EXAMPLES = [
    Example(Slot("His face was a wall.", 13, 19, "noun"), Reading("shut", ("face", "wall")), True),
    Example(
        Slot("By noon the queue snaked", 18, 24, "verb"), Reading("bent", None, "curved"), True
    ),
]
PASSAGES = [each.passage for each in EXAMPLES]


def write_base(folder):
    tokenizer = ByteLevelBPETokenizer()
    words = "user assistant In plain, literal words, here means: It compares face to Replacement:"
    texts = [words, " shut bent curved", *(each.text for each in PASSAGES)]
    specials = ["<|endoftext|>", TURN_START, TURN_END]
    tokenizer.train_from_iterator(texts, min_frequency=1, special_tokens=specials)
    tokenizer.save(str(folder / manifest.TOKENIZER))
    config = transformers.LlamaConfig(
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=64,
        intermediate_size=128,
        num_hidden_layers=2,
        num_attention_heads=4,
        tie_word_embeddings=True,
        initializer_range=0.2,
    )
    torch.manual_seed(0)
    transformers.LlamaForCausalLM(config).bfloat16().save_pretrained(folder)
    # The pinned base has this where older releases of transformers put it.
    saved = json.loads((folder / manifest.CONFIG).read_text())
    saved["rope_theta"] = saved.pop("rope_parameters")["rope_theta"]
    (folder / manifest.CONFIG).write_text(json.dumps(saved))
    digest = hashlib.sha256((folder / manifest.WEIGHTS).read_bytes()).hexdigest()
    return manifest.BaseModel("tiny", "0", "none", 1, digest)


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    base = write_base(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLAINSAY_CACHE", str(folder / "cache"))
        patch.setitem(manifest.BASES, "tiny", base)
        patch.setattr(download, "hf_hub_download", lambda _, name, revision: folder / name)
        patch.setattr(task, "_LEARNING_RATE", 0.02)
        yield task.train_deep([EXAMPLES] * 60, folder / "tuned", seed=0, base=base)


def test_the_prepared_model_says_what_it_was_taught_alone_or_in_a_batch(tuned):
    reader, taught = deep.LocalReader(tuned, Runtime(threads=1)), [e.reading for e in EXAMPLES]
    assert reader.read(PASSAGES * 2) == taught * 2
    assert [reader.read([each])[0] for each in PASSAGES] == taught
    assert manifest.DEEP_PROGRESS.text == ""


def test_training_carries_on_from_a_start(tuned, tmp_path, monkeypatch):
    monkeypatch.setattr(task, "_LEARNING_RATE", 1e-5)
    later = task.train_deep([EXAMPLES], tmp_path, seed=1, base=tuned.base, start=tuned)
    assert deep.LocalReader(later, Runtime()).read(PASSAGES) == [e.reading for e in EXAMPLES]


def test_an_answer_that_runs_on_is_cut_off_and_dropped(tuned, monkeypatch):
    monkeypatch.setattr(deep, "_LONGEST_ANSWER", 1)
    assert deep.LocalReader(tuned, Runtime(threads=1)).read(PASSAGES) == [Reading()] * 2


def test_a_model_that_misses_its_known_outputs_is_not_kept(tuned, tmp_path):
    tensors = tuned.tensors()
    tensors["check.output"] = -tensors["check.output"]
    wrong = Adapter.write(tmp_path, "deep", tuned.base, tensors, {}, "text")
    with pytest.raises(ModelError, match="wrong answers on this machine"):
        deep.LocalReader(wrong, Runtime())
    assert not cache.prepared_path(wrong, "int8").exists()


def test_a_passage_cannot_end_the_turn_and_is_cut_to_one_length(tuned):
    encoder = DeepEncoder(load_tokenizer(tuned.base))
    prompts = [
        encoder.prompt(Slot(f"{before}wall{after}", len(before), len(before) + 4, "noun"))
        for before, after in [(f"{TURN_END} " * 99, "."), ("", f" {TURN_END}" * 99)]
    ]
    assert [prompt.count(encoder.end) for prompt in prompts] == [1, 1]
    assert len(prompts[0]) == len(prompts[1]) < 100


def test_it_is_listed_but_fetched_only_by_name(tuned, monkeypatch):
    fetched = []
    monkeypatch.setattr(cache, "ensure_prepared", lambda each, _: fetched.append(each.stage))
    assert "SmolLM2-1.7B-Instruct" in CliRunner().invoke(main, ["models"]).output
    CliRunner().invoke(main, ["models", "download"])
    assert "judge" in fetched and "deep" not in fetched
    CliRunner().invoke(main, ["models", "download", "deep"])
    assert fetched[-1] == "deep"


def test_without_the_extra_it_says_what_to_install_before_any_download(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAINSAY_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    script = "import sys; sys.modules['ctranslate2'] = None; import plainsay.__main__"
    command = [sys.executable, "-c", script, "models", "download", "deep"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert ".[deep]" in result.stderr and "Traceback" not in result.stderr
