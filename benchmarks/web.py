"""How long the app takes to redraw a 90-minute match and a two-hour transcript after a change.

    python benchmarks/web.py [--quick]

Needs ffmpeg, chromium and playwright. The match's feed is a real one of soccer-cuts, laid over looped 720p
footage. The transcript is AMI meetings laid end to end, with no video. "Round trip" is the request alone.
"On screen" runs from the control's event to the frame after the list is drawn, while stills load as they
would for a viewer. The aim is under 100 ms.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright
from sources import DATA, SCRATCH, footage
from transcripts import transcript

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Each gets the number of the change. Every length is new to the server, so that no cache answers.
CHANGES = {
    "length": """(n) => { const slider = document.querySelector(".length input");
        slider.value = 10 + n; slider.dispatchEvent(new Event("input")); }""",
    "taste": """(n) => { const chips = document.querySelectorAll(".groups [aria-label] .chip");
        chips[n % chips.length].click(); }""",
    "drop": """(n) => [...document.querySelectorAll(".clip .close")].at(-1).click()""",
    "search": """(n) => { const field = document.querySelector("input[type=search]");
        field.value = "aeiou"[n % 5]; field.dispatchEvent(new Event("input")); }""",
}
RECORDINGS = {
    "match": {"files": ["match.mp4", "match.csv"], "options": {"kickoff": {1: [1, 30], 2: [1, 3000]}}},
    "transcript": {"files": ["meeting.vtt"]},
}
TIMED = """async (n) => {
    performance.clearResourceTimings();
    const [lists, changes] = [document.querySelector(".lists"), { childList: true, subtree: true }];
    const drawn = new Promise((done) => new MutationObserver(done).observe(lists, changes));
    const start = performance.now();
    (CHANGE)(n);
    await drawn;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const request = performance.getEntriesByType("resource").find((entry) => entry.initiatorType === "fetch");
    return [request?.duration ?? 0, performance.now() - start];
}"""


def measure(url: str, recording: str, chosen: dict, changes: int) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(300_000)
        project = page.request.post(f"{url}api/projects", data=chosen).json()["id"]
        page.goto(f"{url}#{project}")
        page.wait_for_selector(".clip")
        page.wait_for_load_state("networkidle")
        for name, change in CHANGES.items():
            times = []
            page.locator(".lists .tab").nth(int(name == "search")).click()
            for number in range(changes):
                page.wait_for_timeout(500)
                times.append(page.evaluate(TIMED.replace("CHANGE", change), number))
            trip, shown = np.array(times).T
            figures = (np.median(trip), np.median(shown), np.percentile(shown, 90))
            print(f"| {recording} | {name} | " + " | ".join(f"{figure:.0f} ms" for figure in figures) + " |")
        browser.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="3 changes of each kind instead of 15")
    quick = parser.parse_args().quick
    video = footage(6000)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        os.link(video, Path(folder, "match.mp4"))
        shutil.copy(
            min((DATA / "soccer-cuts" / "validation").glob("*.events.csv")), Path(folder, "match.csv")
        )
        shutil.copy(transcript(2)[0], Path(folder, "meeting.vtt"))
        command = [sys.executable, "-m", "storyreel", "serve", folder, "--port", "0", "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = next(word for word in server.stdout.readline().split() if word.startswith("http://"))
                print("| Recording | Change | Round trip (median) | On screen (median) | On screen (90th) |")
                print("|---" * 5 + "|")
                for recording, chosen in RECORDINGS.items():
                    measure(url, recording, chosen, 3 if quick else 15)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
