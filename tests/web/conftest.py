import shutil
from urllib.parse import urlsplit

import pytest
from support.app import write_short_match
from support.serving import PATIENCE, chromium

from storyreel.core.errors import StoryreelError


@pytest.fixture(scope="session")
def _short_match(tmp_path_factory):
    return write_short_match(tmp_path_factory.mktemp("match")).parent


@pytest.fixture
def no_clock(monkeypatch):
    def read_clock(*arguments):
        raise StoryreelError("no clock is on screen")

    monkeypatch.setattr("storyreel.detectors.scoreboard.clock.read_clock", read_clock)


@pytest.fixture
def filmed(_short_match, tmp_path, no_clock):
    """The test's folder, with match.mp4 and match.csv in it."""
    return shutil.copytree(_short_match, tmp_path, dirs_exist_ok=True)


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("playwright.sync_api").expect.set_options(timeout=PATIENCE)
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    with chromium() as browser:
        yield browser


@pytest.fixture
def tabs(browser):
    """Opens tabs. A script error, an alert, a broken content policy or a request to another host fails."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 720}), []
    context.set_default_timeout(PATIENCE)
    context.on("weberror", lambda error: faults.append(error.error.stack))
    context.on("dialog", faults.append)
    context.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    context.on(
        "request", lambda sent: urlsplit(sent.url).hostname not in ("127.0.0.1", None) and faults.append(sent)
    )
    yield context.new_page
    context.close()
    assert not faults


@pytest.fixture
def page(tabs):
    return tabs()
