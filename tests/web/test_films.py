import io

import numpy as np
import pytest
from PIL import Image
from support.app import KICKOFF, Opened, finished, running
from support.media import frame_numbers, make_video, number_in

from storyreel.video.probe import probe


@pytest.fixture
def client(filmed, tmp_path):
    with running(tmp_path) as client:
        yield client


def test_kick_offs_are_asked_for_checked_and_remembered(client):
    files = ("match.mp4", "match.csv")
    asked = Opened(client, *files)
    assert asked.cut is None
    assert [each["name"] for each in asked.recording["kickoffs"]] == ["First half", "Second half"]
    refused = asked.send("options", options={"kickoff": {1: [1, 45], 2: [1, 3]}})
    assert "cannot kick off before" in refused.json()["error"]
    Opened(client, *files, kickoff=KICKOFF)
    again = Opened(client, *files)
    assert [each["anchor"] for each in again.recording["kickoffs"]] == list(KICKOFF.values())


def test_the_reel_has_the_clips_that_were_previewed_and_a_trim_exactly(client, tmp_path):
    opened = Opened(client, "match.mp4", "match.csv", kickoff=KICKOFF)
    opened.do("taste", length=24)
    opened.do("trim", opened.clip("Ida Berg"), to=[15, 20])
    assert (opened.clip("Ida Berg")["video_start"], opened.clip("Ida Berg")["video_end"]) == (18, 23)
    (tmp_path / "got.mp4").write_bytes(opened.export(".mp4").content)
    previewed, exported = (
        np.array([[clip["video_start"], clip["video_end"]] for clip in plan["clips"]])
        for plan in (opened.cut, opened.export(".json").json())
    )
    assert exported == pytest.approx(previewed, abs=1.0) and exported[1] == pytest.approx([18, 23])
    frames = [number for start, end in exported for number in range(round(5 * start), round(5 * end))]
    assert frame_numbers(tmp_path / "got.mp4") == frames


def test_stills_and_byte_ranges_come_from_the_source(client, tmp_path):
    film = Opened(client, "match.mp4", "match.csv").path + "/films/0"
    still = client.get(f"{film}/still", params={"time": 12.1, "width": 160})
    assert number_in(np.array(Image.open(io.BytesIO(still.content)))) == 60
    part = client.get(f"{film}/play", headers={"Range": "bytes=100-199"})
    assert (part.status_code, part.content) == (206, (tmp_path / "match.mp4").read_bytes()[100:200])


def test_what_a_browser_cannot_play_gets_a_proxy(client, tmp_path):
    make_video(tmp_path / "old.ts", 4, codec="mpeg2video", audio_codec="mp2", start=1000)
    opened = Opened(client, "old.ts", "match.csv")
    assert not opened.recording["films"][0]["plays"]
    assert client.get(f"{opened.path}/films/0/play").status_code == 404
    assert finished(client, client.post(f"{opened.path}/films/0/proxy")).json()["has_proxy"]
    (tmp_path / "got.mp4").write_bytes(client.get(f"{opened.path}/films/0/play").content)
    proxy = probe(tmp_path / "got.mp4")
    assert (proxy.codec, proxy.duration) == ("h264", pytest.approx(4, abs=0.05))
