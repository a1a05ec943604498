import pytest

from storyreel.core.errors import StoryreelError
from storyreel.core.profile import Profile, Verdict
from storyreel.storage.profile_file import read_profile, read_profiles, write_profile

VERSION_1 = """\
version = 1
name = "Zoë"
length = "3m"
team = "Málaga"
people = ["Mbappé", "Ødegaard"]
events = "goal"

[[feedback]]
kept = false
traits = { foul = 1.0 }
"""
ZOE = Profile(
    "Zoë", 180, "Málaga", (), ("Mbappé", "Ødegaard"), ("goal",), feedback=(Verdict(False, {"foul": 1.0}),)
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_version_1_in_each_encoding(tmp_path, encoding):
    (tmp_path / "fan.toml").write_text(VERSION_1, encoding=encoding)
    assert read_profile(tmp_path / "fan.toml") == ZOE


@pytest.mark.parametrize("profile", [ZOE, Profile(), Profile('a "b"\n손', prefer=("x",))])
def test_round_trip(tmp_path, profile):
    write_profile(profile, tmp_path / "fan.toml")
    assert read_profile(tmp_path / "fan.toml") == profile


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('playres = ["A"]', "did you mean 'players'"),
        ("version = 2", "version 2 is newer"),
        ("length = 0", "length: a length must be above zero"),
        ("length = nan", "not a time"),
        ('team = ["A", "B"]', "team: write one name"),
        ("events = [1]", "events: write a list"),
        ("name = Sam", "not valid TOML"),
        ("feedback = [{kept = 7}]", "kept"),
    ],
)
def test_bad_profiles_name_the_cause(tmp_path, text, cause):
    (tmp_path / "fan.toml").write_text(text)
    with pytest.raises(StoryreelError, match=rf"fan\.toml.*{cause}"):
        read_profile(tmp_path / "fan.toml")


def test_a_bad_row_fails_alone(tmp_path):
    rows = [
        "Name,Length,Players,Email",
        'Al,90,"Lee, Ann; Cole",a@example.org',
        "Bo,soon,,",
        "Cy,1m,Lee,Cole,x",
        ',,"Lee, Cole",',
    ]
    (tmp_path / "fans.csv").write_text("\n".join(rows))
    first, bad_length, too_many, unnamed = read_profiles(tmp_path / "fans.csv")
    assert first.load() == Profile("Al", 90, players=("Lee, Ann", "Cole"))
    assert (unnamed.name, unnamed.load().players) == ("row-4", ("Lee", "Cole"))
    with pytest.raises(StoryreelError, match="line 3: length"):
        bad_length.load()
    with pytest.raises(StoryreelError, match="line 4: more cells"):
        too_many.load()


def test_a_mistyped_heading_is_refused(tmp_path):
    (tmp_path / "fans.csv").write_text("name,lenght\nAl,90\n")
    with pytest.raises(StoryreelError, match="did you mean 'length'"):
        read_profiles(tmp_path / "fans.csv")


def test_a_folder_is_read_lazily_in_order(tmp_path):
    with pytest.raises(StoryreelError, match="no profiles"):
        read_profiles(tmp_path)
    for name, text in [("b.toml", 'name = "Bo"'), ("a.toml", "broken"), ("._b.toml", ""), ("notes.txt", "")]:
        (tmp_path / name).write_text(text)
    broken, good = read_profiles(tmp_path)
    assert (broken.name, good.load().name) == ("a", "Bo")
