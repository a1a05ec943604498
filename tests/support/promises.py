"""What makes a good cut. Each promise is stated once here, for generated and real recordings alike."""

import re
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from storyreel import Profile, StoryreelError
from storyreel.core.wording import describe

CLOSE = 1e-6


@dataclass
class Cut:
    story: object
    profile: Profile
    length: float | None
    plan: object

    def __post_init__(self):
        self.timeline, self.index = self.story.timeline, self.story.index
        self.domain, self.notes = self.timeline.domain, " ".join(self.plan.notes)
        self.shown = {event for clip in self.plan.clips for event in clip.events}
        self.refused = {
            event for phrase in self.profile.avoid for event in self.among(self.index.about(phrase))
        }
        only = self.story.options.followed
        followed = [self.among(self.index.of_team(name) | self.index.of_player(name)) for name in only]
        scope = set().union(*followed) if only else set(self.timeline.events)
        refusals = " ".join(note for note in self.plan.notes if note.startswith("Left out, as you asked"))
        self.needed = [
            event
            for event in self.timeline.events
            if self.domain.need(event) and event in scope - self.refused and describe(event) not in refusals
        ]

    def among(self, mask):
        return [self.timeline.events[at] for at in np.flatnonzero(mask)]

    def is_a(self, event, *classes):
        return self.domain.is_a(event.type, *classes)


def it_is_the_length_asked_or_says_why_not(cut):
    assert cut.plan.seconds <= cut.plan.length + CLOSE
    if cut.plan.seconds < 0.98 * cut.plan.length - CLOSE:
        assert re.search("shorter than asked|this is all of it", cut.notes)


def no_clip_is_padding(cut):
    if (
        re.search("this is all of it|only routine events", cut.notes)
        or cut.profile != Profile()
        or cut.story.options.only
    ):
        return
    for clip in cut.plan.clips:
        is_dull = clip.events and all(cut.is_a(event, *cut.domain.filler) for event in clip.events)
        assert not is_dull or re.match("After|Before|.* leads to", clip.reason), clip.reason


def what_must_be_kept_is_in_or_is_named(cut):
    lacking = [event for event in cut.needed if event not in cut.shown]
    assert not lacking or ("Missing from this reel" in cut.notes and cut.length is not None)


def clips_shrink_before_one_is_dropped(cut):
    in_play = [
        event for event in cut.needed if cut.domain.points(event.type) and not cut.domain.in_tie_break(event)
    ]
    if len(in_play) == sum(bool(cut.domain.points(event.type)) for event in cut.needed):
        least = sum(max(event.latest - event.time, cut.domain.shortest(event.type)) + 2 for event in in_play)
        assert least > cut.plan.length or cut.shown >= set(in_play)


def the_winning_score_is_the_last_to_go(cut):
    tally = cut.timeline.tally()
    if len(set(tally.values())) == 2 and not cut.shown.isdisjoint(cut.needed):
        winner = max(tally, key=tally.get)
        scores = [e for e in cut.timeline.events if cut.domain.points(e.type) and not e.is_suspected]
        own = [event for event in scores if event.team == winner]
        totals = accumulate(map(cut.domain.points_of, own))
        winning = next((e for e, total in zip(own, totals, strict=True) if total > min(tally.values())), None)
        winning = next((event for event in reversed(cut.needed) if event.decides), winning)
        assert winning in cut.shown or winning not in cut.needed or winning.precision > cut.plan.length


def an_assist_runs_on_to_its_goal(cut):
    for clip in cut.plan.clips:
        for assist in (
            event for event in clip.events if describe(event) in clip.reason and event.type == "assist"
        ):
            goals = (
                e
                for e in cut.timeline.events[assist.index :]
                if e.type == "goal" and e.period == assist.period
            )
            goal = next((goal for goal in goals if goal.time - assist.time <= 15), None)
            assert goal is None or goal in cut.shown


def clips_are_long_enough_in_order_and_apart(cut):
    assert all(clip.seconds >= 3 - CLOSE for clip in cut.plan.clips) or "this is all of it" in cut.notes
    assert all((one.period, one.end) < (other.period, other.start) for one, other in pairwise(cut.plan.clips))


def each_reason_is_true(cut):
    favourites = {event for name in cut.profile.players for event in cut.among(cut.index.by_player(name))}
    for clip in cut.plan.clips:
        assert clip.reason
        if cut.domain.quoted or re.match("After the|Before the", clip.reason):
            continue
        for part in clip.reason.split("; "):
            meant = [event for event in clip.events if part.startswith(describe(event))]
            assert meant, clip.reason
            if any(part.startswith(f"{describe(event)}, a favourite player") for event in meant):
                assert not favourites.isdisjoint(meant), clip.reason
            if re.search("leads to the (sending off|booking)", part) and meant[0].player:
                later = cut.timeline.events[meant[0].index :]
                assert any(
                    cut.is_a(e, "booking", "sending_off") and e.player == meant[0].player for e in later
                )


def the_same_input_gives_the_same_plan(cut):
    assert cut.story.plan(cut.profile, cut.length, outlook=False) == cut.plan


def what_was_asked_for_is_in_or_is_named(cut):
    index, profile = cut.index, cut.profile
    asked = {name: index.of_player(name) | index.mentioning(name) for name in profile.players}
    asked |= {phrase: index.about(phrase) for phrase in profile.prefer}
    asked |= {label.replace("_", " "): index.of_class(label) for label in profile.events}
    asked |= {name: index.of_team(name) | index.of_player(name) for name in cut.story.options.followed}
    for name, events in asked.items():
        is_discussed = any(clip.reason.startswith(f'About "{name}"') for clip in cut.plan.clips)
        assert not cut.shown.isdisjoint(cut.among(events)) or is_discussed or f'"{name}"' in cut.notes, name


def what_was_refused_is_out_or_is_named(cut):
    if stayed := cut.refused & cut.shown:
        assert "Avoided, but" in cut.notes
        assert all(
            any(map(cut.domain.need, clip.events)) for clip in cut.plan.clips if stayed & set(clip.events)
        )


def what_is_suspected_is_no_fact(cut):
    sure = [e for e in cut.timeline.events if not (e.is_suspected or cut.domain.in_tie_break(e))]
    assert sum(cut.timeline.tally().values()) == sum(cut.domain.points_of(e) for e in sure if e.team)
    assert all(describe(event).startswith("Possible") for event in cut.timeline.events if event.is_suspected)
    assert "Possible" not in " ".join(note for note in cut.plan.notes if note.startswith("Missing"))


PROMISES = [
    it_is_the_length_asked_or_says_why_not,
    no_clip_is_padding,
    what_must_be_kept_is_in_or_is_named,
    clips_shrink_before_one_is_dropped,
    the_winning_score_is_the_last_to_go,
    an_assist_runs_on_to_its_goal,
    clips_are_long_enough_in_order_and_apart,
    each_reason_is_true,
    the_same_input_gives_the_same_plan,
    what_was_asked_for_is_in_or_is_named,
    what_was_refused_is_out_or_is_named,
    what_is_suspected_is_no_fact,
]


def check(story, profile, length):
    """Where nothing fits, the length that the message names must do."""
    try:
        plan = story.plan(profile, length, outlook=False)
    except StoryreelError as error:
        if "nothing to select" in str(error) and profile.avoid:
            return
        enough = float(re.search(r"needs (\d+) s", str(error))[1])
        assert enough > length
        length, plan = enough, story.plan(profile, enough, outlook=False)
    cut = Cut(story, profile, length, plan)
    for promise in PROMISES:
        try:
            promise(cut)
        except AssertionError as error:
            error.add_note(f"{story.timeline.name}, {length} s, {story.options.given}, {profile}")
            raise
