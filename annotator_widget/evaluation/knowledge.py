"""The knowledge graph: what the done sentences say, with each term once."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import networkx as nx

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.learning.terms import Term, term_of
from annotator_widget.store.bulk import chunks
from annotator_widget.store.database import Database
from annotator_widget.store.documents import read_documents
from annotator_widget.store.overview import done_places
from annotator_widget.store.search import documents_named
from annotator_widget.workflow.events import event_links
from annotator_widget.workflow.routes import Names, Search
from annotator_widget.workflow.workspace import Workspace

_Concept = tuple[Term, str]


def fill_graph(graph: nx.MultiDiGraph, workspace: Workspace, document: Names) -> None:
    """Nodes are (text, label), and edges have their label as key. Both count their mentions."""
    schema = workspace.schema
    spellings: defaultdict[_Concept, Counter[str]] = defaultdict(Counter)
    mentions: defaultdict[_Concept, list[int]] = defaultdict(list)
    links: defaultdict[tuple[_Concept, _Concept, str], list[tuple[int, int]]] = defaultdict(list)
    for text, annotations, sentence_of in _done(
        workspace.database, Search(document=document).document
    ):
        concept = {}
        for entity in annotations.entities:
            words = entity.text_in(text)
            concept[entity.id] = (term_of(words), entity.label)
            spellings[concept[entity.id]][" ".join(words.split())] += 1
            mentions[concept[entity.id]].append(sentence_of[entity.id])
        for link in annotations.relations:
            ends = [concept[link.source], concept[link.target]]
            source, target = sorted(ends) if schema.relation(link.label).symmetric else ends
            links[source, target, link.label].append(
                (sentence_of[link.source], sentence_of[link.target])
            )
    node = {key: (own.most_common(1)[0][0], key[1]) for key, own in spellings.items()}
    for key, ids in mentions.items():
        text, label = node[key]
        graph.add_node(node[key], text=text, label=label, count=len(ids), sentences=sorted({*ids}))
    for (source, target, label), pairs in links.items():
        found = {"count": len(pairs), "sentences": sorted({id_ for pair in pairs for id_ in pair})}
        symmetric = schema.relation(label).symmetric
        graph.add_edge(node[source], node[target], label, label=label, symmetric=symmetric, **found)


def _done(
    database: Database, names: Iterable[str] | None
) -> Iterator[tuple[str, Annotations, dict[str, int]]]:
    """Each document's text, its annotations in done sentences, and each entity's sentence."""
    with database.reading() as connection:
        named = None if names is None else documents_named(connection, [*names])
        if unknown := [name for name in names or () if name not in (named or {})]:
            raise AnnotatorError(
                f"The project has no document {unknown[0]!r:.80}. `sentences()` lists their names."
            )
        rows = done_places(connection, None if named is None else {*named.values()})
    sentence_at = {(row.document_id, row.start): row.id for row in rows}
    for ids in chunks(sorted({row.document_id for row in rows}), 50):
        with database.reading() as connection:
            documents = read_documents(connection, ids)
        for id_, document in zip(ids, documents, strict=True):
            starts: Sequence[int] = [start for start, _ in document.ranges]
            sentence_of = {
                entity.id: sentence_at[place]
                for entity in document.annotations.entities
                if (place := (id_, starts[bisect_right(starts, entity.start) - 1])) in sentence_at
            }
            entities = (e for e in document.annotations.entities if e.id in sentence_of)
            links = (*document.annotations.relations, *event_links(document))
            linked = Annotations.linked(entities, links)
            yield document.text, linked, sentence_of
