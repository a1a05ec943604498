import pytest
from support.cuts import worked, write_folder

from storyreel.core.errors import StoryreelError
from storyreel.core.time import Span
from storyreel.training import Recipe, read_examples
from storyreel.training.folders import training_pairs

EVENTS = "time,type\n10,Goal\n50,Foul\n"
CUT = "start,end\n5,15\n"
EDL = "TITLE: cut\nFCM: NON-DROP FRAME\n\n001  AX V C 00:00:05:00 00:00:15:00 00:00:00:00 00:00:10:00\n"


def folder_of(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def test_feeds_pair_with_cuts_by_name_and_other_files_are_left_alone(tmp_path):
    names = [
        "a v. b.events.csv",
        "a v. b.cut.csv",
        "a v. b.txt",
        "2019/c.vtt",
        "2019/c.otio",
        "D.JSON.GZ",
        "D.EDL",
    ]
    folder = folder_of(tmp_path, dict.fromkeys([*names, "index.csv", "._D.EDL", "D.mp4", "README.md"], ""))
    assert [(feed.name, cut.name) for feed, cut in training_pairs(folder)] == [
        ("c.vtt", "c.otio"),
        ("D.JSON.GZ", "D.EDL"),
        ("a v. b.events.csv", "a v. b.cut.csv"),
    ]


@pytest.mark.filterwarnings("ignore:.*assumed")
@pytest.mark.parametrize(("name", "text"), [("a.cut.csv", CUT), ("a.edl", EDL)])
def test_a_cut_is_a_table_or_an_edit_list(tmp_path, name, text):
    [example] = read_examples(folder_of(tmp_path, {"a.events.csv": EVENTS, name: text}))
    assert example.cut == (Span(1, 5, 15),)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "no cuts in it"),
        ({"a.cut.csv": CUT}, "it has no feed"),
        ({"a.cut.csv": CUT, "a.csv": EVENTS, "b.events.csv": EVENTS}, "add b.cut.csv"),
        ({"a.cut.csv": CUT, "a.csv": EVENTS, "a.txt": ""}, "could be its feed"),
        ({"a.cut.csv": CUT, "a.csv": "period,time,type\n2,10,Goal\n"}, "video times"),
        ({"a.cut.csv": "period,start,end\n2,5,15\n", "a.csv": EVENTS}, "it has periods"),
        ({"a.cut.csv": "start,end\n500,515\n", "a.csv": EVENTS}, "same clock"),
    ],
)
def test_a_faulty_folder_says_what_to_do(tmp_path, files, message):
    with pytest.raises(StoryreelError, match=message):
        read_examples(folder_of(tmp_path, files))


def test_results_that_fit_no_match_are_an_error(tmp_path):
    (tmp_path / "results.csv").write_text("date,home,away,home_goals,away_goals\n2020-01-01,A,B,1,0\n")
    with pytest.raises(StoryreelError, match="date is unknown"):
        read_examples(write_folder(tmp_path / "cuts", [1]), results=tmp_path / "results.csv")


def test_settings_reach_the_ranker_and_the_grouper_with_their_types():
    model = Recipe("cbr", "markov", settings={"k": "3", "threshold": "1e-2"}).fit([worked("GOAL foul")])
    assert (model.ranker.k, model.grouper.threshold) == (3, 0.01)


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (Recipe("cbr", settings={"k": "many"}), "a value like 25"),
        (Recipe("cbr", settings={"gap": "NaN"}), "a value like 5.0"),
        (Recipe("cbr", settings={"kk": "1"}), "has k, retrieval"),
        (Recipe("markov", windows="wide"), "padded, until_next"),
    ],
)
def test_a_wrong_setting_is_refused_before_a_model_is_made(recipe, message):
    with pytest.raises(StoryreelError, match=message):
        recipe.fit([worked("GOAL foul")])
