"""What `add` and `export` tell the user."""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass
from typing import ClassVar

_AFTER_THE_NOUN = re.compile("(?= (?:across|of|on|that|to) )")


@dataclass(frozen=True, repr=False)
class Report:
    summary: str
    # What was changed, left out or not understood, each with its file and line.
    notes: tuple[str, ...] = ()
    most_notes: ClassVar[int | None] = 20

    def show(self) -> None:
        most_notes = self.most_notes
        print(self.summary)
        for note in self.notes[:most_notes]:
            print(note, file=sys.stderr)
        if most_notes is not None and len(self.notes) > most_notes:
            more = len(self.notes) - most_notes
            print(f"… and {more:,} more, in the `notes` of the result.", file=sys.stderr)

    def shown(self, quiet: bool) -> Report:
        if not quiet:
            self.show()
        return self

    def __repr__(self) -> str:
        return self.summary

    def _ipython_display_(self) -> None:
        """`show` has printed it already, whether or not the call ends its cell."""


def counted(number: int, noun: str) -> str:
    """`noun` may go on, as in "relation across sentences"."""
    head, *rest = _AFTER_THE_NOUN.split(noun, maxsplit=1)
    plural = (head[:-1] + "ies" if head.endswith("y") else head + "s") + "".join(rest)
    return f"{number:,} {noun if number == 1 else plural}"
