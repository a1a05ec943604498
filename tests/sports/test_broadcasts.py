import csv
import random

import pytest
from support.media import make_video
from support.sports import cricsheet, drawn_broadcast, innings, nba_live, saved, stopping_game

import storyreel
from storyreel import StoryreelError
from storyreel.core.observation import CLOCK, Observation
from storyreel.core.time import Span
from storyreel.detectors.scoreboard.innings import by_innings
from storyreel.detectors.scoreboard.ocr import Glyph
from storyreel.detectors.scoreboard.readings import Reading
from storyreel.detectors.scoreboard.scores import lasting
from storyreel.detectors.scoreboard.sport import shows_sport
from storyreel.detectors.scoreboard.words import last_seconds, scorelines, words_of
from storyreel.domains import load_domain
from storyreel.feeds import read_feed
from storyreel.pipeline import recognition
from storyreel.timeline.game_clock import tie_to_clock
from storyreel.video.probe import probe
from storyreel.video.recording import Recording

BALLS = "0140W2160" + "4w1W06"
BOARDS = {
    "runs first": lambda side, runs, out, overs, ball: [
        [
            (60, side),
            (70, f"{runs}-{out}"),
            (60, overs),
            (200, f"QUICK {ball // 5}-{ball % 5 * 3} (2.{ball % 6})"),
        ]
    ],
    "wickets first": lambda side, runs, out, overs, ball: [
        [(110, f"AMES {runs // 2}"), (70, side), (70, f"{out}/{runs}")],
        [(110, "RATE 7.25"), (140, f"OVERS {overs}")],
    ],
    "no overs": lambda side, runs, out, overs, ball: [[(130, "VALE 180/6"), (150, f"{side} {runs}/{out}")]],
}


def cricket_broadcast(path, board, played=(("HIL", BALLS),)):
    """Return the video, and the time and mark of each ball. The total follows five seconds after it."""
    frames, balls = [], []
    for side, marks in played:
        runs = out = legal = 0
        for mark in marks + "0":
            balls.append((len(frames) + 15, mark))
            frames += [BOARDS[board](side, runs, out, f"{legal // 6}.{legal % 6}", legal)] * 20
            runs += int(mark) if mark.isdigit() else mark == "w"
            out, legal = out + (mark == "W"), legal + (mark != "w")
            frames += [[]] * 25 * (mark == "W")
    return drawn_broadcast(path, len(frames), frames.__getitem__), balls


def basketball_broadcast(path, frames):
    def rows(second):
        if not frames[second]:
            return []
        period, left, (home, away) = frames[second]
        clock = f"{left // 60}:{left % 60:02}" if left >= 60 else f"{left}.0"
        texts = ["LAL", str(away), "BOS", str(home), f"Q{period}", clock, str(left % 24)]
        return [list(zip((55, 40, 55, 40, 45, 65, 40), texts, strict=True))]

    return drawn_broadcast(path, len(frames), rows, colour=(200, 150, 90))


def holds(plan, time):
    return any(clip.video_start <= time <= clip.video_end for clip in plan.clips)


@pytest.mark.parametrize(
    "text", ["BOS 55 LAL 60 Q3 5:32 24", "BOS 55 LAL 60 4th 24.3 14", "BOS 55 SOG 12 LAL 60 OT 3:10"]
)
def test_periods_and_shot_clocks_are_no_part_of_the_score(text):
    glyphs = [Glyph(one, 10 * at, 1, text[at - 1] == " ") for at, one in enumerate(text) if one != " "]
    assert [one.score for one in scorelines(words_of(glyphs, 20), 20)] == [(55, 60)]


def test_a_clock_s_last_minute_is_read():
    assert [last_seconds(text) for text in ("24.3", ":07", "0.4", "5:32", "24")] == [24, 7, 0, None, None]


def test_a_misreading_and_a_replay_are_no_innings():
    totals = [
        (0, 0),
        (4, 0),
        (84, 0),
        (5, 0),
        (40, 1),
        (4, 0),
        (41, 1),
        (60, 9),
        (0, 0),
        (1, 0),
        (7, 0),
        (8, 1),
    ]
    seconds = [6 if row in (2, 5) else 30 for row in range(len(totals))]
    shown = [total for total, count in zip(totals, seconds, strict=True) for _ in range(count)]
    found = by_innings(lasting([Reading(time, total, None) for time, total in enumerate(shown)], 3))
    assert [[one.score[0] for one in held] for held in found] == [[0, 4, 5, 40, 41, 60], [0, 1, 7, 8]]


@pytest.mark.parametrize("seed", range(8))
def test_plays_are_found_by_a_stopping_clock_despite_misreadings_and_a_late_start(tmp_path, seed):
    rng, (plays, times, frames) = random.Random(seed), stopping_game(seed)
    timeline = read_feed(saved(tmp_path / "g.json", nba_live(plays, quarter=120)))
    start = next(at for at, frame in enumerate(frames) if frame and frame[0] == 1 + seed % 3)
    seen = [
        Observation(
            "clock", CLOCK, Span(1, at, at), details={"seconds": str(face), "points": str(sum(frame[2]))}
        )
        for at, frame in list(enumerate(frames))[start::5]
        if frame
        for face in [frame[1] if rng.random() > 0.05 else rng.randrange(120)]
    ]
    tie = tie_to_clock(timeline, seen, {})
    assert min(tie.periods) == 1 + seed % 3 and not tie.disagrees
    errors = [abs(sum(tie.moments[row][:2]) / 2 - time) for row, time in enumerate(times) if time > start]
    assert max(errors) <= 6 and sum(errors) / len(errors) <= 1.5


def test_a_feed_that_no_scoreboard_places_says_so(tmp_path):
    video = make_video(tmp_path / "v.mp4", 60, 2, sound=None)
    game = saved(tmp_path / "g.json", nba_live([(1, 700, "BOS", 3), (1, 680, "LAL", 2)], periods=1))
    assert "as if it never stopped" in " ".join(storyreel.cut(video, game, kickoff={1: 0}).notes)
    with pytest.raises(StoryreelError, match="deliveries cannot be placed"):
        storyreel.cut(video, saved(tmp_path / "m.json", cricsheet([innings("Hills", "46")], {})))


@pytest.mark.slow
def test_a_basketball_broadcast_is_cut_with_its_feed_and_without(tmp_path):
    plays, times, frames = stopping_game(3, periods=2)
    cut_from, cut_to = times[2] - 6, times[3] + 6
    whole = basketball_broadcast(tmp_path / "whole.mp4", frames)
    found = storyreel.analyse(whole, domain="basketball").timeline
    assert [(found.domain.points(e.type), e.team) for e in found.events] == [(p[3], p[2]) for p in plays]
    assert all(e.time <= time <= e.latest for e, time in zip(found.events, times, strict=True))

    shortened = basketball_broadcast(tmp_path / "short.mp4", frames[:cut_from] + frames[cut_to:])
    plan = storyreel.cut(shortened, saved(tmp_path / "g.json", nba_live(plays, 120, 2)), length=200)
    shown = {event.id: clip for clip in plan.clips for event in clip.events}
    assert shown.keys() == set(range(len(plays))) - {2, 3} and "Outside the video" in " ".join(plan.notes)
    for row, clip in shown.items():
        assert clip.video_start <= times[row] - (cut_to - cut_from) * (row > 3) <= clip.video_end


@pytest.mark.slow
@pytest.mark.parametrize("board", BOARDS)
def test_drawn_cricket_boards_give_their_boundaries_and_wickets(tmp_path, board):
    video, balls = cricket_broadcast(tmp_path / "v.mp4", board)
    plan = storyreel.cut(video, domain="cricket", length=80)
    kinds = [event.type for clip in plan.clips for event in clip.events if event.type != "runs"]
    assert (plan.title, kinds) == ("HIL 26/2", ["four", "wicket", "six", "four", "wicket", "six"])
    assert all(holds(plan, time) for time, mark in balls if mark in "46W")


@pytest.mark.slow
def test_a_cricket_feed_is_tied_to_both_innings_of_a_broadcast(tmp_path):
    video, balls = cricket_broadcast(tmp_path / "v.mp4", "runs first", (("HIL", "14W16"), ("VAL", "1406W4")))
    feed = saved(tmp_path / "m.json", cricsheet([innings("Hills", "14W16"), innings("Vale", "1406W4")], {}))
    plan = storyreel.cut(video, feed, length=90)
    assert all(holds(plan, time) for time, mark in balls if mark in "46W")
    (tmp_path / "few.csv").write_text("over,event\n0.3,wicket\n0.5,six\n9.1,four\n0.4,six\n")
    plan = storyreel.cut(video, tmp_path / "few.csv", length=45)
    assert [holds(plan, time) for time, mark in balls if mark in "46W"] == [
        False,
        True,
        True,
        False,
        True,
        False,
        False,
    ]
    assert storyreel.cut(video, domain="cricket").title == "HIL 12/1 v VAL 15/1"


@pytest.mark.slow
def test_a_rugby_board_gives_its_scores_and_times_a_list_of_minutes(tmp_path):
    scores = {100: (5, 0), 170: (7, 0), 400: (7, 3), 520: (12, 3), 570: (14, 3)}

    def rows(second):
        clock = second if second < 200 else max(second - 90, 200)
        home, away = ([(0, 0)] + [score for time, score in scores.items() if time + 4 <= second])[-1]
        return [
            [(70, f"{clock // 60:02}:{clock % 60:02}"), (60, "HIL"), (80, f"{home} - {away}"), (60, "VAL")]
        ]

    video = drawn_broadcast(tmp_path / "v.mp4", 660, rows, corner=(40, 20))
    kinds = ["try", "conversion", "penalty_goal", "try", "conversion"]
    assert [event.type for event in storyreel.analyse(video, domain="rugby").timeline.events] == kinds
    lines = map(
        ",".join,
        zip(("2'", "3'", "6'", "8'", "9'"), kinds, ["Hills"] * 2 + ["Vale"] + ["Hills"] * 2, strict=True),
    )
    (tmp_path / "m.csv").write_text("\n".join(["time,type,team", *lines]))
    plan = storyreel.cut(video, tmp_path / "m.csv", domain="rugby", length=300)
    assert all(holds(plan, time) for time in scores)
    assert [event.clock for clip in plan.clips for event in clip.events][-2] == "8'"
    assert not shows_sport(probe(video), load_domain("cricket"))


@pytest.mark.slow
def test_a_real_innings_is_cut_from_its_scoreboard_and_tied_to_its_scorebook(data, tmp_path, monkeypatch):
    video = data / "sports/cricket/innings.mp4"
    with open(data / "sports/cricket/balls.csv") as file:
        balls = list(csv.DictReader(file))
    marks = "".join(
        {"OUT": "W", "FOUR": "4", "no run": "0", "1 wide": "w"}.get(b["outcome"], b["outcome"][0])
        for b in balls
    )
    feed = saved(tmp_path / "m.json", cricsheet([innings("Hills", marks)], {}))
    for events in (None, feed):
        plan = storyreel.cut(video, events, domain="cricket", length=150)
        for ball in (ball for ball in balls if ball["outcome"] in ("OUT", "FOUR")):
            start, end = float(ball["start"]), float(ball["end"])
            seen = sum(max(min(end, c.video_end) - max(start, c.video_start), 0) for c in plan.clips)
            assert seen >= 0.85 * (end - start), ball
    monkeypatch.setattr(recognition, "SHORTEST_MATCH", 600)
    assert recognition.recognised_domain(Recording([video]), lambda *_: None).name == "cricket"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "colour", "direction", "score"),
    [
        ("soccer", (70, 140, 60), 1, 2),
        ("rugby", (70, 140, 60), 1, 24),
        ("basketball", (200, 150, 90), -1, 58),
    ],
)
def test_a_sport_is_recognised_by_its_surface_and_scoreboard(
    tmp_path, monkeypatch, name, colour, direction, score
):
    def rows(second):
        clock = 300 + direction * second
        return [[(70, f"{clock // 60}:{clock % 60:02}"), (60, "HIL"), (80, f"{score} - 3"), (60, "VAL")]]

    monkeypatch.setattr(recognition, "SHORTEST_MATCH", 30)
    video = drawn_broadcast(tmp_path / "v.mp4", 40, rows, colour=colour)
    assert recognition.recognised_domain(Recording([video]), lambda *_: None).name == name
