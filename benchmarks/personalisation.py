"""Over real tickers, each side's reel beside the neutral one: utility, coherence and goals kept."""

from collections import Counter

import numpy as np
from sources import DATA

import storyreel
from storyreel import Profile
from storyreel.evaluation.report import estimate, markdown_table
from storyreel.taste.weights import Taste

LIKED = ("goal", "shot", "save", "penalty", "assist")


def fans(timeline):
    """For each side: a fan of the team alone, and one who also likes its busiest player and attacks."""
    for team in timeline.teams:
        busiest = Counter(event.player for event in timeline.events if event.team == team and event.player)
        yield "team", Profile(team=team)
        yield (
            "team, player, events",
            Profile(team=team, players=(busiest.most_common(1)[0][0],), events=LIKED),
        )


def shown(plan):
    return {event for clip in plan.clips for event in clip.events}


def goal_minutes(events):
    return {(event.period, event.time) for event in events if event.type == "goal" and event.period < 5}


def main():
    results = {}
    for path in sorted((DATA / "tickers").glob("*/*")):
        story = storyreel.analyse(path)
        for minutes in (5, 10):
            neutral = story.plan(length=60 * minutes)
            for kind, fan in fans(story.timeline):
                personal = story.plan(fan, 60 * minutes)
                fitting = min(len(goal_minutes(story.timeline.events)), minutes)
                results.setdefault((path.parent.name, kind, minutes), []).append(
                    (
                        Taste(story.index, fan).utility(shown(neutral)),
                        personal.utility,
                        neutral.coherence,
                        personal.coherence,
                        max(fitting - len(goal_minutes(shown(personal))), 0),
                    )
                )
    rows = []
    for (source, kind, minutes), figures in results.items():
        before, after, was, now, lost = np.array(figures).T
        gain, change = estimate(after - before), estimate(now - was)
        rows.append(
            [
                source.upper(),
                kind,
                f"{minutes} min",
                f"{before.mean():.1f} to {after.mean():.1f} ({gain.low:+.1f} to {gain.high:+.1f})",
                f"{was.mean():.4f} to {now.mean():.4f} ({change.low:+.4f} to {change.high:+.4f})",
                f"{lost.sum():.0f}",
            ]
        )
    print(
        markdown_table(["Tickers", "Profile", "Length", "Utility", "Coherence", "Goals lost that fit"], rows)
    )


if __name__ == "__main__":
    main()
