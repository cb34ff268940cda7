import onnxruntime
import pytest
from huggingface_hub.errors import LocalEntryNotFoundError

from plainsay import Interpreter
from plainsay.errors import ModelError
from plainsay.models import download, loading
from plainsay.models.cache import ensure_prepared
from plainsay.models.manifest import ROBERTA

CUDA = "CUDAExecutionProvider"


@pytest.mark.parametrize(
    ("cause", "message"),
    [
        (ImportError("Using SOCKS proxy, but the 'socksio' package is not"), "pip install socksio"),
        (OSError(28, "No space left on device"), "No space left on device"),
        (ValueError("Bad proxy ftp://ann:s3cret@proxy/a?key=s3cret"), "Bad proxy ftp://proxy/a. "),
    ],
)
def test_a_failed_download_names_its_cause_and_no_secret(monkeypatch, cause, message):
    def fail(*arguments, **options):
        raise LocalEntryNotFoundError("Please check your connection.") from cause

    monkeypatch.setattr(download, "hf_hub_download", fail)
    with pytest.raises(ModelError, match=message) as caught:
        download.base_file(ROBERTA, "config.json")
    assert "s3cret" not in str(caught.value)


@pytest.mark.skipif(CUDA in onnxruntime.get_available_providers(), reason="CUDA may work here")
@pytest.mark.filterwarnings("ignore:Specified provider")
def test_cuda_is_refused_when_it_is_missing_or_the_session_takes_the_cpu(monkeypatch):
    with pytest.raises(ModelError, match=r"no CUDA support.*\[cuda,cudnn\]"):
        Interpreter(device="cuda").find("Prices soared.")
    # The GPU package lists the provider even on a machine with no GPU.
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [CUDA])
    monkeypatch.setattr(
        loading, "ensure_prepared", lambda adapter, _: ensure_prepared(adapter, "int8")
    )
    with pytest.raises(ModelError, match="could not start CUDA"):
        Interpreter(device="cuda").find("Prices soared.")
