"""What a standoff file says about a text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from annotator_widget.corpus.annotations import (
    Annotations,
    Entity,
    Relation,
    normalise_spans,
)
from annotator_widget.corpus.schema import AttributeLabel, EntityLabel, RelationLabel, Schema
from annotator_widget.formats.brat.alignment import mismatch
from annotator_widget.formats.brat.lines import Line, parse_lines

NOTE = "AnnotatorNotes"


@dataclass(frozen=True)
class Standoff:
    """Every line of a file, and the annotations that those of a known kind amount to."""

    lines: list[Line]
    annotations: Annotations

    def note_lines(self) -> dict[str, Line]:
        """By annotation id, the line that holds its note."""
        lines = [line for line in self.lines if line.kind == "#" and line.label == NOTE]
        ids = {one.id for one in self.annotations} if lines else ()
        return {n.targets[0]: n for n in reversed(lines) if n.targets[0] in ids and n.quoted}

    def dependents(self) -> list[tuple[str, str]]:
        """(annotation id, line) for each line that refers to it and that is not drawn."""
        entities = {entity.id for entity in self.annotations.entities}
        relations = {relation.id for relation in self.annotations.relations}
        trigger_of = {line.id: line.targets[0] for line in self.lines if line.kind == "E"}
        found: list[tuple[str, str]] = []
        notes = {line.id for line in self.note_lines().values()}
        for line in self.lines:
            if line.kind in ("", "T") or line.id in relations or line.id in notes:
                continue
            if line.kind in "A*" and entities.issuperset(line.targets):
                continue
            targets = dict.fromkeys(trigger_of.get(target, target) for target in line.targets)
            found += [(t, line.content) for t in targets if t in entities or t in relations]
        return found


def read_standoff(content: str, text: str, names: Mapping[str, str]) -> Standoff:
    """`names` gives the label for each name in the file that stands for another."""
    lines = parse_lines(content)
    _check(lines, text)
    attributes: dict[str, dict[str, str | bool]] = defaultdict(dict)
    for line in lines:
        if line.kind == "A":
            value = (
                line.value if isinstance(line.value, bool) else names.get(line.value, line.value)
            )
            attributes[line.targets[0]].setdefault(names.get(line.label, line.label), value)
    entities = {
        line.id: Entity(
            line.id,
            names.get(line.label, line.label),
            normalise_spans(line.spans, text),
            tuple(sorted(attributes[line.id].items())) if line.id in attributes else (),
        )
        for line in lines
        if line.kind == "T" and not line.problem
    }
    relations: list[Relation] = []
    for number, line in enumerate(lines):
        if line.kind == "R" and all(target in entities for target in line.targets):
            source, target = line.targets
            relations.append(Relation(line.id, names.get(line.label, line.label), source, target))
        elif line.kind == "*":
            members = [target for target in dict.fromkeys(line.targets) if target in entities]
            relations += [
                Relation(f"*{number}.{link}", names.get(line.label, line.label), source, target)
                for link, (source, target) in enumerate(pairwise(members))
            ]
    standoff = Standoff(lines, Annotations(tuple(entities.values()), tuple(relations)))
    if not (notes := standoff.note_lines()):
        return standoff
    noted = [
        tuple(replace(one, note=notes[one.id].quoted) if one.id in notes else one for one in kind)
        for kind in (entities.values(), relations)
    ]
    return Standoff(lines, Annotations(*noted))  # type: ignore[arg-type]


class LabelsInUse:
    """Collects the labels that files use, with their names there, sets and event types."""

    def __init__(self) -> None:
        # The label for each name.
        self.names: dict[str, str] = {}
        self._entities: dict[str, None] = {}
        self._attributes: dict[str, None] = {}
        self._relations: dict[str, bool] = {}
        self._event_roles: dict[str, dict[str, None]] = defaultdict(dict)

    def note(self, standoff: Standoff, names: Mapping[str, str]) -> None:
        for line in standoff.lines:
            label = names.get(line.label, line.label)
            if line.kind in ("T", "R", "*", "A", "E"):
                self.names[line.label] = label
            if line.kind == "T" and not line.problem:
                self._entities[label] = None
            elif line.kind == "A" and line.targets[0][0] == "T" and not line.problem:
                self._attributes[label] = None
            elif line.kind in ("R", "*"):
                self._relations[label] = self._relations.get(label, False) or line.kind == "*"
            elif line.kind == "E":
                roles = (role.rstrip("0123456789") or role for role in line.roles[1:])
                self._event_roles[label].update(dict.fromkeys(roles))

    def schema(self) -> Schema:
        return Schema(
            [
                EntityLabel(label, event_roles=", ".join(f"{role}*:<ANY>" for role in roles))
                for label, roles in self._event_roles.items()
            ]
            + list(map(EntityLabel, self._entities)),
            [
                RelationLabel(label, symmetric=is_set, transitive=is_set)
                for label, is_set in self._relations.items()
            ],
            attributes=map(AttributeLabel, self._attributes),
        )


def _check(lines: list[Line], text: str) -> None:
    for line in lines:
        if line.kind == "T":
            line.problem = mismatch(line, text)
            if not line.problem and any(not text[s:e].strip() for s, e in line.spans):
                kept = tuple((s, e) for s, e in line.spans if text[s:e].strip())
                line.spans, line.problem = kept, "" if kept else "it covers no visible text"
    known = {line.id: line for line in lines if line.kind}
    for line in lines:
        for target in line.targets if line.kind else ():
            if target not in known:
                line.problem = f"it refers to {target}, which is not in the file"
            elif known[target].kind == "T" and known[target].problem:
                line.problem = f"it refers to {target}, which does not fit the text"
