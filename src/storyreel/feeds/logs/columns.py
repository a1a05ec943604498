"""What each column of a spreadsheet holds, by its heading and by its content."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from storyreel.core.names import words
from storyreel.core.wording import listed
from storyreel.feeds.logs.meaning import told
from storyreel.feeds.logs.names import looks_like_team, side_word
from storyreel.feeds.logs.phrases import Vocabulary
from storyreel.feeds.logs.score_lines import NAME
from storyreel.storage.table import Row, Table, find_table_by_rows

OUTCOME, TICK = "outcome:", "tick:"
"""Put before the name of a column that qualifies the type, and of one that is headed by a class."""
SIDE = "side:"
"""Put before the name of a team that heads a column of its events."""
TICKED = re.compile(r"[x✓✔☑✅1y]|yes|true|1[.,]0", re.I)
UNTICKED = re.compile(r"[0n-]|no|false|0[.,]0", re.I)
MATCH_COLUMN = re.compile(r"(?:date|opponents?|opposition|vs?|match|game|fixture)(?:_(?:id|no|date|name))?")
_SAMPLE = 500
_TIME = re.compile(
    r"(?:\d{1,4}[/.-]\d\d?[/.-]\d{1,4}[ T,]+)?\d{1,3}(?::\d\d){1,3}(?:[.,;]\d+)?(?: ?[ap]m)?|"
    r"\d{1,3} ?['’′]?(?: ?\+ ?\d\d?)? ?['’′]|\d{1,3}\+\d\d?|\d+ ?m(?:ins?)?(?: ?\d+ ?s)?",
    re.I,
)
_NUMBER = re.compile(r"\d{1,6}(?:[.,]\d*)?")
_SCORE = re.compile(r"\d{1,3} ?[-–] ?\d{1,3}|\d\d?:\d")
_PERIOD = re.compile(
    r"(?i)[hpq]?\d(?:st|nd|rd|th)?(?: ?(?:h|half|period|quarter))?|(?:first|second)(?: half)?|ot|et"
)
_ADDED = re.compile(r"\+?\d\d?(?:\.0)?'?")
_NAME = re.compile(rf"{NAME}(?:, {NAME})*")
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[/.]\d\d?[/.]\d{2,4}|\d\d?[ -][A-Za-z]{3}|[A-Za-z]{3}[ -]\d\d")
_HEADINGS = {
    "added": words("added extra stoppage injury additional plus"),
    "second": words("second seconds sec secs"),
    "minute": words("minute minutes min mins minuto minuut minuta"),
    "period": words("period half quarter qtr per prd q innings halbzeit periodo"),
    "end": words("end stop out to"),
    "time": words("time when clock timecode timestamp start zeit tiempo tempo temps tijd at"),
    "score": words("score scoreline result stand spielstand marcador"),
    "points": words("points pts"),
    "outcome": words(
        "outcome result detail details subtype class qualifier made success successful card strength"
    ),
    "team": words(
        "team side club squad participant competitor contestant mannschaft verein equipo equipe squadra"
    ),
    "player": words("player who name scorer athlete batter batsman by spieler jugador joueur giocatore"),
    "type": words("type what event action incident play category code tag happened ereignis aktion evento"),
    "text": words("text description note notes comment comments remark remarks commentary"),
}
_OF_ANOTHER = frozenset(words("id assist assisted opponent opposing other off home away no number"))
_PLACES = frozenset(words("left right centre center head foot l r"))
_DOCUMENTED = frozenset(words("time minute type period end team player text confidence group"))
_SHOWN_AS = {
    "at_home": "home or away",
    "added": "added time",
    "text": "description",
    "type": "event",
    "tick": "an event of that name",
    "side": "that side's events",
}


def find_by_content(path: Path, text: str, aliases: Mapping[str, str]) -> Table | None:
    """Return the table whose rows have a time in one cell, under any headings or none."""

    def is_data(cells: Sequence[str]) -> bool:
        return any(map(_is_time, cells)) and sum(map(bool, cells)) > 1

    return find_table_by_rows(path, text, is_data, aliases)


def sample_columns(table: Table, rows: Sequence[Row]) -> dict[str, list[str]]:
    """Return each column's filled cells in the first rows, without the rows that hold a lone remark."""
    sample = [row.cells for row in rows[:_SAMPLE] if len(row.cells) > 1]
    return {name: [cells[name] for cells in sample if name in cells] for name in table.columns if name}


def assign_roles(table: Table, rows: Sequence[Row], vocabulary: Vocabulary) -> tuple[Table, list[str]]:
    """Return the table with its columns named for what they hold, and notes on how they were read."""
    columns = _Columns(table, rows, vocabulary)
    if vocabulary.domain.scoring or columns.is_foreign:
        columns.claim_times()
        columns.claim_scores()
        columns.claim_sides()
        columns.claim_events()
        columns.claim_people()
    roles = columns.roles
    renamed = (roles.get(one, f"{one}_column" if one in roles.values() else one) for one in table.columns)
    return replace(table, columns=tuple(renamed)), columns.notes()


class _Columns:
    """A table's columns and the roles that they have so far. Each role goes to the first column that fits."""

    def __init__(self, table: Table, rows: Sequence[Row], vocabulary: Vocabulary) -> None:
        self._table, self._vocabulary, self._cells = table, vocabulary, sample_columns(table, rows)
        self._rows = [row.cells for row in rows[:_SAMPLE]]
        self.roles = {one: one for one in self._cells if one in (*_DOCUMENTED, "home_team", "away_team")}
        self.is_foreign = not (self._has("type") and self._has("time", "minute"))
        """Without the documented headings, content counts for more."""

    def claim_times(self) -> None:
        self._by_heading("period", _PERIOD.fullmatch)
        self._by_heading("added", _ADDED.fullmatch)
        if not self._has("time"):
            self._by_heading("minute", _is_time)
            if self._has("minute"):
                self._by_heading("second", _NUMBER.fullmatch)
        if not self.is_foreign:
            return
        self._by_heading("end", _is_time)
        self._claim("time", lambda one: "video" in one and self._mostly(one, _is_time))
        self._by_heading("time", _is_time)
        if not self._has("time", "minute"):
            self._claim("time", lambda one: self._mostly(one, _TIME.fullmatch, 0.5))
            self._claim("time", lambda one: self._is_headed(one, "second") and self._mostly(one, _is_time))
        self._claim("period", lambda one: self._mostly(one, _PERIOD.fullmatch, 1) and self._is_words(one))
        self._claim("period", self._restarts_clock)
        if not self._table.has_headings:
            self._claim("period", lambda one: list(dict.fromkeys(self._cells[one])) == ["1", "2"])
            self._claim("time", lambda one: _may_be_times(self._cells[one]))
        elif not self._has("time"):
            self._claim("minute", lambda one: "minut" in one and self._mostly(one, _is_time))

    def claim_scores(self) -> None:
        for side in ("home", "away"):
            headings = {side, f"{side}_score", f"{side}_goals", f"{side}_points", f"score_{side}"}
            for one in self._free():
                if one in headings and self._mostly(one, str.isdecimal, 1):
                    self.roles[one] = f"{side}_points"
                elif one == side and len(set(self._cells[one])) == 1 and not self._has(f"{side}_team"):
                    self.roles[one] = f"{side}_team"
        self._by_heading("score", _SCORE.fullmatch)
        self._claim("score", lambda one: self.is_foreign and self._mostly(one, _SCORE.fullmatch))
        self._by_heading("points", str.isdecimal)

    def claim_sides(self) -> None:
        """Find a column for each side, headed by its name, that says what that side did."""
        free = [one for one in self._free() if not any(self._is_headed(one, role) for role in _HEADINGS)]
        telling = [one for one in free if self._mostly(one, lambda cell: told(cell, self._vocabulary), 0.5)]
        if (
            self.is_foreign
            and self._table.has_headings
            and len(telling) == 2
            and not self._has("type", "team")
        ):
            shared = sum(all(one in cells for one in telling) for cells in self._rows)
            if 2 * shared < len(self._rows):
                headings = dict(zip(self._table.columns, self._table.headings, strict=False))
                self.roles |= {one: SIDE + headings[one].strip() for one in telling}

    def claim_events(self) -> None:
        for one in self._free():
            label = one.removeprefix("is_")
            if self._vocabulary.label(label) and self._mostly(one, _is_yes_or_no, 1):
                self.roles[one] = TICK + label
        self._claim("type", lambda one: self._says_what(one) and self._is_words(one))
        if not self._has_ticks():
            self._claim("type", lambda one: self._is_labels(one) and not self._is_headed(one, "outcome"))
        for one in [] if self._has("type") else self._free():
            # A score sheet has a column for each class, with the player's name in it.
            label = (
                re.fullmatch("(?:goal_?)?scorers?|scored_by", one) and self._vocabulary.plain_score
            ) or one
            if self._vocabulary.label(label) and self._mostly(one, _NAME.search):
                self.roles[one] = TICK + label
        if not self._has_ticks():
            self._claim("type", self._is_labels)
        for one in self._free():
            qualifies = self._is_headed(one, "outcome") or self._says_what(one) or self._holds_scores(one)
            if qualifies and (self._is_words(one) or self._mostly(one, _is_yes_or_no, 1)):
                self.roles[one] = OUTCOME + one
        self._claim("text", lambda one: self.is_foreign and self._is_headed(one, "text"))
        if not self._has("type") and not self._has_ticks():
            self._claim("text", lambda one: self._mostly(one, lambda cell: told(cell, self._vocabulary), 0.3))

    def claim_people(self) -> None:
        def is_side(cell: str) -> bool:
            return bool(side_word(cell)) or looks_like_team(cell, self._vocabulary)

        self._claim("at_home", lambda one: one in ("home", "is_home") and self._mostly(one, _is_yes_or_no, 1))
        self._claim("team", lambda one: self._is_headed(one, "team") and self._sides(one))
        self._claim("team", lambda one: self._sides(one) == 2 and self._mostly(one, is_side, 0.3))
        self._claim("player", lambda one: one.startswith("player") and self._is_headed(one, "player"))
        self._claim("player", lambda one: self._is_headed(one, "player") and not self._is_headed(one, "team"))
        if not self.is_foreign:
            return
        named = [one for one in self._free() if self._mostly(one, _NAME.fullmatch) and self._sides(one) > 1]
        named = [one for one in named if not MATCH_COLUMN.fullmatch(one)]
        if len(named) > 1 or self._has("player") or self._has_ticks():
            self._claim("team", lambda one: one in named and len(self._cells[one]) > self._sides(one) == 2)
        self._claim("player", lambda one: one in named)

    def notes(self) -> list[str]:
        """Return a note on the columns that were not read as they are headed, and one on spoilt scores."""
        table, notes = self._table, []
        shown = {
            column: repr(heading.strip()[:30]) if table.has_headings else f"column {number}"
            for number, (column, heading) in enumerate(zip(table.columns, table.headings, strict=False), 1)
        }
        read = [
            f"{shown[one]} as {_SHOWN_AS.get(kind := role.partition(':')[0], kind.replace('_', ' '))}"
            for one in self._cells
            if (role := self.roles.get(one, one)) != one
        ]
        if read:
            rest = listed([shown[one] for one in self._free()], 10, ", ")
            notes.append(
                f"Columns were read so: {', '.join(read)}." + f" Kept as details: {rest}." * bool(rest)
            )
        return notes + [
            f"The spreadsheet turned scores under {shown[one]} into dates, so they cannot be checked."
            for one in self._cells
            if "score" in one and self._mostly(one, _DATE.fullmatch, 0.1)
        ]

    def _claim(self, role: str, fits: Callable[[str], object]) -> None:
        if not self._has(role) and (found := next(filter(fits, self._free()), None)):
            self.roles[found] = role

    def _by_heading(self, role: str, test: Callable[[str], object]) -> None:
        self._claim(role, lambda one: self._is_headed(one, role) and self._mostly(one, test))

    def _free(self) -> list[str]:
        return [one for one, cells in self._cells.items() if cells and one not in self.roles]

    def _has(self, *roles: str) -> bool:
        return not set(roles).isdisjoint(self.roles.values())

    def _has_ticks(self) -> bool:
        return any(role.startswith(TICK) for role in self.roles.values())

    def _mostly(self, column: str, test: Callable[[str], object], share: float = 0.8) -> bool:
        cells = self._cells[column]
        return bool(cells) and sum(bool(test(cell)) for cell in cells) >= share * len(cells)

    def _restarts_clock(self, column: str) -> bool:
        """Return whether a column counts up from 1, and the time goes back only where it does."""
        time = next((one for one, role in self.roles.items() if role == "time"), "")
        rows = [(cells.get(column, ""), cells[time]) for cells in self._rows if ":" in cells.get(time, "")]
        numbers = [number for number, _ in rows]
        if numbers[:1] != ["1"] or numbers != sorted(numbers) or not set(numbers) <= set("12345"):
            return False
        falls = [one != other for (one, a), (other, b) in pairwise(rows) if b.zfill(8) < a.zfill(8)]
        return bool(falls) and all(falls)

    def _is_headed(self, column: str, role: str) -> bool:
        said = set(column.split("_"))
        rest = said - set(_HEADINGS[role])
        return rest != said and rest.isdisjoint(_OF_ANOTHER) and len(rest) <= (3 if self.is_foreign else 1)

    def _says_what(self, column: str) -> bool:
        return self._is_headed(column, "type") and not re.search("player|who|team", column)

    def _holds_scores(self, column: str) -> bool:
        """Return whether a column beside the type, under any heading, says that some rows scored."""
        if not (self.is_foreign and self._has("type")) or self._is_headed(column, "text"):
            return False
        named = filter(None, map(self._vocabulary.label, set(self._cells[column])))
        return any(self._vocabulary.domain.points(kind) for kind, _ in named)

    def _is_words(self, column: str) -> bool:
        return not self._mostly(column, _is_time, 0.5)

    def _is_labels(self, column: str) -> bool:
        # A team may be called Reds.
        if self._is_headed(column, "team") and not self._is_headed(column, "type"):
            return False
        return self._is_words(column) and self._mostly(column, self._vocabulary.label, 0.5)

    def _sides(self, column: str) -> int:
        """Return how many names a column has, or 0 if it holds numbers, classes, ticks or places."""
        is_places = self._mostly(column, lambda cell: _PLACES.intersection(words(cell)), 0.5)
        if (
            is_places
            or self._is_labels(column)
            or self._mostly(column, _is_yes_or_no)
            or not self._is_words(column)
        ):
            return 0
        return len({words(cell) for cell in self._cells[column]})


def _is_time(cell: str) -> bool:
    return bool(_TIME.fullmatch(cell) or _NUMBER.fullmatch(cell))


def _is_yes_or_no(cell: str) -> bool:
    return bool(TICKED.fullmatch(cell) or UNTICKED.fullmatch(cell))


def _may_be_times(cells: list[str]) -> bool:
    """Return whether a column is of numbers in order that are neither periods nor a count of the rows."""
    if not all(map(_is_time, cells)):
        return False
    numbers = [int(re.split(r"\D", cell)[0]) for cell in cells]
    return numbers in (sorted(numbers), sorted(numbers, reverse=True)) and max(numbers) > max(len(numbers), 5)
