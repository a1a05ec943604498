"""A stock, headless Firefox, driven through Mozilla's Marionette."""

import gc
import shutil
import socket
import tempfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.browser import _SCRIPT, HLS_JS, Seen
from support.media import BITS

_PREFERENCES = {"media.autoplay.default": 0, "media.cubeb.force_null_context": True}
_CAPTIONS = """window.captions = [];
document.querySelector("video").textTracks.onaddtrack = ({track}) => {
  setTimeout(() => track.mode = "showing");
  track.oncuechange = () =>
    captions.push(...[...track.activeCues].map(cue => [cue.startTime, cue.getCueAsHTML().textContent]));
};"""


@contextmanager
def firefox():
    """Yields a `marionette_driver.marionette.Marionette` with a session open, on a new profile.

    Use `navigate(url)`, `find_element("css selector", ...)`, `execute_script(...)` and so on. Finding an
    element waits for up to 30 s, and a script's promise is awaited.
    """
    driver = pytest.importorskip("marionette_driver.marionette")
    program = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("needs Firefox")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        browser = driver.Marionette(
            bin=program, port=port, headless=True, prefs=_PREFERENCES, workspace=folder, gecko_log=folder
        )
        try:
            browser.start_session({"timeouts": {"implicit": 30_000, "script": 120_000}})
            yield browser
        finally:
            browser.quit(in_app=False)
            browser.cleanup()
            browser.instance = None
            gc.collect()  # Its profile cannot tidy itself away once Python is exiting.


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def play(path, seeks=()):
    """As `support.browser.play`. It also returns the captions that were shown, as (time, text)."""
    if path.suffix == ".m3u8" and not HLS_JS.exists():
        pytest.skip("needs hls.js: run `npm install --no-save hls.js@1`, or set STORYREEL_HLS_JS")
    library = HLS_JS.read_text("utf-8") if path.suffix == ".m3u8" else ""
    page = f"<meta charset=utf-8><video muted></video><script>{library}</script><script>{_CAPTIONS}</script>"
    path.with_name("index.html").write_text(page, "utf-8")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=path.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            with firefox() as browser:
                browser.navigate(f"http://127.0.0.1:{server.server_port}/")
                script = f"return ({_SCRIPT})(arguments).then(seen => [seen, window.captions]);"
                seen, captions = browser.execute_script(script, [path.name, list(seeks), BITS], sandbox=None)
        finally:
            server.shutdown()
    return Seen(*seen), captions
