"""Playing a numbered reel in Chromium, and reading the numbers off its screen."""

import mimetypes
import os
import shutil
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import pytest
from support.media import BITS

HLS_JS = Path(
    os.environ.get("STORYREEL_HLS_JS", Path(__file__).parents[2] / "node_modules/hls.js/dist/hls.min.js")
)

_SCRIPT = """async ([name, seeks, bits]) => {
  const video = document.querySelector("video");
  const screen = new OffscreenCanvas(bits * 10, 40).getContext("2d");
  let fail;
  const failure = new Promise((_, reject) => fail = reject);
  video.onerror = () => fail(video.error.message);
  setTimeout(() => fail(`stuck at ${video.currentTime}`), 90000);
  const next = kind =>
    Promise.race([failure, new Promise(done => video.addEventListener(kind, done, {once: true}))]);
  const number = frame => {
    screen.drawImage(frame, 0, 0, bits * 10, 40);
    const row = screen.getImageData(0, 10, bits * 10, 1).data;
    return [...Array(bits).keys()]
      .reduce((sum, bit) => sum + ((row[4 * (10 * bit + 5) + 1] > 110) << bit), 0);
  };
  if (window.Hls) {
    const hls = new Hls();
    // A busy machine stalls, and hls.js then steps over the decoder's delay before the first frame.
    const harmless = ({details}) =>
      details.startsWith("bufferStalled") || (details == "bufferSeekOverHole" && video.currentTime < 0.5);
    hls.on(Hls.Events.ERROR, (_, error) => harmless(error) ||
      fail(`${error.details}: ${error.error}, ${video.error?.message}`));
    hls.loadSource(name);
    hls.attachMedia(video);
  } else video.src = URL.createObjectURL(await (await fetch(name)).blob());
  await next("loadeddata");
  const played = [], sought = [];
  const watch = () => {
    const frame = new VideoFrame(video);
    played.push([frame.timestamp / 1e6, number(frame)]);
    frame.close();
    if (!video.ended) video.requestVideoFrameCallback(watch);
  };
  video.requestVideoFrameCallback(watch);
  await Promise.all([next("ended"), video.play()]);
  for (const time of seeks) {
    const shown = new Promise(done => video.requestVideoFrameCallback(done));
    video.currentTime = time;
    await Promise.all([next("seeked"), Promise.race([failure, shown])]);
    sought.push(number(video));
  }
  return [played, sought, video.duration];
}"""


class Seen(NamedTuple):
    played: list
    """(time, number) of the frames that were caught while it played to its end."""
    sought: list
    duration: float


def play(path, seeks=()):
    """Play an MP4 or a playlist through, then seek to each time. No request leaves the test."""
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("needs Chromium")
    if path.suffix == ".m3u8" and not HLS_JS.exists():
        pytest.skip("needs hls.js: run `npm install --no-save hls.js@1`, or set STORYREEL_HLS_JS")

    def answer(route):
        if name := unquote(urlsplit(route.request.url).path)[1:]:
            route.fulfill(path=path.parent / name, content_type=mimetypes.guess_type(name)[0])
        else:
            route.fulfill(body="<video muted></video>", content_type="text/html")

    with playwright.sync_playwright() as driver, driver.chromium.launch(executable_path=chromium) as browser:
        page = browser.new_page()
        page.route("**/*", answer)
        page.goto("http://reel.test/")
        if path.suffix == ".m3u8":
            page.add_script_tag(path=HLS_JS)
        return Seen(*page.evaluate(_SCRIPT, [path.name, list(seeks), BITS]))
