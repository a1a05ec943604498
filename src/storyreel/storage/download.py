"""Downloading a model's files from Hugging Face, once and with progress."""

import hashlib
import logging
import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import Event, Thread
from typing import Any

from storyreel.core.progress import Download, Progress
from storyreel.storage.cache import writable


class _Cancelled(BaseException):
    """Stops a transfer, past the hub's own handling of errors."""


def download(model: Download, names: Sequence[str], progress: Progress) -> Path:
    """Return the folder in the Hugging Face cache that holds these files, having fetched any that it lacks.

    Raises `OSError` if one cannot be fetched, or is not what the hub said that it would be. Whatever
    `progress` raises cancels the download, and is passed on.
    """
    from huggingface_hub import constants, try_to_load_from_cache

    held = [try_to_load_from_cache(model.name, name) for name in names]
    if all(isinstance(file, str) for file in held):
        return Path(str(held[-1])).parent
    progress(model, 0.0)
    # Not set in the environment, which is read too early if the calling program has imported the hub.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    constants.HF_HUB_DISABLE_XET = True  # Its transfers cannot be stopped from a callback.
    cache = writable(Path(constants.HF_HUB_CACHE))
    files = [_watched(partial(_fetch, model.name, name, cache), model, progress) for name in names]
    return files[-1].parent


def _watched(fetch: Callable[[Any], Path], stage: str, progress: Progress) -> Path:
    """Fetch in another thread, so that `progress` can cancel a download that has stalled too."""
    outcome: Future[Path] = Future()
    done, stopped = 0.0, Event()

    def note(share: float) -> None:
        nonlocal done
        done = share
        if stopped.is_set():
            raise _Cancelled

    def run() -> None:
        try:
            with _as_one_error():
                file = fetch(_reporter(note))
            outcome.set_result(file)
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    try:
        while not outcome.done():
            wait([outcome], 0.1)
            progress(stage, done)
    finally:
        stopped.set()
    return outcome.result()


def _fetch(repository: str, name: str, cache: Path, reporter: Any) -> Path:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

    # Asking first fails at once when offline, where a download would retry for half a minute.
    promised = get_hf_file_metadata(hf_hub_url(repository, name), timeout=constants.HF_HUB_ETAG_TIMEOUT)
    file = Path(hf_hub_download(repository, name, cache_dir=cache, tqdm_class=reporter))
    try:
        _check(file, promised.etag or "")
    except BaseException:  # A file that is left in the cache is trusted from then on.
        file.resolve().unlink()
        file.unlink(missing_ok=True)
        raise
    return file


def _check(file: Path, etag: str) -> None:
    """The hub's tag is the SHA-256 of a large file, and Git's hash of a small one."""
    digests = {64: hashlib.sha256(), 40: hashlib.sha1(b"blob %d\0" % file.stat().st_size)}
    if digest := digests.get(len(etag)):
        with file.open("rb") as content:
            if hashlib.file_digest(content, lambda: digest).hexdigest() != etag:
                raise OSError(f"{file.name} arrived damaged")


def _reporter(note: Callable[[float], None]) -> Any:
    from tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, total: int | None = None, initial: int = 0, **settings: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            note(min(self.n / (self.total or math.inf), 1.0))

    return Reporter


@contextmanager
def _as_one_error() -> Iterator[None]:
    """Turn any failure into `OSError`, without the hub's warning about each retry."""
    log = logging.getLogger("huggingface_hub")
    level = log.level
    log.setLevel(logging.CRITICAL)
    try:
        yield
    except Exception as error:  # Which HTTP library's errors they are depends on the release.
        raise OSError(str(error)) from error
    finally:
        log.setLevel(level)
