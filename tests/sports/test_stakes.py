import random

import pytest
from support.promises import check
from support.sports import nba_live, saved

import storyreel
from storyreel import Profile

TRADING = [(q, left, team, 2) for q in (1, 2, 3, 4) for left, team in ((600, "BOS"), (500, "LAL"))]
FEEDS = [
    "sports/basketball/live_0022000001",
    "sports/basketball/stats_0021600270",
    "ice-hockey/2024030413",
    "sports/cricket/1384403",
]


def reasons(tmp_path, plays, length):
    return [
        clip.reason
        for clip in storyreel.cut(saved(tmp_path / "g.json", nba_live(plays)), length=length).clips
    ]


def test_the_last_basket_of_a_close_game_comes_before_all_others(tmp_path):
    assert reasons(tmp_path, [*TRADING, (4, 0.5, "LAL", 2)], 7) == [
        "Jump shot by A. Lal (Los Angeles Lakers), at the buzzer, the winner"
    ]


def test_a_run_is_told_at_its_end(tmp_path):
    run = [(2, left, "LAL", 3) for left in (400, 300, 200)]
    told = [
        reason
        for reason in reasons(tmp_path, sorted(TRADING + run, key=lambda p: (p[0], -p[1])), 200)
        if "run" in reason
    ]
    assert told == ["Three pointer by A. Lal (Los Angeles Lakers), capping an 11-0 run"]


def test_a_rout_has_nothing_that_must_be_kept(tmp_path):
    plays = [(q, left, "BOS", 2) for q in (1, 2, 3, 4) for left in (600, 300, 5)] + [(4, 3, "LAL", 2)]
    timeline = storyreel.analyse(saved(tmp_path / "g.json", nba_live(plays))).timeline
    assert not any(map(timeline.domain.need, timeline.events))


def test_a_late_penalty_that_wins_a_rugby_match_outlasts_the_tries(tmp_path):
    rows = ["10',Try,Hills", "11',Conversion,Hills", "30',Try,Vale", "79',Penalty,Vale"]
    (tmp_path / "Hills v Vale.csv").write_text("\n".join(["time,type,team", *rows]))
    plan = storyreel.cut(tmp_path / "Hills v Vale.csv", length=60, domain="rugby")
    assert (plan.title, [clip.reason for clip in plan.clips]) == (
        "Hills 7-8 Vale",
        ["Penalty goal by Vale, the winner"],
    )


def test_a_table_may_state_each_event_s_points(tmp_path):
    (tmp_path / "t.csv").write_text(
        "time,type,team,points\n10,basket,Hills,3\n50,basket,Vale,2\n90,foul,Vale,2\n"
    )
    assert storyreel.cut(tmp_path / "t.csv", domain="basketball").title == "Hills 3-2 Vale"


def test_a_favourite_s_baskets_fill_the_reel_and_not_the_misses(data):
    story = storyreel.analyse(data / "sports/basketball/live_0022000001.json.gz")
    liked = [
        clip.reason for clip in story.plan(Profile(players=("Curry",)), 90).clips if "S. Curry" in clip.reason
    ]
    assert len(liked) >= 5 and not any(reason.startswith(("Missed", "Turnover", "Foul")) for reason in liked)


def test_a_reel_of_one_player_is_all_theirs(data):
    plan = storyreel.cut(data / "sports/cricket/1384403.json.gz", length=120, only=["RG Sharma"])
    assert all("RG Sharma" in clip.reason for clip in plan.clips)
    assert sum(clip.reason.startswith("Six") for clip in plan.clips) >= 5


@pytest.mark.parametrize("name", FEEDS)
def test_real_games_keep_the_promises(data, name):
    rng, path = random.Random(name), data / f"{name}.json.gz"
    story = storyreel.analyse(path)
    players, teams, kinds = story.index.players, story.index.teams, story.index.types
    viewers = [
        Profile(),
        Profile(team=teams[0], players=(rng.choice(players),)),
        Profile(events=(rng.choice(kinds),), avoid=(rng.choice(players),)),
        Profile(prefer=(rng.choice(players),), avoid=(rng.choice(kinds).replace("_", " "),)),
    ]
    for viewer in viewers:
        for length in (15, 90, None):
            check(story, viewer, length)
    for only in (rng.choice(players), teams[1]):
        check(storyreel.analyse(path, only=[only]), Profile(), 60)
