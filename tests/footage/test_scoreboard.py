import shutil
import socket
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from support.footage import align, goal
from support.scoreboards import ARRANGEMENTS, coded_broadcast, drawn_scoreboard, stand_in

from storyreel.core.observation import SCORE, SCORE_HIDDEN
from storyreel.core.ontology import Domain, EventClass
from storyreel.core.progress import silent
from storyreel.core.time import parse_seconds
from storyreel.core.timeline import Timeline
from storyreel.detectors import observe
from storyreel.detectors.scoreboard import layout, ocr
from storyreel.detectors.scoreboard.clock import read_clock
from storyreel.detectors.scoreboard.ocr import Glyph
from storyreel.detectors.scoreboard.readings import Reading
from storyreel.detectors.scoreboard.scores import live_only, score_history
from storyreel.detectors.scoreboard.survey import shows_match
from storyreel.detectors.scoreboard.teams import spelled
from storyreel.detectors.scoreboard.words import scorelines, words_of
from storyreel.domains import load_domain
from storyreel.pipeline.options import Options
from storyreel.timeline.fusion import fuse
from storyreel.video.probe import probe
from storyreel.video.recording import Recording

SOCCER = load_domain("soccer")
NO_FEED = Timeline(SOCCER, (), on_video_clock=True)


def face(seconds):
    return f"{int(seconds) // 60:02}:{int(seconds) % 60:02}"


def televised(time):
    """Goals are shown at 101 s, after a replay at 440 s, and from 561 s until a review takes it back."""
    if 240 <= time < 270:
        return {10: "HAR 4-2 VAL"}  # The studio recalls their last meeting,
    if 270 <= time < 310:
        return {1: f"{face(time - 200)}  HAR  {int(time >= 301)}-0  VAL"}  # and shows the goal again.
    if 110 <= time < 130 or 410 <= time < 440:
        return {}
    if 160 <= time < 190:
        return {1: f"{face(time)}  LEE  2-0  BUR"}
    home, away = (time >= 101) + (561 <= time < 620), int(time >= 440)
    others = {20: f"FOR  {int(time // 100)}-0  CHE"}
    return {1: f"{face(time)}  HAR  {home}-{away}  VAL  ({home + 3}-{away})"} | others


@pytest.fixture(scope="module")
def broadcast(tmp_path_factory):
    return coded_broadcast(tmp_path_factory.mktemp("televised") / "match.mp4", 720, televised)


@pytest.fixture
def reads(monkeypatch):
    return stand_in(monkeypatch)


def seen(recording, known=NO_FEED):
    recording = recording if isinstance(recording, Recording) else Recording([recording])
    return observe("scoreboard", recording, known, Options(), silent)


def scored(observations):
    return [(one.kind, one.team, *one.span[1:]) for one in observations if not one.lasts]


def lines_in(text):
    """A space is as wide as a letter, so two of them set a word apart."""
    glyphs = [
        Glyph(character, 12.0 * place, after_space=text[place - 1 : place] == " ")
        for place, character in enumerate(text)
        if character != " "
    ]
    return [(*line.teams, *line.score) for line in scorelines(words_of(glyphs, 30), 30)]


@pytest.mark.parametrize(
    "text",
    [
        "HAR 2-0 VAL",
        "67:12 HAR 2 O VAL",
        "HAR2:0VAL67:12",
        "HAR 210 VAL",
        "HAR 2 67:12 0 VAL",
        "HAR 2 VAL 0 2nd",
        "HAR - VAL 2:0",
        "SPORT  HAR 2|0 VAL  LIVE",
        "HAR (3) 2-0 (1) VAL",
        "HAR 2-0 VAL  AGG 3-1",
    ],
)
def test_a_score_is_picked_out_of_any_arrangement(text):
    assert lines_in(text) == [("HAR", "VAL", 2, 0)]


def test_names_keep_their_words_their_years_and_their_letter_o():
    assert lines_in("0ld Town 10-1 S04") == [("Old Town", "S04", 10, 1)]
    assert lines_in("HAR 98 VAL 102") == [("HAR", "VAL", 98, 102)]


@pytest.mark.parametrize("text", ["AGG HAR 3-1 VAL", "Ames 12', Bell 58'", "WIN 2 TICKETS", "HAR 20:15 VAL"])
def test_other_text_is_no_score(text):
    assert lines_in(text) == []


@pytest.mark.parametrize(
    ("shown", "teams"),
    [
        (("LIV", "AVL"), ("Liverpool", "Aston Villa")),
        (("MUN", "MCI"), ("Manchester United", "Manchester City")),
        (("WOL", "TOT"), ("Wolves", "Spurs")),
        (("RMA", "ATM"), ("Real Madrid", "Atlético Madrid")),
        (("GER", "FRA"), ("Deutschland", "Frankreich")),
        (("ЗЕН", "СПА"), ("Zenit", "Spartak Moscow")),
    ],
)
def test_short_names_are_spelled_as_the_feed_has_them(shown, teams):
    assert spelled(shown, teams, SOCCER) == spelled(shown, teams[::-1], SOCCER) == teams


def test_names_that_fit_neither_team_are_not_guessed():
    assert spelled(("XYZ", "QQQ"), ("Rovers", "Albion"), SOCCER) is None


def changes(*parts):
    """Changes from (seconds, score, what the clock shows at first), read every five seconds."""
    readings, start = [], 0
    for seconds, score, clock in parts:
        readings += [
            Reading(start + step, score, None if clock is None else clock + step)
            for step in range(0, seconds, 5)
        ]
        start += seconds
    return score_history(live_only(readings, 1), 1)[1]


def history(*parts):
    return [(change.after.score, change.stood) for change in changes(*parts)]


def test_a_goal_that_is_first_shown_after_the_break_was_scored_before_it():
    studio = (300, None, None), (20, (0, 0), 600), (40, (1, 0), 620), (300, None, None)
    _, late = changes((620, (0, 0), 0), (2180, (1, 0), 620), *studio, (900, (1, 1), 2700))
    assert late.when == (2775, 2800)


def test_a_clock_that_stops_and_starts_again_hides_no_score():
    readings = [Reading(time, (time // 50, 0), 720 - time % 900 * 2 // 3) for time in range(0, 1800, 15)]
    assert live_only(readings, -1) == readings


def test_a_score_that_changes_just_after_the_replays_may_be_from_before_them():
    [change] = changes((300, (0, 0), 0), (30, None, None), (10, (0, 0), 330), (300, (1, 0), 340))
    assert change.when == (280, 340)


def test_a_misreading_is_no_goal():
    assert history((300, (0, 0), 0), (5, (0, 8), 300), (300, (0, 0), 305)) == []


def test_highlights_of_the_last_meeting_are_no_goals():
    before = (20, (0, 0), 900), (20, (0, 1), 920), (20, (0, 2), 4000)
    assert history(*before, (900, (0, 0), 0), (900, (1, 0), 900)) == [((1, 0), True)]


@pytest.mark.parametrize("clocks", [(0, 900, 880, 900), [None] * 4], ids=["with a clock", "with none"])
def test_a_goal_that_is_shown_again_at_once_is_one_goal(clocks):
    parts = zip((900, 60, 20, 900), [(0, 0), (1, 0)] * 2, clocks, strict=True)
    assert history(*parts) == [((1, 0), True)]


def test_a_broadcast_gives_its_goals_and_nothing_else(broadcast, reads):
    found = seen(broadcast)
    assert scored(found) == [
        ("goal", "HAR", 80, 101),
        ("goal", "VAL", 389, 410),
        ("disallowed_goal", "HAR", 540, 561),
    ]
    assert [one.confidence for one in found if not one.lasts] == [0.97, 0.97, 0.7]
    final = [one for one in found if one.kind == SCORE][-1]
    assert list(final.details.values()) == ["HAR", "1", "VAL", "1"]
    hidden = [time for one in found if one.kind == SCORE_HIDDEN for time in one.span[1:]]
    assert hidden == pytest.approx([110, 130, 160, 190, 240, 310, 410, 440], abs=6)
    assert len({one.id for one in found}) == len(found)
    assert fuse(NO_FEED, found).tally() == {"HAR": 1, "VAL": 1}


def test_a_strip_is_read_only_when_it_changes_and_never_in_a_second_run(tmp_path, reads):
    video = coded_broadcast(tmp_path / "a.mp4", 300, lambda time: {1: f"{face(time)}  HAR  0-0  VAL"})
    assert shows_match(probe(video))
    reads.clear()
    first = seen(video)
    assert sum(box.right - box.left > 200 for box in reads) == 1
    reads.clear()
    assert seen(shutil.copyfile(video, tmp_path / "b.mp4")) == first
    assert not reads


def test_a_ticker_is_timed_in_its_own_names_and_gains_no_goal(broadcast, reads):
    ticker = Timeline.of(SOCCER, [goal(420, team="Valley", precision=60)], ("Valley", "Harbour Town"))
    found = seen(align([broadcast], ticker, {1: 0}).recording, ticker)
    assert scored(found) == [("goal", "Valley", 389, 410)]
    assert min(one.span.start for one in found) >= 340
    assert fuse(ticker, found).tally() == {"Valley": 1, "Harbour Town": 0}


def test_a_feed_to_the_second_needs_no_scoreboard(broadcast, reads):
    assert seen(broadcast, Timeline.of(SOCCER, [goal(97)], on_video_clock=True)) == []
    assert not reads


def test_a_change_between_two_files_is_found(tmp_path, reads):
    files = [
        coded_broadcast(
            tmp_path / f"{n}.mp4", 90, lambda time, n=n: {1: f"{face(time + 90 * n)}  HAR  0-{n}  VAL"}
        )
        for n in (0, 1)
    ]
    assert scored(seen(Recording(files))) == [("goal", "VAL", pytest.approx(69, abs=1), 90)]


def test_a_graphic_is_followed_when_it_moves(tmp_path, reads):
    def lines(time):
        return {1 if time < 100 else 19: f"{face(time)}  HAR  {int(time >= 150)}-0  VAL"}

    assert scored(seen(coded_broadcast(tmp_path / "a.mp4", 240, lines))) == [("goal", "HAR", 129, 150)]


def test_points_and_classes_are_the_domains(tmp_path, reads):
    def lines(time):
        points = 5 * (time >= 50) + 2 * (time >= 100)
        return {1: f"HAR  {points}  {face(600 - time)}", 2: f"VAL  {3 * (time >= 150)}"}

    classes = {name: EventClass(points=points) for name, points in (("try", 5), ("kick", 2), ("drop", 3))}
    known = replace(NO_FEED, domain=Domain("oval", classes, scoring=tuple(classes)))
    found = scored(seen(coded_broadcast(tmp_path / "a.mp4", 200, lines), known))
    assert [one[:2] for one in found] == [("try", "HAR"), ("kick", "HAR"), ("drop", "VAL")]


@pytest.mark.parametrize(
    "lines",
    [
        lambda time: {},
        lambda time: {1: face(time)},
        lambda time: {1: "20:15  HAR  1-0  VAL"},
        lambda time: {1: f"{face(time)}  HAR  1-0  VAL"} if 30 < time < 45 else {},
    ],
    ids=["no text", "only a clock", "the time of day", "a short excerpt"],
)
def test_other_recordings_show_no_match(tmp_path, reads, lines):
    assert not shows_match(probe(coded_broadcast(tmp_path / "a.mp4", 120, lines)))


def test_a_clock_by_itself_still_aligns(tmp_path, reads):
    video = coded_broadcast(tmp_path / "a.mp4", 120, lambda time: {3: face(time + 200)})
    assert {shown - time for time, _, shown in read_clock(probe(video), silent)} == {200}


def read_whole(picture):
    boards, clocks = layout.search(picture)
    return [(*board.teams, *layout.read_score(picture, board)) for board in boards], [
        c.seconds for c in clocks
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(len(ARRANGEMENTS)))
def test_drawn_scoreboards_are_read(seed):
    drawn = drawn_scoreboard(seed)
    assert read_whole(drawn.picture) == ([(*drawn.teams, *drawn.score)], [drawn.clock])


@pytest.mark.slow
def test_the_reader_needs_no_network(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *arguments: pytest.fail("It tried to connect"))
    ocr._engine.cache_clear()
    assert read_whole(drawn_scoreboard(0).picture)[0]


@pytest.mark.slow
def test_real_stills_are_read(data):
    found = [
        read_whole(np.asarray(Image.open(still)))[0] for still in sorted(data.glob("clips/scoreboards/*.jpg"))
    ]
    finals = [
        ("Liverpool", "Aston Villa", 2, 0),
        ("Nottingham Forest", "Manchester United", 2, 2),
        ("Crystal Palace", "Brentford", 2, 0),
    ]
    late = [
        "LIV AST 2 0",
        "BUR ARS 0 2",
        "FOR MNU 2 1",
        "FUL WOL 3 0",
        "TOT CHE 0 1",
        "BHA LEE 2 0",
        "PAL BRE 2 0",
    ]
    pairs = [((a, b, 0, 0), (a, b, int(x), int(y))) for a, b, x, y in map(str.split, late)]
    assert found == [[line] for line in (*finals, *(line for pair in pairs for line in pair))]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "scores", "time", "clock"),
    [
        ("boca_shot", ["BOC 0 UCA 0"], 4.7, "33:31"),
        ("broadcast_close_8s", ["BAR 0 ALA 0"], 7.1, "19:43"),
        ("broadcast_wide_26s", ["RMA 0 SEV 0"], 17.9, "04:56"),
        ("eng_fra_goal2", ["ENG 1 FRA 1"], 8.5, "77:11"),
        ("eng_fra_goal_score_change", ["ENG 0 FRA 0", "ENG 0 FRA 1"], 8.5, "16:34"),
        ("foul1_wide", ["RMA 0 VAL 0"], 0.5, "12:45"),
        ("kra_oly_throw_in", ["KRA 1 OLY 1"], 11.9, "27:25"),
    ],
)
def test_real_clips_are_read(data, tmp_path, monkeypatch, name, scores, time, clock):
    monkeypatch.setenv("STORYREEL_CACHE", str(tmp_path))
    source = probe(data / f"clips/soccer/{name}.mp4")
    found = seen(source.path)
    assert [" ".join(one.details.values()) for one in found if one.kind == SCORE] == scores
    goals = [("goal", "FRA", 0, pytest.approx(3, abs=0.6))] * (len(scores) - 1)
    assert scored(found) == goals
    near = [shown + time - at for at, _, shown in read_clock(source, silent) if abs(at - time) < 2]
    assert np.median(near) == pytest.approx(parse_seconds(clock), abs=1)
    assert shows_match(source)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["people/interview.mp4", "soccer/aguero_goal_replay.mp4"])
def test_real_footage_with_no_scoreboard_shows_no_match(data, tmp_path, monkeypatch, name):
    monkeypatch.setenv("STORYREEL_CACHE", str(tmp_path))
    assert not shows_match(probe(data / "clips" / name))
