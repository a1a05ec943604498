"""Thirty varied requests on real recordings, each with its summary, to be read as its viewer would.

python benchmarks/sample_requests.py [NUMBER...]
"""

import sys

from sources import DATA, mixed_scenes

import storyreel
from storyreel import Profile, StoryreelError
from storyreel.cli.run_options import as_flag
from storyreel.cli.terminal import show_plan
from storyreel.core.remedies import options_worded_by

ESPN, BBC, PROVIDERS = DATA / "tickers" / "espn", DATA / "tickers" / "bbc", DATA / "providers"
LIVERPOOL_CITY, FINAL = PROVIDERS / "wyscout" / "2499943.json.gz", PROVIDERS / "wyscout" / "2058017.json.gz"
OPTA = PROVIDERS / "opta" / "f24-23-2018-1009316-eventdetails.xml.gz"
STATSBOMB = PROVIDERS / "statsbomb" / "statsbomb_3788741_event.json.gz"
TABLE = DATA / "soccer-cuts" / "validation" / "2015-09-26_Napoli_v_Juventus.events.csv"
CALL = DATA / "meetings" / "transcripts" / "zoom-acde_2026-02-12_230.vtt"
BOARD = DATA / "meetings" / "transcripts" / "board-meeting.txt"
VIDEO = None

REQUESTS = [
    (ESPN / "704346.txt", {}),
    (ESPN / "704346.txt", {"length": "45s"}),
    (ESPN / "704346.txt", {"length": "3m", "profile": Profile(team="Wolves")}),
    (ESPN / "703940.txt", {"length": "3m"}),
    (ESPN / "690576.txt", {"length": "5m"}),
    (ESPN / "690600.txt", {"length": "5m", "prefer": "headers", "avoid": "corners"}),
    (ESPN / "704300.txt", {"length": "4m", "plotline": "controversy"}),
    (ESPN / "704396.txt", {"profile": Profile(players=("Son",))}),
    (BBC / "88.txt", {"length": "8m", "profile": Profile(events=("save", "sending_off"))}),
    (FINAL, {"length": "30s"}),
    (FINAL, {"length": "30s", "profile": Profile(team="Croatia")}),
    (FINAL, {"length": "2m", "prefer": "no penalties"}),
    (LIVERPOOL_CITY, {"length": "90s", "profile": Profile(players=("De Bruyne",))}),
    (LIVERPOOL_CITY, {"length": "90s", "profile": Profile(players=("Matip", "Karius"))}),
    (LIVERPOOL_CITY, {"length": "90s", "only": "Salah"}),
    (LIVERPOOL_CITY, {"length": "60s", "only": ["Ederson", "Sané"]}),
    (LIVERPOOL_CITY, {"length": "2m", "only": "Man City"}),
    (LIVERPOOL_CITY, {"length": "90s", "avoid": "Manchester City goals"}),
    (OPTA, {"length": "60s", "prefer": "Zidane"}),
    (STATSBOMB, {"length": "2m", "profile": Profile(team="Turkey", events=("dribble",))}),
    (TABLE, {"length": "90s"}),
    (TABLE, {"length": "20s", "profile": Profile(team="Juventus")}),
    (CALL, {"length": "60s", "prefer": "mempool"}),
    (CALL, {"length": "90s", "avoid": "devnet", "profile": Profile(players=("Nixo",))}),
    (BOARD, {"length": "3m"}),
    (VIDEO, {"length": "6s", "prefer": "bicycles"}),
    (VIDEO, {"length": "10s", "prefer": ["a cartoon", "Charlie Chaplin"]}),
    (VIDEO, {"length": "25s", "prefer": "No football", "avoid": "a cartoon"}),
    (VIDEO, {"length": "8s", "prefer": "the funny bit"}),
    (VIDEO, {"length": "10s"}),
]


def main() -> None:
    for number in [int(number) for number in sys.argv[1:]] or range(1, len(REQUESTS) + 1):
        source, request = REQUESTS[number - 1]
        source = source or mixed_scenes()
        asked = dict(request)
        if profile := asked.pop("profile", None):
            asked |= {name: value for name, value in vars(profile).items() if value}
        print(f"\n=== {number}. {source.name} {asked}")
        try:
            with options_worded_by(as_flag):
                show_plan(storyreel.cut(source, **request))
        except StoryreelError as error:
            print(f"Refused: {error}")


if __name__ == "__main__":
    main()
