"""Turn AMI meetings into a training folder: python examples/meetings/make_folder.py ami/train FOLDER"""

import argparse
from pathlib import Path

from ami import extract, meetings, webvtt

from storyreel.storage.files import write_text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", type=Path, help="a folder of NAME.jsonl.gz")
    parser.add_argument("folder", type=Path, help="gets NAME.vtt and NAME.cut.csv")
    arguments = parser.parse_args()
    for name, acts in meetings(arguments.split).items():
        write_text(arguments.folder / f"{name}.vtt", webvtt(acts))
        rows = "".join(f"{span.start},{span.end}\n" for span in extract(acts))
        write_text(arguments.folder / f"{name}.cut.csv", "start,end\n" + rows)


if __name__ == "__main__":
    main()
