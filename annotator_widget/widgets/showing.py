"""Annotated text as static output, which a saved notebook keeps.

The output holds the widget's own drawing code and needs no kernel. Where scripts do not run, as in
an untrusted notebook, plain HTML with the same content shows instead.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from annotator_widget.corpus.annotations import Annotations, Span
from annotator_widget.corpus.documents import Document, Sentence
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.formats.loaded import Corpus
from annotator_widget.formats.sources import read
from annotator_widget.widgets.assets import module_source, stylesheet
from annotator_widget.widgets.plain import plain_html, plain_text
from annotator_widget.widgets.shapes import Json, schema_json, sentence_json
from annotator_widget.widgets.tuples import EntityTuple, RelationTuple, read_tuples
from annotator_widget.workflow.events import event_links

Showable = str | os.PathLike[str] | Sentence | Document | Corpus

_SCRIPT = """\
(async (el, code, data) => {
  const module = await import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
  module.default.render({ el, ...data });
})"""


@dataclass(frozen=True)
class Passage:
    """Text that is drawn as one, under a heading if it starts a document."""

    sentence: Sentence
    heading: str = ""
    # The ids of those of its relations that are events' arguments.
    arguments: frozenset[str] = frozenset()


@dataclass(frozen=True, repr=False)
class Drawing:
    """What `show` returns. A notebook displays it; `html` is the same for any page."""

    passages: tuple[Passage, ...]
    schema: Schema
    remark: str = ""

    @property
    def html(self) -> str:
        code, css = module_source("show.js", comments=False), stylesheet("base", "stage")
        data = {
            "css": css,
            "schema": schema_json(self.schema),
            "remark": self.remark,
            "passages": [_passage_json(passage) for passage in self.passages],
        }
        # With no "<" in it, nothing in a user's text can end the script.
        arguments = json.dumps([code, data]).replace("<", "\\u003c")
        plain = "".join(plain_html(one.sentence, one.heading, self.schema) for one in self.passages)
        return (
            f'<div class="mathjax_ignore tex2jax_ignore"><div>{plain}{self.remark}</div>'
            f"<script>{_SCRIPT}(document.currentScript.parentElement, ...{arguments})</script>"
            "</div>"
        )

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        lines = [plain_text(passage.sentence, passage.heading) for passage in self.passages]
        return "\n".join(filter(None, [*lines, self.remark]))


def show(
    what: Showable | Iterable[Showable],
    entities: Annotations | Iterable[EntityTuple] = (),
    relations: Iterable[RelationTuple] = (),
    *,
    schema: Schema | None = None,
    limit: int = 200,
) -> Drawing:
    """Draw a text, sentences, documents, a corpus, or a `Path` to read.

    A text takes `entities` as `(start, end, label)`, or what a model returns, and `relations` as
    `(source, target, label)`. `schema` gives the colours. Only `limit` sentences are drawn.
    """
    if isinstance(what, str):
        if not isinstance(entities, Annotations):
            entities = read_tuples(what, entities, relations)
        what = Sentence(what, entities)
    elif entities or relations:
        raise AnnotatorError(
            "`entities` and `relations` go with a text, as in show(text, entities)."
        )
    schemas = [schema or Schema()]
    passages = list(islice(_passages(what, schemas), limit + 1))
    remark = f"Only the first {limit} are drawn; raise `limit` for more." * (len(passages) > limit)
    labels = schemas[0]
    for other in schemas[1:]:
        labels = labels.merged(other)
    shown = tuple(passages[:limit])
    return Drawing(shown, labels.covering(one.sentence.annotations for one in shown), remark)


def _passage_json(passage: Passage) -> Json:
    shown: Json = {"heading": passage.heading, **sentence_json(passage.sentence)}
    for relation in shown["relations"]:
        if relation["id"] in passage.arguments:
            relation["fixed"] = True
    return shown


def _passages(what: Any, schemas: list[Schema]) -> Iterator[Passage]:
    """Reads no more than is asked for, and adds the schemas that it meets to `schemas`."""
    if isinstance(what, os.PathLike):
        what = read(what)
    if isinstance(what, Corpus):
        schemas.append(what.schema)
        what = what.documents
    if isinstance(what, str):
        yield Passage(Sentence(what))
    elif isinstance(what, Sentence):
        yield Passage(what)
    elif isinstance(what, Document):
        links = event_links(what)
        whole = Annotations(what.annotations.entities, what.annotations.relations + links)
        ranges = _whole_ranges(what.ranges or [(0, len(what.text))], whole)
        arguments = frozenset(link.id for link in links)
        for index, part in enumerate(whole.by_range(ranges)):
            start, end = ranges[index]
            heading = "" if index else what.name
            yield Passage(Sentence(what.text[start:end], part), heading, arguments)
    elif isinstance(what, Iterable) and not hasattr(what, "columns"):
        for part in what:
            yield from _passages(part, schemas)
    else:
        raise AnnotatorError(
            f"show() draws a text, a sentence, a document or a corpus, not {type(what).__name__}."
        )


def _whole_ranges(ranges: Sequence[Span], annotations: Annotations) -> list[Span]:
    """The sentences' ranges, joined wherever an entity or a relation runs from one to another."""
    extents = {entity.id: (entity.start, entity.end) for entity in annotations.entities}
    links = [(*extents[r.source], *extents[r.target]) for r in annotations.relations]
    joined: list[Span] = []
    for start, end in sorted([*ranges, *extents.values(), *((min(x), max(x)) for x in links)]):
        if joined and start < joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined
