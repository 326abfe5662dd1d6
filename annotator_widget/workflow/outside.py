"""What bears on a sentence but cannot be edited in it: links that leave it, and events."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from annotator_widget.formats.brat.lines import Line, parse_lines
from annotator_widget.store.sentences import StoredSentence
from annotator_widget.store.surroundings import find_entities, read_dependents, read_leaving


@dataclass(frozen=True)
class OutsideLink:
    id: str
    label: str
    # Its end in this sentence, and whether that is the source.
    entity: str
    outgoing: bool
    other_text: str
    other_label: str
    other_sentence: int
    other_is_before: bool


@dataclass(frozen=True)
class Argument:
    role: str
    # The entity here, or the trigger of an event here; None if it lies in another sentence.
    entity: str | None
    text: str


@dataclass(frozen=True)
class Event:
    id: str
    label: str
    trigger: str
    arguments: tuple[Argument, ...]


class Outside:
    """Read at once for all the sentences of a screen."""

    def __init__(self, connection: Connection, sentences: Sequence[StoredSentence]) -> None:
        annotated = [s for s in sentences if s.annotations and not s.apart]
        self._dependents = read_dependents(connection, annotated) if annotated else {}
        self._leaving = read_leaving(connection, annotated) if annotated else {}
        self._events = {s.id: self._event_lines(s) for s in annotated}
        wanted: set[tuple[int, str]] = set()
        for sentence in annotated:
            ids = {end for r in self._leaving.get(sentence.id, ()) for end in (r.source, r.target)}
            ids |= {id_ for line in self._events[sentence.id].values() for id_ in line.targets}
            ids -= {*self._events[sentence.id], *(e.id for e in sentence.annotations.entities)}
            wanted |= {(sentence.document_id, id_) for id_ in ids}
        self._far = find_entities(connection, wanted)

    def dependents(self, sentence: StoredSentence) -> dict[str, list[str]]:
        """By annotation id, the imported lines that go if it is deleted."""
        keys = ((sentence.document_id, one.id) for one in sentence.annotations)
        return {key[1]: self._dependents[key] for key in keys if key in self._dependents}

    def links(self, sentence: StoredSentence) -> Iterator[OutsideLink]:
        own = {entity.id for entity in sentence.annotations.entities}
        for row in self._leaving.get(sentence.id, ()):
            outgoing = row.source in own
            near, far = (row.source, row.target) if outgoing else (row.target, row.source)
            if far not in own and (found := self._far.get((sentence.document_id, far))):
                entity, other = found
                about = (entity.text_in(other.text), entity.label, other.id)
                yield OutsideLink(
                    row.id, row.label, near, outgoing, *about, other.start < sentence.start
                )

    def events(self, sentence: StoredSentence) -> Iterator[Event]:
        own = {entity.id: entity for entity in sentence.annotations.entities}
        lines = self._events.get(sentence.id, {})
        for line in lines.values():
            if trigger := own.get(line.targets[0]):
                arguments = tuple(self._arguments(sentence, line, lines))
                yield Event(line.id, trigger.label, trigger.id, arguments)

    def _arguments(
        self, sentence: StoredSentence, line: Line, lines: Mapping[str, Line]
    ) -> Iterator[Argument]:
        own = {entity.id: entity for entity in sentence.annotations.entities}
        for role, target in zip(line.roles[1:], line.targets[1:], strict=True):
            id_ = lines[target].targets[0] if target in lines else target
            if id_ in own:
                yield Argument(role, id_, own[id_].text_in(sentence.text))
            elif found := self._far.get((sentence.document_id, id_)):
                yield Argument(role, None, found[0].text_in(found[1].text))
            elif id_.startswith("E"):
                yield Argument(role, None, f"event {id_}")

    def _event_lines(self, sentence: StoredSentence) -> dict[str, Line]:
        lines = (line for own in self.dependents(sentence).values() for line in own)
        content = "\n".join(dict.fromkeys(line for line in lines if line.startswith("E")))
        return {line.id: line for line in parse_lines(content) if line.kind == "E"}
