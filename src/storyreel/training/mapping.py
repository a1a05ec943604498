"""Propose how a domain's classes could borrow another domain's model."""

from collections.abc import Sequence
from pathlib import Path

import tomli_w

from storyreel.domains import bundled_names, load_domain
from storyreel.model import bundled_model, load_model
from storyreel.pipeline.evidence import read_timeline
from storyreel.pipeline.options import File
from storyreel.ranking.chain import Chain
from storyreel.ranking.likeness import Likeness
from storyreel.storage.files import refuse_to_overwrite, write_text


def propose_mapping(
    feeds: Sequence[Path], onto: str = "soccer", domain: File | None = None, output: Path | None = None
) -> str:
    """Return the text of a mapping file. `onto` is a bundled domain or a model file."""
    lender = bundled_model(onto) if onto in bundled_names() else load_model(onto)
    known = load_domain(domain) if domain else None
    timelines = [read_timeline(feed, known) for feed in feeds]
    likeness = Likeness(Chain().fit(timeline.events for timeline in timelines), lender.chain)
    # Transitions cannot tell what matters most, and the two domains say so themselves.
    theirs = [name for tier in lender.domain.must_keep[:1] for name in tier if name in likeness.targets]
    ours = [name for tier in timelines[0].domain.must_keep[:1] for name in tier]
    proposal = likeness.propose(dict.fromkeys(ours, theirs[0]) if theirs else {})
    text = (
        f"# Proposed from which events follow which: likeness {proposal.likeness:.2f} of 1.\n"
        "# It knows nothing of what the classes mean, so read it and correct it.\n"
    ) + tomli_w.dumps({"version": 1, "maps_to": lender.domain.name, "mapping": proposal.mapping})
    if output:
        refuse_to_overwrite(output, [*feeds, onto, *([domain] if domain else [])])
        write_text(output, text)
    return text
