"""The web app in this process, and a client that uses it as the page does."""

from contextlib import contextmanager

from fastapi.testclient import TestClient
from support.media import make_video

from storyreel.web.app import create_app

SHORT_MATCH = """period,time,type,team,player
1,6,Shots on target,Harbour City,Ana Reyes
1,18,Goal,Harbour City,Ida Berg
1,31,Yellow card,Millbrook United,Mia Stone
2,7,Shots off target,Millbrook United,Lea Marsh
2,20,Goal,Millbrook United,Lea Marsh
2,33,Corner,Harbour City,Ana Reyes
"""
KICKOFF = {1: [1, 3], 2: [1, 45]}


def write_short_match(folder, name="match.mp4"):
    (folder / "match.csv").write_text(SHORT_MATCH)
    return make_video(folder / name, 86, rate=5, gop=5, sample_rate=16000)


@contextmanager
def running(folder):
    with TestClient(create_app(folder), base_url="http://127.0.0.1:8765") as client:
        yield client


def finished(client, response):
    while response.status_code == 202:
        response = client.get(f"/api/jobs/{response.json()['job']}")
    return response


class Opened:
    """One tab on one recording. It holds the latest of all that the server has sent."""

    def __init__(self, client, *files, viewer="", is_tagged=False, **options):
        self.client, self.view = client, {"viewer": viewer}
        chosen = client.post("/api/projects", json={"files": files, "is_tagged": is_tagged})
        self.path = f"/api/projects/{chosen.json()['id']}"
        self.do("open")
        if options:
            self.do("options", options=options)

    def __getattr__(self, name):
        return self.view[name]

    def start(self, action, query=None, **body):
        seen = {"viewer": self.viewer} | ({} if action == "open" else {"revision": self.revision})
        return self.client.post(f"{self.path}/{action}", json=seen | body, params=query)

    def send(self, action, **body):
        return finished(self.client, self.start(action, **body))

    def do(self, action, clip=None, **body):
        place = {key: clip[key] for key in ("period", "start", "end")} if clip else {}
        response = self.send(action, **place, **body)
        assert response.status_code == 200, response.text
        self.view |= response.json()
        return self.cut

    def export(self, suffix):
        made = self.send("export", suffix=suffix)
        assert made.status_code == 200, made.text
        return self.client.get(f"/api/exports/{made.json()['name']}")

    @property
    def spans(self):
        return [(clip["period"], clip["start"], clip["end"]) for clip in self.cut["clips"]]

    @property
    def kept(self):
        return [clip for clip in self.cut["clips"] if clip["mark"]]

    def clip(self, words):
        return next(clip for clip in self.cut["clips"] if words in clip["reason"])

    def event(self, words):
        events = self.recording["events"]
        return next(event for event in events if words in f"{event['label']} {event.get('text', '')}")
