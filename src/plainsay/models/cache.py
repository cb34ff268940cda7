"""The cache of prepared models. A folder appears there only when it is whole."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from plainsay.errors import ModelError
from plainsay.models.adapter import Adapter
from plainsay.models.manifest import PREPARING, Precision, Stage, cache_folder

if TYPE_CHECKING:
    from filelock import BaseFileLock

# Raise this when the prepared files change, so that older ones are made again.
_LAYOUT = 4


def prepared_path(adapter: Adapter, precision: Precision) -> Path:
    return cache_folder() / "models" / f"{adapter.version}-{precision}-v{_LAYOUT}"


def ensure_prepared(adapter: Adapter, precision: Precision) -> Path:
    folder = prepared_path(adapter, precision)
    if folder.is_dir():
        return folder
    from tqdm import tqdm

    from plainsay.models.preparation import prepare

    partial = folder.with_suffix(".part")
    PREPARING.set()
    try:
        with _lock():
            if not folder.is_dir():
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                with tqdm(desc=f"Preparing the {adapter.stage} (once)", total=1, leave=False):
                    prepare(adapter, precision, partial)
                partial.rename(folder)
    except OSError as error:
        raise ModelError(
            f"Could not write {folder} ({error}). Free some space, or set PLAINSAY_CACHE."
        ) from error
    finally:
        PREPARING.clear()
    return folder


def prepared_folders(stage: Stage) -> list[Path]:
    return sorted((cache_folder() / "models").glob(f"{stage}-*"))


def remove(stage: Stage) -> None:
    with _lock():
        for folder in prepared_folders(stage):
            # Renamed first, so that an interruption leaves nothing that looks whole.
            shutil.rmtree(folder.rename(folder.with_suffix(".part")))


def _lock() -> "BaseFileLock":
    from filelock import FileLock

    (cache_folder() / "models").mkdir(parents=True, exist_ok=True)
    return FileLock(cache_folder() / "models" / ".lock")
