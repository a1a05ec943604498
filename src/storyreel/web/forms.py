"""What the page may send, with the limits of each field."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, create_model

from storyreel.core.time import LONGEST_TIME, Span
from storyreel.pipeline.options import SPECS

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Texts = Annotated[tuple[Text, ...], Field(max_length=100)]
Seconds = Annotated[float, Field(ge=-LONGEST_TIME, le=LONGEST_TIME)]
Number = Annotated[int, Field(ge=1, le=100)]


class Form(BaseModel):
    """A request body that refuses unknown fields and numbers that are not finite."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Files(Form):
    files: Annotated[list[Annotated[str, StringConstraints(max_length=1024)]], Field(max_length=50)]


_OPTION_TYPES: dict[str, Any] = {
    "text": Text,
    "file": Annotated[str, StringConstraints(max_length=1024)],
    "number": Number,
    "switch": bool,
    "list": Texts | Text,
}
_OPTIONS: dict[str, Any] = {name: (_OPTION_TYPES[spec.kind] | None, None) for name, spec in SPECS.items()}
_OPTIONS["kickoff"] = (dict[Number, tuple[Number, Seconds]], {})
SetUp = create_model("SetUp", __base__=Form, **_OPTIONS)
"""Options that are left out stay as they are, and null restores a default."""


class Taste(Form):
    """Changes to a profile. Fields that are left out stay as they are."""

    length: Annotated[float, Field(gt=0, le=LONGEST_TIME)] | None = None
    team: Text | None = None
    players: Texts = ()
    events: Texts = ()
    prefer: Texts = ()
    avoid: Texts = ()


class Viewer(Form):
    name: Text


class Moment(Form):
    period: Number
    start: Seconds
    end: Seconds

    @property
    def span(self) -> Span:
        return Span(self.period, self.start, self.end)


class Marking(Moment):
    kind: Literal["keep", "drop", "release"]


class Trimming(Moment):
    to: tuple[Seconds, Seconds]


class Export(Form):
    suffix: Text
    digest: Text


def given(form: BaseModel) -> dict[str, Any]:
    """Return the fields that the page sent."""
    return form.model_dump(exclude_unset=True)
