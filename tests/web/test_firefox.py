"""The app in a stock Firefox: playing, steering by keyboard, tagging and exporting."""

import pytest
from support.firefox import firefox
from support.serving import served

from storyreel.video.probe import probe

pytestmark = pytest.mark.slow


def test_a_match_is_opened_steered_tagged_and_exported(filmed):
    with served(filmed) as url, firefox() as browser:

        def find(words, tag="button"):
            named = f'contains(., "{words}") or contains(@aria-label, "{words}")'
            return browser.find_element("xpath", f"//{tag}[not(@disabled) and ({named})]")

        def until(condition):
            script = f"""const video = () => document.querySelector("video");
                return new Promise((done) => setInterval(() => ({condition}) && done(true), 20));"""
            assert browser.execute_script(script, sandbox=None, script_timeout=30_000)

        browser.set_window_rect(width=1366, height=850)
        browser.navigate(url)
        for words in ("match.mp4", "match.csv", "Make my highlights"):
            find(words).click()
        find("First half starts at", "input").send_keys("0:03")
        find("Second half starts at", "input").send_keys("0:45")
        find("Make my highlights").click()
        find("Keep").click()
        find("Kept").send_keys(" ")
        until("!video().paused && video().currentTime > 1")
        find("Play or pause").click()
        find("Tag").click()
        find("Position in the video", "input").send_keys("v")
        find("Save by Harbour City")
        find("Make my highlights").click()
        find("Kept")
        find("Export").click()
        find("Video, for any").click()
        find("Downloaded", "span")
    assert probe(filmed / "exports" / "match-highlights.mp4").duration > 20
