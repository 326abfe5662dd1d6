"""The done sentences, and how they differ from those that the heads have learned."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import permutations

from annotator_widget.corpus.documents import Sentence

KINDS = ("entities", "relations", "attributes")
# By kind. An attribute's label is its name, and its value after a line break if it has one.
Labels = Mapping[str, tuple[str, ...]]
NO_LABELS: Labels = dict.fromkeys(KINDS, ())


def attribute_label(name: str, value: str | bool) -> str:
    return name if value is True else f"{name}\n{value}"


def attribute_of(label: str) -> tuple[str, str | bool]:
    name, has_value, value = label.partition("\n")
    return name, value if has_value else True


class Lesson:
    """A done sentence. Its `key` is blind to labels, so it survives a renaming."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.entities = sorted(sentence.annotations.entities, key=lambda entity: entity.spans)
        place = {entity.id: index for index, entity in enumerate(self.entities)}
        # (source, target, label), and (entity, label).
        self.links = sorted(
            (place[r.source], place[r.target], r.label) for r in sentence.annotations.relations
        )
        self.attributes = [
            (index, attribute_label(*attribute))
            for index, entity in enumerate(self.entities)
            for attribute in entity.attributes
        ]
        self.labels: Labels = {
            "entities": tuple(entity.label for entity in self.entities),
            "relations": tuple(label for *_, label in self.links),
            "attributes": tuple(label for _, label in self.attributes),
        }
        self.used = {(kind, label) for kind in KINDS for label in self.labels[kind]}
        # (outer label, inner label)
        self.nests = {
            (outer.label, inner.label)
            for outer, inner in permutations(self.entities, 2)
            if any(start <= inner.start and inner.end <= end for start, end in outer.spans)
            and outer.spans != inner.spans
        }
        places = [[one[:-1] for one in part] for part in (self.links, self.attributes)]
        outline = ascii([sentence.text, [entity.spans for entity in self.entities], places])
        self.key = blake2b(outline.encode(), digest_size=8).hexdigest()


@dataclass
class Studied:
    """What is remembered of a lesson: its labels then, and how often it has been trained on."""

    labels: Labels
    times: int = 0


def labels_in(lessons: Iterable[Lesson]) -> Labels:
    used = sorted({pair for lesson in lessons for pair in lesson.used})
    return {kind: tuple(label for own, label in used if own == kind) for kind in KINDS}


def successors(
    studied: Mapping[str, Studied], lessons: Sequence[Lesson], old: Labels, new: Labels
) -> dict[str, dict[str, str]]:
    """By kind, for each label that was renamed or merged, the label that took its places."""
    found: dict[str, dict[str, str]] = {kind: {} for kind in KINDS}
    for kind in KINDS:
        if gone := set(old[kind]) - set(new[kind]):
            changes = Counter(
                change
                for lesson in lessons
                if lesson.key in studied
                for change in zip(
                    studied[lesson.key].labels[kind], lesson.labels[kind], strict=True
                )
            )
            for (before, after), _ in changes.most_common():
                if before in gone:
                    found[kind].setdefault(before, after)
    return found
