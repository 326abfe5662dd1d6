"""A document's imported events, as links that can be drawn and counted."""

from __future__ import annotations

from annotator_widget.corpus.annotations import Relation
from annotator_widget.corpus.documents import Document
from annotator_widget.formats.brat.lines import parse_lines


def event_links(document: Document) -> tuple[Relation, ...]:
    """From each trigger to each argument, named after its role. An event stands by its trigger."""
    events = [line for line in parse_lines(document.standoff) if line.kind == "E"]
    trigger_of = {line.id: line.targets[0] for line in events}
    entities = {entity.id for entity in document.annotations.entities}
    links = (
        # brat numbers a role that repeats: Theme, Theme2.
        Relation(f"{line.id} {index}", role.rstrip("0123456789") or role, line.targets[0], end)
        for line in events
        for index, (role, target) in enumerate(zip(line.roles[1:], line.targets[1:], strict=True))
        for end in [trigger_of.get(target, target)]
    )
    return tuple(
        link
        for link in links
        if link.source != link.target and {link.source, link.target} <= entities
    )
