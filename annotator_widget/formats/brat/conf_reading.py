"""Reading a schema from `annotation.conf` and `visual.conf`."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import AttributeLabel, EntityLabel, RelationLabel, Schema
from annotator_widget.formats.text import BOM, read_text

# A comment that our own export writes for a label that brat could not name.
_LABEL_COMMENT = re.compile(
    r'^# label (\S+) = ("(?:[^"\\\r\n]|\\["\\t]|\\u[0-9a-f]{4})+")\s*$', re.M
)
_MACRO = re.compile(r"(<[A-Za-z_-]+>)=\s*(.*)")
_LONGEST_LINE = 100_000
_WILDCARDS = {"<ENTITY>", "<EVENT>", "<ANY>"}
_SECTIONS = ("entities", "spans", "relations", "events", "attributes")


@dataclass(frozen=True)
class Configuration:
    schema: Schema = field(default_factory=Schema)
    # The label for each name in the files that stands for another.
    labels: dict[str, str] = field(default_factory=dict)
    problems: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Entry:
    section: str
    name: str
    arguments: dict[str, list[str]]
    place: str

    def written_arguments(self) -> str:
        return ", ".join(f"{key}:{'|'.join(values)}" for key, values in self.arguments.items())


def _text_of(path: Path) -> str:
    return read_text(path).text


def read_configuration(path: Path, read: Callable[[Path], str] = _text_of) -> Configuration:
    """Read `annotation.conf`, and the `visual.conf` beside it. Bad lines become problems."""
    content = read(path)
    labels = {name: json.loads(label) for name, label in _LABEL_COMMENT.findall(content)}
    problems: list[str] = []
    colors = _colors(path.with_name("visual.conf"), read)
    entities: list[EntityLabel] = []
    relations: dict[str, RelationLabel] = {}
    attributes: list[AttributeLabel] = []
    for entry in _entries(content, path, problems):
        name = labels.get(entry.name, entry.name)
        try:
            if entry.section not in _SECTIONS:
                raise AnnotatorError(
                    "it is not under [entities], [relations], [events] or [attributes]"
                )
            if entry.section == "relations":
                relation = _relation(name, entry, labels, relations.get(name))
                relations[name] = replace(relation, color=colors.get(entry.name))
            elif entry.section == "attributes":
                on = _ends(entry.arguments.get("Arg", []), labels)
                allowed = () if None in on else tuple(filter(None, on))
                values = tuple(labels.get(v, v) for v in entry.arguments.get("Value", ()))
                attributes.append(AttributeLabel(name, values=values, labels=allowed))
            else:
                roles = entry.written_arguments() if entry.section == "events" else None
                entities.append(EntityLabel(name, color=colors.get(entry.name), event_roles=roles))
        except AnnotatorError as error:
            problems.append(f"{entry.place}: {str(error).rstrip('.')}")
    schema = Schema(entities, relations.values(), attributes=attributes)
    return Configuration(schema, labels, tuple(problems))


def _relation(
    name: str, entry: _Entry, labels: dict[str, str], earlier: RelationLabel | None
) -> RelationLabel:
    roles = [values for key, values in entry.arguments.items() if not key.startswith("<")]
    if len(roles) != 2:
        raise AnnotatorError("a relation needs two roles, as in Arg1:Drug, Arg2:Condition")
    default = ["symmetric-transitive"] if name == "Equiv" else []
    properties = "-".join(entry.arguments.get("<REL-TYPE>", default)).split("-")
    pairs = tuple(product(_ends(roles[0], labels), _ends(roles[1], labels)))
    relation = earlier or RelationLabel(name)
    return replace(
        relation,
        pairs=relation.pairs + pairs,
        symmetric=relation.symmetric or "symmetric" in properties,
        transitive=relation.transitive or "transitive" in properties,
    )


def _ends(names: list[str], labels: dict[str, str]) -> list[str | None]:
    names = [name for name in names if name != "<RELATION>"]
    if unknown := [name for name in names if name.startswith("<") and name not in _WILDCARDS]:
        raise AnnotatorError(f"the macro {unknown[0]} is not defined above in this section")
    return [None] if _WILDCARDS.intersection(names) else [labels.get(name, name) for name in names]


def _colors(path: Path, read: Callable[[Path], str]) -> dict[str, str]:
    entries = _entries(read(path), path, []) if path.is_file() else ()
    return {
        entry.name: entry.arguments[key][0]
        for entry in entries
        # An arc has a `color`, and a span a `bgColor`.
        for key in ("color", "bgColor")
        if entry.section == "drawing" and key in entry.arguments
    }


def _entries(content: str, path: Path, problems: list[str]) -> Iterator[_Entry]:
    section = ""
    macros: dict[str, str] = {}
    parents: list[tuple[int, dict[str, list[str]]]] = []
    for number, raw in enumerate(content.removeprefix(BOM).splitlines(), start=1):
        line, place = raw.strip(), f"{path}, line {number}"
        if not line.strip("-") or line.startswith("#"):
            continue
        if line.startswith("[") and line.endswith("]"):
            section, macros, parents = line[1:-1].strip().lower(), {}, []
            continue
        for macro, expansion in macros.items():
            line = line.replace(macro, expansion)[:_LONGEST_LINE]
        if definition := _MACRO.fullmatch(line):
            macros[definition[1]] = definition[2]
            continue
        depth = len(raw) - len(raw.lstrip())
        parents = [parent for parent in parents if parent[0] < depth]
        names, *rest = line.split(maxsplit=1)
        try:
            arguments = _arguments("".join(rest), parents[-1][1] if parents else {})
        except AnnotatorError as error:
            problems.append(f"{place}: {error}")
            continue
        parents.append((depth, arguments))
        name = names.split("|")[0]
        if not name.startswith("!") and name not in ("<OVERLAP>", "ENTITY-NESTING"):
            yield _Entry(section, name, arguments, place)


def _arguments(written: str, inherited: dict[str, list[str]]) -> dict[str, list[str]]:
    arguments: dict[str, list[str]] = {}
    for argument in filter(None, map(str.strip, written.split(","))):
        key, _, values = argument.partition(":")
        if argument == "<INHERIT>":
            arguments |= inherited
        elif not values.strip():
            raise AnnotatorError(f"expected key:value after the name, not {argument[:40]!r}")
        else:
            arguments[key.strip()] = [value.strip() for value in values.split("|")]
    return arguments
