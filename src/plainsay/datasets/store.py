"""Where the public data sets live: a folder that the user names, or a checked download."""

import csv
import json
import lzma
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from plainsay.errors import InputError, ServiceError, needs_extra
from plainsay.models.manifest import cache_folder

Split = Literal["train", "dev", "test"]
_RAW_FILE = "https://raw.githubusercontent.com/{repository}/{commit}/{path}"


@dataclass(frozen=True)
class DataStore:
    """Files are named as in `origins.json`. With no `folder`, each is downloaded once."""

    folder: Path | None = None

    def path(self, name: str) -> Path:
        if self.folder is None:
            return _download(name)
        path = self.folder / name
        if not path.is_file():
            raise InputError(f"{path} is missing. Leave out --data to download the public data.")
        return path

    def rows(self, name: str, encoding: str = "utf-8-sig") -> list[dict[str, str]]:
        with self.path(name).open(encoding=encoding, newline="") as file:
            return list(csv.DictReader(file))

    def json_rows(self, name: str) -> list[dict[str, Any]]:
        with lzma.open(self.path(name)) as file:
            return [json.loads(line) for line in file]


def _download(name: str) -> Path:
    with needs_extra("evaluate"):
        import pooch

    origin = json.loads(files(__package__).joinpath("origins.json").read_text("utf-8")).get(name)
    if origin is None:
        raise InputError(f"{name} cannot be downloaded. Pass --data with a folder that holds it.")
    target = cache_folder() / "data" / name
    url = _RAW_FILE.format(**origin)
    try:
        pooch.retrieve(url, origin["upstream_sha256"], target.name, target.parent)
    except (OSError, ValueError) as error:
        raise ServiceError(
            f"Could not download {url} ({type(error).__name__}). Check the network, or pass "
            f"--data with a folder that holds {name}."
        ) from error
    return target
