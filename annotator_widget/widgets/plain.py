"""An annotated sentence without the drawing code: as HTML that survives sanitising, and as text."""

from __future__ import annotations

import re
from html import escape
from itertools import pairwise

from annotator_widget.corpus.annotations import Entity
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema

# Sanitisers drop oklch(), so these stand for the first hues of `view/colors.js`.
_TINTS = (
    "d8ecff ffe0d8 d5f5de f1e3ff f7ebca c8f5f7 ffdfef e4f1d0 ffe5cd e4e8ff caf6eb fbe0fb".split()
)


def plain_html(sentence: Sentence, heading: str, schema: Schema) -> str:
    """The text once, each entity tinted and followed by its label; then the relations."""
    text, entities = sentence.text, sentence.annotations.entities
    tints = {e.name: _TINTS[index % len(_TINTS)] for index, e in enumerate(schema.entities)}
    inner_first = sorted(entities, key=lambda entity: entity.end - entity.start)
    cuts = sorted({0, len(text), *(at for e in entities for span in e.spans for at in span)})

    def tinted(markup: str, entity: Entity) -> str:
        style = f"background-color:#{tints[entity.label]};color:#1c2230;padding:2px 0"
        return f'<span style="{style}">{markup}</span>'

    parts = []
    for start, end in pairwise(cuts):
        around = [e for e in inner_first if any(a <= start and end <= b for a, b in e.spans)]
        piece = escape(text[start:end])
        parts.append(tinted(piece, around[0]) if around else piece)
        parts += [
            tinted(f"<small><b>&nbsp;<bdi>{escape(_caption(e))}</bdi>&nbsp;</b></small>", e)
            for e in around
            if e.end == end
        ]
    links = "".join(f"<br><small>{escape(line)}</small>" for line in _relation_lines(sentence))
    title = f"<p><b>{escape(heading)}</b></p>" if heading else ""
    return f'{title}<p dir="auto">{"".join(parts)}{links}</p>'


def plain_text(sentence: Sentence, heading: str) -> str:
    entities = [f"{_caption(e)}: {e.text_in(sentence.text)}" for e in sentence.annotations.entities]
    details = ["  " + re.sub(r"\s+", " ", line) for line in entities + _relation_lines(sentence)]
    return "\n".join(filter(None, [heading and f"# {heading}", sentence.text, *details]))


def _caption(entity: Entity) -> str:
    details = (name if value is True else str(value) for name, value in entity.attributes)
    return " · ".join([entity.label, *details])


def _relation_lines(sentence: Sentence) -> list[str]:
    named = {entity.id: entity.text_in(sentence.text) for entity in sentence.annotations.entities}
    return [
        f"{named[link.source]} → {link.label} → {named[link.target]}"
        for link in sentence.annotations.relations
    ]
