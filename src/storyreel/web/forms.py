"""What the page may send, with the limits of each field."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from storyreel.core.time import LONGEST_TIME, Span

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Texts = Annotated[tuple[Text, ...], Field(max_length=100)]
Seconds = Annotated[float, Field(ge=-LONGEST_TIME, le=LONGEST_TIME)]
Number = Annotated[int, Field(ge=1, le=100)]


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Files(Form):
    files: Annotated[list[Annotated[str, StringConstraints(max_length=1024)]], Field(max_length=50)]


class SetUp(Form):
    kickoff: dict[Number, tuple[Number, Seconds]] = {}
    style: Text | None = None


class Taste(Form):
    """Fields that are left out stay as they are."""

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
