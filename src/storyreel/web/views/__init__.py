"""A viewer's work as plain data for the page. Times are event times unless they say `video`."""

from typing import Any

View = dict[str, Any]
