import threading
from urllib.parse import quote

import pytest
from support.app import SHORT_MATCH, Opened, finished, running
from support.command import storyreel

from storyreel.web.server import listen


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "served").mkdir()
    (tmp_path / "served" / "match.csv").write_text(SHORT_MATCH)
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "private.csv").write_text(SHORT_MATCH)
    return tmp_path / "served"


@pytest.fixture
def client(folder):
    with running(folder) as client:
        yield client


def outside(folder):
    return sorted(path.name for path in (folder.parent / "outside").iterdir())


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example:8765"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_hosts_and_sites_are_refused(client, folder, headers):
    assert client.get("/api/library", headers=headers).status_code == 403
    assert client.put("/api/files?name=a.csv", content=b"a", headers=headers).status_code == 403
    assert not (folder / "a.csv").exists()


def test_the_page_may_load_only_its_own_files(client):
    page = client.get("/", headers={"Host": "localhost:8765", "Sec-Fetch-Site": "none"})
    policy = page.headers["content-security-policy"]
    assert "<title>storyreel" in page.text
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy


def test_it_listens_on_loopback_and_names_a_port_that_is_taken(folder):
    with listen(0) as listener:
        host, port = listener.getsockname()
        result = storyreel("serve", folder, "--port", port, "--no-browser", ok=False)
    assert host == "127.0.0.1"
    assert (result.returncode, f"port {port} is in use" in result.stderr) == (2, True)


def test_paths_and_links_out_of_the_folder_lead_nowhere(client, folder):
    private = folder.parent / "outside" / "private.csv"
    (folder / "link.csv").symlink_to(private)
    (folder / "door").symlink_to(private.parent)
    (folder / "exports").symlink_to(private.parent)
    (folder / "loop.csv").symlink_to("loop.csv")
    (folder / ".hidden.csv").write_text(SHORT_MATCH)
    assert [file["name"] for file in client.get("/api/library").json()["files"]] == ["match.csv"]
    names = [
        "../outside/private.csv",
        str(private),
        "link.csv",
        "door/private.csv",
        "loop.csv",
        ".hidden.csv",
    ]
    for name in [*names, "nul\0.csv", "long" * 200 + ".csv"]:
        assert client.post("/api/projects", json={"files": [name]}).status_code == 404, name
    for path in ["/api/exports/private.csv", "/api/exports/..%2Fmatch.csv", "/..%2Fapp.py", "/match.csv"]:
        assert client.get(path).status_code == 404, path


@pytest.mark.parametrize("ours", ["exports", "viewers", ".storyreel/projects"])
def test_nothing_is_written_through_a_link(client, folder, ours):
    opened = Opened(client, "match.csv")
    if (folder / ours).exists():
        (folder / ours).rename(folder / "moved")
    (folder / ours).symlink_to(folder.parent / "outside")
    answers = [
        opened.send("export", suffix=".md"),
        opened.send("taste", length=30),
    ]
    assert 404 in [answer.status_code for answer in answers]
    assert outside(folder) == ["private.csv"]


def test_profiles_behind_a_link_are_not_offered(client, folder):
    (folder.parent / "outside" / "secret.toml").write_text('name = "Secret"')
    (folder / "profiles").symlink_to(folder.parent / "outside")
    assert Opened(client, "match.csv").viewers == {"my-soccer": "Me"}


def test_an_upload_stays_inside_and_replaces_nothing(client, folder):
    given = {"match.csv": "match-2.csv", "../outside/x.csv": "x.csv", "..\\é <b>.vtt": "_é _b_.vtt"}
    for name, saved in given.items():
        assert client.put("/api/files", params={"name": name}, content=name).json()["name"] == saved
        assert (folder / saved).read_text(encoding="utf-8") == name
    assert (folder / "match.csv").read_text() == SHORT_MATCH
    assert outside(folder) == ["private.csv"]


def test_uploads_and_requests_are_limited(client, folder, monkeypatch):
    monkeypatch.setattr("storyreel.web.workspace.uploads.LARGEST_VIDEO", 1000)
    assert client.put("/api/files?name=big.mp4", content=bytes(1001)).status_code == 413
    assert client.put("/api/files?name=endless.mp4", content=iter([bytes(2000)])).status_code == 411
    assert client.put("/api/files?name=run.sh", content=b"echo").status_code == 400
    assert client.post("/api/projects", json={"files": ["x" * 1000] * 100}).status_code == 413
    monkeypatch.setattr("storyreel.web.workspace.uploads.SPARE_DISK", 2**70)
    assert "no room" in client.put("/api/files?name=small.mp4", content=b"a").json()["error"]
    assert [path.name for path in folder.iterdir()] == ["match.csv"]


def test_a_viewers_name_cannot_choose_where_files_go(client, folder):
    opened = Opened(client, "match.csv")
    name = "../../outside/<i>#?%"
    opened.do("add-viewer", name=name)
    assert opened.viewers[opened.viewer] == name
    exported = opened.send("export", suffix=".html").json()["name"]
    page = client.get(f"/api/exports/{quote(exported)}")
    assert page.headers["content-disposition"].startswith("attachment")
    assert outside(folder) == ["private.csv"]


@pytest.mark.parametrize(
    ("action", "body"),
    [
        ("taste", {"length": -1}),
        ("taste", {"length": "NaN"}),
        ("taste", {"prefer": ["x" * 201]}),
        ("keep", {"period": 7, "start": 0, "end": 9}),
        ("trim", {"period": 1, "start": 10, "end": 20, "to": [19, 12]}),
        ("export", {"suffix": "/../x.md"}),
    ],
)
def test_bad_changes_get_one_line(client, action, body):
    response = Opened(client, "match.csv").send(action, **body)
    assert response.status_code == 400
    assert "\n" not in response.json()["error"]


def test_a_file_that_cannot_be_read_is_named_without_its_path(client, folder):
    (folder / "broken.mp4").write_text("not a video")
    id = client.post("/api/projects", json={"files": ["broken.mp4", "match.csv"]}).json()["id"]
    error = finished(client, client.post(f"/api/projects/{id}/open", json={})).json()["error"]
    assert error.startswith("broken.mp4: not a video")


def test_long_work_reports_progress_is_joined_by_a_reload_and_can_be_cancelled(client, monkeypatch):
    def endless(*files, progress, **settings):
        while not threading.Event().wait(0.01):
            progress("Looking", 0.25)

    id = client.post("/api/projects", json={"files": ["match.csv"]}).json()["id"]
    with monkeypatch.context() as patch:
        patch.setattr("storyreel.web.workspace.analysis.analyse", endless)
        first = client.post(f"/api/projects/{id}/open", json={}).json()
        (second,) = client.get("/api/jobs").json()
        assert (second["job"], second["stage"], second["done"]) == (first["job"], "Looking", 0.25)
        client.delete(f"/api/jobs/{first['job']}")
        assert finished(client, client.get(f"/api/jobs/{first['job']}")).json()["cancelled"]
    assert Opened(client, "match.csv").cut["clips"]
