"""Fill the templates of the text formats."""

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

# Line breaks would start a new record, and the rest are not allowed in XML.
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")


def one_line(text: str) -> str:
    """Return the text with line breaks and other control characters replaced by spaces."""
    return _UNWRITABLE.sub(" ", text)


def fill_template(name: str, **values: Any) -> str:
    """Return the named template, filled with these values."""
    environment = Environment(
        loader=PackageLoader("storyreel.exports"),
        autoescape=select_autoescape(("html", "xml")),
        undefined=StrictUndefined,
        finalize=lambda value: one_line(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(name).render(values)
