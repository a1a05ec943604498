"""Downloads from a hub of the test's own, on loopback."""

import hashlib
import logging
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from storyreel.core.progress import Download, silent
from storyreel.storage.cache import Cache, model_folder
from storyreel.storage.download import download

WEIGHTS = bytes(range(256)) * 64


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append((self.path, self.headers["User-Agent"]))
        self.send_response(200)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", f'"{hashlib.sha256(WEIGHTS).hexdigest()}"')
        self.send_header("Content-Length", str(len(WEIGHTS)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.sends)

    def log_message(self, *arguments): ...


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.sends, server.asked, address = WEIGHTS, [], f"http://127.0.0.1:{server.server_port}"
        for name, value in {
            "ENDPOINT": address,
            "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_TELEMETRY": False,
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        }.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr("time.sleep", lambda seconds: None)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def fetched(progress=silent):
    return (download(Download.of("some/model", 1, "to test"), ["weights"], progress) / "weights").read_bytes()


@pytest.mark.parametrize("sent", [b"", WEIGHTS[::-1]], ids=["dropped", "damaged"])
def test_a_failed_download_is_one_error_and_is_not_kept(hub, sent, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("huggingface_hub"), "propagate", True)
    hub.sends = sent
    with pytest.raises(OSError):
        fetched()
    assert not caplog.records
    hub.sends = WEIGHTS
    assert fetched() == WEIGHTS
    hub.sends = b""
    assert fetched() == WEIGHTS


def test_only_the_file_is_asked_for_even_if_the_hub_was_imported_first(hub):
    fetched()
    assert {path for path, _ in hub.asked} == {"/some/model/resolve/main/weights"}
    assert not any("torch" in client or "agent" in client for _, client in hub.asked)


def test_a_download_can_be_cancelled(hub):
    def cancel(stage, done):
        if done:
            raise LookupError

    with pytest.raises(LookupError):
        fetched(cancel)
    assert fetched() == WEIGHTS


def test_a_cache_that_cannot_be_written_is_done_without(hub, tmp_path, monkeypatch):
    (tmp_path / "hub").touch()
    monkeypatch.setenv("STORYREEL_CACHE", str(tmp_path / "hub"))
    assert fetched() == WEIGHTS
    model_folder("model").mkdir(exist_ok=True)
    Cache("analysis").put(0, {})
    assert Cache("analysis").get(0) is None
