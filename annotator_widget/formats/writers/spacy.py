"""A spaCy `DocBin`, with a `Doc` for each document or excerpt."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
import spacy
from spacy.attrs import SENT_START  # type: ignore[import-not-found]
from spacy.language import Language
from spacy.tokenizer import Tokenizer  # type: ignore[import-not-found]
from spacy.tokens import Doc

from annotator_widget.corpus.annotations import Span
from annotator_widget.corpus.documents import Document
from annotator_widget.corpus.words import word_spans
from annotator_widget.formats.doc_bins import write_doc_bin
from annotator_widget.formats.manifest import to_json
from annotator_widget.formats.spacy_annotations import (
    OURS,
    RELATIONS,
    SPAN_GROUP,
    TUTORIAL_RELATIONS,
    annotate_doc,
    token_spans,
)
from annotator_widget.formats.tagging import cut_at_entities
from annotator_widget.formats.writers.job import Job, Selection


def write(job: Job, part: str, selections: Iterable[Selection]) -> None:
    name = f"{part}.spacy"
    write_doc_bin(_docs(job, name, selections), job.file(name))


def _docs(job: Job, name: str, selections: Iterable[Selection]) -> Iterator[Doc]:
    try:
        nlp, has_tokenizer = spacy.blank(job.language), True
    except ImportError:
        # The tokenizers of Japanese, Korean, Thai and Vietnamese need other packages.
        nlp, has_tokenizer = spacy.blank("xx"), False
    only_in_group = 0
    met: set[str] = set()
    for selection in selections:
        document = job.as_document(selection)
        if not document.tokens:
            _learn_words(nlp, document.text, met)
        doc = _annotated(_tokenized(document, nlp, has_tokenizer), document, job.lost)
        doc.user_data[OURS] = {
            "id": selection.document.name,
            "statuses": document.statuses,
            # As JSON, since msgpack cannot hold every number and text that metadata can.
            "metadata": to_json(document.metadata).decode(),
        }
        only_in_group += len(doc.spans[SPAN_GROUP]) - len(doc.ents)
        job.lose_details([document])
        job.lose_brat_lines(selection.document)
        yield doc
    if only_in_group:
        job.notes.append(
            f"{name}: `ents` lacks {only_in_group:,} of the entities in "
            f"`spans[{SPAN_GROUP!r}]`, which overlap a longer one or lie in an unfinished sentence"
        )


def _learn_words(nlp: Language, text: str, met: set[str]) -> None:
    """spaCy caches how it splits a word, but only up to a text's first line break."""
    if isinstance(nlp.tokenizer, Tokenizer):
        new = set(text.split()) - met
        met |= new
        nlp.tokenizer.max_cache_size = max(len(met), nlp.tokenizer.max_cache_size)
        nlp.tokenizer(" ".join(new))


def _tokenized(document: Document, nlp: Language, has_tokenizer: bool) -> Doc:
    """With a token's edge at each edge of an entity or a sentence, and the text unaltered."""
    text = document.text
    tokens: Sequence[Span] = document.tokens
    if not tokens and has_tokenizer:
        doc = nlp.tokenizer(text)
        tokens = token_spans(doc)
    spans = list(tokens or word_spans(text))
    cut = cut_at_entities(spans, document.annotations.entities, text, document.ranges)
    if cut is spans and not document.tokens and has_tokenizer:
        return doc
    return Doc(nlp.vocab, *_words_and_spaces(cut, text))


def _words_and_spaces(tokens: Sequence[Span], text: str) -> tuple[list[str], list[bool]]:
    words: list[str] = []
    spaces: list[bool] = []
    for (_, before), (start, end) in pairwise([(0, 0), *tokens, (len(text), len(text))]):
        if before < start and words and text[before] == " ":
            spaces[-1], before = True, before + 1
        # Any other white space is a token of its own.
        for word in filter(None, (text[before:start], text[start:end])):
            words.append(word)
            spaces.append(False)
    return words, spaces


def _annotated(doc: Doc, document: Document, lost: Counter[str]) -> Doc:
    starts = doc.to_array("IDX").astype(np.int64)
    firsts = np.searchsorted(starts, [start for start, _ in document.ranges])
    # White space before the first sentence goes with it.
    edges = [0, *firsts[1:].tolist(), len(doc)]
    if len(doc):
        marks = np.full(len(doc), -1, dtype=np.int64)
        marks[edges[:-1]] = 1
        doc.from_array([SENT_START], marks.astype(np.uint64))  # type: ignore[arg-type]
    statuses = zip(pairwise(edges), document.statuses, strict=False)
    unread = [doc[start:end] for (start, end), status in statuses if status != "done"]
    annotate_doc(doc, document.annotations, lost, unread)
    scores: dict[tuple[int, int], dict[str, float]] = {}
    spans, links = doc.spans[SPAN_GROUP], doc.user_data[RELATIONS]
    ents = {(e.start, e.end) for e in doc.ents} if links else set()
    for link in links:
        source, target = spans[link["source"]], spans[link["target"]]
        if {(source.start, source.end), (target.start, target.end)} <= ents:
            scores.setdefault((source.start, target.start), {})[link["label"]] = 1.0
    doc.user_data[TUTORIAL_RELATIONS] = scores
    return doc
