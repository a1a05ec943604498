"""JSON and XML feeds, plain or gzipped, read without following anything that they name."""

import gzip
import json
import re
import zlib
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from storyreel.core.errors import StoryreelError
from storyreel.storage.files import LARGEST_TEXT, read_bytes, require_file
from storyreel.storage.text import Decoded, decode


def read_unpacked(path: Path) -> str:
    """Return the file's text, unpacked if its name ends in .gz."""
    return decode_unpacked(path).text


def decode_unpacked(path: Path) -> Decoded:
    """Return the same text as `read_unpacked`, with its encoding."""
    if path.suffix.lower() != ".gz":
        return decode(read_bytes(path), path)
    data = first_bytes(path, LARGEST_TEXT + 1)
    if len(data) > LARGEST_TEXT:
        raise StoryreelError(f"{path}: it unpacks to over the limit of {LARGEST_TEXT // 2**20} MB; split it")
    return decode(data, path)


def first_bytes(path: Path, count: int) -> bytes:
    """Return up to `count` bytes from the start of the file, unpacked if its name ends in .gz."""
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(require_file(path), "rb") as file:
            return file.read(count)
    except (OSError, EOFError, zlib.error) as error:
        raise StoryreelError(f"{path}: cannot be unpacked ({error}); download it again") from None


def is_structured(text: str) -> bool:
    """Return whether the text starts like JSON or XML."""
    return re.match(r'\s*(?:<[?!\w]|\{\s*["}]|\[\s*[{\]])', text) is not None


def parse_json(text: str, path: Path) -> Any:
    """Return the parsed JSON. `path` is named in any error."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise StoryreelError(f"{path}: not valid JSON ({error}); export it again") from None


def parse_xml(text: str, path: Path) -> Element:
    """Return the root element of the XML. `path` is named in any error."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import fromstring

    try:
        return fromstring(without_declaration(text), forbid_dtd=True)
    except DefusedXmlException:
        raise StoryreelError(f"{path}: XML with a DOCTYPE or entities is not read; remove them") from None
    except ParseError as error:
        raise StoryreelError(f"{path}: not valid XML ({error}); export it again") from None


def without_declaration(xml: str) -> str:
    """Return the XML without its declaration, whose encoding no longer applies to decoded text."""
    return re.sub(r"^\s*<\?xml[^>]*>", "", xml)
