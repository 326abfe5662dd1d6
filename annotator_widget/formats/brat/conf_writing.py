"""Writing a schema as `annotation.conf` and `visual.conf`."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator

from annotator_widget.corpus.schema import AttributeLabel, RelationLabel
from annotator_widget.formats.brat.names import BratNames

_PLAIN_COLOR = re.compile(r"#?\w+")


def annotation_conf(names: BratNames) -> str:
    schema = names.schema
    sections = {
        "entities": [names.of(e.name) for e in schema.entities if e.event_roles is None],
        "relations": [
            "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>",
            *(line for label in schema.relations for line in _relation_lines(label, names)),
        ],
        "events": [
            f"{names.of(label.name)}\t{label.event_roles}".rstrip()
            for label in schema.entities
            if label.event_roles is not None
        ],
        "attributes": [_attribute_line(label, names) for label in schema.attributes],
    }
    comments = "".join(
        f"# label {name} = {json.dumps(label, ensure_ascii=False)}\n"
        for name, label in names.labels.items()
    )
    return comments + _written(sections)


def visual_conf(names: BratNames) -> str:
    sections = {
        "labels": [f"{name} | {label.replace('|', '¦')}" for name, label in names.labels.items()],
        "drawing": [
            f"{names.of(label.name)}\tbgColor:{label.color}"
            + ", fgColor:white" * _is_dark(label.color)
            for label in names.schema.entities
            if label.color and _PLAIN_COLOR.fullmatch(label.color)
        ]
        + [
            f"{names.of(label.name)}\tcolor:{label.color}"
            for label in names.schema.relations
            if label.color and _PLAIN_COLOR.fullmatch(label.color)
        ],
    }
    return _written(sections)


def _written(sections: dict[str, list[str]]) -> str:
    return "\n".join("\n".join([f"[{name}]", *lines, ""]) for name, lines in sections.items())


def _relation_lines(label: RelationLabel, names: BratNames) -> Iterator[str]:
    targets_of: dict[str, list[str]] = defaultdict(list)
    for pair in label.pairs or ((None, None),):
        source, target = ("<ANY>" if end is None else names.of(end) for end in pair)
        targets_of[source].append(target)
    kinds = ["symmetric"] * label.symmetric + ["transitive"] * label.transitive
    suffix = f", <REL-TYPE>:{'-'.join(kinds)}" if kinds else ""
    for source, targets in targets_of.items():
        yield f"{names.of(label.name)}\tArg1:{source}, Arg2:{'|'.join(targets)}{suffix}"


def _attribute_line(label: AttributeLabel, names: BratNames) -> str:
    line = f"{names.of(label.name)}\tArg:{'|'.join(map(names.of, label.labels)) or '<ANY>'}"
    return f"{line}, Value:{'|'.join(map(names.of, label.values))}" if label.values else line


def _is_dark(color: str) -> bool:
    if not re.fullmatch(r"#[0-9A-Fa-f]{6}", color):
        return color == "black"
    red, green, blue = bytes.fromhex(color[1:])
    return 0.299 * red + 0.587 * green + 0.114 * blue < 110
