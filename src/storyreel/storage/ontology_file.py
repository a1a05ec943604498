"""Domains as OWL ontologies, in RDF/XML or Turtle. No address named in a file is ever opened.

Classes, parents and aliases use OWL's and SKOS's own terms. Every other field is an annotation; one that
is a list or a table is JSON text, which keeps its order through editors such as Protégé.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import MISSING, fields
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import tomli_w
from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from storyreel.core.errors import StoryreelError
from storyreel.core.names import snake_case
from storyreel.core.ontology import Domain, EventClass
from storyreel.storage.files import check_version, read_bytes, read_text, write_text

TERMS = Namespace("urn:storyreel:term#")
SYNTAXES = {".owl": "xml", ".rdf": "xml", ".ttl": "turtle"}
LARGEST_ONTOLOGY = 8 * 2**20

_JSON = RDF.JSON
_XML_START = re.compile(rb"\xff\xfe<|\xfe\xff\x00<|(?:\xef\xbb\xbf)?\s*<(?:[?!]|[\w:]+\s)")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def write_domain(domain: Domain, path: Path) -> None:
    """Write the domain as TOML or as an ontology, according to the suffix."""
    suffix = path.suffix.lower()
    if suffix == ".toml":
        classes = {name: _given(kind) for name, kind in domain.classes.items()}
        write_text(path, tomli_w.dumps(_given(domain) | {"version": domain.version, "classes": classes}))
    elif suffix in SYNTAXES:
        write_text(path, _graph(domain).serialize(format=SYNTAXES[suffix]))
    else:
        raise StoryreelError(f"{path}: end the name in .toml, .owl (RDF/XML) or .ttl (Turtle)")


def read_owl(path: Path) -> dict[str, Any]:
    """Return the keys of a domain. Any ontology will do: its named classes and their parents make one."""
    graph = _parse(path)
    named = {*graph.subjects(RDF.type, OWL.Class), *graph.subjects(RDF.type, RDFS.Class)}
    named |= {node for pair in graph.subject_objects(RDFS.subClassOf) for node in pair}
    nodes = [node for node in named if isinstance(node, URIRef) and node not in (OWL.Thing, RDFS.Resource)]
    ontology = min(graph.subjects(RDF.type, OWL.Ontology), key=str, default=TERMS.nothing)
    data = {
        "name": snake_case(path.stem),
        **_annotations(graph, ontology, [*Domain.__dataclass_fields__, "spoken"], path),
    }
    check_version(data, Domain.version, "domain", path)
    if not nodes and (ontology, TERMS.name, None) not in graph:
        raise StoryreelError(f"{path}: no classes in it; imports are not followed, so merge them in first")

    names: dict[Node, str] = {node: _name(graph, node, path) for node in nodes}
    classes: dict[str, dict[str, Any]] = {}
    for node in sorted(nodes, key=lambda node: (_position(graph, node), names[node], str(node))):
        if names[node] in classes:
            raise StoryreelError(f"{path}: two classes are called {names[node]!r}; rename one")
        classes[names[node]] = kind = _annotations(graph, node, EventClass.__dataclass_fields__, path)
        parents = (names[parent] for parent in graph.objects(node, RDFS.subClassOf) if parent in names)
        kind["parent"] = min((parent for parent in parents if parent != names[node]), default=None)
        kind["aliases"] = _aliases(graph, node, names[node], kind.get("aliases"))
    # A parent that the domain file only mentioned is declared for OWL's sake, and is no class of the domain.
    for implied in graph.subjects(TERMS.implied):
        classes.pop(names.get(implied, ""), None)
    return data | {"classes": classes}


def _graph(domain: Domain) -> Graph:
    own = Namespace(f"urn:storyreel:domain:{quote(domain.name, safe='')}#")
    graph = Graph()
    graph.bind("storyreel", TERMS)
    graph.bind("", own)

    def annotate(node: URIRef, values: dict[str, Any]) -> None:
        for key, value in values.items():
            # Turtle would round a double.
            value = Decimal(repr(value)) if isinstance(value, float) else value
            plain = not isinstance(value, tuple | dict) and not _NOT_IN_XML.search(str(value))
            graph.add(
                (node, TERMS[key], Literal(value) if plain else Literal(json.dumps(value), datatype=_JSON))
            )
            graph.add((TERMS[key], RDF.type, OWL.AnnotationProperty))

    def declare(name: str) -> URIRef:
        node = own[quote(name, safe="")]
        graph.add((node, RDF.type, OWL.Class))
        annotate(node, {"name": name} if name in domain.classes else {"name": name, "implied": True})
        return node

    ontology = URIRef(own.removesuffix("#"))
    graph.add((ontology, RDF.type, OWL.Ontology))
    annotate(ontology, _given(domain, "classes") | {"version": domain.version})
    for position, (name, kind) in enumerate(domain.classes.items()):
        node = declare(name)
        annotate(node, _given(kind, "parent") | {"position": position})
        if kind.parent:
            graph.add((node, RDFS.subClassOf, declare(kind.parent)))
        for alias in kind.aliases:
            graph.add((node, SKOS.altLabel, Literal(_NOT_IN_XML.sub(" ", alias))))
    return graph


def _given(record: Domain | EventClass, *apart: str) -> dict[str, Any]:
    """The fields that differ from their defaults."""
    return {
        field.name: value
        for field in fields(record)
        if field.name not in apart
        and (value := getattr(record, field.name))
        != (field.default if field.default_factory is MISSING else field.default_factory())
    }


def _parse(path: Path) -> Graph:
    """rdflib is given the text and never the path, and XML only once its entities are expanded here."""
    from xml.etree.ElementTree import tostring

    from defusedxml.ElementTree import fromstring

    content = read_bytes(path)
    if len(content) > LARGEST_ONTOLOGY:
        raise StoryreelError(
            f"{path}: over the limit of {LARGEST_ONTOLOGY // 2**20} MB; keep only its classes"
        )
    try:
        if not _XML_START.match(content):
            return Graph().parse(data=read_text(path), format="turtle", publicID=TERMS)
        root = fromstring(content, forbid_entities=False)  # Protégé abbreviates namespaces with entities.
        if root.tag != f"{{{RDF}}}RDF":
            raise ValueError("it is XML, but not RDF/XML")
        return Graph().parse(data=tostring(root), format="xml", publicID=TERMS)
    except Exception as error:  # The parsers raise many kinds.
        reason = " ".join(str(error).split())[:120]
        raise StoryreelError(
            f"{path}: not readable as OWL ({reason}); save it as RDF/XML or Turtle"
        ) from None


def _annotations(graph: Graph, node: Node, keys: Iterable[str], path: Path) -> dict[str, Any]:
    try:
        return {
            key: json.loads(value) if value.datatype == _JSON else value.toPython()
            for key in keys
            if isinstance(value := graph.value(node, TERMS[key]), Literal)
        }
    except (ValueError, RecursionError) as error:
        raise StoryreelError(f"{path}: an annotation of {node} is not valid JSON ({error})") from None


def _name(graph: Graph, node: URIRef, path: Path) -> str:
    """`SendingOff` becomes `sending_off`. Where the address is a mere number or code, the label is used."""
    if own := _annotations(graph, node, ["name"], path):
        return str(own["name"])
    local = unquote(re.split("[#/:]", node.rstrip("#/"))[-1])
    labels = [label for label in graph.objects(node, RDFS.label) if isinstance(label, Literal)]
    if labels and re.search(r"\d{3}|^\d+$|\d[a-zA-Z]", local):
        local = str(
            min(labels, key=lambda label: (not (label.language or "en").startswith("en"), str(label)))
        )
    return snake_case(re.sub("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", local))


def _position(graph: Graph, node: URIRef) -> float:
    written = str(graph.value(node, TERMS.position))
    return float(written) if written.isdecimal() else float("inf")


def _aliases(graph: Graph, node: URIRef, name: str, order: object) -> list[str]:
    """The labels say which there are, since people edit those; the annotation gives their order."""
    labels = {str(label) for label in graph.objects(node, SKOS.altLabel)}
    labels |= {str(label) for label in graph.objects(node, RDFS.label) if snake_case(str(label)) != name}
    listed = [str(alias) for alias in order] if isinstance(order, list) else []
    kept = [alias for alias in listed if _NOT_IN_XML.sub(" ", alias) in labels]
    return kept + sorted(labels - {_NOT_IN_XML.sub(" ", alias) for alias in kept})
