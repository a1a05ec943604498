"""In a browser: pasting, finding and correcting events, tagging, a meeting's lists and a reel's finish."""

import json
import re

import pytest
from PIL import Image
from support.app import KICKOFF
from support.matches import match, write_table
from support.media import make_video
from support.meetings import write_meeting
from support.serving import download, open_files, open_project, press, served

from storyreel.video.probe import probe

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.slow

TICKER = """9' Goal! Rovers 1, United 0. Ada Lane (Rovers) right footed shot to the bottom left corner.
9' Foul by Kim Oh (United).
30' Kim Oh (United) is shown the yellow card for a bad foul.
70' Goal! Rovers 1, United 1. Kim Oh (United) header from the centre of the box.
"""
BRING = """([kind, text]) => {
    const data = new DataTransfer();
    data.setData("text/plain", text);
    const event = kind === "paste" ? new ClipboardEvent(kind, { clipboardData: data, bubbles: true })
        : new DragEvent(kind, { dataTransfer: data, bubbles: true });
    document.body.dispatchEvent(event);
}"""


@pytest.fixture
def url(filmed):
    with served(filmed) as url:
        yield url


@pytest.mark.parametrize("how", ["paste", "drop"])
def test_commentary_is_pasted_and_each_event_of_a_minute_can_be_pointed_at(page, url, how):
    page.goto(url)
    page.evaluate(BRING, [how, TICKER])
    press(page, "Use this")
    expect(page.locator(".file[aria-pressed=true]")).to_contain_text("pasted.txt")
    press(page, "Make my highlights")
    expect(page.locator("h1")).to_have_text("Rovers 1-1 United")
    page.keyboard.press("+")
    page.keyboard.press("+")
    pointed = set()
    for marker in page.locator(".event").all()[:2]:
        marker.click()
        pointed.add(page.locator(".found[aria-current=true] .score").inner_text()[:4])
    assert pointed == {"Goal", "Foul"}


def test_a_folder_is_added_and_chosen_whole(page, url, tmp_path_factory):
    (trip := tmp_path_factory.mktemp("phone") / "Lisbon").mkdir()
    for number in (1, 2, 3):
        make_video(trip / f"{number}.mp4", number, rate=2, sound=None)
    page.goto(url)
    page.locator("input[webkitdirectory]").set_input_files(trip)
    expect(page.locator(".file[aria-pressed=true]")).to_have_count(3)
    press(page, "None in Lisbon")
    expect(page.locator(".file[aria-pressed=true]")).to_have_count(0)


def test_an_event_late_in_ninety_minutes_is_found_corrected_and_played(page, url, filmed):
    write_table(match(1, gap=20), filmed / "long.csv")
    make_video(filmed / "long.mp4", 5700, rate=0.5, size=(64, 48), gop=5, sound=None)
    open_project(page, url, "long.mp4", "long.csv", kickoff={1: [1, 30], 2: [1, 2900]})
    page.keyboard.press("/")
    page.keyboard.type("foul zoe")
    last = page.locator(".found").last
    expect(last).to_contain_text("Foul by Zoë Okafor")
    press(last, "Edit")
    page.get_by_label("What").select_option("goal")
    page.get_by_label("Time", exact=True).fill("89:30")
    page.keyboard.press("Enter")
    press(page, "Reel", exact=True)
    press(page.locator(".clip").last, "Goal by Zoë Okafor")
    assert page.locator("video").evaluate("video => video.currentTime") == pytest.approx(2900 + 2660, abs=20)
    for _ in range(4):
        press(page, "Zoom in")
    expect(page.locator(".playhead")).to_be_in_viewport()


def test_a_coach_tags_by_keyboard_at_four_times_the_speed(page, url, filmed):
    page.goto(url)
    page.locator(".file", has_text="match.mp4").click()
    press(page, "Tag it by hand")
    press(page, "Teams and players")
    page.get_by_label("Your team").fill("Rovers")
    page.get_by_label("Your players").fill("1 Kim Oh\n10 Ada Lane")
    press(page.get_by_role("dialog"), "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "Shift+S", "+", "+", "+", "Space"):
        page.keyboard.press(key)
    page.wait_for_function("() => document.querySelector('video').currentTime > 30")
    expect(page.locator("video")).to_have_js_property("playbackRate", 4)
    page.get_by_label("It is").focus()
    for key in ("g", "Shift+Digit1", "0"):
        page.keyboard.press(key)
    expect(page.locator(".tags li").first).to_contain_text("Goal by Ada Lane (Rovers)")
    page.reload()
    expect(page.locator(".tags li").last).to_contain_text("0:15Shot by Away")
    press(page, "Make my highlights")
    expect(page.locator(".reel")).to_contain_text("Goal by Ada Lane")
    assert "goal,1,Rovers,Ada Lane" in download(page, "An event table", filmed).read_text()


def test_a_meeting_has_subtitles_and_its_actions_are_edited_before_export(page, url, filmed):
    write_meeting(filmed / "board.vtt")
    make_video(filmed / "board.mp4", 140, rate=1, gop=2, sound=None)
    open_files(page, url, "board.mp4", "board.vtt")
    press(page, "Transcript")
    page.get_by_label("Search the transcript").fill("seats does")
    press(page.locator(".found"), "How many seats")
    expect(page.locator(".subtitle")).to_contain_text("How many seats")
    expect(page.locator(".subtitle")).to_contain_text("two hundred")
    press(page, "Decisions", exact=True)
    chapel = page.get_by_role("checkbox", name=re.compile("^[^“]*go with the chapel"))
    chapel.uncheck()
    expect(page.get_by_role("button", name="Undo", exact=True)).to_be_enabled()
    page.keyboard.press("Control+z")
    expect(chapel).to_be_checked()
    page.keyboard.press("Space")
    expect(chapel).not_to_be_checked()
    press(page.locator(".outcomes li", has=chapel), "Edit")
    page.get_by_label("Owner", exact=True).fill("Ben")
    page.keyboard.press("Enter")
    expect(page.locator(".outcomes li", has=chapel).get_by_role("button", name="Edit")).to_be_focused()
    expect(chapel).not_to_be_checked()
    press(page.get_by_role("region", name="Actions").locator("li", has_text="booking form"), "Edit")
    page.get_by_label("Due", exact=True).fill("3 June")
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="Actions")).to_contain_text("Due: 3 June")
    press(page, "Export", exact=True)
    expect(page.get_by_role("button", name="Sound only")).to_have_count(0)
    page.keyboard.press("Escape")
    minutes = download(page, "A written summary", filmed).read_text(encoding="utf-8")
    assert "3 June" in minutes and "go with the chapel" not in minutes.split("## ")[1]


def test_a_download_is_asked_for_with_its_size_and_can_be_refused(page, url, monkeypatch, tmp_path_factory):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path_factory.mktemp("hub")))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setenv("STORYREEL_CACHE", str(tmp_path_factory.mktemp("cache")))
    open_project(page, url, "match.mp4", "match.csv", kickoff=KICKOFF)
    page.get_by_label("More of", exact=True).fill("a zebra")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog", name="Download 813 MB?")).to_be_visible()
    press(page, "Do without")
    expect(page.locator(".toast")).to_contain_text("you declined")
    expect(page.locator(".chip.prefer")).to_have_count(0)


def test_a_vertical_reel_is_previewed_and_a_crop_is_dragged(page, url, filmed):
    Image.new("RGB", (40, 40), "green").save(filmed / "crest.png")
    open_project(page, url, "match.mp4", "match.csv", kickoff=KICKOFF)
    page.get_by_label("Length of the reel").fill("0")
    press(page, "Finish")
    press(page, "9:16")
    page.get_by_label("Titles").check()
    page.get_by_label("Logo", exact=True).select_option("crest.png")
    expect(page.locator(".title-card")).to_contain_text("Harbour City")
    expect(page.locator("img.logo")).to_be_visible()
    frame = page.get_by_label("Crop of this clip")
    box = frame.bounding_box()
    assert box["width"] / box["height"] == pytest.approx(9 / 16, abs=0.01)
    frame.hover()
    page.mouse.down()
    page.mouse.move(0, box["y"] + 50, steps=3)
    page.mouse.up()
    expect(page.locator(".clip.kept")).to_have_count(1)
    page.reload()
    expect(frame).to_have_attribute("aria-valuenow", "17")
    assert probe(download(page, "Video, for any", filmed)).size == (720, 1280)


@pytest.mark.parametrize(("typed", "shown"), [("13'", "13'"), ("45+2", "45+2'"), ("70:00", "71'")])
def test_an_event_is_moved_to_the_time_that_is_typed(page, url, filmed, typed, shown):
    (filmed / "ticker.txt").write_text(TICKER)
    open_project(page, url, "ticker.txt")
    press(page, "Events")
    goal = page.locator(".found", has_text="Goal by Ada Lane")
    press(goal, "Edit")
    page.get_by_label("Time", exact=True).fill(typed)
    page.keyboard.press("Enter")
    expect(goal.locator(".when")).to_have_text(shown)
    press(goal, "Remove")
    expect(page.get_by_role("heading", level=1)).to_have_text("Rovers 0-1 United")
    expect(page.locator(".found :focus")).to_have_count(1)


def test_a_trim_that_is_open_is_in_the_export(page, url, filmed):
    open_project(page, url, "match.mp4", "match.csv", kickoff=KICKOFF)
    page.get_by_label("Length of the reel").fill("0")
    press(page.locator(".clip", has_text="Ida Berg"), "Trim")
    page.get_by_label("Start of the clip").press("End")
    clips = json.loads(download(page, "The full plan", filmed).read_text(encoding="utf-8"))["clips"]
    assert min(clip["end"] - clip["start"] for clip in clips) == pytest.approx(3, abs=0.3)


def test_dropping_a_clip_closes_its_trim(page, url):
    open_project(page, url, "match.mp4", "match.csv", kickoff=KICKOFF)
    page.get_by_label("Length of the reel").fill("0")
    card = page.locator(".clip", has_text="Ida Berg")
    press(card, "Trim")
    page.get_by_label("Start of the clip").press("End")
    press(card, "Drop")
    expect(page.locator(".trimmer")).to_have_count(0)


def test_a_clock_that_counts_down_is_typed_as_it_is_listed(page, url, filmed):
    (filmed / "rink.csv").write_text("period,time,type\n1,4:48,Goal\n1,9:00,Faceoff\n2,3:00,Hit\n")
    open_project(page, url, "rink.csv")
    press(page, "Events")
    goal = page.locator(".found", has_text="Goal")
    press(goal, "Edit")
    expect(page.get_by_label("Time", exact=True)).to_have_value("15:12")
    page.get_by_label("Time", exact=True).fill("15:10")
    page.keyboard.press("Enter")
    expect(goal.locator(".when")).to_have_text("P1 15:10")
