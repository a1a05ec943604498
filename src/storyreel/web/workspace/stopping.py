"""The ways in which long work is stopped. None is an `Exception`, so no handler of bad input catches one."""

from storyreel.core.progress import Download


class Cancelled(BaseException):
    """The user has cancelled the work."""


class Interrupted(Cancelled):
    """The app is closing."""


class DownloadNeeded(BaseException):
    """The work needs a download that the user has not been asked about."""

    def __init__(self, model: Download) -> None:
        self.model = model
