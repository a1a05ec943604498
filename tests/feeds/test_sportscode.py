import pytest

from storyreel.core.errors import StoryreelError
from storyreel.feeds import read_feed


def instance(start, end, code, **labels):
    tags = "".join(
        f"<label><group>{group}</group><text>{text}</text></label>" for group, text in labels.items()
    )
    return f"<instance><ID>1</ID><start>{start}</start><end>{end}</end><code>{code}</code>{tags}</instance>"


def read(tmp_path, *instances, encoding="utf-8", doctype=""):
    path = tmp_path / "tags.xml"
    body = f"<file><ALL_INSTANCES>{''.join(instances)}</ALL_INSTANCES></file>"
    path.write_text(f'<?xml version="1.0" encoding="{encoding}"?>{doctype}{body}', encoding=encoding)
    return read_feed(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_instances_are_events_on_the_video_clock(tmp_path, encoding):
    timeline = read(
        tmp_path, instance("12,5", 24, "Goal", Team="Rovers", Player="Zoë", Foot="Left"), encoding=encoding
    )
    (goal,) = timeline.events
    assert timeline.on_video_clock
    assert (goal.type, goal.time, goal.end, goal.team, goal.player) == ("goal", 12.5, 24, "Rovers", "Zoë")
    assert goal.details == {"foot": "Left"}


@pytest.mark.parametrize(
    ("code", "labels", "expected"),
    [
        ("Rovers Goal Kick", {}, ("goal_kick", "Rovers", None)),
        ("Yellow card - North End", {}, ("booking", "North End", None)),
        ("Ann Lee", {"Action": "Shot", "Team": "Rovers"}, ("shot", "Rovers", "Ann Lee")),
        ("Shot", {"Outcome": "Goal"}, ("goal", None, None)),
        ("Goal Against", {}, ("goal", None, None)),
    ],
)
def test_the_class_is_found_however_the_tagger_wrote_it(tmp_path, code, labels, expected):
    event = read(tmp_path, instance(1, 9, code, **labels)).events[0]
    assert (event.type, event.team, event.player) == expected


def test_another_sport_is_read_without_a_domain(tmp_path):
    timeline = read(tmp_path, instance(1, 9, "Scrum"), instance(20, 30, "Line-out"))
    assert (timeline.domain.name, [event.type for event in timeline.events]) == (
        "generic",
        ["scrum", "line_out"],
    )


def test_bad_files_name_the_cause(tmp_path):
    with pytest.raises(StoryreelError, match="instance 2: 'nan' is not a time"):
        read(tmp_path, instance(1, 9, "Goal"), instance("NaN", 9, "Goal"))
    with pytest.raises(StoryreelError, match="DOCTYPE"):
        read(tmp_path, instance(1, 9, "&b;"), doctype='<!DOCTYPE f [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>')
    with pytest.raises(StoryreelError, match="no events"):
        read(tmp_path)
