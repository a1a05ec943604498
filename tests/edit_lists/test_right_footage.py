"""A cut finds the videos that it was made from, takes no other for them, and names no folder."""

import json
import shutil
from dataclasses import replace

import pytest
from support.audience import write_match
from support.command import storyreel
from support.media import make_video
from support.reels import plan_of

from storyreel import StoryreelError, cut, load_plan
from storyreel.pipeline.existing_cut import load_cut


def film(path, seconds=3):
    path.parent.mkdir(parents=True, exist_ok=True)
    return make_video(path, seconds, 25, (32, 32), sound=None)


def footage_of(plan):
    return [(clip.video, round(clip.video_start, 3)) for clip in plan.clips]


@pytest.mark.parametrize("suffix", [".json", ".csv", ".edl", ".otio"])
@pytest.mark.parametrize("names", [("a.mp4", "b.mp4"), ("h1/video.mp4", "h2/video.mp4")])
@pytest.mark.parametrize("saved_in", [".", "../lists"])
def test_videos_are_matched_by_name_in_any_order(tmp_path, suffix, names, saved_in):
    first, second = (film(tmp_path / "old" / name, 3 + n) for n, name in enumerate(names))
    path = plan_of((second, 1, 2), (first, 0, 1)).save(tmp_path / "old" / saved_in / f"cut{suffix}")
    first, second = (film(tmp_path / "new" / name, 5 + n) for n, name in enumerate(names))
    for videos in ([first, second], [second, first]):
        assert footage_of(load_cut(path, videos)) == [(str(second), 1), (str(first), 0)]


def test_two_sources_of_one_name_never_become_one_file(tmp_path):
    first, second = film(tmp_path / "h1/video.mp4"), film(tmp_path / "h2/video.mp4", 4)
    plan = plan_of((first, 0, 1), (second, 1, 2))
    assert footage_of(load_cut(plan.save(tmp_path / "cut.csv"))) == footage_of(plan)
    for name in ("cut.csv", "cut.edl"):
        with pytest.raises(StoryreelError, match="not clear which"):
            load_cut(plan.save(tmp_path / name), [film(tmp_path / "other/video.mp4")])


def test_a_cut_table_knows_its_videos_by_their_content(tmp_path):
    saturday, sunday = film(tmp_path / "saturday/match.mp4"), film(tmp_path / "sunday/match.mp4", 4)
    path = replace(plan_of((saturday, 1, 2)), on_video_clock=False).save(tmp_path / "plan.json")
    plan = load_plan(path)
    assert footage_of(load_cut(plan.save(sunday.with_name("cut.csv")))) == [(str(saturday), 1)]
    table = plan.save(saturday.with_name("cut.csv"))
    with pytest.raises(StoryreelError, match="one of the inputs"):
        load_cut(table, [sunday]).save(saturday)
    film(saturday, 5)
    with pytest.raises(StoryreelError, match="changed or replaced"):
        load_cut(table).save(tmp_path / "reel.mp4")


def test_a_table_of_several_videos_always_names_them(tmp_path):
    first, second = film(tmp_path / "a.mp4"), film(tmp_path / "b.mp4", 4)
    plan = replace(plan_of((first, 0, 1)), on_video_clock=True, sources=(str(first), str(second)))
    assert footage_of(load_cut(plan.save(tmp_path / "cut.csv"), [second, first])) == [(str(first), 0)]
    (tmp_path / "typed.csv").write_text("video,start,end\nb.mp4,2,3\na.mp4,1,2\n")
    for videos in ([], [first, second]):
        assert footage_of(load_cut(tmp_path / "typed.csv", videos)) == [(str(second), 2), (str(first), 1)]


def test_a_plan_knows_renamed_videos_by_their_content_and_needs_only_those_it_shows(tmp_path):
    first, second, third = (film(tmp_path / f"{n}.mp4", 2 + n) for n in range(3))
    path = plan_of((first, 0, 1), (second, 1, 2)).save(tmp_path / "plan.json")
    renamed = [third, second.rename(tmp_path / "x.mp4"), first.rename(tmp_path / "1.mp4")]
    plan = load_cut(path, renamed)
    assert footage_of(plan) == [(str(renamed[2]), 0), (str(renamed[1]), 1)] and not plan.notes


@pytest.mark.parametrize("folder", ["footage", "plans"])
def test_a_replaced_video_is_refused_unless_it_is_named(tmp_path, folder):
    (tmp_path / "footage").mkdir()
    match = write_match(tmp_path / "footage", seconds=45, sound=None)
    plan = cut(match.videos, match.events, length=9)
    path = plan.save(tmp_path / folder / "plan.json")
    film(match.videos[0], 46)
    for stale in (plan, load_plan(path)):
        with pytest.raises(StoryreelError, match="changed or replaced"):
            stale.save(tmp_path / "reel.mp4")
    named = load_cut(path, match.videos)
    assert "match.mp4 is not the video that the plan was cut from" in named.notes[-1]
    assert named.save(tmp_path / "reel.mp4").exists()


def test_nothing_to_pass_on_names_a_folder_and_the_plan_still_finds_its_files(tmp_path, monkeypatch):
    home, out = tmp_path / "alice" / "secret", tmp_path / "www" / "out"
    home.mkdir(parents=True)
    match = write_match(home, seconds=45, sound=None)
    plan = cut(match.videos, match.events, length=9)
    for suffix in (".json", ".csv", ".md", ".html", ".edl", ".mp4", ".m3u8"):
        plan.save(out / f"reel{suffix}")
    lost = replace(plan, clips=(replace(plan.clips[0], video=str(home / "gone.mp4")),))
    assert "gone.mp4" in lost.save(out / "lost.html").read_text()
    for file in filter(lambda path: path.is_file(), out.rglob("*")):
        assert not any(word in file.read_bytes() for word in (b"alice", b"secret", bytes(tmp_path))), file
    again = load_plan(out / "reel.json")
    assert footage_of(again) == footage_of(plan)
    with pytest.raises(StoryreelError, match="one of the inputs"):
        again.save(match.events)
    monkeypatch.setenv("STORYREEL_CACHE", str(tmp_path / "another machine"))
    moved = shutil.move(home, out.parent / "footage")
    assert load_plan(out / "reel.json").clips[0].video == str(moved / "match.mp4")


def test_a_first_version_plan_with_an_absolute_path_still_renders(tmp_path):
    video = film(tmp_path / "far" / "away" / "a.mp4")
    clip = {"period": 1, "start": 0, "end": 1, "video": str(video), "video_start": 0, "video_end": 1}
    (tmp_path / "plan.json").write_text(json.dumps({"version": 1, "clips": [clip]}))
    assert load_plan(tmp_path / "plan.json").save(tmp_path / "reel.mp4").exists()


def test_an_output_by_way_of_a_missing_folder_overwrites_no_input(tmp_path):
    (tmp_path / "events.csv").write_text(text := "time,type\n30,goal\n")
    done = storyreel("cut", "events.csv", "-o", "nosuch/../events.csv", cwd=tmp_path, ok=False)
    assert "one of the inputs" in done.stderr and (tmp_path / "events.csv").read_text() == text


def test_rows_that_were_added_to_a_table_or_changed_go_by_their_names(tmp_path):
    first, second = film(tmp_path / "h1.mp4"), film(tmp_path / "h2.mp4", 4)
    path = replace(plan_of((second, 0, 1)), on_video_clock=False).save(tmp_path / "plan.json")
    table = load_plan(path).save(tmp_path / "cut.csv")
    heading, row = table.read_text().splitlines()
    table.write_text("\n".join([heading, row, "1,1,2,h2.mp4,1,2,mine,", row.replace("h2", "h1")]))
    assert footage_of(load_cut(table, [first, second])) == [
        (str(second), 0),
        (str(second), 1),
        (str(first), 0),
    ]


@pytest.mark.parametrize("cell", ["the best goal", "https://example.org/a.mp4"])
def test_a_column_called_video_that_names_no_file_is_passed_over(tmp_path, cell):
    video = film(tmp_path / "a.mp4")
    (tmp_path / "cut.csv").write_text(f"start,end,video\n0,1,{cell}\n1,2,\n")
    assert footage_of(load_cut(tmp_path / "cut.csv", [video])) == [(str(video), 0), (str(video), 1)]
