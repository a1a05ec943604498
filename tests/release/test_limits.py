from pathlib import Path

import pytest

from storyreel.core import limits
from storyreel.core.errors import StoryreelError
from storyreel.cuts.cut_table import read_cut
from storyreel.feeds import read_feed
from storyreel.storage.plan_file import load_plan
from storyreel.storage.profile_file import read_profiles
from storyreel.video.recording import Recording

STATED = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]


@pytest.mark.parametrize(
    ("limit", "read", "name", "form", "row"),
    [
        (limits.EVENTS, read_feed, "a.csv", "time,type\n{}", "1,Goal\n"),
        (limits.EVENTS, read_feed, "a.csv", "Team,Type,Subtype,Period,Start Time [s]\n{}", "H,PASS,,1,1\n"),
        (limits.EVENTS, read_feed, "a.xml", "<file><ALL_INSTANCES>{}</ALL_INSTANCES></file>", "<instance/>"),
        (limits.CUES, read_feed, "a.vtt", "WEBVTT\n\n{}", "0:01 --> 0:02\nA\n\n"),
        (limits.CLIPS, read_cut, "a.csv", "start,end\n{}", "1,2\n"),
        (limits.CLIPS, load_plan, "a.json", '{{"clips": [{}0]}}', "0,"),
        (limits.PROFILES, read_profiles, "a.csv", "name\n{}", "A\n"),
    ],
)
def test_one_too_many_is_refused_in_a_line(tmp_path, limit, read, name, form, row):
    (tmp_path / name).write_text(form.format(row * (limit.most + 1)))
    with pytest.raises(
        StoryreelError, match=rf"^.*{name}: over the limit of {limit.most:,} {limit.what}; .+$"
    ):
        read(tmp_path / name)


def test_too_many_files_are_refused_before_any_is_opened():
    with pytest.raises(StoryreelError, match="files in one recording"):
        Recording([Path(f"{n}.mp4") for n in range(limits.RECORDING_FILES.most + 1)])


@pytest.mark.parametrize("limit", STATED, ids=lambda limit: limit.what)
def test_the_manual_states_each_limit(limit):
    page = (Path(__file__).parents[2] / "docs/reference/limits.md").read_text(encoding="utf-8")
    assert f"{limit.most:,} {limit.what}" in page
