"""Choosing the part of a graph that fits a picture, and placing it so that names do not overlap."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import networkx as nx
import numpy as np

from annotator_widget.learning.informativeness import Floats

WIDTH, HEIGHT = 1000, 560
_LONGEST_NAME = 24
_CHARACTER, _PADDING, _BOX_HEIGHT = 6.8, 14, 22
# Around each box, for the arrows and their labels.
_CLEARANCE = np.array([64, 30])


def short_name(text: str) -> str:
    return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 1]}…"


def box_of(name: str) -> tuple[float, float]:
    # East Asian characters are twice as wide.
    return _PADDING + _CHARACTER * sum(1 + (c >= "\u2e80") for c in name), _BOX_HEIGHT


def core(graph: nx.MultiDiGraph, count: int, around: Sequence[Hashable] = ()) -> list[Hashable]:
    """The best-connected nodes: of the whole graph, or those given and their neighbours."""

    def standing(node: Hashable) -> tuple[float, int]:
        return -graph.degree(node, weight="count"), -graph.nodes[node]["count"]

    if not around:
        best, chosen = sorted(graph, key=standing)[:count], []
        for node in best:
            # One that would stand alone brings its best-connected neighbour.
            others = sorted(
                {*nx.all_neighbors(graph, node)} - {node}, key=lambda n: (standing(n), str(n))
            )
            chosen += [node, *others[:1]]
        return list(dict.fromkeys(chosen))[:count]
    centre = sorted(around, key=standing)
    near = dict.fromkeys(other for node in centre for other in nx.all_neighbors(graph, node))
    return list(dict.fromkeys([*centre, *sorted(near, key=standing)]))[:count]


def lay_out(graph: nx.MultiDiGraph, nodes: Sequence[Hashable], boxes: Floats) -> Floats:
    """The centre of each node's box."""
    frame = np.array([WIDTH, HEIGHT])
    if len(nodes) < 2:
        return np.tile(frame / 2, (len(nodes), 1))
    plain = nx.Graph(graph.subgraph(nodes))
    steps = nx.floyd_warshall_numpy(plain, nodes, weight=None)
    # Parts that nothing links are put just beyond the farthest linked ones.
    steps[np.isinf(steps)] = min(steps[np.isfinite(steps)].max() + 1, 4)
    distances = {a: dict(enumerate(row)) for a, row in enumerate(steps)}
    placed = nx.kamada_kawai_layout(nx.empty_graph(len(nodes)), dist=distances)
    points = np.array(list(placed.values()))
    filled = min(1, 0.3 + len(nodes) / 25)
    reach = np.maximum(np.ptp(points, axis=0), 0.5)
    middle = (points.max(axis=0) + points.min(axis=0)) / 2
    return _parted(frame / 2 + (points - middle) / reach * frame * 0.9 * filled, boxes, frame)


def _parted(points: Floats, boxes: Floats, frame: Floats) -> Floats:
    room = (boxes[:, None] + boxes[None]) / 2 + _CLEARANCE
    # Boxes on one spot go different ways.
    tie = 1e-6 * np.subtract.outer(np.arange(len(points)), np.arange(len(points)))[..., None]
    for _ in range(300):
        points = points.clip(boxes / 2 + 4, frame - boxes / 2 - 4)
        apart = points[:, None] - points[None] + tie
        overlap = room - np.abs(apart)
        collides = (overlap > 0.5).all(axis=2) & ~np.eye(len(points), dtype=bool)
        if not collides.any():
            break
        easiest = np.eye(2)[(overlap / np.sqrt(room)).argmin(axis=2)]
        points = points + 0.4 * (np.sign(apart) * overlap * easiest * collides[..., None]).sum(
            axis=1
        )
    return points.clip(boxes / 2 + 4, frame - boxes / 2 - 4)
