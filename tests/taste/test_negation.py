import pytest

from storyreel import Profile
from storyreel.domains import load_domain
from storyreel.taste.negation import with_negations_avoided


@pytest.mark.parametrize(
    ("phrase", "prefer", "avoid"),
    [
        ("No football", (), ("football",)),
        ("don't show me fouls!", (), ("fouls",)),
        ("anything but slides", (), ("slides",)),
        ("the beach without people", ("the beach",), ("people",)),
        ("dogs, but not cats", ("dogs",), ("cats",)),
        ("no goal", ("no goal",), ()),
        ("a no-look pass", ("a no-look pass",), ()),
        ("Nottingham notes", ("Nottingham notes",), ()),
    ],
)
def test_a_plain_negation_is_avoided(phrase, prefer, avoid):
    profile, notes = with_negations_avoided(Profile(prefer=(phrase,)), load_domain("soccer"))
    assert (profile.prefer, profile.avoid, len(notes)) == (prefer, avoid, len(avoid))
