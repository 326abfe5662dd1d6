"""Writing annotations as standoff, changing only the imported lines that were edited."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.documents import Document, Sentence
from annotator_widget.corpus.splitting import LINE_BREAKS
from annotator_widget.formats.brat.alignment import format_spans
from annotator_widget.formats.brat.lines import Line
from annotator_widget.formats.brat.names import BratNames
from annotator_widget.formats.brat.standoff import NOTE, Standoff, read_standoff

_ON_ONE_LINE = re.compile(rf"\S(?:[^{LINE_BREAKS}]*\S)?")


@dataclass(frozen=True)
class Patched:
    content: str
    # Imported lines that went, or lost an argument, because what they referred to is gone.
    orphaned: tuple[str, ...]


def write_standoff(
    document: Document, names: BratNames, excerpt: Sentence | None = None
) -> Patched:
    """The document's `.ann`, or that of an excerpt which has some of its annotations."""
    original = read_standoff(document.standoff, document.text, names.labels)
    if excerpt is None:
        return _Patch(original, Sentence(document.text, document.annotations), names).result()
    # An excerpt is a new file: it has plain line ends, and only lines that were understood.
    for line in original.lines:
        line.raw = "" if line.problem or not line.kind else f"{line.content}\n"
    return _Patch(original, excerpt, names, moved=True).result()


class _Patch:
    def __init__(
        self, original: Standoff, now: Sentence, names: BratNames, moved: bool = False
    ) -> None:
        self._lines, self._text, self._names, self._moved = original.lines, now.text, names, moved
        self._old_entities = {entity.id: entity for entity in original.annotations.entities}
        self._old_relations = {link.id: link for link in original.annotations.relations}
        self._entities = {entity.id: entity for entity in now.annotations.entities}
        # An edited link of a `*` set leaves the set and is written as a new relation.
        self._relations = {
            link.id + "+" * (link.id[0] == "*" and not self._is_untouched(link)): link
            for link in now.annotations.relations
        }
        self._noted = original.note_lines()
        self._counters: dict[str, Iterator[int]] = {}
        self._orphaned: list[str] = []
        self._gone = self._gone_ids()
        new = [entity for entity in self._entities.values() if entity.id not in self._old_entities]
        self._new_entities = sorted(new, key=lambda entity: (entity.spans, entity.label))
        self._ids = {entity.id: self._next_id("T") for entity in self._new_entities}

    def result(self) -> Patched:
        kept = "".join(self._patched(number, line) for number, line in enumerate(self._lines))
        added = "".join(self._added())
        separator = "\n" if added and kept and kept[-1] not in LINE_BREAKS else ""
        return Patched(kept + separator + added, tuple(self._orphaned))

    def _is_untouched(self, link: Relation) -> bool:
        old = self._old_relations.get(link.id)
        return old is not None and old.claim == link.claim

    def _gone_ids(self) -> set[str]:
        gone = self._old_entities.keys() - self._entities.keys()
        gone |= self._old_relations.keys() - self._relations.keys()
        gone |= {line.id for line in self._lines if not line.raw and line.kind != "*"}
        needing: dict[str, list[str]] = defaultdict(list)
        for line in self._lines:
            if line.kind not in ("", "*") and line.id not in self._old_relations:
                # An event outlives its arguments, but not its trigger.
                for target in line.targets[: 1 if line.kind == "E" else None]:
                    needing[target].append(line.id)
        waiting = list(gone)
        while waiting:
            following = [id_ for id_ in needing.pop(waiting.pop(), ()) if id_ not in gone]
            gone.update(following)
            waiting += following
        return gone

    def _next_id(self, kind: str) -> str:
        if kind not in self._counters:
            # Above every id that is mentioned, so that no stale reference gets a new meaning.
            heads = "\n".join("\t".join(line.raw.split("\t")[:2]) for line in self._lines)
            numbers = re.findall(rf"(?<![A-Za-z0-9]){kind}([0-9]{{1,12}})", heads)
            self._counters[kind] = count(max(map(int, numbers), default=0) + 1)
        return f"{kind}{next(self._counters[kind])}"

    def _patched(self, number: int, line: Line) -> str:
        if not line.kind or not line.raw:
            return line.raw
        if line.kind == "*":
            return self._patched_set(number, line)
        if line.id in self._gone:
            is_own = line.id in self._old_entities or line.id in self._old_relations
            if not is_own and not (line.kind == "A" and line.targets[0] in self._old_entities):
                self._orphaned.append(line.content)
            return ""
        if old := self._old_entities.get(line.id):
            entity = self._entities[line.id]
            same = (old.label, old.spans) == (entity.label, entity.spans)
            return line.raw if same and not self._moved else self._entity_line(entity)
        if line.id in self._old_relations:
            link = self._relations[line.id]
            return line.raw if self._is_untouched(link) else self._relation_line(line.id, link)
        if line.kind == "E":
            return self._patched_event(line)
        if self._noted.get(line.targets[0] if line.kind == "#" else "") is line:
            now = self._entities.get(line.targets[0]) or self._relations[line.targets[0]]
            if now.note != line.quoted:
                return _note_line(line.id, now.id, now.note) if now.note else ""
        if line.kind == "A" and (old := self._old_entities.get(line.targets[0])):
            name = self._names.labels.get(line.label, line.label)
            value = dict(self._entities[old.id].attributes).get(name)
            if value != dict(old.attributes)[name]:
                return self._attribute_line(line.id, name, old.id, value) if value else ""
        return line.raw

    def _patched_event(self, line: Line) -> str:
        trigger, old = self._entities.get(line.targets[0]), self._old_entities.get(line.targets[0])
        arguments = [
            (role, target)
            for role, target in zip(line.roles, line.targets, strict=True)
            if target not in self._gone
        ]
        if len(arguments) < len(line.targets):
            self._orphaned.append(line.content)
        elif trigger is None or old is None or trigger.label == old.label:
            return line.raw
        if trigger:
            # brat does not load an event whose trigger has another type.
            arguments[0] = (self._names.in_lines(trigger.label), trigger.id)
        return f"{line.id}\t{' '.join(f'{role}:{target}' for role, target in arguments)}\n"

    def _patched_set(self, number: int, line: Line) -> str:
        members = [id_ for id_ in dict.fromkeys(line.targets) if id_ in self._old_entities]
        others = [id_ for id_ in line.targets if id_ not in self._old_entities]
        runs = [members[:1]]
        for link, member in enumerate(members[1:]):
            if f"*{number}.{link}" not in self._relations:
                runs.append([])
            runs[-1].append(member)
        if len(runs) == 1 and self._gone.isdisjoint(line.targets):
            return line.raw
        runs[0] += others
        runs = [[id_ for id_ in run if id_ not in self._gone] for run in runs]
        return "".join(f"*\t{line.label} {' '.join(run)}\n" for run in runs if len(run) > 1)

    def _added(self) -> Iterator[str]:
        yield from map(self._entity_line, self._new_entities)
        new = [link for id_, link in self._relations.items() if id_ not in self._old_relations]
        entities = self._entities
        for link in sorted(new, key=lambda r: (entities[r.source].spans, entities[r.target].spans)):
            label = self._names.schema.relation(link.label)
            if label.symmetric and label.transitive:
                ends = (self._ids.get(end, end) for end in (link.source, link.target))
                yield f"*\t{self._names.in_lines(link.label)} {' '.join(ends)}\n"
            else:
                self._ids[link.id] = self._next_id("R")
                yield self._relation_line(self._ids[link.id], link)
        # brat does not load an attribute or a note on a trigger: it belongs on the event.
        event_of = {line.targets[0]: line.id for line in self._lines if line.kind == "E"}
        for entity in entities.values():
            old = self._old_entities.get(entity.id)
            for name, value in entity.attributes:
                if old is None or name not in dict(old.attributes):
                    target = event_of.get(entity.id, entity.id) if old else self._ids[entity.id]
                    yield self._attribute_line(self._next_id("A"), name, target, value)
        for one in Annotations(tuple(entities.values()), tuple(self._relations.values())):
            # A link of a `*` set has no id for a note to name.
            is_in_set = (
                isinstance(one, Relation)
                and one.id not in self._ids
                and (one.id[0] == "*" or one.id not in self._old_relations)
            )
            if one.note and one.id not in self._noted and not is_in_set:
                noted = self._ids.get(one.id) or event_of.get(one.id, one.id)
                yield _note_line(self._next_id("#"), noted, one.note)

    def _entity_line(self, entity: Entity) -> str:
        # A fragment cannot hold a line break.
        spans = tuple(
            piece.span()
            for start, end in entity.spans
            for piece in _ON_ONE_LINE.finditer(self._text, start, end)
        )
        quoted = " ".join(self._text[start:end] for start, end in spans)
        head = f"{self._ids.get(entity.id, entity.id)}\t{self._names.in_lines(entity.label)}"
        return f"{head} {format_spans(spans)}\t{quoted}\n"

    def _relation_line(self, id_: str, link: Relation) -> str:
        source, target = (self._ids.get(end, end) for end in (link.source, link.target))
        return f"{id_}\t{self._names.in_lines(link.label)} Arg1:{source} Arg2:{target}\n"

    def _attribute_line(self, id_: str, name: str, target: str, value: str | bool) -> str:
        # Only A lines can have a value.
        id_ = id_ if value is True or id_[0] == "A" else self._next_id("A")
        suffix = "" if value is True else f" {self._names.in_lines(str(value))}"
        return f"{id_}\t{self._names.in_lines(name)} {target}{suffix}\n"


def _note_line(id_: str, target: str, note: str) -> str:
    return f"{id_}\t{NOTE} {target}\t{' '.join(note.splitlines())}\n"
