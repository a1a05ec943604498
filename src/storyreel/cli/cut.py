"""`storyreel cut`."""

from itertools import count
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from storyreel.cli import options
from storyreel.cli.terminal import progress_bar, show_plan, write_outputs


def cut(
    inputs: Annotated[
        list[Path], Argument(metavar="INPUT...", help="A video or a feed; or a recording's files, in order.")
    ],
    events: options.Events = None,
    length: options.Length = None,
    profile: Annotated[Path | None, Option(metavar="FILE", help="A viewer's taste, in TOML.")] = None,
    prefer: Annotated[
        list[str] | None, Option(metavar="TEXT", help="Something to show more of, in plain words.")
    ] = None,
    avoid: Annotated[
        list[str] | None, Option(metavar="TEXT", help="Something to leave out, in plain words.")
    ] = None,
    kickoff: options.Kickoffs = None,
    output: options.Outputs = None,
    only: Annotated[str | None, Option(metavar="PLAYER", help="Show one person's involvement.")] = None,
    plotline: Annotated[
        str | None, Option(metavar="NAME", help="Dwell on one thread: controversy or skill.")
    ] = None,
    style: Annotated[
        str | None, Option(metavar="NAME", help="For a meeting: debate (the default) or minutes.")
    ] = None,
    method: options.Method = None,
    model: options.ModelFile = None,
    grouping: Annotated[
        str | None, Option(metavar="NAME", help="Group events in another way than the model's.")
    ] = None,
    windows: Annotated[
        str | None, Option(metavar="NAME", help="For the thesis's methods: padded or until_next.")
    ] = None,
    personalise: Annotated[
        str, Option(metavar="HOW", help="weights, or bias (the thesis's biased training set).")
    ] = "weights",
    domain: options.DomainName = None,
    mapping: Annotated[
        Path | None, Option(metavar="FILE", help="Borrow another domain's model through this mapping.")
    ] = None,
    lineup: Annotated[
        Path | None, Option(metavar="FILE", help="A provider's line-up file, if it is not beside the feed.")
    ] = None,
    results: options.Results = None,
    squads: options.Squads = None,
    encoder: options.Encoder = None,
    audio_track: options.AudioTrack = None,
) -> None:
    """Make one viewer's highlights. With no -o, a video's reel is written beside it."""
    from storyreel.api import cutting
    from storyreel.exports import check_output

    videos, _ = cutting.split_inputs(inputs, events)
    outputs = output or [_beside(video) for video in videos[:1]]
    for path in outputs:
        check_output(
            path, [file for file in (*inputs, events, profile, model) if file], has_video=bool(videos)
        )
    with progress_bar() as progress:
        plan = cutting.cut(
            inputs,
            events,
            length,
            profile,
            prefer or (),
            avoid or (),
            kickoff,
            method,
            model,
            domain=domain,
            mapping=mapping,
            lineup=lineup,
            results=results,
            squads=squads,
            grouping=grouping,
            windows=windows,
            plotline=plotline,
            style=style,
            only=only,
            personalise=personalise,
            encoder=encoder,
            audio_track=audio_track,
            progress=progress,
        )
    show_plan(plan)
    write_outputs(plan, outputs)


def _beside(video: Path) -> Path:
    """A name that the user did not choose never replaces a file."""
    names = (
        video.with_name(f"{video.stem}.reel{f'-{number}' if number > 1 else ''}.mp4") for number in count(1)
    )
    return next(name for name in names if not name.exists())
