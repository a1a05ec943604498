"""What an export will put on the picture, for the player to preview."""

from dataclasses import asdict

from storyreel.core.errors import StoryreelError
from storyreel.core.plan import Plan
from storyreel.render.composition import Composition, Item
from storyreel.web.views import View


def finish_view(plan: Plan) -> View | None:
    """Return the reel's shape and brand, and each clip's captions and titles in seconds from its start."""
    try:
        composition = Composition.of(plan, with_captions=plan.style != Plan.style)
    except StoryreelError:  # It has no clips, or a file has gone. An export says which.
        return None
    finish = composition.finish
    return {
        "aspect": float(finish.aspect) if finish.aspect else None,
        "captions": finish.captions,
        "colours": [f"rgb{colour}" for colour in (finish.brand.colour, finish.brand.accent)],
        "logo": finish.brand.logo and str(finish.brand.logo.stamp),
        "music": bool(finish.music),
        "clips": list(map(_item, composition.items)),
    }


def _item(item: Item) -> View:
    seconds = item.end - item.start
    return {
        "captions": [(*each[:2], each.heading, each.text) for each in item.captions if each.is_burned],
        "titles": [
            {"start": max(start, -1.0), "end": min(end, seconds + 1), "kind": type(graphic).__name__.lower()}
            | asdict(graphic)
            for start, end, graphic in item.titles
        ],
    }
