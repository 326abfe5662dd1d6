"""brat allows only letters, digits, `_` and `-` in a name; labels may be any text."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from anyascii import anyascii

from annotator_widget.corpus.schema import L, Label, Schema

_NOT_ALLOWED = re.compile(r"[^A-Za-z0-9_-]+")
_NOT_IN_A_VALUE = re.compile(r"[\s,|<>]")


class BratNames:
    """The name of each of a schema's labels, and attribute values, in brat files."""

    def __init__(self, schema: Schema, as_imported: bool = True) -> None:
        """Imported lines come back as they were, even with a name that brat cannot configure.

        `as_imported` has new lines agree with them.
        """
        self.schema = schema
        labels: tuple[Label, ...] = (*schema.entities, *schema.relations, *schema.attributes)
        self._names = {label.name: label.name for label in labels if _is_allowed(label.name)}
        imported = {label.name: label.alias for label in labels if label.alias}
        for label_name, alias in imported.items():
            if _is_allowed(alias) and alias not in self._names.values():
                self._names[label_name] = alias
        self.unfit = {k: v for k, v in imported.items() if as_imported and not _is_allowed(v)}
        values = [value for attribute in schema.attributes for value in attribute.values]
        unfit = [value for value in values if _NOT_IN_A_VALUE.search(value)]
        taken = {*self._names.values(), *values}
        for name in (*(label.name for label in labels), *unfit):
            if name not in self._names:
                stem = _NOT_ALLOWED.sub("_", anyascii(name)).strip("_-") or "Label"
                spellings = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
                self._names[name] = next(one for one in spellings if one not in taken)
                taken.add(self._names[name])
        # The label for each name that differs from it.
        self.labels = {name: label for label, name in self._names.items() if name != label}

    def of(self, label: str) -> str:
        return self._names.get(label, label)

    def in_lines(self, label: str) -> str:
        return self.unfit.get(label) or self.of(label)


def with_imported_names(schema: Schema, labels: Mapping[str, str]) -> Schema:
    """Record the names that imported lines use, so that new lines use them too."""
    aliases = {label: name for name, label in labels.items() if name != label}
    aliases |= {
        name: name for name, label in labels.items() if name == label and not _is_allowed(name)
    }

    def named(label: L) -> L:
        if _is_allowed(label.name) and label.name not in aliases:
            return label
        return replace(label, alias=aliases.get(label.name, label.name))

    return Schema(
        map(named, schema.entities),
        map(named, schema.relations),
        attributes=map(named, schema.attributes),
    )


def _is_allowed(name: str) -> bool:
    return not _NOT_ALLOWED.search(name) and bool(name.strip("-"))
