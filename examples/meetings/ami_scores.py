"""A cut against AMI's annotations."""

from bisect import bisect_right

from ami import extract

from storyreel.core.time import Span, merge_spans
from storyreel.evaluation.measures import overlap_f1


def shown_acts(acts: list[dict], cut: list[Span]) -> set[int]:
    """The ids of acts that lie mostly inside the cut."""
    spans = merge_spans(cut)
    ends = [span.end for span in spans]
    shown = set()
    for act in acts:
        near = spans[bisect_right(ends, act["start"]) : bisect_right(ends, act["end"]) + 1]
        inside = sum(max(min(span.end, act["end"]) - max(span.start, act["start"]), 0) for span in near)
        if inside > (act["end"] - act["start"]) / 2:
            shown.add(act["id"])
    return shown


def counts(acts: list[dict], cut: list[Span]) -> dict[str, tuple[float, int]]:
    """Each measure as a part and a whole, to be summed over meetings."""
    shown, ids = shown_acts(acts, cut), {act["id"] for act in acts}
    answered = [
        targets
        for act in acts
        if act["id"] in shown and (targets := {link["id"] for link in act.get("responds_to", ())} & ids)
    ]
    decisions = [act["id"] in shown for act in acts if "decisions" in act.get("abstract_sections", ())]
    return {
        "Overlap F1": (overlap_f1(cut, extract(acts)), 1),
        "Responses without their cause": (sum(not targets <= shown for targets in answered), len(answered)),
        "Recall of decisions": (sum(decisions), len(decisions)),
    }


def pooled(meetings: list[dict[str, tuple[float, int]]]) -> dict[str, float]:
    return {
        name: sum(one[name][0] for one in meetings) / max(sum(one[name][1] for one in meetings), 1)
        for name in meetings[0]
    }
