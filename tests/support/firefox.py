"""A stock, headless Firefox, driven through Mozilla's Marionette."""

import gc
import shutil
import socket
import tempfile
from contextlib import contextmanager

import pytest

_PREFERENCES = {"media.autoplay.default": 0, "media.cubeb.force_null_context": True}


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
