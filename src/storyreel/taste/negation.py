"""Reading "no football" and "goals without replays" as things to avoid."""

import re
from dataclasses import replace

from storyreel.core.ontology import Domain
from storyreel.core.profile import Profile

_NEGATION = re.compile(
    r"(?:^|,?\s+(?:but|and|with)\s+|,\s*)(?:no|not|none of|nothing (?:about|on|of|with))\s+"
    r"|(?:^|,?\s+(?:but\s+)?)(?:without|except(?: for)?|(?:anything|everything) but)\s+"
    r"|^(?:never|don['’]?t|do not) (?:show|include|want)(?: me)?\s+"
    r"|^(?:avoid|skip|leave out)\s+",
    re.IGNORECASE,
)


def with_negations_avoided(profile: Profile, domain: Domain) -> tuple[Profile, list[str]]:
    """Return the profile with each negated part of `prefer` moved to `avoid`, and notes that say so."""

    def split(phrase: str) -> list[str]:
        # "No goal" and "no ball" are things that happen.
        parts = [phrase] if domain.is_label(phrase) else _NEGATION.split(phrase.strip())
        return [part.strip(" ,.!") for part in parts] if len(parts) > 1 else [phrase]

    wishes = list(map(split, profile.prefer))
    moved = [part for parts in wishes for part in parts[1:] if part]
    # To avoid "no football" is a slip for avoiding football.
    refused = [phrase if parts[0] else parts[-1] for phrase in profile.avoid for parts in [split(phrase)]]
    if not moved and tuple(refused) == profile.avoid:
        return profile, []
    prefer = tuple(dict.fromkeys(parts[0] for parts in wishes if parts[0]))
    notes = [f'"{part}" was taken as something to avoid.' for part in moved]
    return replace(profile, prefer=prefer, avoid=tuple(dict.fromkeys([*refused, *moved]))), notes
