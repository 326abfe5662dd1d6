"""What `add` and `export` tell the user."""

from __future__ import annotations

import sys
from dataclasses import dataclass

_NOTES_SHOWN = 20


@dataclass(frozen=True, repr=False)
class Report:
    summary: str
    # What was changed, left out or not understood, each with its file and line.
    notes: tuple[str, ...] = ()

    def show(self, most_notes: int | None = _NOTES_SHOWN) -> None:
        print(self.summary)
        for note in self.notes[:most_notes]:
            print(note, file=sys.stderr)
        if most_notes is not None and len(self.notes) > most_notes:
            more = len(self.notes) - most_notes
            print(f"… and {more:,} more, in the `notes` of the result.", file=sys.stderr)

    def __repr__(self) -> str:
        return self.summary

    def _ipython_display_(self) -> None:
        """`show` has printed it already, whether or not the call ends its cell."""


def counted(number: int, noun: str) -> str:
    plural = noun[:-1] + "ies" if noun.endswith("y") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"
