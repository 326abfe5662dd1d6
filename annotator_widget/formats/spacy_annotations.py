"""Putting annotations on a spaCy `Doc`, for an export or for the pipeline component."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc, Span

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.formats.tagging import cut_at_entities, flat

# The group that spaCy's span categorizer learns by default.
SPAN_GROUP = "sc"
# Keys of `Doc.user_data`. The first two are where `doc._.relations` and `doc._.rel` are stored.
RELATIONS: Any = ("._.", "relations", None, None)
TUTORIAL_RELATIONS: Any = ("._.", "rel", None, None)
OURS = "annotator_widget"


def token_spans(doc: Doc) -> list[tuple[int, int]]:
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).reshape(-1, 2).T
    return list(zip(starts.tolist(), (starts + lengths).tolist(), strict=True))


def text_of(doc: Doc) -> str:
    """`doc.text`, which is several times slower, as it makes an object of each token."""
    columns: Any = doc.to_array(["ORTH", "SPACY"]).reshape(-1, 2).T.tolist()
    strings = doc.vocab.strings
    return "".join([strings[word] + " " * space for word, space in zip(*columns, strict=True)])


def retokenize_at(doc: Doc, annotations: Annotations) -> None:
    """Split the tokens in which an entity starts or ends, as in "TNF/IL-6"."""
    text, tokens = doc.text, token_spans(doc)
    pieces = cut_at_entities(tokens, annotations.entities, text)
    cuts = {start for start, _ in pieces} - {start for start, _ in tokens}
    with doc.retokenize() as retokenizer:
        for token, (start, end) in zip(doc, tokens, strict=True) if cuts else ():
            if inner := sorted(cuts.intersection(range(start, end))):
                words = [text[a:b] for a, b in pairwise((start, *inner, end))]
                is_root = token.head == token
                heads: list[Any] = [(token, 0) if is_root else token.head]
                retokenizer.split(token, words, heads + [(token, 0)] * len(inner))


def annotate_doc(
    doc: Doc, annotations: Annotations, lost: Counter[str], unread: Sequence[Span] = ()
) -> None:
    """Fill the span group, `ents` and the relations. `lost` counts what has no place."""
    spans = {
        entity.id: span
        for entity in annotations.entities
        if len(entity.spans) == 1
        and (span := doc.char_span(*entity.spans[0], entity.label, alignment_mode="expand"))
    }
    doc.spans[SPAN_GROUP] = list(spans.values())
    lost["discontinuous entity"] += len(annotations.entities) - len(spans)
    unbroken = (entity for entity in annotations.entities if entity.id in spans)
    outermost = [spans[entity.id] for entity in flat(unbroken, Counter())]
    missing = {token.i for span in unread for token in span}
    doc.set_ents([s for s in outermost if s.start not in missing], missing=list(unread))
    index = {id_: number for number, id_ in enumerate(spans)}
    links = [r for r in annotations.relations if r.source in index and r.target in index]
    lost["relation on a discontinuous entity"] += len(annotations.relations) - len(links)
    doc.user_data[RELATIONS] = [
        {"label": link.label, "source": index[link.source], "target": index[link.target]}
        for link in links
    ]
