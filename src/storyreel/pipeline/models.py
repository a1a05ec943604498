"""Which model ranks a timeline: the user's own, or a bundled one."""

from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from storyreel.core.errors import StoryreelError
from storyreel.core.remedies import option
from storyreel.core.timeline import Timeline
from storyreel.model import DEFAULT_METHOD, Model, default_model, model_from_data
from storyreel.pipeline.options import Options, needs_feed
from storyreel.storage.model_file import read_model_file

if TYPE_CHECKING:
    from storyreel.video.scenes.model import SceneModel

AnyModel: TypeAlias = "Model | SceneModel"


def read_model(options: Options) -> "AnyModel | None":
    """Return the model that the options name, if they name one."""
    if not options.model:
        return None
    path = Path(options.model)
    data = read_model_file(path)
    if "grouping" in data:
        return model_from_data(data, path)
    from storyreel.video.scenes.model import SceneModel

    return SceneModel.from_data(data, path)


def check_suits(model: "AnyModel | None", timeline: Timeline, options: Options) -> None:
    """Refuse a domain, method or model that cannot rank this input, before any slow work."""
    domain, has_events = timeline.domain, timeline.domain.ranker != "scenes"
    if not has_events and (timeline.events or timeline.speech or options.transcript):
        raise StoryreelError(
            f"the {domain.name} domain takes no feed or transcript: leave out that or {option('domain')}"
        )
    if not has_events and options.method not in (None, DEFAULT_METHOD, "multiranker"):
        raise needs_feed("method")
    if model and model.domain.name not in (domain.name, domain.maps_to):
        if has_events == (model.domain.ranker == "scenes"):
            remedy = f"{'leave out' if has_events else 'add'} {option('events')}"
        else:
            remedy = f"add {option('mapping')}"
        raise StoryreelError(
            f"{options.model}: this model is for {model.domain.name}, and {timeline.name} is {domain.name}; "
            f"{remedy}, or train a model on this domain"
        )
    if has_events and model and options.method not in (None, model.method):
        raise StoryreelError(
            f"{options.model}: this model's method is {model.method}, not {options.method}; "
            f"leave out {option('method')}"
        )


def model_for(timeline: Timeline, model: "AnyModel | None", options: Options) -> AnyModel:
    """Return `model`, or else the domain's own, with the grouping and windows that the options ask for."""
    if model is None and timeline.domain.ranker == "scenes":
        from storyreel.video.scenes.model import SceneModel

        return SceneModel.load()
    model = model or default_model(timeline, options.method)
    if not isinstance(model, Model):
        return model
    shapes_clips = model.method == DEFAULT_METHOD and model.domain.name == timeline.domain.name
    if shapes_clips and options.windows not in (None, model.windows):
        raise StoryreelError(
            f"the {model.method} method shapes its own clips: "
            f"leave out {option('windows')}, or choose another {option('method')}"
        )
    return model.adjusted(timeline, options.grouping, options.windows)
