"""How long the app takes to redraw a 90-minute match after a change of length or taste, or a drop.

    python benchmarks/web.py [--quick]

Needs ffmpeg, chromium and playwright. The feed is a real match of soccer-cuts, laid over looped 720p
footage. "Round trip" is the request alone. "On screen" runs from the control's event to the frame after
the new reel is drawn, while stills load as they would for a viewer. The aim is about 100 ms.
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

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Each gets the number of the change. Every length is new to the server, so that no cache answers.
CHANGES = {
    "length": """(n) => { const slider = document.querySelector(".length input");
        slider.value = 10 + n; slider.dispatchEvent(new Event("input")); }""",
    "taste": """(n) => { const chips = document.querySelectorAll(".groups .chip");
        chips[n % chips.length].click(); }""",
    "drop": """(n) => [...document.querySelectorAll(".clip .close")].at(-1).click()""",
}
TIMED = """async (n) => {
    performance.clearResourceTimings();
    const drawn = new Promise((done) =>
        new MutationObserver(done).observe(document.querySelector(".clips"), { childList: true }));
    const start = performance.now();
    (CHANGE)(n);
    await drawn;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const request = performance.getEntriesByType("resource").find((entry) => entry.initiatorType === "fetch");
    return [request.duration, performance.now() - start];
}"""


def measure(url: str, changes: int) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(300_000)
        project = page.request.post(f"{url}api/projects", data={"files": ["match.mp4", "match.csv"]}).json()[
            "id"
        ]
        page.request.post(f"{url}api/projects/{project}/open", data={"kickoff": {1: [1, 30], 2: [1, 3000]}})
        page.goto(f"{url}#{project}")
        page.wait_for_selector(".clip")
        page.wait_for_load_state("networkidle")
        print("| Change | Round trip (median) | On screen (median) | On screen (90th) |\n|---|---|---|---|")
        for name, change in CHANGES.items():
            times = []
            for number in range(changes):
                page.wait_for_timeout(500)
                times.append(page.evaluate(TIMED.replace("CHANGE", change), number))
            trip, shown = np.array(times).T
            figures = (np.median(trip), np.median(shown), np.percentile(shown, 90))
            print(f"| {name} | " + " | ".join(f"{figure:.0f} ms" for figure in figures) + " |")
        browser.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="3 changes of each kind instead of 20")
    quick = parser.parse_args().quick
    video = footage(6000)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        os.link(video, Path(folder, "match.mp4"))
        shutil.copy(
            min((DATA / "soccer-cuts" / "validation").glob("*.events.csv")), Path(folder, "match.csv")
        )
        command = [sys.executable, "-m", "storyreel", "serve", folder, "--port", "0", "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = next(word for word in server.stdout.readline().split() if word.startswith("http://"))
                measure(url, 3 if quick else 20)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
