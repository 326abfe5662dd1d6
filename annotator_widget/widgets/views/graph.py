"""`project.graph()`: a networkx graph that a notebook shows as a picture."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.evaluation import graph_layout
from annotator_widget.evaluation.knowledge import fill_graph
from annotator_widget.store.sentences import read_texts
from annotator_widget.widgets.shapes import Json
from annotator_widget.widgets.views.view import View
from annotator_widget.workflow.routes import Names
from annotator_widget.workflow.workspace import Workspace

_NODES, _MOST_SOURCES = 30, 8
_EDGE_COLUMNS = ["source", "source_label", "label", "target", "target_label", "count", "sentences"]


class KnowledgeGraph(nx.MultiDiGraph):  # type: ignore[misc]
    """Nodes are (text, label). Nodes and edges have a `label`, a `count` and their `sentences`."""

    _workspace: Workspace | None = None

    @property
    def entities(self) -> pd.DataFrame:
        """A row a node, commonest first."""
        rows = [own for _, own in self.nodes(data=True)]
        return _commonest_first(pd.DataFrame(rows, columns=["text", "label", "count", "sentences"]))

    @property
    def frame(self) -> pd.DataFrame:
        """A row an edge, commonest first."""
        rows = [
            (*source, own["label"], *target, own["count"], own["sentences"])
            for source, target, own in self.edges(data=True)
        ]
        return _commonest_first(pd.DataFrame(rows, columns=_EDGE_COLUMNS))

    def view(self, search: str = "", *, annotator: str | None = None) -> GraphView:
        """The picture: of the best-connected terms, or around those that contain `search`."""
        if self._workspace is None:
            raise AnnotatorError("Only the graph that project.graph() returned has a picture.")
        return GraphView(self._workspace, self, search, annotator)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        bundle = self.view()._repr_mimebundle_(**options) if self._workspace else {}
        return bundle | {"text/plain": repr(self)}

    def __repr__(self) -> str:
        return f"<{self}>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_workspace": None}


def knowledge_graph(workspace: Workspace, document: Names) -> KnowledgeGraph:
    graph = KnowledgeGraph()
    fill_graph(graph, workspace, document)
    graph._workspace = workspace
    return graph


class GraphView(View):
    entry = "views/graph/widget.js"

    def __init__(
        self, workspace: Workspace, graph: KnowledgeGraph, search: str, annotator: str | None
    ) -> None:
        super().__init__(workspace, annotator)
        self._graph = graph
        self._sources: Json | None = None
        self._on_search(search)
        self._start()

    def _state(self) -> Json:
        return self._picture | {"search": self._search, "sources": self._sources}

    def _draw(self, nodes: list[Hashable]) -> None:
        graph, index_of = self._graph, {node: index for index, node in enumerate(nodes)}
        names = [graph_layout.short_name(graph.nodes[node]["text"]) for node in nodes]
        boxes = np.array([graph_layout.box_of(name) for name in names]).reshape(-1, 2)
        centres = graph_layout.lay_out(graph, nodes, boxes)
        self._nodes, self._sources = nodes, None
        self._edges = list(graph.subgraph(nodes).edges(keys=True))
        self._picture = {
            "size": [graph_layout.WIDTH, graph_layout.HEIGHT],
            "totals": [len(graph), graph.number_of_edges()],
            "nodes": [
                _brief(graph.nodes[node]) | {"name": name, "at": at.tolist(), "box": box.tolist()}
                for node, name, at, box in zip(nodes, names, centres, boxes, strict=True)
            ],
            "edges": [
                _brief(graph.edges[edge]) | {"ends": [index_of[end] for end in edge[:2]]}
                for edge in self._edges
            ],
        }

    def _on_search(self, text: str) -> None:
        self._search, wanted = text, text.strip().casefold()
        found = [n for n, own in self._graph.nodes(data="text") if wanted in own.casefold()]
        self._draw(graph_layout.core(self._graph, _NODES, found if wanted else ()) if found else [])

    def _on_centre(self, node: int) -> None:
        centre = self._nodes[node]
        self._search = self._graph.nodes[centre]["text"]
        self._draw(graph_layout.core(self._graph, _NODES, [centre]))
        self._on_choose(node=0)

    def _on_choose(self, node: int | None = None, edge: int | None = None) -> None:
        if edge is not None:
            source, target, label = self._edges[edge]
            own, title = self._graph.edges[self._edges[edge]], [source[0], f"{label} →", target[0]]
        elif node is not None:
            own = self._graph.nodes[self._nodes[node]]
            title = [own["text"], f"({own['label']})"]
        else:
            self._sources = None
            return
        with self._workspace.database.reading() as connection:
            texts = read_texts(connection, own["sentences"][:_MOST_SOURCES])
        self._sources = {
            "node": node,
            "edge": edge,
            "title": title,
            "total": len(own["sentences"]),
            "sentences": [{"id": id_, "text": text} for id_, text in texts.items()],
        }


def _brief(attributes: Json) -> Json:
    return {name: value for name, value in attributes.items() if name != "sentences"}


def _commonest_first(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.sort_values("count", ascending=False, kind="stable", ignore_index=True)
