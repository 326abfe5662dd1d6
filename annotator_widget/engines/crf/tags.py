"""BILUOV tags: entities as one tag a token, and back.

B begins an entity, I continues it and L is its last token; other tokens may lie between them.
U is an entity of one token and O is none. V marks a run of tokens that several entities share:

    liver/B and/O kidney/B damage/V          the run ends every entity that is open
    cancer/V of/V breast/L or/O lung/L       or else begins each entity that follows with no B

Entities that these rules cannot hold together go to further layers of tags.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

OUTSIDE = "O"


class Mention(NamedTuple):
    """An entity as token indices. Its label is a number, so that any label's text is safe."""

    tokens: tuple[int, ...]
    label: int


def label_of(tag: str) -> int | None:
    return None if tag == OUTSIDE else int(tag[1:])


def encode(mentions: Iterable[Mention], length: int, most_layers: int) -> list[list[str]]:
    """Layers of tags that decode to the mentions. The shortest mentions get the first layer."""
    waiting = sorted(set(mentions), key=lambda mention: (len(mention.tokens), mention))
    layers: list[list[str]] = []
    while waiting and len(layers) < most_layers:
        held = waiting if _fit_together(waiting, length) else _those_that_fit(waiting, length)
        layers.append(_tags(held, length))
        taken = set(held)
        waiting = [mention for mention in waiting if mention not in taken]
    return layers


def decode(tags: Sequence[str]) -> list[Mention]:
    """The mentions that one layer spells. Tags that spell nothing are passed over."""
    found: list[Mention] = []
    begun: list[Mention] = []
    shared_start: Mention | None = None
    tail: tuple[int, ...] = ()
    for tag, run in groupby(range(len(tags)), key=tags.__getitem__):
        label = label_of(tag)
        if label is None:
            continue
        if tag[0] == "V":
            shared = tuple(run)
            ended = [mention for mention in begun if mention.label == label]
            found += [Mention(mention.tokens + shared, label) for mention in ended]
            begun = [mention for mention in begun if mention.label != label]
            shared_start, tail = None if ended else Mention(shared, label), ()
            continue
        for index in run:
            if tag[0] == "U":
                found.append(Mention((index,), label))
            elif tag[0] == "B":
                begun.append(Mention((index,), label))
            elif begun and begun[-1].label == label:
                longer = Mention((*begun.pop().tokens, index), label)
                (found if tag[0] == "L" else begun).append(longer)
            elif shared_start and shared_start.label == label:
                tail += (index,)
                if tag[0] == "L":
                    found.append(Mention(shared_start.tokens + tail, label))
                    tail = ()
    return sorted(found)


def _tags(mentions: Collection[Mention], length: int) -> list[str]:
    tags = [OUTSIDE] * length
    uses = Counter(index for mention in mentions for index in mention.tokens)
    for indices, label in mentions:
        letters = "U" if len(indices) == 1 else "B" + "I" * (len(indices) - 2) + "L"
        for index, letter in zip(indices, letters, strict=True):
            tags[index] = f"{'V' if uses[index] > 1 else letter}{label}"
    return tags


def _fit_together(mentions: Collection[Mention], length: int) -> bool:
    return decode(_tags(mentions, length)) == sorted(mentions)


def _those_that_fit(mentions: Sequence[Mention], length: int) -> list[Mention]:
    held: list[Mention] = []
    for mention in mentions:
        if _fit_together([*held, mention], length):
            held.append(mention)
    return held
