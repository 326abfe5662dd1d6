"""Dealing documents into train, dev and test."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Sequence
from numbers import Real

from annotator_widget.corpus.errors import AnnotatorError

PARTS = ("train", "dev", "test")


def deal(checksums: Sequence[str], shares: Sequence[float], seed: int) -> list[str]:
    """The part of each document, given the checksum of its text.

    The order comes from the seed and the texts alone, so equal texts fall on one side, and few
    documents change sides as the corpus grows.
    """
    wanted = _shares_by_part(shares)
    texts = sorted({*checksums}, key=lambda one: hashlib.sha256(f"{seed} {one}".encode()).digest())
    if len(texts) < len(wanted):
        raise AnnotatorError(
            f"A split keeps each document on one side, so {len(wanted)} parts need {len(wanted)} "
            f"documents to write; the project has {len(texts)}."
        )
    exact = {part: len(texts) * share / sum(wanted.values()) for part, share in wanted.items()}
    sizes = {part: max(1, round(size)) for part, size in exact.items()}
    sizes[max(sizes, key=sizes.__getitem__)] += len(texts) - sum(sizes.values())
    parts = (part for part, size in sizes.items() for _ in range(size))
    part_of = dict(zip(texts, parts, strict=True))
    return [part_of[one] for one in checksums]


def _shares_by_part(shares: Sequence[float]) -> dict[str, float]:
    given = list(shares) if isinstance(shares, Sequence) else []
    are_shares = all(isinstance(one, Real) and 0 <= float(one) < math.inf for one in given)
    if len(given) not in (2, 3) or not are_shares or not any(given):
        raise AnnotatorError(
            f"`splits` is the shares of train, dev and test, such as (80, 10, 10), not {shares!r}."
        )
    return {part: share for part, share in zip(PARTS, given, strict=False) if share}
