"""What the plots share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from annotator_widget.learning.settings import STRATEGIES

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def axes_or_new(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.figure(figsize=(7, 4.4), layout="constrained").add_subplot()


def colours_of(strategies: Iterable[str]) -> dict[str, str]:
    """A strategy has the same colour in every plot. Names that the user made up come after."""
    present = dict.fromkeys(strategies)
    known = list(dict.fromkeys([*STRATEGIES, *present]))
    return {name: f"C{known.index(name)}" for name in present}
