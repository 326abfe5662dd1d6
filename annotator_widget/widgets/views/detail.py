"""One sentence of the explorer, close up."""

from __future__ import annotations

from collections.abc import Iterator

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Sentence
from annotator_widget.engines.protocol import Distribution
from annotator_widget.evaluation.audit.fixes import quoted
from annotator_widget.evaluation.insight import insight
from annotator_widget.learning.informativeness import Guesses, entropy
from annotator_widget.learning.suggestions import NO_GUESSES
from annotator_widget.store.sentences import read_sentences
from annotator_widget.widgets.shapes import Json, sentence_json
from annotator_widget.workflow.workspace import Workspace

_MOST_LABELS, _LEAST_SHARE = 4, 0.005


def detail_json(workspace: Workspace, sentence_id: int) -> Json | None:
    """A done sentence is drawn with its annotations, and any other with the model's."""
    with workspace.database.reading() as connection:
        stored = read_sentences(connection, [sentence_id]).get(sentence_id)
    if stored is None:
        return None
    found = insight(workspace, sentence_id, stored.text)
    guesses = found.guesses if found else NO_GUESSES
    predicted = Annotations(guesses.entities.entities, guesses.relations.relations)
    drawn = (
        stored.annotations
        if stored.status == "done"
        else predicted.credited(origin="suggested", confidence=None)
    )
    return {
        "id": sentence_id,
        "document": stored.document,
        "status": stored.status,
        "model": found.model if found else None,
        "sentence": sentence_json(Sentence(stored.text, drawn)),
        "heat": [[*span, round(float(bits), 3)] for span, bits in found.heat] if found else [],
        "guesses": sorted(_guesses(stored.text, guesses), key=lambda one: -one["bits"]),
        "nearest": [
            {"id": one.id, "similarity": one.similarity, "text": one.sentence.text}
            for one in (found.nearest if found else ())
        ],
    }


def _guesses(text: str, guesses: Guesses) -> Iterator[Json]:
    entities, links = guesses.entities, guesses.relations
    names = {entity.id: quoted(text, entity.spans) for entity in entities.entities}
    for entity, shares in zip(entities.entities, entities.distributions, strict=True):
        yield {"id": entity.id, "kind": "entity", "about": [names[entity.id]], **_shares(shares)}
    for link, shares in zip(links.relations, links.distributions, strict=True):
        about = [names[link.source], names[link.target]]
        yield {"id": link.id, "kind": "relation", "about": about, **_shares(shares)}


def _shares(distribution: Distribution) -> Json:
    ranked = sorted(distribution.items(), key=lambda item: -item[1])[:_MOST_LABELS]
    shares = [[label, float(share)] for label, share in ranked if share >= _LEAST_SHARE]
    return {"bits": float(entropy(distribution)), "shares": shares}
