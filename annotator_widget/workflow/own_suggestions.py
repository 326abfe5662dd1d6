"""What the user's term lists, patterns, predictions and models suggest for a sentence."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from sqlalchemy import Connection

from annotator_widget.corpus.annotations import Annotations, Entity
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.words import word_spans
from annotator_widget.store import suggesters
from annotator_widget.store.properties import read_property
from annotator_widget.store.sentences import StoredSentence
from annotator_widget.workflow.suggester_inputs import as_annotations, folded_words, term_key
from annotator_widget.workflow.workspace import Workspace

Model = Callable[[str], Any]
_KINDS = ("terms:", "patterns:", "predictions:", "model:")
# A source starts with this chance of being right, which weighs as much as so many verdicts.
_FIRST_TRUST, _PATIENCE = 0.8, 10
_MOST_KEPT = 2_000
_OF: WeakKeyDictionary[Workspace, OwnSuggestions] = WeakKeyDictionary()


def own_suggestions(workspace: Workspace) -> OwnSuggestions:
    return _OF.setdefault(workspace, OwnSuggestions())


def is_own(author: str) -> bool:
    return author.startswith(_KINDS)


class OwnSuggestions:
    def __init__(self) -> None:
        self.models: dict[str, Model] = {}
        self.error: str | None = None
        self._stored: dict[str, Any] = {}
        self._rulers: dict[str, Model] = {}
        self._looked_up: dict[tuple[int, int, int], list[Annotations]] = {}
        self._predicted: dict[tuple[str, str], Annotations] = {}
        self._waiting: list[str] = []
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()

    def set_model(self, source: str, model: Model | None) -> None:
        others = {name: own for name, own in self.models.items() if name != source}
        self.models, self.error = others if model is None else others | {source: model}, None
        self._predicted = {}

    def prepare(self, workspace: Workspace) -> None:
        """Take in new sources. Building patterns takes a while, so hold no transaction."""
        with workspace.database.reading() as connection:
            stored = read_property(connection, "suggesters", {})
            if stored == self._stored:
                return
            patterns = {
                s: read_property(connection, s) for s in stored if s.startswith("patterns:")
            }
        try:
            self._rulers = {source: build_ruler(workspace, own) for source, own in patterns.items()}
        except AnnotatorError as error:
            self._rulers, self.error = {}, str(error)
        self._stored, self._looked_up = stored, {}

    def find(self, connection: Connection, sentence: StoredSentence) -> list[Annotations]:
        """Each source's suggestions. Confidence follows what the user has kept of the like."""
        if not (self._stored or self.models):
            return []
        key = (sentence.id, sentence.start, sentence.end)
        if (found := self._looked_up.get(key)) is None:
            found = _keep(self._looked_up, key, list(self._from_stored(connection, sentence)))
        predicted = (self._predicted.get((source, sentence.text)) for source in self.models)
        return _rated(connection, sentence.text, [*found, *filter(None, predicted)])

    def predict(self, texts: Iterable[str]) -> bool:
        """Run the user's models, and say whether they found anything new."""
        is_new = False
        for text in texts:
            for source, model in self.models.items():
                if (source, text) not in (kept := self._predicted):
                    try:
                        found = as_annotations(model(text), text)
                    except Exception as error:
                        found, self.error = Annotations(), f"Your model failed: {error}"
                    _keep(kept, (source, text), found.credited(author=source))
                    is_new = True
        return is_new

    def predict_later(self, texts: Sequence[str], on_new: Callable[[], None]) -> None:
        """As `predict`, in a thread: the user's model may be slow, and a save must not be."""

        def work() -> None:
            while True:
                with self._lock:
                    some, self._waiting = self._waiting[:3], self._waiting[3:]
                    if not some:
                        self._thread = None
                        return
                try:
                    if self.predict(some):
                        on_new()
                except AnnotatorError as error:
                    self.error = str(error)

        new = [t for t in texts if any((s, t) not in self._predicted for s in self.models)]
        with self._lock:
            self._waiting = [*dict.fromkeys([*new, *self._waiting])][:_MOST_KEPT]
            if new and self._thread is None:
                self._thread = threading.Thread(target=work, name="own-model", daemon=True)
                self._thread.start()

    def _from_stored(
        self, connection: Connection, sentence: StoredSentence
    ) -> Iterator[Annotations]:
        if longest := max((about.get("longest", 0) for about in self._stored.values()), default=0):
            yield from _listed_terms(connection, sentence.text, longest)
        for source, ruler in self._rulers.items():
            yield as_annotations(ruler(sentence.text), sentence.text).credited(author=source)
        for source, found in suggesters.read_predictions(connection, sentence):
            yield found.credited(author=source, note="")


def _keep(cache: dict[Any, Any], key: object, value: Any) -> Any:
    if len(cache) >= _MOST_KEPT:
        cache.clear()
    cache[key] = value
    return value


def build_ruler(workspace: Workspace, patterns: list[dict[str, Any]]) -> Model:
    import spacy

    name = workspace.settings.pipeline
    try:
        nlp = spacy.load(name, exclude=["ner"]) if name else spacy.blank(workspace.language)
        ruler: Any = nlp.add_pipe("entity_ruler", "own_patterns", config=_RULER)
        ruler.add_patterns(patterns)
        nlp("A trial shows whether the pipeline has what the patterns ask for.")
    except Exception as error:
        raise AnnotatorError(f"spaCy cannot use the patterns: {error}") from error
    return nlp


_RULER = {"validate": True, "overwrite_ents": True}


def _listed_terms(connection: Connection, text: str, longest: int) -> Iterator[Annotations]:
    spans, words = word_spans(text), folded_words(text)
    # From left to right, and the longest first.
    stretches = [
        (" ".join(words[first : last + 1]), (spans[first][0], spans[last][1]))
        for first in range(len(words))
        for last in reversed(range(first, min(first + longest, len(words))))
    ]
    for source, labels in suggesters.look_up(connection, {key for key, _ in stretches}).items():
        found: list[Entity] = []
        for key, span in stretches:
            if key in labels and not (found and span[0] < found[-1].end):
                found.append(Entity(f"e{span[0]}", labels[key], (span,), author=source))
        yield Annotations(tuple(found))


def _rated(connection: Connection, text: str, found: list[Annotations]) -> list[Annotations]:
    keys = {e.spans: term_key(e.text_in(text)) for own in found for e in own.entities}
    verdicts = suggesters.read_verdicts(connection, {"", *keys.values()}) if keys else {}

    def chance(words: str, source: str, first: float, patience: int) -> float:
        shown, kept = verdicts.get((words, source), (0, 0))
        return (kept + first * patience) / (shown + patience)

    def first_chance(author: str, given: float | None) -> float:
        return chance("", author, _FIRST_TRUST, _PATIENCE) if given is None else given

    def rated(entity: Entity) -> Entity:
        first = first_chance(entity.author, entity.confidence)
        return replace(entity, confidence=chance(keys[entity.spans], entity.author, first, 1))

    return [
        Annotations(
            tuple(map(rated, own.entities)),
            tuple(
                replace(r, confidence=first_chance(r.author, r.confidence)) for r in own.relations
            ),
        )
        for own in found
    ]


def note_verdicts(
    connection: Connection, saved: Annotations, offer: Annotations, text: str
) -> None:
    kept = {(entity.spans, entity.label) for entity in saved.entities}
    for entity in offer.entities:
        if is_own(entity.author):
            for words in ("", term_key(entity.text_in(text))):
                is_kept = (entity.spans, entity.label) in kept
                suggesters.add_verdict(connection, words, entity.author, is_kept)
