"""Nested ways to show a thread of talk, none of which shows a reply without what it answers."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.episode import Group, Window
from storyreel.core.ontology import SHORTEST_CLIP
from storyreel.core.time import Span, merge_spans
from storyreel.ranking.spoken.references import antecedents, continuation, points_back
from storyreel.ranking.spoken.signals import Utterances

Needs = dict[int, list[int]]
"""What each utterance brings with it, by index."""

SURE_ANSWER = 0.6
"""A question brings its first answer, if it is this surely one."""
STRAY_REPLY = 1.0
"""What a window loses for each reply in it that answers something outside it, in seconds of sure worth."""
MOST_WINDOWS = 10
MOST_CANDIDATES = 24
EDGE = 0.1
NEAR = 1.0
"""Selection joins clips this close, so the gap has to be paid for."""


def whole_exchanges(group: Group, talk: Utterances) -> Needs:
    """A reply brings what it answers, and a proposal that was supported or decided brings its opposition.

    The proposal brings it, and not just the support, since an "I agree" often overlaps the proposal itself.
    """
    speakers = {event.index: event.player for event in group}
    needs = {
        event.index: [cause for cause in talk.causes[event.index] if cause in speakers] for event in group
    }
    # A proposal runs over several sentences, and the two sides may each answer a different one.
    opposition: dict[str | None, list[int]] = defaultdict(list)
    backed, answered = set(), set()
    for event in group:
        for cause in needs[event.index]:
            if event.type == "oppose":
                opposition[speakers[cause]].append(event.index)
            elif event.type == "answer" and cause not in answered and event.confidence >= SURE_ANSWER:
                answered.add(cause)
                needs[cause].append(event.index)
            elif event.type in ("support", "decision"):
                backed.add(cause)
    for cause in backed:
        needs[cause] += opposition[speakers[cause]]
    return needs


def outcomes_alone(rows: Iterable[int], talk: Utterances) -> Needs:
    """Minutes take no side, so only an outcome brings anything: its proposal and its reason."""
    return {row: list(talk.causes[row]) if talk.events[row].type == "decision" else [] for row in rows}


def with_context(needs: Needs, talk: Utterances, is_brief: bool) -> Needs:
    """An outcome also brings its own end. In a brief cut, "it" or "that" brings what it refers to.

    A person who types a meeting up has done both already.
    """

    def context(row: int) -> list[int]:
        event = talk.events[row]
        if event.confidence == 1:
            return []
        if event.type == "decision":
            return continuation(talk, row)
        return antecedents(talk, row) if is_brief and not needs[row] and points_back(event.text, 1) else []

    return {row: [*brought, *context(row)] for row, brought in needs.items()}


def closure(start: int, needs: Needs) -> set[int]:
    found, waiting = {start}, [start]
    while waiting:
        fresh = set(needs.get(waiting.pop(), ())) - found
        found |= fresh
        waiting += fresh
    return found


class Stretches:
    """The time that shows each utterance, given what each is worth."""

    def __init__(self, talk: Utterances, values: Floats, is_brief: bool) -> None:
        self._talk, self._values, self._is_brief = talk, values, is_brief
        self._counts_whole = [event.type == "decision" for event in talk.events]
        self._spans = [
            Span(event.period, event.time, max(event.latest, event.time + 0.1)) for event in talk.events
        ]
        self._replies = sorted(
            (event.middle, talk.events[cause].middle)
            for event in talk.events
            for cause in talk.causes[event.index]
        )
        edges = np.array([edge for span in self._spans for edge in (span.start, span.end)])
        rates = values / (edges[1::2] - edges[::2])
        order = np.argsort(edges, kind="stable")
        slopes = np.cumsum(np.column_stack([rates, -rates]).ravel()[order])
        self._value_so_far = (
            edges[order],
            np.concatenate([[0], np.cumsum(slopes[:-1] * np.diff(edges[order]))]),
        )

    def windows(self, needs: Needs, own: Collection[int]) -> tuple[Window, ...]:
        """Add whichever utterance, with all that it brings, is worth most a second; and so on.

        Only the thread's `own` utterances count, since another thread has the worth of any other.
        """
        best = sorted(needs, key=lambda index: -self._values[index])[:MOST_CANDIDATES]
        waiting = [closure(index, needs) for index in best]
        shown: set[int] = set()
        windows: list[Window] = []
        value = seconds = 0.0
        while waiting := [more for more in waiting if not more <= shown]:
            offers = [(self._window(shown | more, own), more) for more in waiting]
            window, more = max(offers, key=lambda o: (o[0].value - value) / max(o[0].seconds - seconds, 0.3))
            shown, value, seconds = shown | more, window.value, window.seconds
            windows.append(window)
            if len(windows) == MOST_WINDOWS - 1:
                break
        if not shown >= needs.keys():
            windows.append(self._window(set(needs).union(*needs.values()), own))
        return tuple(windows)

    def _window(self, shown: set[int], own: Collection[int]) -> Window:
        order = sorted(shown)
        spans = merge_spans((self._spans[index] for index in order), NEAR)
        value, reached = 0.0, -np.inf
        for index in order:
            span = self._spans[index]
            # Time in which someone else is already talking counts once.
            fresh = max(span.end - max(span.start, reached), 0) / span.seconds
            value += self._values[index] * (1 if self._counts_whole[index] else fresh) * (index in own)
            reached = max(reached, span.end)
        clips = tuple(merge_spans(map(self._long_enough, spans), NEAR))
        return Window(clips, float(max(value - STRAY_REPLY * self._stray_replies(clips), value / 4)))

    def _stray_replies(self, clips: tuple[Span, ...]) -> int:
        """Replies that these clips only overhear, such as a late "yeah" to the sentence before."""
        count = 0
        for clip in clips:
            first = bisect_left(self._replies, (clip.start,))
            last = min(bisect_left(self._replies, (clip.end,)), first + MOST_CANDIDATES)
            count += sum(
                not any(other.start <= cause <= other.end for other in clips)
                for _, cause in self._replies[first:last]
            )
        return count

    def _long_enough(self, span: Span) -> Span:
        """A short stretch grows to the side that is worth more, by whole sentences in a brief cut."""
        if span.seconds >= SHORTEST_CLIP:
            return span
        earlier, later = span.end - SHORTEST_CLIP, span.start + SHORTEST_CLIP
        before, start, end, after = np.interp([earlier, span.start, span.end, later], *self._value_so_far)
        both = [Span(span.period, earlier, span.end), Span(span.period, span.start, later)]
        if start - before <= after - end:
            both.reverse()
        return min(map(self._whole, both), key=lambda one: round(one.seconds)) if self._is_brief else both[0]

    def _whole(self, span: Span) -> Span:
        """The span, widened so that neither edge breaks into a sentence."""
        starts, ends = self._talk.starts, self._talk.ends
        first, last = np.searchsorted(starts, [span.start, span.end - EDGE]) - 1
        start = starts[first] if first >= 0 and ends[first] > span.start + EDGE else span.start
        return Span(span.period, float(start), float(max(ends[last], span.end)) if last >= 0 else span.end)
