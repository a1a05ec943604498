"""Every choice of a run, in one object that each front fills."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from storyreel.core.errors import StoryreelError
from storyreel.core.kickoff import Anchor, Kickoff, parse_kickoff
from storyreel.core.plan import FILE_EFFECTS
from storyreel.core.remedies import option
from storyreel.core.speech import SPEECH_MODELS

if TYPE_CHECKING:
    from storyreel.core.ontology import Domain

File = str | Path
PERSONALISATIONS = ("weights", "bias")
FINISHING = ("aspect", "captions", "titles", "heading", *FILE_EFFECTS)
"""The options that make a reel ready to post."""
CODING = ("keep_codec", "reencode")
"""The options that choose how a reel's picture is encoded."""


class Spec(NamedTuple):
    """What a front needs in order to offer an option."""

    label: str
    metavar: str
    help: str
    kind: Literal["text", "file", "number", "list", "switch"] = "text"
    needs: Literal["feed", "video", "both", ""] = "feed"
    """The input without which it cannot apply."""
    names: Callable[[], Collection[str]] = tuple
    """Returns the values of a file option that name something built in, rather than a file."""

    def is_path(self, value: object) -> bool:
        return self.kind == "file" and not (isinstance(value, str | Path) and str(value) in self.names())


def _bundled_domains() -> list[str]:
    from storyreel.domains import bundled_names

    return bundled_names()


def _offered(*spec: Any, default: Any = None, **more: Any) -> Any:
    return field(default=default, metadata={"spec": Spec(*spec, **more)})


@dataclass(frozen=True)
class Options:
    """A field here is a keyword of `analyse`, a flag of `cut` and `batch`, and a control in the web app."""

    kickoff: Kickoff | None = _offered(
        "Kick-offs",
        "PERIOD=TIME",
        "The video time at which a period starts: 1=12:34. With several files: 2=2@0:35.",
        kind="list",
        needs="both",
    )
    transcript: File | None = _offered(
        "Transcript",
        "FILE",
        "What is said in the recording, so that it need not be listened to.",
        kind="file",
        needs="",
    )
    only: str | Iterable[str] | None = _offered(
        "Only", "NAME", "Show just this person or team. There may be several.", kind="list"
    )
    plotline: str | None = _offered("Plotline", "NAME", "Dwell on one thread: controversy or skill.")
    style: str | None = _offered("Style", "NAME", "For a meeting: debate (the default) or minutes.")
    method: str | None = _offered(
        "Method", "NAME", "editor (the default), markov, cbr, kmeans, multiranker or rarity.", needs=""
    )
    model: File | None = _offered("Model", "FILE", "A model that you have trained.", kind="file", needs="")
    spotter: File | None = _offered(
        "Spotter", "FILE", "A model of commentary that you have trained.", kind="file"
    )
    grouping: str | None = _offered("Grouping", "NAME", "Group events in another way than the model's.")
    windows: str | None = _offered("Windows", "NAME", "For the thesis's methods: padded or until_next.")
    personalise: str = _offered(
        "Personalise", "HOW", "weights, or bias (the thesis's biased training set).", default="weights"
    )
    domain: "File | Domain | None" = _offered(
        "Domain",
        "FILE",
        "A domain file or OWL ontology, or soccer, meeting or video.",
        kind="file",
        needs="",
        names=_bundled_domains,
    )
    mapping: File | None = _offered(
        "Mapping", "FILE", "Borrow another domain's model through this mapping.", kind="file"
    )
    lineup: File | None = _offered(
        "Line-up", "FILE", "A provider's line-up file. With no feed, a CSV of player and team.", kind="file"
    )
    results: File | None = _offered(
        "Results", "CSV", "League results, for the table before the match.", kind="file"
    )
    squads: File | None = _offered("Squads", "CSV", "Players and their importance.", kind="file")
    encoder: File | None = _offered(
        "Encoder",
        "FOLDER",
        "A local copy of the SigLIP model, in place of the download.",
        kind="file",
        needs="video",
    )
    speech_model: File | None = _offered(
        "Speech model",
        "SIZE",
        "The size of Whisper (tiny, base, small, medium or large-v3-turbo; base by default), or a folder.",
        kind="file",
        needs="video",
        names=SPEECH_MODELS.keys,
    )
    audio_track: int | None = _offered(
        "Sound track",
        "N",
        "The sound track to use, from 1, in place of the default one.",
        kind="number",
        needs="",
    )
    effect: Mapping[str, str] | Iterable[str] | None = _offered(
        "Effects",
        "NAME=VALUE",
        "Change each clip when it is rendered: gain=DECIBELS or fade=SECONDS.",
        kind="list",
        needs="",
    )
    aspect: str | None = _offered(
        "Shape", "W:H", "9:16, 4:5, 1:1 or 16:9, with a crop that follows the subject; or source.", needs=""
    )
    captions: bool | None = _offered(
        "Captions", "", "Put the words or the events on the picture.", kind="switch", needs=""
    )
    titles: bool | None = _offered(
        "Titles", "", "Add an opening card, the running score and the result.", kind="switch", needs=""
    )
    heading: str | None = _offered(
        "Heading", "TEXT", "The words of the opening card. It turns titles on.", needs=""
    )
    logo: File | None = _offered("Logo", "FILE", "A picture to show in a corner.", kind="file", needs="")
    music: File | None = _offered(
        "Music", "FILE", "Music, which is turned down under speech.", kind="file", needs=""
    )
    brand: File | None = _offered(
        "Brand", "FILE", "A club's colours, font and logo, in TOML.", kind="file", needs=""
    )
    keep_codec: bool | None = _offered(
        "Keep HEVC",
        "",
        "Copy HEVC as it is, with its HDR, which is much faster. Not every player takes it.",
        kind="switch",
        needs="",
    )
    reencode: bool | None = _offered(
        "Encode it all",
        "",
        "Encode every frame afresh, for a player that fails at joins.",
        kind="switch",
        needs="",
    )

    def __post_init__(self) -> None:
        object.__setattr__(self, "kickoff", self.anchors or None)
        object.__setattr__(self, "only", self.followed or None)
        object.__setattr__(self, "effect", self._clip_effects or None)
        for name in ("captions", "titles", *CODING):
            if not isinstance(getattr(self, name), bool | None):
                raise StoryreelError(f"{option(name)} is on or off, not {getattr(self, name)!r}")
        if self.aspect:
            from storyreel.render.finish import Finish

            Finish.of({"aspect": self.aspect})
        if self.personalise not in PERSONALISATIONS:
            choices = " or ".join(PERSONALISATIONS)
            raise StoryreelError(f"{option('personalise')} is {choices}, not {self.personalise!r}")
        if self.audio_track is not None and (type(self.audio_track) is not int or self.audio_track < 1):
            raise StoryreelError(
                f"{option('audio_track')} is a whole number from 1, not {self.audio_track!r}"
            )

    @property
    def anchors(self) -> dict[int, Anchor]:
        return parse_kickoff(self.kickoff)

    @property
    def followed(self) -> list[str]:
        names = [self.only] if isinstance(self.only, str) else self.only or ()
        return [name.strip() for name in names if name.strip()]

    @property
    def effects(self) -> dict[str, str]:
        """All that these options ask of rendering, as a plan keeps it."""
        effects = self._clip_effects
        for name in (*FINISHING, *CODING):
            value = getattr(self, name)
            if isinstance(value, bool):
                effects[name] = "on" if value else "off"
            elif value:
                effects[name] = str(Path(value).absolute()) if name in FILE_EFFECTS else value
        return effects

    @property
    def _clip_effects(self) -> dict[str, str]:
        if not self.effect:
            return {}
        from storyreel.render.effects import parse_effects

        return parse_effects(self.effect)

    @property
    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        values = ((each.name, getattr(self, each.name), each.default) for each in fields(self))
        return {name: value for name, value, default in values if value and value != default}

    @property
    def files(self) -> list[Path]:
        """The files and folders that the options name."""
        named = (value for name, value in self.given.items() if SPECS[name].is_path(value))
        return [Path(file) for file in named if isinstance(file, str | Path) and Path(file).exists()]

    def require(self, has_feed: bool, has_video: bool) -> None:
        """Refuse an option that cannot apply to these inputs, or whose file cannot be used."""
        # A transcript has the recording's times, so kick-offs can be placed in it.
        has_times = {"video": has_video, "both": has_video or bool(self.transcript)}
        for name in self.given:
            if SPECS[name].needs in ("feed", "both") and not has_feed:
                raise needs_feed(name)
            if not has_times.get(SPECS[name].needs, True):
                raise StoryreelError(f"{option(name)} needs a video: add one, or leave it out")
        if self.given.keys() & FILE_EFFECTS:
            from storyreel.render.finish import Finish

            Finish.of(self.effects)  # A wrong file should not wait until the analysis is over.

    def to_data(self) -> dict[str, Any]:
        """Return the options that were given, as values that JSON can hold."""
        return {name: _plain(value) for name, value in self.given.items()}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        """Return the options that `to_data` wrote."""
        from storyreel.storage.domain_file import domain_from_data
        from storyreel.storage.files import validated

        if unknown := data.keys() - SPECS.keys():
            raise StoryreelError(f"there is no option {min(unknown)!r}: choose among {', '.join(SPECS)}")
        stored = dict[str, str | bool | int | list[str] | dict[Any, Any] | None]
        values: dict[str, Any] = validated(stored, dict(data), Path("options"))
        if isinstance(values.get("domain"), dict):
            values["domain"] = domain_from_data(values["domain"], Path("options"))
        return cls(**values)


SPECS: dict[str, Spec] = {each.name: each.metadata["spec"] for each in fields(Options)}


def needs_feed(name: str) -> StoryreelError:
    return StoryreelError(f"{option(name)} needs a feed of events: add {option('events')}, or leave it out")


def _plain(value: Any) -> Any:
    return asdict(value) if is_dataclass(type(value)) else str(value) if isinstance(value, Path) else value
