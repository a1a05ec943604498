"""Words that mean the same in any sport's notes, tables and tags."""

OPPONENT_WORDS = frozenset({"opp", "opps", "oppo", "opponent", "opponents", "opposition", "them", "their"})
FAILURE_WORDS = frozenset({"miss", "missed", "unsuccessful", "failed", "saved", "blocked", "wide"})
"""An attempt did not come off."""
RULING_WORDS = frozenset({"disallowed", "overturned", "annulled"})
"""A score was taken back."""


def any_of(terms: frozenset[str]) -> str:
    """Return a regular expression for any of the words."""
    return "|".join(sorted(terms, key=lambda term: (-len(term), term)))
