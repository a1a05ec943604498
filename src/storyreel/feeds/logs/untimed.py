"""What a log says without a time: its title, the score at the break, and the result."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from storyreel.feeds.logs.entry import US, Entry
from storyreel.feeds.logs.layout import is_result
from storyreel.feeds.logs.names import side_word
from storyreel.feeds.logs.score_lines import FINAL, INTERVAL, NAME, find_fixture, find_score

_OPPONENT = re.compile(
    rf"(?:^|[,.!:] )(?i:(?:we )?(?:won|lost|drew)) \d+ ?[-–] ?\d+ (?:to|against|with|at) ({NAME})"
)


def stated_fixture(
    untimed: Sequence[str], timed: Iterable[str], known: Sequence[str] = ()
) -> tuple[str, ...]:
    """Return the home and away sides that a log's title or its score lines give, or nothing.

    Teams that are `known` from elsewhere are taken in the order in which any title names both.
    """
    for line in untimed[:5] if len(known) == 2 else ():
        if all(team in line for team in known) and "@" not in line:
            return tuple(sorted(known, key=line.index))
    title = next(filter(None, map(find_fixture, untimed[:5])), None)
    if title and all(title):
        return title
    results = [
        score.names for line in untimed if is_result(line) and (score := find_score(line)) and score.names
    ]
    running = [score for line in timed if (score := find_score(line))]
    counts = Counter(score.names for score in running if score.names and _is_dashed(score.span))
    # "Goal Rovers 1-0 Smith" looks like a fixture too, but such a pair does not keep coming back.
    if pairs := results or [pair for pair, count in counts.items() if 2 * count > len(running)]:
        return tuple(side_word(name) or name for name in pairs[0])
    if title:
        return tuple(side or US for side in title)
    opponents = (match[1].rstrip(".") for line in untimed if (match := _OPPONENT.search(line)))
    return next(((US, opponent) for opponent in opponents), ())


def with_results(timed: Sequence[Entry], untimed: Iterable[tuple[int, str]]) -> list[Entry]:
    """Return the timed entries oldest first, with an entry for each (line number, text) that states a score.

    A score stands where its line does, or at the end if it is a result or lies outside the timed lines.
    """
    forward = timed[0].line <= timed[-1].line
    entries = sorted(timed, key=lambda entry: (entry.period, entry.time))
    first, last = min(entry.line for entry in timed), max(entry.line for entry in timed)
    results = []
    for number, text in untimed:
        if not is_result(text) or not (score := find_score(text)):
            continue
        stated, final = Entry(text=text, line=number, score=score, timed=False), FINAL.search(text)
        at_break = (mark := INTERVAL.search(text)) and not (final and final.start() < mark.start())
        if first < number < last and (at_break or not final):
            earlier = [index for index, one in enumerate(entries) if (one.line < number) == forward]
            entries.insert(max(earlier, default=-1) + 1, stated)
        elif not at_break:
            results.append((bool(final), stated))
    return entries + [stated for _, stated in sorted(results, key=lambda result: result[0])]


def _is_dashed(span: tuple[int, int]) -> bool:
    """`Lee 9 Cole 4` in a timed line is more often two shirts than a score."""
    return span[1] - span[0] >= 3
