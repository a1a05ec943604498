import urllib.request
from dataclasses import fields

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain, EventClass
from storyreel.domains import FOLDER, bundled_names, load_domain
from storyreel.storage.domain_file import read_domain_file
from storyreel.storage.ontology_file import write_domain

DOMAINS = [*map(load_domain, bundled_names()), Domain("rugby", {"try": EventClass(points=5)})]
SUFFIXES = [".owl", ".ttl", ".toml"]
PREFIXES = """@prefix : <http://example.invalid/rugby#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix storyreel: <urn:storyreel:term#> .
"""
FROM_PROTEGE = """<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [ <!ENTITY rugby "http://example.invalid/rugby#"> {more} ]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xml:base="http://example.invalid/rugby"
    xmlns:owl="http://www.w3.org/2002/07/owl#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
  <owl:Ontology rdf:about=""><owl:imports rdf:resource="http://example.invalid/sport"/></owl:Ontology>
  <owl:Class rdf:ID="Score"><rdfs:subClassOf rdf:resource="http://www.w3.org/2002/07/owl#Thing"/></owl:Class>
  <owl:Class rdf:about="&rugby;DropGoal">
    <rdfs:label xml:lang="en">{label}</rdfs:label>
    <rdfs:subClassOf rdf:resource="#Score"/>
    <rdfs:subClassOf><owl:Restriction><owl:onProperty rdf:resource="#by"/></owl:Restriction></rdfs:subClassOf>
  </owl:Class>
  <owl:Class rdf:about="&rugby;C_0042"><rdfs:label>Knock-on</rdfs:label></owl:Class>
</rdf:RDF>"""


def round_trip(domain, path):
    write_domain(domain, path)
    return load_domain(path)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("domain", DOMAINS, ids=lambda domain: domain.name)
def test_a_domain_survives_with_its_order(domain, suffix, tmp_path):
    back = round_trip(domain, tmp_path / f"other name{suffix}")
    assert back == domain
    assert list(back.classes) == list(domain.classes)


@pytest.mark.parametrize("name", bundled_names())
def test_a_bundled_domain_is_valid(name):
    assert read_domain_file(FOLDER / name / "domain.toml") == load_domain(name)


@pytest.mark.parametrize("record", [Domain, EventClass])
def test_those_domains_use_every_field(record):
    """So the round trip above covers them all, and a new field cannot be missed."""
    used = DOMAINS if record is Domain else [kind for domain in DOMAINS for kind in domain.classes.values()]
    assert [field.name for field in fields(record) if not any(getattr(one, field.name) for one in used)] == []


TEXT = st.text(st.characters(exclude_categories=["Cs"]), min_size=1, max_size=8)


@settings(max_examples=25)
@given(TEXT, TEXT, st.lists(TEXT, max_size=3), st.sampled_from(SUFFIXES))
def test_any_text_survives(tmp_path_factory, name, kind, aliases, suffix):
    classes = {kind: EventClass(f"{kind} above", tuple(aliases), {name: tuple(aliases)}, shortest=1 / 3)}
    domain = Domain(name, classes, mapping={kind: name})
    assert round_trip(domain, tmp_path_factory.mktemp("owl") / f"domain{suffix}") == domain


def test_another_tool_s_ontology_is_read_and_its_import_is_not_fetched(tmp_path, monkeypatch):
    monkeypatch.setattr(urllib.request.OpenerDirector, "open", lambda *_, **__: pytest.fail("it fetched"))
    (tmp_path / "Rugby.owl").write_text(FROM_PROTEGE.format(more="", label="Field goal"))
    assert read_domain_file(tmp_path / "Rugby.owl") == Domain(
        "rugby",
        {"drop_goal": EventClass("score", ("Field goal",)), "knock_on": EventClass(), "score": EventClass()},
    )


def test_an_alias_edited_in_the_ontology_takes_effect(tmp_path):
    path = tmp_path / "soccer.ttl"
    write_domain(load_domain("soccer"), path)
    path.write_text(path.read_text().replace('skos:altLabel "Back pass"', 'skos:altLabel "Pass back"'))
    assert read_domain_file(path).classes["backpass"].aliases == ("Pass back",)


def test_a_file_named_by_an_entity_is_not_read(tmp_path):
    (tmp_path / "other.txt").write_text("private")
    entity = f'<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">'
    (tmp_path / "rugby.owl").write_text(FROM_PROTEGE.format(more=entity, label="&other;"))
    with pytest.raises(StoryreelError, match="not readable as OWL"):
        read_domain_file(tmp_path / "rugby.owl")


def test_entities_that_multiply_are_refused(tmp_path):
    entities = '<!ENTITY e0 "padding padding">' + "".join(
        f'<!ENTITY e{at + 1} "{f"&e{at};" * 10}">' for at in range(9)
    )
    (tmp_path / "rugby.owl").write_text(FROM_PROTEGE.format(more=entities, label="&e9;"))
    with pytest.raises(StoryreelError, match="not readable as OWL"):
        read_domain_file(tmp_path / "rugby.owl")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("not an ontology", "not readable as OWL"),
        ('<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "RDF/XML"),
        (PREFIXES, "no classes"),
        (PREFIXES + ":A rdfs:subClassOf :B . :B rdfs:subClassOf :A .", "loop"),
        (PREFIXES + ":KickOff a owl:Class . :kick_off a owl:Class .", "two classes"),
        (PREFIXES + ":o a owl:Ontology ; storyreel:version 99 .", "version 99"),
        (PREFIXES + ':A a owl:Class ; storyreel:shortest "long" .', "classes.a.shortest"),
    ],
)
def test_a_bad_ontology_gives_one_line(tmp_path, text, message):
    (tmp_path / "bad.owl").write_text(text)
    with pytest.raises(StoryreelError, match=message) as raised:
        read_domain_file(tmp_path / "bad.owl")
    assert "\n" not in str(raised.value)
