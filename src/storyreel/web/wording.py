"""Options in messages, named as the page labels their controls."""

from collections.abc import Mapping

from storyreel.pipeline.options import SPECS

_OTHER_CONTROLS = {
    "events": "a feed",
    "video": "the video",
    "domain": "“It is”",
    "prefer": "“More of”",
    "avoid": "“None of”",
}


def as_control(name: str, value: object) -> str:
    """Return the words for an option in a message, using the label of its control."""
    control = _OTHER_CONTROLS.get(name) or f"“{SPECS[name].label if name in SPECS else name}”"
    if isinstance(value, Mapping):
        value = ", ".join(f"period {key}" + f" at {each}" * (each != "TIME") for key, each in value.items())
    return control if value is None else f"{control} ({value})"
