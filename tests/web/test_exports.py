"""Finished exports, their list, and long work that is cut off."""

import signal
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager

import httpx
import numpy as np
import pytest
from PIL import Image
from support.app import KICKOFF, Opened, finished, running
from support.media import make_video

import storyreel
from storyreel.storage.files import atomic

FILES = ("match.mp4", "match.csv")


@pytest.fixture
def client(filmed):
    with running(filmed) as client:
        yield client


@pytest.fixture
def opened(client):
    opened = Opened(client, *FILES, kickoff=KICKOFF)
    opened.do("taste", length=20)
    return opened


@contextmanager
def never_ending(monkeypatch, target, folder):
    """Make a function report its progress for ever, with a file half written."""

    def endless(*arguments, progress=None, **settings):
        with atomic(folder / "result") as scratch:
            scratch.touch()
            while not threading.Event().wait(0.01):
                (progress or arguments[-1])("Working", 0.5)

    with monkeypatch.context() as patch:
        patch.setattr(target, endless)
        yield


def test_edges_are_the_commands(client, filmed):
    def shots(number, size):
        return np.full(
            (*size[::-1], 3), [(230, 20, 20), (20, 20, 230), (240, 240, 240)][number // 17 % 3], np.uint8
        )

    make_video(filmed / "shots.mp4", 86, rate=5, gop=5, draw=shots, sound=None)
    opened = Opened(client, "shots.mp4", "match.csv", kickoff=KICKOFF)
    opened.do("taste", length=30)
    command = storyreel.cut(filmed / "shots.mp4", filmed / "match.csv", 30, kickoff=KICKOFF)
    exported = [
        (clip["period"], clip["start"], clip["end"]) for clip in opened.export(".json").json()["clips"]
    ]
    assert sum(exported, ()) == pytest.approx(sum((clip.span for clip in command.clips), ()), abs=0.001)
    assert sum(exported, ()) != pytest.approx(sum(opened.spans, ()), abs=0.21)


def test_a_finish_is_previewed_and_exported_with_no_new_analysis(opened, client, filmed, monkeypatch):
    monkeypatch.delattr("storyreel.web.workspace.analysis.analyse")
    Image.new("RGB", (40, 40), "green").save(filmed / "crest.png")
    finish = opened.do(
        "options", options={"aspect": "9:16", "captions": True, "titles": True, "logo": "crest.png"}
    )["finish"]
    first = finish["clips"][0]
    assert (finish["aspect"], first["titles"][0]["kind"]) == (9 / 16, "card")
    assert "Goal by Ida Berg" in first["captions"][0][3]
    assert client.get(f"{opened.path}/finish/logo").content == (filmed / "crest.png").read_bytes()
    framing = client.post(f"{opened.path}/films/0/crop", json={"start": 10, "end": 12, "aspect": 9 / 16})
    assert finished(client, framing).json()["path"]
    opened.do("crop", opened.cut["clips"][0], centre=0.2)
    plan = opened.export(".json").json()
    assert (plan["effects"]["aspect"], plan["clips"][0]["crop"][0][1]) == ("9:16", 0.2)
    assert "no such file" in opened.send("options", options={"logo": "gone.png"}).json()["error"]


def test_an_export_from_a_damaged_recording_says_so_and_the_list_remembers(opened, client, filmed):
    content = bytearray((filmed / "match.mp4").read_bytes())
    content[len(content) // 6 : len(content) // 3] = bytes(len(content) // 3 - len(content) // 6)
    (filmed / "damaged.mp4").write_bytes(content)
    damaged = Opened(client, "damaged.mp4", "match.csv", kickoff=KICKOFF)
    made = damaged.send("export", suffix=".mp4").json()
    assert made["notes"][0].startswith("damaged.mp4")
    assert client.get(f"{damaged.path}/exports").json() == [made]


def test_pages_for_others_hold_no_flags_and_no_measures(filmed):
    plan = storyreel.cut(filmed / "match.mp4", filmed / "match.csv", 10, kickoff={1: 3})
    assert "kickoff" in " ".join(plan.notes)
    for suffix in (".md", ".html"):
        text = plan.save(filmed / f"page{suffix}").read_text(encoding="utf-8")
        assert "Outside the video" in text
        assert not [
            word for word in ("kickoff", "tility", "oherence", "more minute", "would hold") if word in text
        ]


def test_an_export_holds_up_no_change_and_any_page_can_cancel_it(opened, client, filmed, monkeypatch):
    with never_ending(monkeypatch, "storyreel.exports.mp4.render", filmed):
        assert opened.start("export", suffix=".mp4").status_code == 202
        assert Opened(client, *FILES).do("taste", length=30)["clips"]
        (job,) = client.get("/api/jobs").json()
        client.delete(f"/api/jobs/{job['job']}")
        assert finished(client, client.get(f"/api/jobs/{job['job']}")).json()["cancelled"]
    assert (job["kind"], client.get(f"{opened.path}/exports").json()) == ("export", [])


@pytest.mark.parametrize(
    ("target", "start"),
    [
        ("storyreel.exports.mp4.render", lambda tab: tab.start("export", suffix=".mp4")),
        (
            "storyreel.web.workspace.analysis.analyse",
            lambda tab: tab.start("options", options={"only": "Ida Berg"}),
        ),
        ("storyreel.render.proxy.write_proxy", lambda tab: tab.client.post(f"{tab.path}/films/0/proxy")),
        ("storyreel.demo.write_match", lambda tab: tab.client.post("/api/demo")),
    ],
    ids=["export", "analysis", "proxy", "demo"],
)
def test_a_restart_in_the_middle_of_long_work_loses_nothing_and_leaves_nothing(
    target, start, filmed, monkeypatch
):
    with ExitStack() as patches, running(filmed) as client:
        before = Opened(client, *FILES, kickoff=KICKOFF)
        before.do("trim", before.clip("Ida Berg"), to=[15, 20])
        patches.enter_context(never_ending(monkeypatch, target, filmed))
        job = start(before).json()["job"]
        while client.get(f"/api/jobs/{job}").json()["stage"] != "Working":
            pass
    assert not list(filmed.rglob("*.part"))
    with running(filmed) as client:
        assert "restarted" in client.get(f"/api/jobs/{job}").json()["error"]
        after = Opened(client, *FILES)
        assert after.cut == before.cut
        unfinished = [each["is_finished"] for each in client.get(f"{after.path}/exports").json()]
        assert unfinished == [False] * ("exports" in target)


@pytest.mark.slow
def test_closing_the_terminal_during_an_export_leaves_no_part_of_it(filmed):
    command = [sys.executable, "-m", "storyreel", "serve", filmed, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        url = next(word for word in server.stdout.readline().split() if word.startswith("http://"))
        with httpx.Client(base_url=url, timeout=90, trust_env=False) as client:
            id = client.post("/api/projects", json={"files": FILES, "options": {"kickoff": KICKOFF}}).json()[
                "id"
            ]
            opened = Opened(client, *FILES, aspect="9:16")
            job = opened.start("export", suffix=".mp4").json()["job"]
            while not list(filmed.glob("exports/*.part")):
                assert client.get(f"/api/jobs/{job}").status_code == 202
        server.send_signal(signal.SIGHUP)
    assert list((filmed / "exports").iterdir()) == []
    assert '"is_finished": false' in (filmed / ".storyreel" / "exports" / f"{id}.json").read_text()
