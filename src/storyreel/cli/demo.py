"""`storyreel demo`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from storyreel.cli.run_options import takes_options
from storyreel.cli.terminal import progress_bar, show_plan, write_outputs
from storyreel.pipeline.options import FINISHING, Options

UNAIDED: dict[str, Any] = {"domain": "soccer", "aspect": "9:16", "captions": True, "titles": True}
UNAIDED_LENGTH = 20


@takes_options(*FINISHING)
def demo(options: Options = Options()) -> None:
    """Film a short fictional match in the current folder. Cut it for two fans, and with no feed."""
    from storyreel.demo import FANS, write_match
    from storyreel.pipeline.analysis import analyse

    options.require(has_feed=True, has_video=True)
    with progress_bar() as progress:
        match = write_match(Path(), progress)
        story = analyse(match.video, match.feed, options=options, kickoff=match.kickoff, progress=progress)
    print(f"Wrote {match.video}, a fictional match, and its ticker {match.feed}")
    for fan, profile in zip(FANS, match.profiles, strict=True):
        print(f"\n{fan.name} follows {fan.team} and has {fan.length:g} seconds ({profile}).")
        plan = story.plan(fan, outlook=False)
        show_plan(plan)
        write_outputs(plan, [profile.with_suffix(".mp4")])
    print("\nWith no ticker, the scoreboard and the crowd tell what happened. This reel is for a phone.")
    with progress_bar() as progress:
        story = analyse(match.video, options=replace(options, **UNAIDED | options.given), progress=progress)
    show_plan(plan := story.plan(length=UNAIDED_LENGTH, outlook=False))
    write_outputs(plan, [match.video.with_name(match.video.name.replace("match", "vertical"))])
    kickoffs = " ".join(f"--kickoff {period}={time:g}" for period, time in match.kickoff.items())
    print(
        f"\nNow edit {match.profiles[0]}, and cut your own:\n"
        f"  storyreel cut {match.video} --events {match.feed} {kickoffs} --profile {match.profiles[0]}"
    )
