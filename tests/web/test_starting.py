"""Adding files, telling what they are, and downloads."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants
from support.app import KICKOFF, Opened, finished, running
from support.matches import match, write_table
from support.media import make_video
from support.meetings import write_meeting

from storyreel.detectors.dialogue.meaning import REPOSITORY
from storyreel.detectors.speech.model import original
from storyreel.storage.download import download
from storyreel.video.scenes.checkpoint import default_checkpoint
from storyreel.web.jobs import Consent, Job, Subject
from storyreel.web.workspace.stopping import DownloadNeeded

UNSAID = {"prefer": ["livestock"]}


@pytest.fixture
def client(tmp_path):
    with running(tmp_path) as client:
        yield client


def put(client, name, content, **query):
    return client.put("/api/files", params={"name": name, **query}, content=content).json()


def test_a_file_added_twice_is_one_file_and_only_added_files_can_be_removed(filmed, client):
    assert put(client, "again.mp4", (filmed / "match.mp4").read_bytes())["name"] == "match.mp4"
    assert put(client, "a.mp4", b"new", place="Lisbon")["name"] == "Lisbon/a.mp4"
    assert "only copy" in client.delete("/api/files?name=match.mp4").json()["error"]
    client.delete("/api/files?name=Lisbon/a.mp4")
    assert [file["name"] for file in client.get("/api/library").json()["files"]] == ["match.csv", "match.mp4"]


def test_files_that_cannot_be_used_are_called_what_they_are(filmed, client):
    (filmed / "empty.mp4").touch()
    (filmed / "report.pdf").write_text("%PDF")
    (filmed / "copy.mp4").write_bytes((filmed / "match.mp4").read_bytes())
    for files, words in [(["empty.mp4"], "is empty"), (["match.mp4", "copy.mp4"], "is a copy of match.mp4")]:
        assert words in client.post("/api/projects", json={"files": files}).json()["error"]
    assert "is empty" in put(client, "none.mp4", b"")["error"]
    assert "report.pdf" not in client.get("/api/library").text


def test_a_feed_of_another_match_is_called_that(filmed, client):
    write_table(match(1), filmed / "other.csv")
    (trouble,) = Opened(client, "match.mp4", "other.csv", kickoff={1: [1, 0]}).recording["troubles"]
    assert trouble.startswith("other.csv does not fit this video")
    assert not Opened(client, "match.mp4", "match.csv", kickoff=KICKOFF).recording["troubles"]


def test_half_of_a_download_is_called_that(filmed, client):
    whole = make_video(filmed / "half.mp4", 40, rate=5, gop=5, container_options={"movflags": "faststart"})
    whole.write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    assert "half.mp4 is incomplete" in Opened(client, "half.mp4", "match.csv").recording["troubles"][0]


def test_a_kick_off_is_checked_from_the_start_of_its_events_minute(filmed, client):
    (filmed / "rough.csv").write_text("time,type,team\n2',goal,Rovers\n")
    (half,) = Opened(client, "match.mp4", "rough.csv").recording["kickoffs"]
    assert (half["check"]["time"], half["check"]["within"]) == (60, 60)


def test_what_a_recording_is_can_be_said_beforehand_corrected_and_undone(client, tmp_path):
    (tmp_path / "game.csv").write_text("time,type,team\n0:10,goal,Rovers\n3:00,goal,United\n")
    client.post("/api/projects", json={"files": ["game.csv"], "options": {"domain": "ice_hockey"}})
    opened = Opened(client, "game.csv")
    assert opened.recording["domain"] == "ice_hockey"
    opened.do("options", options={"domain": "soccer"})
    assert opened.recording["domain"] == "soccer"
    opened.do("undo")
    assert opened.recording["domain"] == "ice_hockey"
    client.post("/api/projects", json={"files": ["game.csv"], "options": {"domain": "video"}})
    assert opened.send("open").status_code == 400
    assert Opened(client, "game.csv").recording["domain"] == "ice_hockey"


class Hub(BaseHTTPRequestHandler):
    """A stand-in for the hub, which fails, or else begins a file and then stalls."""

    def do_HEAD(self):
        self.server.requests += 1
        self.send_response(404 if self.server.fails else 200)
        for name, value in {
            "X-Repo-Commit": "a" * 40,
            "ETag": f'"{"b" * 64}"',
            "Content-Length": 9999,
        }.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        if "/resolve/" not in self.path:  # The hub's client may ask for other things first.
            self.send_error(404)
            return
        self.do_HEAD()
        self.server.has_begun.set()
        self.server.is_over.wait(60)

    def log_message(self, *arguments): ...


@pytest.fixture
def hub(monkeypatch, tmp_path_factory):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.fails = 0, False
        server.has_begun, server.is_over = threading.Event(), threading.Event()
        address = f"http://127.0.0.1:{server.server_port}"
        for name, value in {
            "ENDPOINT": address,
            "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path_factory.mktemp("hub")),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        }.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr("storyreel.detectors.dialogue.meaning.download", download)
        monkeypatch.setenv("STORYREEL_CACHE", str(tmp_path_factory.mktemp("cache")))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.is_over.set()
        server.shutdown()


@pytest.fixture
def meeting(client, tmp_path):
    return Opened(client, write_meeting(tmp_path / "board.vtt").name)


@pytest.mark.parametrize(
    ("fetch", "size"),
    [(default_checkpoint, "813 MB"), (lambda report: original("medium", report), "3,060 MB")],
)
def test_no_model_is_downloaded_unasked(hub, fetch, size):
    with pytest.raises(DownloadNeeded) as needed:
        fetch(Job(Subject(), None, Consent()).report)
    assert (needed.value.model.size, hub.requests) == (size, 0)


def test_a_download_is_asked_for_and_can_be_done_without(hub, meeting):
    asked = meeting.send("taste", **UNSAID).json()["download"]
    assert asked == {"name": REPOSITORY, "size": "23 MB", "purpose": "to search words by their meaning"}
    assert not meeting.do("open")["taste"]["prefer"]
    assert "you declined" in " ".join(meeting.do("taste", query={"refuse": REPOSITORY}, **UNSAID)["notes"])
    assert (hub.requests, meeting.cut["lacks_model"]) == (0, True)


def test_a_download_that_fails_is_named_and_can_be_tried_again(hub, meeting):
    hub.fails = True
    cut = meeting.do("taste", query={"allow": REPOSITORY}, **UNSAID)
    assert ("check the connection" in " ".join(cut["notes"]), cut["lacks_model"]) == (True, True)
    assert meeting.send("open", again=True).json()["download"]["name"] == REPOSITORY


def test_a_download_that_stalls_is_cancelled_while_it_is_still_stalled(hub, client, meeting):
    job = meeting.start("taste", query={"allow": REPOSITORY}, **UNSAID).json()["job"]
    assert hub.has_begun.wait(60)
    so_far = hub.requests  # How many come before the transfer depends on the hub's client.
    client.delete(f"/api/jobs/{job}")
    assert finished(client, client.get(f"/api/jobs/{job}")).json()["cancelled"]
    assert (meeting.do("taste", length=30)["taste"]["prefer"], hub.requests) == ([], so_far)
