import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("support.promises")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

DATA = Path(os.environ.get("STORYREEL_DATA", Path(__file__).parents[2] / "shared" / "data"))


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail any test or module that would skip.")


def _without_skips(node, report):
    if report.skipped and not hasattr(report, "wasxfail") and node.config.getoption("no_skips"):
        report.outcome, report.longrepr = "failed", f"It skipped, which --no-skips forbids: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _without_skips(item, (yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _without_skips(collector, (yield))


@pytest.fixture(scope="session")
def data():
    """The development data, which is not part of the repository."""
    if not DATA.is_dir():
        pytest.skip("the development data is absent: set STORYREEL_DATA to its folder")
    return DATA


def _offline(*arguments):
    raise OSError("offline")


@pytest.fixture(autouse=True)
def private_cache(request, monkeypatch, tmp_path_factory):
    """Quick tests never touch the user's cache; slow ones share it, so that a model is prepared once.

    Nor do they fetch the sentence encoder, so they search topics by words.
    """
    if not request.node.get_closest_marker("slow"):
        monkeypatch.setattr("storyreel.detectors.dialogue.meaning.download", _offline)
        monkeypatch.setenv("STORYREEL_CACHE", str(tmp_path_factory.mktemp("cache")))
