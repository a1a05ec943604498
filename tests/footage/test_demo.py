import pytest
from support.command import storyreel

from storyreel.core.progress import silent
from storyreel.demo import unused_stem, write_match
from storyreel.demo.script import AWAY, HOME, Broadcast, Moment
from storyreel.demo.ticker import ticker
from storyreel.feeds import read_feed
from storyreel.pipeline.analysis import cut
from storyreel.timeline.alignment import KickoffNeeded
from storyreel.video.probe import probe

TELEVISED = Broadcast(
    moments=(
        Moment(1, 35, "save", HOME, "Milo Farrow"),
        Moment(1, 97, "goal", HOME, "Idris Marlow"),
        Moment(1, 150, "booking", AWAY, "Bruno Stagg"),
        Moment(1, 188, "miss", AWAY, "Luca Penrose"),
        Moment(1, 226, "goal", AWAY, "Kenji Vale"),
        Moment(2, 62, "goal", AWAY, "Luca Penrose"),
        Moment(2, 140, "save", AWAY, "Kenji Vale"),
        Moment(2, 237, "goal", HOME, "Idris Marlow"),
    ),
    halves=(270, 280),
    opening=47.4,
    studio_break=130,
    replay=20,
    minute_only=True,
    rate=5,
)


@pytest.mark.parametrize("broadcast", [Broadcast(), TELEVISED])
def test_the_ticker_tells_the_match_that_is_filmed(tmp_path, broadcast):
    (tmp_path / "match.txt").write_text(ticker(broadcast))
    timeline = read_feed(tmp_path / "match.txt")
    assert tuple(timeline.tally().values()) == broadcast.score(2, 999)
    goals = [event for event in timeline.events if event.type == "goal"]
    for told, filmed in zip(goals, (m for m in broadcast.moments if m.kind == "goal"), strict=True):
        assert (told.period, told.player) == (filmed.period, filmed.player)
        assert told.time <= filmed.time <= told.latest


def test_no_name_of_the_users_is_taken(tmp_path):
    assert unused_stem(tmp_path / "new", "demo") == "demo"
    for name in ("Demo-Ada.mp4", "demo2-match.txt"):
        (tmp_path / name).touch()
    assert unused_stem(tmp_path, "demo") == "demo3"


def test_the_two_fans_get_different_reels(tmp_path):
    match = write_match(tmp_path, silent, Broadcast(rate=2))
    ada, ben = (cut(match.video, match.feed, profile=fan, kickoff=match.kickoff) for fan in match.profiles)
    shown = [{(e.type, e.player) for clip in plan.clips for e in clip.events} for plan in (ada, ben)]
    assert {("goal", "Idris Marlow"), ("goal", "Kenji Vale")} <= shown[0] & shown[1]
    assert ("shot", "Idris Marlow") in shown[0] - shown[1]
    assert ("shot", "Kenji Vale") in shown[1] - shown[0]


@pytest.mark.slow
def test_the_command_leaves_three_reels_and_a_command_to_try(tmp_path):
    printed = storyreel("demo", cwd=tmp_path).stdout
    reels = [probe(tmp_path / name) for name in ("demo-ada.mp4", "demo-ben.mp4")]
    assert all(reel.has_video and reel.has_audio and reel.duration > 20 for reel in reels)
    assert "HAR 1-1 VAL" in printed and probe(tmp_path / "demo-vertical.mp4").size == (720, 1280)
    storyreel(*printed.splitlines()[-1].split()[1:], cwd=tmp_path)
    assert (tmp_path / "demo-match.reel.mp4").is_file()


@pytest.mark.slow
def test_a_televised_match_is_cut_from_its_clock_and_its_crowd(tmp_path):
    """Two halves, a studio break, no clock during replays, whole minutes in the feed, and no kick-off."""
    match = write_match(tmp_path, silent, TELEVISED)
    plan = cut(match.video, match.feed, length=60)
    assert "Read from the on-screen clock: `kickoff={1: '0:47', 2: '7:27'}`" in plan.notes
    assert 58.8 <= plan.seconds <= 60
    for time in (TELEVISED.video_time(moment) for moment in TELEVISED.moments if moment.kind == "goal"):
        assert any(clip.video_start + 1 <= time <= clip.video_end - 1 for clip in plan.clips)


@pytest.mark.slow
def test_a_match_with_no_clock_asks_for_its_kick_offs(tmp_path):
    match = write_match(tmp_path, silent, Broadcast(clock=False, rate=2))
    with pytest.raises(KickoffNeeded, match=r"1: 'TIME', 2: 'TIME'.*no running clock"):
        cut(match.video, match.feed)
