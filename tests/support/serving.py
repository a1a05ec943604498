"""The app on a free loopback port, and Chromium to look at it with."""

import shutil
import threading
from contextlib import contextmanager

from storyreel.web.server import address, listen, make_server

PATIENCE = 60_000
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


def press(within, name, exact=False):
    within.get_by_role("button", name=name, exact=exact).first.click()


def open_files(page, url, *names):
    """Tick these files on the first page, and open them."""
    page.goto(url)
    for name in names:
        page.locator(".file", has_text=name).click()
    press(page, "Make my highlights")


def open_project(page, url, *files, **options):
    """Go straight to the reel of these files, with these options."""
    project = page.request.post(f"{url}api/projects", data={"files": files, "options": options}).json()["id"]
    page.goto(f"{url}#{project}")
    page.wait_for_selector(".editor")


def download(page, format_name, folder):
    press(page, "Export", exact=True)
    with page.expect_download() as started:
        press(page, format_name)
    path = folder / "downloads" / started.value.suggested_filename
    started.value.save_as(path)
    return path
