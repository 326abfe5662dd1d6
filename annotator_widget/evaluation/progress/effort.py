"""What became of the suggestions, and how long annotating took with and without them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

import pandas as pd

_TAKEN = ("accepted", "kept")


def suggestion_frame(saves: Iterable[Any]) -> pd.DataFrame:
    """A row a kind. `accepted` counts those that were left standing too."""
    counts = {"entities": Counter[str](), "relations": Counter[str]()}
    for save in saves:
        for one in save.suggestions or ():
            outcome = "accepted" if one["outcome"] in _TAKEN else one["outcome"]
            counts["entities" if "spans" in one else "relations"][outcome] += 1
    rows = [
        (kind, own.total(), own["accepted"], own["edited"], own["rejected"] + own["ignored"])
        for kind, own in counts.items()
        if own
    ]
    frame = pd.DataFrame(rows, columns=["kind", "shown", "accepted", "edited", "rejected"])
    return frame.assign(share_accepted=frame["accepted"] / frame["shown"])


def time_frame(saves: Iterable[Any]) -> pd.DataFrame:
    """A row for the sentences that had suggestions, and one for those that had none."""
    rows = [
        (bool(save.suggestions), sum(map(len, save.after.values())), save.seconds)
        for save in saves
        if save.seconds
    ]
    timed = pd.DataFrame(rows, columns=["suggestions", "annotations", "seconds"])
    frame = timed.groupby("suggestions", as_index=False).agg(
        sentences=("seconds", "size"),
        annotations=("annotations", "sum"),
        seconds=("seconds", "sum"),
    )
    annotations = frame["annotations"].where(frame["annotations"] > 0)
    return frame.assign(seconds_per_annotation=frame["seconds"] / annotations)
