"""Refit the bundled recogniser: python examples/ami/fit_recogniser.py ami/train"""

import argparse
import gzip
import json
from pathlib import Path

from ami import meetings, turns
from labels import labelled

from storyreel.detectors.dialogue import BUNDLED, Recogniser
from storyreel.storage.files import atomic


def fit(training: list[list[dict]]) -> Recogniser:
    """Every third meeting is seen again as whole sentences, which is how a call's transcript comes."""
    views = [(acts, acts) for acts in training] + [(acts, turns(acts)) for acts in training[::3]]
    return Recogniser.fit([labelled(*view) for view in views])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", type=Path, help="a folder of NAME.jsonl.gz")
    parser.add_argument("-o", "--output", type=Path, default=BUNDLED)
    arguments = parser.parse_args()
    recogniser = fit(list(meetings(arguments.split).values()))
    content = json.dumps(recogniser.to_data(), separators=(",", ":")).encode()
    with atomic(arguments.output) as scratch:
        scratch.write_bytes(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    main()
