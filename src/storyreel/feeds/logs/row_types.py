"""What happened in a table's row: from its type and outcome, its ticks, or its words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from storyreel.core.event import COMMENTARY
from storyreel.core.ontology import Domain
from storyreel.core.time import parse_seconds
from storyreel.core.wording import class_name, listed
from storyreel.domains import bundled_names, load_domain
from storyreel.feeds.labels import choose_domain, domain_of_lines, label_notes
from storyreel.feeds.logs.columns import OUTCOME, TICK, TICKED, UNTICKED, sample_columns
from storyreel.feeds.logs.entry import THEM, Entry
from storyreel.feeds.logs.meaning import told, with_outcomes
from storyreel.feeds.logs.names import OTHER_SIDE
from storyreel.feeds.logs.people import read_line
from storyreel.feeds.logs.phrases import Vocabulary
from storyreel.feeds.match_clock import parse_period
from storyreel.storage.table import Row, Table

_LONGEST_LABEL = 4
_FEWEST_TO_TELL = 4
_LONGEST_CELL = 2000


def table_domain(table: Table, rows: Sequence[Row]) -> Domain:
    """Return the bundled domain that knows a table's types, or its words if they are not plain labels."""
    labels = {row["type"] for row in rows} - {""}
    by_labels = choose_domain(labels, None)[0]
    if _explains(by_labels, labels):
        return by_labels
    cells = dict.fromkeys(cell for column in sample_columns(table, rows).values() for cell in column)
    lines = [cell[:_LONGEST_CELL] for cell in cells if any(map(str.isalpha, cell))]
    context = " ".join([table.path.stem, *(title for _, title in table.titles())])
    by_words = domain_of_lines([*map(class_name, table.columns), *lines], context)
    if not labels or (by_labels.scoring and by_labels.signs):
        return by_labels if labels else by_words
    vocabulary = Vocabulary(by_words)
    known = sum(bool(told(label[:_LONGEST_CELL], vocabulary)) for label in labels)
    return (
        by_words if 2 * known >= len(labels) and (by_labels.scoring or not by_labels.classes) else by_labels
    )


def by_periods(table: Table, rows: Sequence[Row]) -> Domain | None:
    """Return a sport of over two periods that knows the types, if the rows fit inside its periods."""
    written = [row["period"] for row in rows if row["period"]]
    if len(set(written)) < 3 or any("half" in heading.lower() for heading in table.headings):
        return None
    try:
        periods = Counter(map(parse_period, written))
        if not periods[3] or max(periods) > 4 or periods[1] + periods[2] < _FEWEST_TO_TELL:
            return None
        longest = max(parse_seconds(row["time"]) for row in rows if row["time"])
    except ValueError:
        return None
    labels = {row["type"] for row in rows} - {""}
    for domain in map(load_domain, bundled_names()):
        if (
            _explains(domain, labels)
            and domain.regular_periods > 2
            and domain.periods[0] / 2 < longest <= domain.periods[0]
        ):
            return domain
    return None


def _explains(domain: Domain, labels: set[str]) -> bool:
    return bool(labels) and all(
        domain.classify(label)[0] in (*domain.classes, COMMENTARY) for label in labels
    )


class RowReader:
    """Reads rows, and remembers the types that it had to interpret or did not know.

    `is_documented` says that the table has the documented headings, so that each row must have a type.
    """

    def __init__(
        self, vocabulary: Vocabulary, teams: Sequence[str], columns: Sequence[str], is_documented: bool
    ) -> None:
        self._is_qualified = any(one == "points" or one.startswith((TICK, OUTCOME)) for one in columns)
        self._vocabulary, self._teams, self._is_documented = vocabulary, teams, is_documented
        self._domain = vocabulary.domain
        self._plain: dict[str, tuple[str, str | None]] = {}
        """The types seen so far that are a class's name or alias, and so need no interpreting."""
        self._interpreted: dict[str, str] = {}
        self._unknown: set[str] = set()
        self._known: set[str] = set()
        self._remarks = 0
        self._conceded: list[Entry] = []

    def entries(self, row: Row) -> list[Entry]:
        """Return the row's events, without their times."""
        cells = row.cells
        plain = None if self._is_qualified else self._plain.get(cells.get("type", ""))
        if plain:
            details = {"variant": plain[1]} if plain[1] else {}
            return [
                Entry(plain[0], cells.get("text", ""), 0, cells.get("team"), cells.get("player"), details)
            ]
        # Each is a class, and the player whose name stands for the tick, if one does.
        ticked = [
            (name.removeprefix(TICK), None if TICKED.fullmatch(cell) else cell)
            for name, cell in row.cells.items()
            if name.startswith(TICK) and not UNTICKED.fullmatch(cell)
        ]
        ticked.sort(key=lambda one: -self._domain.points(self._domain.classify(one[0])[0]))
        label, player = (row["type"], None) if row["type"] or not ticked else ticked.pop(0)
        if not label and self._is_documented:
            raise row.error("type is empty; name what happened, or delete the row")
        outcomes = [_outcome(cell) for name, cell in row.cells.items() if name.startswith(OUTCOME)]
        outcomes += ["missed"] * (row["points"] == "0" and self._domain.most_points > 0)
        outcomes += [kind for kind, name in ticked if not name]
        entries = self._typed(label, outcomes, row) if label else self._worded(row["text"])
        entries[0].player = player or row["player"] or entries[0].player
        if player and OTHER_SIDE.fullmatch(player.strip("()")):
            entries[0].player, entries[0].team = None, THEM
        entries += [Entry(self._domain.classify(kind)[0], player=name) for kind, name in ticked if name]
        for entry in entries if row["team"] else ():
            # A sheet that has one team in every row tells the other side's goals by their type.
            if entry.team != THEM or len(self._teams) > 1:
                self._conceded += [entry] * (entry.team == THEM)
                entry.team, entry.against = row["team"], False
        return entries

    def settle_conceded(self, entries: Iterable[Entry]) -> None:
        """Give `Goal against` to the other side where its team is the one that most other rows have."""
        if self._conceded:
            conceded = set(self._conceded)
            counts = Counter(one.team for one in entries if one.team and one not in conceded)
            for entry in conceded:
                entry.against = counts[entry.team or ""] > counts.total() / 2

    def found_events(self, entries: Iterable[Entry]) -> bool:
        """Return whether enough of the entries are events of the domain to call the table a log."""
        known = [entry.type in self._domain.classes for entry in entries]
        return any(known) and sum(known) >= 0.2 * len(known)

    def notes(self, domain_was_given: bool) -> list[str]:
        """Return notes on the types that were not plain labels."""
        notes = [*label_notes(self._unknown | self._known, self._domain, domain_was_given)]
        if self._interpreted:
            shown = [f"{label[:30]!r} as {kind}" for label, kind in self._interpreted.items()]
            notes.append(f"Types were read so: {listed(shown, 6, ', ')}.")
        if self._remarks:
            notes.append(f"{self._remarks} of the rows name no event, and are kept as commentary.")
        return notes

    def _typed(self, label: str, outcomes: list[str], row: Row) -> list[Entry]:
        kind, variant = self._domain.classify(label)
        if not kind and not self._vocabulary.find(label):
            raise row.error("type is empty; name what happened, or delete the row")
        entries = [Entry(kind, row["text"], details={"variant": variant} if variant else {})]
        is_plain = kind in self._domain.classes or kind == COMMENTARY
        if is_plain:
            self._plain[label] = kind, variant
        elif self._domain.scoring:
            worded = read_line(label[:_LONGEST_CELL], self._vocabulary, self._teams)
            if worded[0].type != COMMENTARY or len(label.split()) > _LONGEST_LABEL or worded[0].score:
                entries = [replace(worded[0], text=row["text"] or label), *worded[1:]]
                self._remarks += worded[0].type == COMMENTARY
        main = entries[0]
        if outcomes and main.type != COMMENTARY:
            before = (main.type, main.details.get("variant")) if main.type in self._domain.classes else None
            if (after := with_outcomes(label, before, outcomes, self._vocabulary)) and after != before:
                main.type, main.details = after[0], {"variant": after[1]} if after[1] else {}
                is_plain = True
        by_points = row["points"] and self._vocabulary.label(f"{row['points']} {self._domain.points_name}")
        if by_points and self._domain.points(main.type) and self._domain.is_a(by_points[0], main.type):
            main.type = by_points[0]
        if main.type in self._domain.classes:
            self._known.add(main.type)
            if not is_plain and len(label.split()) <= _LONGEST_LABEL:
                self._interpreted[label] = class_name(main.type) + " for the other side" * (main.team == THEM)
        elif main.type != COMMENTARY:
            self._unknown.add(label if main.type == kind else class_name(main.type))
        return entries

    def _worded(self, text: str) -> list[Entry]:
        entries = read_line(text[:_LONGEST_CELL], self._vocabulary, self._teams)
        self._remarks += entries[0].type == COMMENTARY and not entries[0].score
        return entries


def _outcome(cell: str) -> str:
    """Under a heading such as `Made?`, yes and no say whether it came off."""
    return (
        "made" if TICKED.fullmatch(cell) else "missed" if UNTICKED.fullmatch(cell) and cell != "-" else cell
    )
