"""Successful web searches, kept on disk so that a run can be repeated or resumed."""

import hashlib
import json
import time
import uuid
from pathlib import Path

_FORMAT = 1
# A page of results: each one's address and snippet.
Page = dict[str, str]


class WebCache:
    def __init__(self, folder: Path, days: float) -> None:
        self._folder = folder
        self._seconds = days * 24 * 60 * 60
        self.keeps = days > 0

    def get(self, request: object) -> Page | None:
        path = self._path(request)
        try:
            fresh = time.time() - path.stat().st_mtime < self._seconds
            return dict(json.loads(path.read_bytes())) if fresh else None
        except (FileNotFoundError, ValueError):
            return None

    def put(self, request: object, page: Page) -> None:
        if not self.keeps:
            return
        path = self._path(request)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{uuid.uuid4().hex}")
        draft.write_text(json.dumps(page), "utf-8")
        draft.replace(path)

    def _path(self, request: object) -> Path:
        digest = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
        return self._folder / f"v{_FORMAT}" / f"{digest}.json"
