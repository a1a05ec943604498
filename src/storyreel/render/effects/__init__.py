"""Changes to a clip's picture or sound, with a module for each."""

from collections.abc import Iterable, Mapping

from storyreel.core.errors import StoryreelError
from storyreel.core.registry import load_part
from storyreel.core.remedies import option
from storyreel.render.effects.base import Effect

EFFECTS = {
    "fade": "storyreel.render.effects.fade:Fade",
    "gain": "storyreel.render.effects.gain:Gain",
}


def effect_class(name: str) -> type[Effect]:
    """Return the class of the effect with this name."""
    return load_part(EFFECTS, name, "effect")


def parse_effects(given: Mapping[str, object] | Iterable[str]) -> dict[str, str]:
    """Return the settings by name in `{"gain": -6}` or `["gain=-6"]`, having checked each."""
    written = [given] if isinstance(given, str) else given
    pairs = written.items() if isinstance(written, Mapping) else (one.partition("=")[::2] for one in written)
    settings = {name.strip(): str(value).strip() for name, value in pairs}
    for name, value in settings.items():
        kind = effect_class(name)
        try:
            kind.parse(value)
        except ValueError as error:
            raise StoryreelError(f"{option('effect', {name: value})}: {error}") from None
    return settings
