"""What the page may send, with the limits of each field."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, create_model

from storyreel.core.time import LONGEST_TIME, Span
from storyreel.pipeline.options import SPECS
from storyreel.web.workspace.folder import MOST_LISTED

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Name = Annotated[str, StringConstraints(max_length=1024)]
Texts = Annotated[tuple[Text, ...], Field(max_length=100)]
Seconds = Annotated[float, Field(ge=-LONGEST_TIME, le=LONGEST_TIME)]
Number = Annotated[int, Field(ge=1, le=100)]


class Form(BaseModel):
    """A request body that refuses unknown fields and numbers that are not finite."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


_OPTION_TYPES: dict[str, Any] = {
    "text": Text,
    "file": Name,
    "number": Number,
    "switch": bool,
    "list": Texts | Text,
}
_OPTIONS: dict[str, Any] = {name: (_OPTION_TYPES[spec.kind] | None, None) for name, spec in SPECS.items()}
_OPTIONS["kickoff"] = (dict[Number, tuple[Number, Seconds]], {})
SetUp = create_model("SetUp", __base__=Form, **_OPTIONS)
"""Options that are left out stay as they are, and null restores a default."""


class Files(Form):
    files: Annotated[list[Name], Field(max_length=MOST_LISTED)]
    options: SetUp | None = None  # type: ignore[valid-type]
    is_tagged: bool = False


class Look(Form):
    """Every request about a recording names its viewer, and the stamp of the recording that the page has."""

    viewer: Name = ""
    recording: Name = ""


class Opening(Look):
    again: bool = False
    """Analyse it again, as after a download that failed."""


class Change(Look):
    """A change also names the revision that it was asked of."""

    revision: Text


class Options(Change):
    options: SetUp  # type: ignore[valid-type]


class Taste(Change):
    """Fields that are left out stay as they are."""

    length: Annotated[float, Field(gt=0, le=LONGEST_TIME)] | None = None
    team: Text | None = None
    players: Texts = ()
    events: Texts = ()
    prefer: Texts = ()
    avoid: Texts = ()


class Naming(Change):
    name: Text


class Undoing(Change):
    step: Text | None = None


class OnMark(Change):
    mark: Text


class OnClip(Change):
    period: Number
    start: Seconds
    end: Seconds

    @property
    def span(self) -> Span:
        return Span(self.period, self.start, self.end)


class Trimming(OnClip):
    to: tuple[Seconds, Seconds]


class Cropping(OnClip):
    centre: Annotated[float, Field(ge=0, le=1)] | None


class Adding(Change):
    period: Number
    time: Seconds
    event: int | None = None


Words = dict[
    Literal["type", "team", "player", "text", "variant", "owner", "due"],
    Annotated[str, StringConstraints(strip_whitespace=True, max_length=5000)],
]


class OnEvent(Change):
    event: int


class Correcting(OnEvent):
    words: Words = Field(default_factory=dict)
    at: tuple[Number, Seconds] | None = None


class Tagging(Change):
    film: Annotated[int, Field(ge=0)]
    time: Seconds
    speed: Annotated[float, Field(ge=0, le=16)] = 0.0
    words: Words


class TypedSquad(Form):
    was: Text
    """The team's name until now."""
    team: Text
    lines: Annotated[str, StringConstraints(max_length=20_000)]


class Squads(Change):
    squads: tuple[TypedSquad, TypedSquad]


class Export(Change):
    suffix: Text


class Framing(Form):
    start: Seconds
    end: Seconds
    aspect: Annotated[float, Field(gt=0.1, lt=10)]


def given(form: BaseModel) -> dict[str, Any]:
    """Return the fields that the page sent, but for those that every change has."""
    return form.model_dump(mode="json", exclude_unset=True, exclude=set(Change.model_fields))
