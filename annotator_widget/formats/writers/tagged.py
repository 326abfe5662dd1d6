"""A sentence as tokens with IOB2 tags, for the formats that have a tag a token."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from annotator_widget.corpus.annotations import Annotations, Entity, Span
from annotator_widget.formats.tagging import cut_at_entities, flat, iob2_tags, tokens_within
from annotator_widget.formats.writers.job import Job, Selection


class TaggedSentence(NamedTuple):
    number: int
    text: str
    annotations: Annotations
    spans: list[Span]
    # Those of the entities that the tags hold.
    tagged: list[Entity]
    tags: list[str]

    @property
    def tokens(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]


def tagged_sentences(job: Job, selection: Selection) -> Iterator[TaggedSentence]:
    document = selection.document
    sentences, written = document.sentences(), job.as_document(selection)
    within = sum(len(sentences[index].annotations.relations) for index in selection.indexes)
    job.lost["relation across sentences"] += len(written.annotations.relations) - within
    job.lose_details([written])
    job.lose_brat_lines(document)
    for index in selection.indexes:
        text, annotations = sentences[index].text, sentences[index].annotations
        spans = tokens_within(document.ranges[index], document.text, document.tokens)
        spans = cut_at_entities(spans, annotations.entities, text)
        tagged = flat(annotations.entities, job.lost)
        yield TaggedSentence(index, text, annotations, spans, tagged, iob2_tags(spans, tagged))
