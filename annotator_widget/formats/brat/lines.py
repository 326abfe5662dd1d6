"""The syntax of one line of a standoff file."""

from __future__ import annotations

import re
from dataclasses import dataclass

from annotator_widget.corpus.annotations import Spans
from annotator_widget.corpus.schema import LONGEST_NAME
from annotator_widget.corpus.splitting import LINE_BREAKS

_ID = re.compile(r"(?:[A-Za-z]+|#[A-Za-z]*)[0-9]+\S*|\*")
_OFFSETS = re.compile(r"[0-9]{1,12} +[0-9]{1,12}(?: *; *[0-9]{1,12} +[0-9]{1,12})*")


@dataclass(slots=True)
class Line:
    """A line as it was written, and what it says. `kind` is empty if it says nothing."""

    raw: str
    kind: str = ""
    id: str = ""
    label: str = ""
    # T lines: fragments in the order listed, and the quoted text.
    spans: Spans = ()
    quoted: str = ""
    # The ids that it refers to; on R and E lines, each has a role.
    targets: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()
    # A lines.
    value: str | bool = True
    problem: str = ""

    @property
    def content(self) -> str:
        return self.raw.rstrip(LINE_BREAKS).lstrip("\ufeff")


def parse_lines(standoff: str) -> list[Line]:
    lines = [Line(raw) for raw in standoff.splitlines(keepends=True)]
    seen: set[str] = set()
    for line in lines:
        try:
            if content := line.content.lstrip():
                _parse(line, content)
            if line.id in seen:
                raise ValueError(f"the id {line.id} is used twice")
        except ValueError as error:
            line.kind, line.id, line.problem = "", "", str(error)
        if line.id and line.kind != "*":
            seen.add(line.id)
    return lines


def _parse(line: Line, content: str) -> None:
    line.id, _, rest = content.partition("\t")
    data, _, line.quoted = rest.partition("\t")
    if not _ID.fullmatch(line.id) or not data.strip():
        raise ValueError("expected an id, a tab and the annotation")
    line.kind = "A" if line.id[0] == "M" else line.id[0]
    line.label, *words = data.split()
    if len(line.label) > LONGEST_NAME:
        raise ValueError(f"the label is over {LONGEST_NAME} characters")
    if line.kind == "T":
        offsets = " ".join(words)
        if not _OFFSETS.fullmatch(offsets):
            raise ValueError("expected a label, then offsets such as 0 5 or 0 5;9 12")
        numbers = list(map(int, offsets.replace(";", " ").split()))
        line.spans = tuple(zip(numbers[::2], numbers[1::2], strict=True))
    elif line.kind in "RE":
        arguments = [word.partition(":") for word in (words if line.kind == "R" else data.split())]
        if not all(role and target for role, _, target in arguments):
            raise ValueError("expected arguments such as Arg1:T1")
        if line.kind == "R" and len(arguments) != 2:
            raise ValueError("a relation needs two arguments")
        line.roles = tuple(role for role, _, _ in arguments)
        line.targets = tuple(target for _, _, target in arguments)
        line.label = line.label if line.kind == "R" else line.roles[0]
    elif line.kind not in "AN#*":
        raise ValueError(f"no kind of annotation has an id that starts with {line.kind}")
    elif not words:
        raise ValueError("expected the id of what it refers to")
    elif line.kind == "*":
        line.targets = tuple(words)
    else:
        named = [word for word in words if word.startswith("Annotation:")]
        line.targets = ((named or words)[0].removeprefix("Annotation:"),)
        line.value = " ".join(words[1:]) or True
