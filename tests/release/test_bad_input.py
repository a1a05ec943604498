"""Files that parse, but hold values or addresses that must go no further."""

import socket
from contextlib import suppress

import pytest

import storyreel
from storyreel.domains import load_domain
from storyreel.pipeline.existing_cut import load_cut


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('must_kep = [["goal"]]', "must_kep: no such key"),
        ("[classes.goal]\nwindows = [5, 5]", "classes.goal.windows: no such key"),
        ("[classes.goal]\nwindow = [5, nan]", "finite number"),
        ("[classes.goal]\nwindow = [-5, 5]", "must lie between"),
        ('[classes.goal]\nparent = "goal"', "form a loop"),
        ("periods = [0]", "above zero"),
    ],
)
def test_a_domain_file(text, cause, tmp_path):
    (tmp_path / "sport.toml").write_text(f'name = "sport"\n{text}')
    with pytest.raises(storyreel.StoryreelError, match=rf"sport\.toml: .*{cause}"):
        load_domain(tmp_path / "sport.toml")


def test_a_mapping_onto_no_domain(tmp_path):
    (tmp_path / "sport.toml").write_text('name = "sport"\nmaps_to = "socer"')
    (tmp_path / "events.csv").write_text("time,type\n10,try\n")
    with pytest.raises(storyreel.StoryreelError, match="socer"):
        storyreel.cut(tmp_path / "events.csv", domain=tmp_path / "sport.toml")


@pytest.mark.parametrize("extra", ['"end": Infinity', '"end": 3, "events": [{"type": "goal", "time": NaN}]'])
def test_a_plan(extra, tmp_path):
    (tmp_path / "plan.json").write_text(f'{{"clips": [{{"period": 1, "start": 1, {extra}}}]}}')
    with pytest.raises(storyreel.StoryreelError, match="finite number"):
        storyreel.load_plan(tmp_path / "plan.json")


ENTITY = '<?xml version="1.0"?><!DOCTYPE file [<!ENTITY x SYSTEM "URL">]>'
RDF = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"'


def as_video(path):
    (path.parent / "cut.csv").write_text("start,end\n0,1\n")
    load_cut(path.parent / "cut.csv", [path]).save(path.parent / "reel.mp4")


@pytest.mark.parametrize(
    ("name", "text", "use"),
    [
        ("list.mp4", "#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\nURL\n#EXT-X-ENDLIST\n", as_video),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\nURL\n#EXT-X-ENDLIST\n", as_video),
        ("script.mp4", "ffconcat version 1.0\nfile 'URL'\n", as_video),
        ("tags.xml", f"{ENTITY}<file><ALL_INSTANCES>&x;</ALL_INSTANCES></file>", storyreel.cut),
        ("entity.owl", f"{ENTITY}<rdf:RDF {RDF}>&x;</rdf:RDF>", load_domain),
        (
            "imports.owl",
            f'<rdf:RDF {RDF}><owl:Ontology rdf:about="URL">'
            '<owl:imports rdf:resource="URL"/></owl:Ontology></rdf:RDF>',
            load_domain,
        ),
        (
            "plan.json",
            '{"clips": [{"period": 1, "start": 0, "end": 1, '
            '"video": "URL", "video_start": 0, "video_end": 1}]}',
            lambda path: load_cut(path).save(path.parent / "reel.mp4"),
        ),
    ],
)
def test_no_file_opens_a_connection(name, text, use, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        (tmp_path / name).write_text(text.replace("URL", f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"))
        with suppress(storyreel.StoryreelError):
            use(tmp_path / name)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert not (tmp_path / "reel.mp4").exists()
