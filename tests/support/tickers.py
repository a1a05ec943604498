"""An invented match, as a ticker in ESPN's and the BBC's wording."""

from storyreel.feeds import read_feed

MATCH = """\
First Half begins.
9' Foul by Bea Cole (Wanderers).
9' Ann Lee (Rovers) wins a free kick in the attacking half.
10' Bea Cole (Wanderers) is shown the yellow card for a bad foul.
21' Corner, Rovers. Conceded by Eve Gray.
21' Attempt saved. Zoë Müller (Rovers) header from the centre of the box is saved in the top left corner. \
Assisted by Ann Lee with a cross following a corner.
45'+3' Goal! Rovers 1, Wanderers 0. Ann Lee (Rovers) left footed shot from outside the box to the bottom \
right corner. Assisted by Zoë Müller with a through ball.
45'+4' First Half ends, Rovers 1, Wanderers 0.
45' Second Half begins Rovers 1, Wanderers 0.
45' Substitution, Wanderers. Dot Frost replaces Eve Gray because of an injury.
47' Own Goal by Kim Hale, Rovers. Rovers 1, Wanderers 1.
60' Penalty Rovers. Ann Lee draws a foul in the penalty area.
60' Penalty conceded by Bea Cole (Wanderers) after a foul in the penalty area.
61' Second yellow card to Bea Cole (Wanderers) for a bad foul.
62' Goal! Rovers 2, Wanderers 1. Ann Lee (Rovers) converts the penalty with a right footed shot to the top \
left corner.
90'+5' Second Half ends, Rovers 2, Wanderers 1.
Match ends, Rovers 2, Wanderers 1.
"""


def read_ticker(folder, text, name="match.txt"):
    (folder / name).write_text(text, encoding="utf-8")
    return read_feed(folder / name)


def stamped_lines(text=MATCH):
    """Each line as its stamp, which may be empty, and its sentence."""
    return [line.split(" ", 1) if line[0].isdigit() else ["", line] for line in text.splitlines()]
