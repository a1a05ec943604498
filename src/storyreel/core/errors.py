"""The one exception that users are meant to see."""


class StoryreelError(ValueError):
    """Bad input or a missing piece, told in one line: the file, the place and the remedy."""


class ModelUnavailableError(StoryreelError):
    """A model cannot be downloaded or stored. The input is not at fault, so work may go on without it."""


def missing_extra(extra: str, job: str) -> StoryreelError:
    return StoryreelError(
        f'{job} needs the "{extra}" extra: in the project folder, run pip install ".[{extra}]"'
    )
