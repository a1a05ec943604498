"""What the loaders share. Each gives kloppy a provider's files, and adds what it leaves out."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from storyreel.feeds.providers.action import Action, Match
from storyreel.feeds.providers.translate import Translator
from storyreel.feeds.structured import parse_xml, without_declaration


class File(NamedTuple):
    """A provider's file and its decoded text."""

    path: Path
    text: str

    @property
    def is_xml(self) -> bool:
        return self.text.lstrip().startswith("<")

    def xml(self) -> Element:
        """Return the root element."""
        return parse_xml(self.text, self.path)

    def checked(self) -> bytes:
        """Return the content, once a safe parser has accepted it.

        kloppy is given the content and not the path, because it might take a path for a URL.
        """
        if self.is_xml:
            self.xml()
        return without_declaration(self.text).strip().encode()


Correction = Callable[[Action, Any, Translator], None]
"""Changes an action in the light of the provider's own row."""


def translated(dataset: Any, correct: Correction, translator: Translator) -> Match:
    """Return the match in a kloppy data set."""
    actions = []
    for event in dataset.events:
        action = translator.action(event)
        if event.raw_event:
            correct(action, event.raw_event, translator)
        if action.type:
            actions.append(action)
    score, started = dataset.metadata.score, dataset.metadata.date
    return Match(
        [team.name for team in dataset.metadata.teams],
        actions,
        (score.home, score.away) if score and score.home is not None else None,
        started.date() if started else None,
    )
