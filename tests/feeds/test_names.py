import pytest

from storyreel.domains import load_domain

resolve = load_domain("soccer").names.resolve


@pytest.mark.parametrize(
    ("wanted", "name"),
    [
        ("Mbappe", "Kylian Mbappé"),
        ("K. Mbappé", "Kylian Mbappe"),
        ("Manchester City", "Man City"),
        ("Man Utd", "Manchester United FC"),
        ("Brighton & Hove Albion", "Brighton and Hove Albion"),
        ("AFC Bournemouth", "Bournemouth"),
        ("Mueller", "Thomas Müller"),
        ("Odegaard", "Martin Ødegaard"),
        ("Heung-Min Son", "Son Heung-min"),
        ("Turkey", "Türkiye"),
        ("PSG", "Paris Saint-Germain"),
        ("Spurs", "Tottenham Hotspur"),
    ],
)
def test_spellings_that_match(wanted, name):
    assert resolve(wanted, [name, "Someone Else"]) == [name]


@pytest.mark.parametrize(
    ("wanted", "name"),
    [
        ("Manchester United", "Man City"),
        ("Manchester City", "Leicester City"),
        ("David Seaman", "David James"),
        ("AC Milan", "Inter Milan"),
    ],
)
def test_neighbours_that_do_not(wanted, name):
    assert resolve(wanted, [name]) == []
