"""Refit the bundled recogniser: python examples/meetings/fit_recogniser.py DATA/meetings"""

import argparse
import gzip
import json
from pathlib import Path

from ami import meetings, turns
from ami_labels import labelled
from corpus import read_ami, read_calls, read_invented

from storyreel.detectors.dialogue import BUNDLED, Recogniser
from storyreel.detectors.dialogue.acts import ActModel
from storyreel.detectors.dialogue.outcome_model import OutcomeModel
from storyreel.storage.files import atomic


def fit_acts(folder: Path) -> ActModel:
    """Every third meeting is seen again as whole sentences, which is how a call's transcript comes."""
    training = list(meetings(folder).values())
    views = [(acts, acts) for acts in training] + [(acts, turns(acts)) for acts in training[::3]]
    return ActModel.fit([labelled(*view) for view in views])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds ami/train and calls/train")
    parser.add_argument("-o", "--output", type=Path, default=BUNDLED)
    arguments = parser.parse_args()
    ami, calls = (arguments.folder / name / "train" for name in ("ami", "calls"))
    outcomes = OutcomeModel.fit([*read_calls(calls), *read_ami(ami)], read_invented())
    content = json.dumps(Recogniser(fit_acts(ami), outcomes).to_data(), separators=(",", ":")).encode()
    with atomic(arguments.output) as scratch:
        scratch.write_bytes(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    main()
