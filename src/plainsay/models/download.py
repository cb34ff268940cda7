"""Fetching a base model's files from Hugging Face."""

import re
from contextlib import suppress
from pathlib import Path

from huggingface_hub import hf_hub_download, scan_cache_dir
from huggingface_hub.errors import CacheNotFound

from plainsay.errors import ModelError
from plainsay.models.manifest import BaseModel

# A proxy's address can hold a password, and a download's a signature.
_SECRETS = re.compile(r"(?<=://)\S*@|\?\S+")


def base_file(base: BaseModel, name: str) -> Path:
    """A file at the pinned revision. One that is already in the hub's cache needs no network."""
    try:
        return Path(hf_hub_download(base.repository, name, revision=base.revision))
    except Exception as error:  # The hub passes on whatever its HTTP client raises.
        raise ModelError(
            f"Could not download {base.repository} ({base.megabytes} MB) from huggingface.co: "
            f"{_cause(error)}. Put that right and run `plainsay models download` once, or copy "
            "a prepared cache from another machine and set PLAINSAY_CACHE to it."
        ) from error


def _cause(error: BaseException) -> str:
    """The first failure. The hub wraps most of them in advice to check the connection."""
    while error.__cause__ and str(error.__cause__):
        error = error.__cause__
    said = _SECRETS.sub("", " ".join(str(error).split())).rstrip(".")
    if isinstance(error, ImportError) and "socksio" in said:
        return "a SOCKS proxy is set, which needs `pip install socksio`"
    return f"{type(error).__name__}: {said[:300]}"


def remove_download(base: BaseModel) -> None:
    with suppress(CacheNotFound):
        cached = scan_cache_dir()
        if any(
            each.commit_hash == base.revision for repo in cached.repos for each in repo.revisions
        ):
            cached.delete_revisions(base.revision).execute()
