"""From a ticker's stamps to periods and times."""

from collections.abc import Sequence

from storyreel.core.event import MINUTE
from storyreel.core.ontology import Domain
from storyreel.feeds.match_clock import LONGEST_ADDED_TIME, period_at
from storyreel.feeds.ticker.entries import Stamp
from storyreel.feeds.ticker.mention import Mention
from storyreel.feeds.ticker.opta_wording import SHOOT_OUT

StampedMentions = tuple[Stamp | None, list[Mention]]


def place(entries: Sequence[StampedMentions], domain: Domain) -> None:
    """Set each mention's period and time. `entries` are (stamp, mentions) pairs, oldest first."""
    last = _last_period(entries, domain)
    overruns = {
        closes: index
        for index, (stamp, mentions) in enumerate(entries)
        if stamp and (closes := mentions[0].closes) and _stamped_period(stamp, domain) > closes
    }
    period, time, precision = 1, 0.0, MINUTE
    reached, kicks = 1, 0
    for index, (stamp, mentions) in enumerate(entries):
        first = mentions[0]
        if any(one.type == "goal" and one.score and one.score.in_shoot_out for one in mentions):
            reached = SHOOT_OUT
        reached = max(reached, first.opens or 1)
        if reached == SHOOT_OUT:
            # Tickers give every kick of a shoot-out the same stamp, or none.
            kicks += any(one.type in ("penalty", "goal") for one in mentions)
            period, time, precision = SHOOT_OUT, max(kicks - 1, 0) * MINUTE, MINUTE
        elif first.opens:
            period, time, precision = first.opens, 0.0, 0.0
        elif stamp:
            period = min(_stamped_period(stamp, domain), last)
            period = min([period, *(closed for closed, until in overruns.items() if index <= until)])
            if period < reached and not stamp.added and stamp.clock >= domain.period_start(reached) - MINUTE:
                period = reached  # A change made in the break is stamped 45'.
            time = max(stamp.clock + stamp.added - domain.period_start(period), 0.0)
            precision = stamp.precision
        for mention in mentions:
            mention.period, mention.time, mention.precision = period, time, precision
        if first.closes:
            reached = max(reached, min(first.closes + 1, last))


def _stamped_period(stamp: Stamp, domain: Domain) -> int:
    """Return the period of a stamp. Added time counts with its period, so 45:00 (1:30) is in the first."""
    return period_at(stamp.clock - bool(stamp.added), domain)


def _last_period(entries: Sequence[StampedMentions], domain: Domain) -> int:
    """Return the match's last period. Without a sign of extra time, 93' is second-half added time."""
    full_time = domain.period_start(3)
    stamps = [stamp for stamp, _ in entries if stamp]
    latest = max((stamp.clock for stamp in stamps), default=0.0)
    extra_time = (
        any((mentions[0].opens or mentions[0].closes) in (3, 4) for _, mentions in entries)
        or latest >= full_time + LONGEST_ADDED_TIME
        or (latest > full_time and any(stamp.added and stamp.clock >= full_time - MINUTE for stamp in stamps))
    )
    return 4 if extra_time else 2
