"""Downloading a model's files from Hugging Face, once and with progress."""

import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from storyreel.core.progress import Progress


def download(repository: str, names: Sequence[str], stage: str, progress: Progress) -> Path:
    """Return the folder in the Hugging Face cache that holds these files, having fetched any that it lacks.

    Raises `OSError` if one cannot be fetched.
    """
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, total: int | None = None, initial: int = 0, **settings: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(stage, min(self.n / (self.total or math.inf), 1.0))

    for name in names:
        found = try_to_load_from_cache(repository, name)
        if not isinstance(found, str):
            progress(stage, 0.0)
            _reach(repository, name)
            found = hf_hub_download(repository, name, tqdm_class=Reporter)
    return Path(str(found)).parent


def _reach(repository: str, name: str) -> None:
    """Ask once for the file. Offline, a download would retry for half a minute, with warnings."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url

    try:
        get_hf_file_metadata(hf_hub_url(repository, name), timeout=constants.HF_HUB_ETAG_TIMEOUT)
    except Exception as error:  # Which HTTP library's errors they are depends on the release.
        raise OSError(str(error)) from error
