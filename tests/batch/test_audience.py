import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.audience import files_in, listed_in, playlists_in, report_rows, write_fans, write_match
from support.command import storyreel
from support.media import frame_numbers, read_frames, read_wave
from support.reels import beep_errors, captions_of, chapters_of, frames_asked

from storyreel import StoryreelError, cut, load_plan
from storyreel.batch import Match, read_manifest, run_batch
from storyreel.batch.manifest import is_manifest
from storyreel.storage.file_names import UniqueNames
from storyreel.storage.profile_file import read_profiles

pytestmark = pytest.mark.usefixtures("in_threads")


def ranges_of(plan):
    return [(clip.video_start, clip.video_end) for clip in plan.clips]


def single_plans(match, fans):
    return {fan.name: cut(match.videos, match.events, profile=fan.load()) for fan in read_profiles(fans)}


def test_each_reel_is_the_one_that_cut_would_make(match, tmp_path):
    fans = write_fans(tmp_path / "fans.csv", 3)
    assert run_batch(match, fans, tmp_path / "out").counts == {"written": 3}
    for name, plan in single_plans(match, fans).items():
        reel, alone = tmp_path / "out" / f"{name}.mp4", plan.save(tmp_path / "alone.mp4")
        assert read_frames(reel) == read_frames(alone)
        assert frame_numbers(reel) == frames_asked(ranges_of(plan), 10)
        assert (chapters_of(reel), captions_of(reel)) == (chapters_of(alone), captions_of(alone))
        assert beep_errors(reel, ranges_of(plan), 10).max() < 0.006
        assert len(read_wave(reel)[0]) == len(read_wave(alone)[0])


def test_a_second_run_redoes_only_what_changed(match, tmp_path):
    fans, out = write_fans(tmp_path / "fans.csv", 4), tmp_path / "out"
    run_batch(match, fans, out)
    before = files_in(out)
    again = run_batch(match, fans, out)
    assert (again.counts, again.shared_files_made) == ({"unchanged": 4}, 0)
    (out / "fan0.mp4").unlink()
    (out / "fan1.mp4").write_bytes(b"cut short")
    fans.write_text(fans.read_text().replace("fan2,24", "fan2,12"))
    assert run_batch(match, fans, out).counts == {"written": 3, "unchanged": 1}
    assert [name for name, data in files_in(out).items() if data != before[name]] == ["fan2.mp4"]


def test_a_changed_video_is_noticed(tmp_path):
    fans = write_fans(tmp_path / "fans.csv", 1)
    for size in ((96, 64), (64, 64)):
        match = write_match(tmp_path, seconds=45, size=size, sound=None)
        assert run_batch(match, fans, tmp_path / "out").counts == {"written": 1}


@pytest.mark.parametrize("kind", ["mp4", "hls"])
def test_viewers_with_one_taste_cost_no_more_encoding(match, tmp_path, kind):
    fans = tmp_path / "fans.csv"
    made = []
    for count in (1, 6):
        fans.write_text("name,length\n" + "".join(f"fan{number},20\n" for number in range(count)))
        made.append(run_batch(match, fans, tmp_path / "out", format=kind).shared_files_made)
    assert made[0] > 0 == made[1]
    assert len({data for name, data in files_in(tmp_path / "out").items() if "/" not in name}) == 1


def test_a_playlist_strings_together_exactly_the_planned_frames(match, tmp_path):
    fans, out = write_fans(tmp_path / "fans.csv", 3), tmp_path / "out"
    run_batch(match, fans, out, format="hls")
    for name, plan in single_plans(match, fans).items():
        (playlist,) = listed_in(playlists_in(out)[name])
        lines = playlist.read_text().splitlines()
        numbers = [number for segment in listed_in(playlist) for number in frame_numbers(segment)]
        assert numbers == frames_asked(ranges_of(plan), 10)
        assert lines.count("#EXT-X-DISCONTINUITY") == len(plan.clips) - 1
        assert sum(float(line[8:-1]) for line in lines if "EXTINF" in line) == pytest.approx(plan.seconds)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg program")
def test_a_playlist_decodes_cleanly_in_ffmpeg(match, tmp_path):
    run_batch(match, write_fans(tmp_path / "fans.csv", 4), tmp_path / "out", format="hls")
    for playlist in (tmp_path / "out").glob("*.m3u8"):
        command = ["ffmpeg", "-v", "warning", "-xerror", "-i", *listed_in(playlist), "-f", "null", "-"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")


def test_plans_need_no_video(match, tmp_path):
    fans, feed = write_fans(tmp_path / "fans.csv", 2), Match(events=match.events)
    run_batch(feed, fans, tmp_path / "out", format="json", length="15s")
    plan = load_plan(tmp_path / "out" / "fan1.json")
    assert plan.viewer == "fan1" and 14.7 <= plan.seconds <= 15
    assert "`format='json'`" in run_batch(feed, fans, tmp_path / "out").failures[0].message


def test_one_bad_video_or_profile_fails_alone(match, tmp_path):
    (tmp_path / "broken.mp4").write_bytes(bytes(5000))
    (tmp_path / "fans.csv").write_text("name,length\nAda,12\nBo,soon\n")
    (tmp_path / "week.csv").write_text(
        f"name,video,events\nbad,broken.mp4,{match.events}\ngood,{match.videos[0]},{match.events}\n"
    )
    done = storyreel("batch", "week.csv", "--profiles", "fans.csv", "-o", "out", cwd=tmp_path, ok=False)
    assert list(files_in(tmp_path / "out")) == ["good/Ada.mp4"]
    rows = [(row["recording"], row["viewer"], row["status"]) for row in report_rows(tmp_path / "out")]
    assert rows == [("bad", "", "failed"), ("good", "Ada", "written"), ("good", "Bo", "failed")]
    assert "broken.mp4" in done.stderr and "Bo failed" in done.stderr and "line 3" in done.stderr


def test_names_stay_in_the_folder_and_overwrite_nothing(tmp_path):
    match = write_match(tmp_path, seconds=45, sound=None)
    video = match.videos[0].read_bytes()
    names = ["../up", "/root", "Sam", "sam", "Sam", "match", "CON", "김민재", "..", "=1+1", "x" * 400]
    (tmp_path / "fans.csv").write_text("name,length\n" + "".join(f"{name},10\n" for name in names), "utf-8")
    assert run_batch(match, tmp_path / "fans.csv", tmp_path).counts == {"written": len(names)}
    rows = report_rows(tmp_path)
    assert sorted(row["file"] for row in rows) == sorted(set(files_in(tmp_path)) - {"match.mp4"})
    assert match.videos[0].read_bytes() == video and (tmp_path / "김민재.mp4").exists()
    assert not any(row["viewer"].startswith("=") for row in rows)


@given(st.lists(st.text(max_size=6) | st.sampled_from(["a", "A", "a-2", "é", "e\u0301"]), max_size=12))
def test_claimed_names_are_plain_and_distinct(wanted):
    names = UniqueNames()
    claimed = [names.claim(name) for name in wanted]
    assert len({name.casefold() for name in claimed}) == len(wanted)
    assert all(name and name[0] != "." and set(name).isdisjoint("/\\:\0\n") for name in claimed)


def test_a_manifest_names_files_from_its_own_folder(tmp_path):
    (tmp_path / "week.csv").write_text('Video,Events,Kick-off\na.mp4; b.mp4,a.txt,"1 = 0:10, 2=2@0:35"\n')
    videos = (tmp_path / "a.mp4", tmp_path / "b.mp4")
    assert read_manifest(tmp_path / "week.csv") == [Match(videos, tmp_path / "a.txt", ("1=0:10", "2=2@0:35"))]


def test_an_event_that_is_called_video_makes_no_manifest(tmp_path):
    (tmp_path / "events.csv").write_text("time,type\n12,Video\n")
    assert not is_manifest(tmp_path / "events.csv")


def test_the_report_never_replaces_an_input(match, tmp_path):
    with pytest.raises(StoryreelError, match="one of the inputs"):
        run_batch(match, write_fans(tmp_path / "report.csv", 1), tmp_path)


@pytest.fixture(scope="module")
def week(match, tmp_path_factory):
    players = ("Uma Patel", "Eva Lund", "Kim Park", "Joy Adams")
    how = {"seconds": 60, "rate": 15, "size": (64, 64), "sample_rate": 44100}
    return [match, write_match(tmp_path_factory.mktemp("week"), "derby", ("North", "South"), players, **how)]


def test_a_round_up_has_my_highlights_and_everyone_elses_goals(week, tmp_path):
    (tmp_path / "fans.csv").write_text("name,length,team\nAda,50,Harbour\nBo,40,North\n")
    for kind in ("json", "mp4"):
        run_batch(week, tmp_path / "fans.csv", tmp_path, format=kind, round_up=True)
    for name, length, other in (("Ada", 50, "derby"), ("Bo", 40, "match")):
        plan = load_plan(tmp_path / f"{name}.json")
        assert 0.98 * length <= plan.seconds <= length
        assert sum(event.type == "goal" for clip in plan.clips for event in clip.events) == 2
        (elsewhere,) = [clip for clip in plan.clips if other in clip.video.rsplit("/")[-1]]
        assert elsewhere.reason.startswith(f"{other}: Goal") and elsewhere.seconds < length / 2
        times = [time for time, _ in read_frames(tmp_path / f"{name}.mp4")]
        assert np.allclose(np.diff(times), 0.1) and len(times) == pytest.approx(10 * plan.seconds, abs=1.5)


def test_one_players_season_passes_over_matches_without_them(week, tmp_path):
    fans = write_fans(tmp_path / "fans.csv", 1)
    report = run_batch(week, fans, tmp_path, format="json", round_up=True, only="Eva Lund")
    clips = load_plan(tmp_path / "fan0.json").clips
    assert not report.failures and all("Eva Lund" in {e.player for e in clip.events} for clip in clips)


def test_a_batch_writes_any_format_that_cut_does(tmp_path):
    (tmp_path / "fans.csv").write_text("name,length\nreport,20\n")
    run_batch(write_match(tmp_path), tmp_path / "fans.csv", tmp_path / "out", format="csv")
    assert [row["file"] for row in report_rows(tmp_path / "out")] == ["report-2.csv"]
    assert "Goal by Ana Reyes" in (tmp_path / "out" / "report-2.csv").read_text()


def test_a_round_up_keeps_the_lower_tiers_of_a_followed_match(tmp_path):
    shots = "".join(f"{time},Shot on target,Rovers\n" for time in range(100, 2000, 100))
    (tmp_path / "a.csv").write_text(f"time,type,team\n{shots}2200,goal,Rovers\n2400,red card,Rovers\n")
    (tmp_path / "b.csv").write_text("time,type,team\n50,goal,Town\n90,red card,City\n")
    (tmp_path / "fan.toml").write_text('team = "Rovers"\nlength = 22')
    matches = [Match(events=tmp_path / name) for name in ("a.csv", "b.csv")]
    run_batch(matches, tmp_path / "fan.toml", tmp_path / "out", format="json", round_up=True)
    clips = load_plan(tmp_path / "out" / "fan.json").clips
    assert [event.type for clip in clips for event in clip.events] == ["goal", "sending_off", "goal"]


def test_one_transcript_is_refused_for_several_recordings(tmp_path):
    matches = [Match(events=tmp_path / name) for name in ("a.csv", "b.csv")]
    with pytest.raises(StoryreelError, match="belongs to one recording"):
        run_batch(matches, write_fans(tmp_path / "fans.csv", 1), tmp_path / "out", transcript="said.vtt")
