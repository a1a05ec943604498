"""`storyreel demo`."""

from pathlib import Path

from storyreel.cli.run_options import takes_options
from storyreel.cli.terminal import progress_bar, show_plan, write_outputs
from storyreel.pipeline.options import FINISHING, Options


@takes_options(*FINISHING)
def demo(options: Options = Options()) -> None:
    """Film a short fictional match and cut it for two fans, in the current folder."""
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
    kickoffs = " ".join(f"--kickoff {period}={time:g}" for period, time in match.kickoff.items())
    print(
        f"\nNow edit {match.profiles[0]}, and cut your own:\n"
        f"  storyreel cut {match.video} --events {match.feed} {kickoffs} --profile {match.profiles[0]}\n"
        "Add --aspect 9:16 --captions --titles for a reel to post from a phone."
    )
