"""Files that parse, but hold values that would break a cut far from where they were read."""

import pytest

import storyreel
from storyreel.domains import load_domain


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('must_kep = [["goal"]]', "must_kep: no such key"),
        ("[classes.goal]\nwindows = [5, 5]", "classes.goal.windows: no such key"),
        ("[classes.goal]\nwindow = [5, nan]", "finite number"),
        ("[classes.goal]\nwindow = [-5, 5]", "must lie between"),
        ('[classes.goal]\nparent = "goal"', "form a loop"),
        ("periods = [0]", "above zero"),
    ],
)
def test_a_domain_file(text, cause, tmp_path):
    (tmp_path / "sport.toml").write_text(f'name = "sport"\n{text}')
    with pytest.raises(storyreel.StoryreelError, match=rf"sport\.toml: .*{cause}"):
        load_domain(tmp_path / "sport.toml")


def test_a_mapping_onto_no_domain(tmp_path):
    (tmp_path / "sport.toml").write_text('name = "sport"\nmaps_to = "socer"')
    (tmp_path / "events.csv").write_text("time,type\n10,try\n")
    with pytest.raises(storyreel.StoryreelError, match="socer"):
        storyreel.cut(tmp_path / "events.csv", domain=tmp_path / "sport.toml")


@pytest.mark.parametrize("extra", ['"end": Infinity', '"end": 3, "events": [{"type": "goal", "time": NaN}]'])
def test_a_plan(extra, tmp_path):
    (tmp_path / "plan.json").write_text(f'{{"clips": [{{"period": 1, "start": 1, {extra}}}]}}')
    with pytest.raises(storyreel.StoryreelError, match="finite number"):
        storyreel.load_plan(tmp_path / "plan.json")
