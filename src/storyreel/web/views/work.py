"""The answer to every request about an open recording."""

from storyreel.web.views import View
from storyreel.web.views.cut import cut_view
from storyreel.web.views.recording import recording_view
from storyreel.web.workspace.history import Step
from storyreel.web.workspace.session import Session, Work


def work_view(session: Session, work: Work, known: str = "") -> View:
    """Return a viewer's work. The recording is left out if `known` is its stamp, as the page has it then."""
    view = {
        "viewer": work.viewer,
        "viewers": session.viewers.names(session.me(work.analysis)),
        "revision": work.state.revision,
        "profile_file": session.folder.name_of(session.viewers.path(work.viewer)),
        "options": work.state.options,
        "squads": list(work.state.sections["squads"].values()),
        "undo": _last(work.history.done),
        "redo": _last(work.history.undone),
        "cut": cut_view(session, work) if work.cut else None,
    }
    return (
        view if known == work.analysis.stamp else view | {"recording": recording_view(session, work.analysis)}
    )


def _last(steps: tuple[Step, ...]) -> View | None:
    return {"id": steps[-1].id, "label": steps[-1].label} if steps else None
