"""The app on a free loopback port, and Chromium to look at it with."""

import shutil
import threading
from contextlib import contextmanager

from storyreel.web.server import address, listen, make_server

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def served(folder, port=0):
    """Yields the app's address."""
    server = make_server(folder)
    with listen(port) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        url = address(listener)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        yield browser
        browser.close()
