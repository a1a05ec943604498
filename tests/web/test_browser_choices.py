"""In Chromium: no click, key or typed text is lost, or does what was not meant."""

import re
import threading

import pytest
from support.app import KICKOFF, SHORT_MATCH
from support.matches import match, write_table
from support.media import make_video
from support.serving import open_files, open_project, press, served

from storyreel.exports import mp4

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.slow


@pytest.fixture
def url(filmed):
    write_table(match(1), filmed / "first.csv")
    with served(filmed) as url:
        yield url


@pytest.fixture
def editor(page, url):
    open_project(page, url, "match.mp4", "match.csv", kickoff=KICKOFF)
    page.get_by_label("Length of the reel").fill("4")
    expect(page.locator(".total")).to_contain_text("0:30")
    return page


def chip(page, name):
    return page.locator(".groups").get_by_role("button", name=name, exact=True)


def test_two_tabs_keep_their_own_viewers_and_each_others_choices(tabs, url):
    one, twin, other = tabs(), tabs(), tabs()
    for tab in (one, twin, other):
        # A tab that gets the focus catches up by itself, which would hide what is tested.
        tab.add_init_script("addEventListener('focus', (event) => event.stopImmediatePropagation())")
        open_project(tab, url, "first.csv")
    other.get_by_label("Reel for").select_option(label="Someone new…")
    other.get_by_label("Name", exact=True).fill("Noor")
    other.keyboard.press("Enter")
    expect(other.get_by_label("Reel for")).to_have_value("Noor")
    for tab, name in [(one, "Ida Berg"), (other, "Mia Stone"), (twin, "Uma Patel")]:
        chip(tab, name).click()
        expect(tab.locator(".reel")).to_contain_text(re.compile(f"{name} [^;]*?a favourite player"))
    for tab, names in [(one, {"Ida Berg", "Uma Patel"}), (other, {"Mia Stone"})]:
        tab.reload()
        expect(tab.locator(".groups [aria-pressed=true]")).to_have_count(len(names))
        assert set(tab.locator(".groups [aria-pressed=true]").all_inner_texts()) == names

    # A trim of a clip that another tab has trimmed is held back, and stays open.
    for tab in (twin, one):
        press(tab.locator(".clip").first, "Trim")
        for key in ("ArrowRight", "Enter"):
            tab.keyboard.press(key)
        expect(tab.locator(".clip").first).to_contain_text("Kept")
    expect(one.locator(".toast")).to_contain_text("another window")
    expect(one.locator(".trimmer")).to_be_visible()


def test_undo_in_a_message_takes_back_its_own_drop(page, url):
    open_project(page, url, "first.csv")
    press(page.locator(".clip").first, "Drop")
    expect(page.locator("ul.dropped li")).to_have_count(1)
    press(page.locator(".clip").last, "Keep")
    expect(page.locator(".clip.kept")).to_have_count(1)
    press(page.locator(".toast"), "Undo")
    expect(page.locator("ul.dropped li")).to_have_count(0)
    chip(page, "Ida Berg").click()
    page.keyboard.press("Control+z")
    expect(page.locator(".toast")).to_contain_text("Undone: change of taste")
    expect(chip(page, "Ida Berg")).to_have_attribute("aria-pressed", "false")
    expect(page.locator(".clip.kept")).to_have_count(1)


def test_space_plays_after_any_click_and_a_double_click_drops_one_clip(editor):
    video, first = editor.locator("video"), editor.locator(".clip").first
    first.get_by_role("button", name="Drop").dblclick(delay=150)
    expect(editor.locator("ul.dropped li")).to_have_count(1)
    for button in (None, first.get_by_role("button", name="Keep"), chip(editor, "Ida Berg")):
        if button:
            button.click()
        for is_paused in (False, True):
            editor.keyboard.press("Space")
            expect(video).to_have_js_property("paused", is_paused)
    editor.reload()
    for chosen in ("ul.dropped li", ".clip.kept", ".groups [aria-pressed=true]"):
        expect(editor.locator(chosen)).to_have_count(1)


def test_a_redraw_takes_neither_typed_text_nor_an_open_trim(editor):
    editor.get_by_label("More of", exact=True).fill("half typed")
    chip(editor, "Ida Berg").click()
    editor.get_by_label("None of", exact=True).fill("corner")
    editor.keyboard.press("Enter")
    expect(editor.locator(".chip.avoid")).to_have_text("corner")
    expect(editor.get_by_label("None of", exact=True)).to_be_focused()
    press(editor.locator(".clip", has_text="Goal by Ida"), "Trim")
    editor.keyboard.press("ArrowRight")
    start = editor.get_by_label("Start of the clip").input_value()
    press(editor, "Add a minute")
    expect(editor.locator(".total")).not_to_contain_text("0:30")
    expect(editor.get_by_label("Start of the clip")).to_have_value(start)
    press(editor, "Save trim")
    expect(editor.locator(".clip.kept")).to_contain_text("Goal by Ida")
    expect(editor.get_by_label("More of", exact=True)).to_have_value("half typed")


def test_the_first_play_starts_at_the_start_of_the_reel(editor):
    for stop in ("0", "8", "2"):
        editor.get_by_label("Length of the reel").fill(stop)
        expect(editor.locator(".transport .figure")).to_have_text(f"0:00 / 0:{10 + 5 * int(stop)}")


def test_keys_act_on_the_focused_card_add_a_moment_and_close_a_trim(editor):
    last = editor.locator(".clip").last
    reason = last.locator(".reason").inner_text()
    last.locator(".watch").focus()
    for key in ("Tab", "d"):
        editor.keyboard.press(key)
    expect(editor.locator("ul.dropped")).to_contain_text(reason)
    editor.locator(".clip .watch").first.click()
    for key in ("Space", "ArrowRight", "k"):
        editor.keyboard.press(key)
    expect(editor.locator(".clip").nth(1)).to_contain_text("Kept")
    editor.keyboard.press("Control+z")
    expect(editor.locator(".clip.kept")).to_have_count(0)
    editor.keyboard.press("t")
    expect(editor.locator(".trimmer")).to_be_visible()
    editor.locator("h1").click()
    editor.keyboard.press("Escape")
    expect(editor.locator(".trimmer")).to_have_count(0)
    editor.get_by_label("Position in the whole recording").press("Home")
    editor.keyboard.press("a")
    expect(editor.locator(".clip.kept")).to_have_count(1)


def test_kick_offs_in_two_files_are_typed_checked_cleared_and_kept(page, url, filmed):
    for name, seconds in (("a.mp4", 40), ("b.mp4", 41)):
        make_video(filmed / name, seconds, rate=2, sound=None)
    open_files(page, url, "a.mp4", "b.mp4", "match.csv")
    first, second = (page.get_by_label(f"{half} half starts at") for half in ("First", "Second"))
    first.press_sequentially("0:02")
    second.click()
    page.keyboard.type("999:00", delay=80)
    expect(page.get_by_text("b.mp4 ends at 0:41")).to_be_visible()
    expect(page.get_by_role("button", name="Make my highlights")).to_be_disabled()
    second.fill("0:03")
    press(page, "Clear Second half")
    page.keyboard.type("0:04")
    page.reload()
    expect(second).to_have_value("0:04")
    expect(page.get_by_label("Second half is in")).to_have_value("1")
    press(page, "Make my highlights")
    press(page, "Kick-offs")
    assert (first.input_value(), second.input_value()) == ("0:02", "0:04")


def test_a_bad_file_discards_no_other_and_a_failed_open_keeps_its_ticks(page, url):
    files = [("run.sh", b"echo"), ("broken.mp4", b"not a video"), ("new.csv", SHORT_MATCH.encode() + b"\n")]
    page.goto(url)
    picked = [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files]
    page.locator("input[type=file]").first.set_input_files(picked)
    expect(page.locator(".toast")).to_contain_text("run.sh")
    ticked = page.locator(".file[aria-pressed=true] .name")
    expect(ticked).to_have_text(["broken.mp4", "new.csv"])
    press(page, "Make my highlights")
    expect(page.locator(".toast")).to_contain_text("not a video")
    page.reload()
    expect(ticked).to_have_text(["broken.mp4", "new.csv"])
    press(page, "Remove broken.mp4")
    press(page, "Remove", exact=True)
    expect(ticked).to_have_text(["new.csv"])


def test_an_export_outlives_a_reload_and_is_listed(editor, monkeypatch):
    may_finish, render = threading.Event(), mp4.render

    def slow(*arguments):
        while not may_finish.wait(0.02):
            arguments[-1]("Rendering", 0.4)
        return render(*arguments)

    monkeypatch.setattr(mp4, "render", slow)
    for is_cancelled in (True, False):
        press(editor, "Export", exact=True)
        press(editor, "Video, for any")
        expect(editor.locator(".tray")).to_contain_text("40%")
        editor.reload()
        expect(editor.locator(".tray")).to_contain_text("40%")
        if is_cancelled:
            press(editor.locator(".tray"), "Cancel")
            expect(editor.locator(".tray")).to_be_empty()
    with editor.expect_download():
        may_finish.set()
    press(editor, "Export", exact=True)
    expect(editor.locator(".earlier a")).to_have_text(["match-highlights.mp4"])
