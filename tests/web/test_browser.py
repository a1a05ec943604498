"""The app as a viewer meets it, in Chromium, from the first page to a downloaded file."""

import re
from urllib.parse import urlsplit

import numpy as np
import pytest
from support.app import SHORT_MATCH, write_short_match
from support.media import make_video
from support.serving import PATIENCE, download, open_files, open_project, press, served

from storyreel.core.time import format_seconds
from storyreel.demo import FANS
from storyreel.video.probe import probe

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.slow

PHONE = {"width": 360, "height": 740}
MARKUP = "<img src=x onerror=alert(1)>"
TALK = [
    ("Ana", "Good morning everyone, let's start with the budget for the new library."),
    ("Bo", "I suggest that we spend the remaining money on a reading room for children."),
    ("Cy", "I don't agree, because the roof leaks and it has to be repaired first."),
    ("Ana", "How much would the repair of the roof cost us this year?"),
    ("Cy", "It would cost about twelve thousand, and the builder can start in May."),
    ("Ana", "Then we have decided to repair the roof first. Cy will call the builder."),
    ("Ana", "The next item is the summer party in the garden behind the building."),
    ("Bo", "I think we should invite the neighbours and ask the school band to play."),
    ("Cy", "Yes, that is a good idea, I agree with inviting the neighbours."),
    ("Ana", "Thank you all for coming, that is the end of the meeting."),
]


def set_length(page, stop):
    page.get_by_label("Length of the reel").fill(str(stop))


def times_played(page, until):
    """Play, and give the source's time at every animation frame until it passes `until`."""
    press(page, "Play or pause")
    return page.evaluate(
        """async (until) => {
            const [video, times] = [document.querySelector("video"), []];
            while (!video.paused && video.currentTime < until) {
                await new Promise(requestAnimationFrame);
                times.push(video.currentTime);
            }
            video.pause();
            return times;
        }""",
        until,
    )


def test_a_match_from_dropped_files_to_a_reel(page, tmp_path, no_clock):
    (folder := tmp_path / "served").mkdir()
    video = write_short_match(tmp_path)
    clips, total = page.locator(".clip"), page.locator(".total")
    with served(folder) as url:
        page.goto(url)
        page.locator("input[type=file]").first.set_input_files([video, tmp_path / "match.csv"])
        expect(page.locator(".file[aria-pressed=true]")).to_have_count(2)
        press(page, "Make my highlights")
        page.get_by_label("Position in the video").fill("3")
        press(page, "It starts here")
        page.get_by_label("Second half starts at").fill("0:45")
        press(page, "Make my highlights")
        set_length(page, 2)
        expect(total).to_have_text("2 clips · 0:20")

        # Trimmed by keyboard, the first goal's clip ends a second sooner.
        press(clips.first, "Trim")
        end = float(page.get_by_label("End of the clip").input_value()) + 3 - 1
        for key in ("Tab", *["ArrowLeft"] * 4, "Enter"):
            page.keyboard.press(key)
        expect(clips.first).to_contain_text("Kept")
        times = np.array(times_played(page, until=50))
        assert times[-1] >= 50
        assert times[times < 50].max() == pytest.approx(end, abs=0.6)

        page.keyboard.press("d")
        expect(page.locator("ul.dropped")).to_contain_text("Goal by Lea Marsh")
        page.reload()
        expect(page.locator("ul.dropped")).to_contain_text("Goal by Lea Marsh")
    with served(folder, urlsplit(url).port):
        page.reload()
        expect(page.locator(".learned")).to_contain_text("Learned from 1 clip")
        page.keyboard.press("Control+z")
        expect(clips.last).to_contain_text("Goal by Lea Marsh")
        assert probe(download(page, "Video, for any", tmp_path)).duration == pytest.approx(20, abs=0.5)


def test_the_demo_fits_a_phone_and_gives_each_fan_their_own_reel(page, tmp_path):
    page.set_viewport_size(PHONE)
    with served(tmp_path) as url:
        page.goto(url)
        press(page, "Try the demo match")
        expect(page.locator(".chip[aria-pressed=true]").first).to_have_text("Valley Rovers", timeout=PATIENCE)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        page.get_by_label("Reel for").select_option(label="Ada")
        expect(page.locator(".length output")).to_have_text(format_seconds(FANS[0].length))
        expect(page.locator(".chip[aria-pressed=true]").first).to_have_text("Harbour Town")
        assert "FCM:" in download(page, "CMX 3600", tmp_path).read_text()


def test_a_meeting_that_needs_a_preview_copy(page, tmp_path):
    cues = (
        f"00:{6 * row:02}.000 --> 00:{6 * row + 5:02}.000\n<v {who}>{said}\n"
        for row, (who, said) in enumerate(TALK)
    )
    (tmp_path / "board.vtt").write_text("WEBVTT\n\n" + "\n".join(cues))
    make_video(tmp_path / "board.ts", 60, rate=5, gop=5, start=1000)
    with served(tmp_path) as url:
        open_files(page, url, "board.ts", "board.vtt")
        set_length(page, 4)
        press(page.get_by_label("People to hear"), "Bo")
        expect(page.locator(".reel")).to_contain_text("a favourite person")
        expect(page.locator("video")).to_have_js_property("readyState", 4, timeout=PATIENCE)
        assert page.locator("video").evaluate("video => video.duration") == pytest.approx(60, abs=0.3)
        press(page, "The minutes")
        expect(page.get_by_role("button", name="The minutes")).to_have_attribute("aria-pressed", "true")
        assert "roof" in download(page, "A written summary", tmp_path).read_text()


def test_a_bare_video_steered_by_words(page, tmp_path):
    def discs(number, size):
        rows, columns = np.indices(size[::-1])
        picture = 235 + np.random.default_rng(number).integers(0, 20, (*size[::-1], 3), np.uint8)
        picture[np.hypot(rows - 90, columns - 110 - 2 * (number % 50)) < 60] = colours[number // 50]
        return picture

    colours = [(20, 20, 230), (230, 20, 20), (20, 170, 20)]
    make_video(tmp_path / "discs.mp4", 30, rate=5, size=(320, 180), draw=discs, gop=5)
    with served(tmp_path) as url:
        page.add_locator_handler(
            page.get_by_role("button", name=re.compile("^Download")), lambda ask: ask.click()
        )
        open_files(page, url, "discs.mp4")
        page.get_by_label("More of", exact=True).fill("a red circle", timeout=5 * PATIENCE)
        page.keyboard.press("Enter")
        expect(page.locator(".reel")).to_contain_text('Matches "a red circle"', timeout=PATIENCE)
        page.locator(".clip", has_text="a red circle").first.get_by_role("button", name="Keep").click()
        expect(page.locator(".learned")).to_contain_text("Learned from 1 clip")
        assert "shows:red" in (tmp_path / "viewers" / "my-video.toml").read_text()
        assert "a red circle" in download(page, "The full plan", tmp_path).read_text()


def test_markup_in_names_and_feeds_stays_text(page, tmp_path):
    feed = SHORT_MATCH.replace("Ida Berg", MARKUP).replace("Harbour City", f"{MARKUP} FC")
    (tmp_path / f"{MARKUP}.csv").write_text(feed)
    with served(tmp_path) as url:
        open_files(page, url, MARKUP)
        expect(page.locator(".reel")).to_contain_text(f"Goal by {MARKUP}")
        page.get_by_label("None of", exact=True).fill(f"zebra {MARKUP}")
        page.keyboard.press("Enter")
        expect(page.locator(".extras")).to_contain_text(f"zebra {MARKUP}")
        expect(page.locator("main img")).to_have_count(0)


def test_long_work_can_be_cancelled(page, tmp_path):
    with served(tmp_path) as url:
        page.goto(url)
        press(page, "Try the demo match")
        press(page, "Cancel")
        expect(page.get_by_role("dialog")).to_have_count(0)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_halves_in_two_files_play_as_one_reel_and_any_moment_can_be_added(page, tmp_path):
    (tmp_path / "match.csv").write_text(SHORT_MATCH)
    files = [make_video(tmp_path / f"{half}.mp4", 40, rate=5, gop=4 + half).name for half in (1, 2)]
    with served(tmp_path) as url:
        open_project(page, url, *files, "match.csv", kickoff={1: [1, 0], 2: [2, 0]})
        page.get_by_label("Reel for").select_option(label="Someone new…")
        page.get_by_label("Name", exact=True).fill("Noor")
        page.keyboard.press("Enter")
        expect(page.get_by_label("Reel for")).to_have_value("Noor")
        set_length(page, 2)
        expect(page.locator(".total")).to_have_text("2 clips · 0:20")
        page.locator("video").evaluate("video => video.defaultPlaybackRate = video.playbackRate = 4")
        press(page.locator(".clip").first, "Goal")
        expect(page.locator(".caption")).to_contain_text("Lea Marsh")
        expect(page.locator("video")).to_have_attribute("src", re.compile("films/1/"))
        # At the end of the reel it stops, ready to start again.
        expect(page.locator(".caption")).to_contain_text("Ida Berg")
        expect(page.locator("video")).to_have_js_property("paused", True)

        set_length(page, 4)
        page.get_by_label("Position in the whole recording").press("End")
        press(page, "Add this moment")
        expect(page.locator(".clip").last).to_contain_text("Kept")
