"""The engine's public face: it decides what must be learned again, and hands out the work."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from annotator_widget.corpus.annotations import Span, Spans
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.errors import require_choice
from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.crf import storage
from annotator_widget.engines.crf.chain import TRAINERS
from annotator_widget.engines.crf.entities import EntityModel
from annotator_widget.engines.crf.pairs import PairReader
from annotator_widget.engines.crf.pool import Pool
from annotator_widget.engines.crf.relations import RelationModel
from annotator_widget.engines.crf.tokens import Reader
from annotator_widget.engines.protocol import EntityGuesses, RelationGuesses, Vectors


class CrfEngine:
    """A CRF for entities, logistic regression for relations and Doc2Vec for similarity.

    `pipeline` names an installed spaCy pipeline, whose tags and parse become features. With None,
    a blank one for `language` is used. `trainer` is "lbfgs" or "passive-aggressive".
    """

    def __init__(
        self,
        *,
        language: str = "en",
        pipeline: str | None = None,
        trainer: str = "lbfgs",
        seed: int = 0,
    ) -> None:
        require_choice("trainer", trainer, TRAINERS)
        self.language = language
        self.pipeline = pipeline
        self.trainer = trainer
        self.seed = seed % 2**31
        self._reader = Reader(language, pipeline)
        self._pairs = PairReader(self._reader)
        self._pool = Pool((), self.seed)
        self._learned: tuple[tuple[Sentence, ...], Schema, Pool] | None = None
        self._entities: EntityModel | None = None
        self._relations: RelationModel | None = None

    def learn(self, done: Sequence[Sentence], pool: Sequence[str], schema: Schema) -> None:
        texts = [sentence.text for sentence in done]
        tokenised = self._reader.read(texts)
        if not self._pool.stands_for(unlabelled := frozenset((*pool, *texts))):
            self._pool = Pool(unlabelled, self.seed)
        lesson = (tuple(done), schema, self._pool)
        if lesson == self._learned:
            return
        entities = None
        if any(sentence.annotations.entities for sentence in done):
            entities = EntityModel.fit(done, tokenised, self._pool.classes, self.trainer, self.seed)
        relations = None
        if any(sentence.annotations.relations for sentence in done):
            relations = RelationModel.fit(done, self._pairs.read(done), schema)
        self._entities, self._relations, self._learned = entities, relations, lesson

    def entities(self, texts: Sequence[str]) -> list[EntityGuesses]:
        if self._entities is None:
            return [EntityGuesses()] * len(texts)
        return list(map(self._entities.guess, texts, self._reader.read(texts)))

    def relations(self, sentences: Sequence[Sentence]) -> list[RelationGuesses]:
        if self._relations is None:
            return [RelationGuesses()] * len(sentences)
        return self._relations.guess(self._pairs.read(sentences), len(sentences))

    def entity_labels(self, text: str, spans: Spans) -> dict[str, float]:
        model = self._entities
        return model.label(self._reader.read([text])[0], spans) if model else {}

    def word_doubts(self, text: str) -> list[tuple[Span, float]]:
        model = self._entities
        return model.doubts(text, self._reader.read([text])[0]) if model else []

    def vectors(self, texts: Sequence[str]) -> Vectors:
        return self._pool.vectors.of(texts)

    def save(self, folder: Path) -> None:
        names = ("language", "pipeline", "trainer", "seed")
        settings = {name: getattr(self, name) for name in names}
        storage.write(folder, storage.Stored(settings, self._entities, self._relations))

    @classmethod
    def load(cls, folder: Path) -> Self:
        """An engine that predicts as the saved one did. Its `vectors` are zeros until `learn`."""
        stored = storage.read(folder)
        engine = cls(**stored.settings)
        engine._entities, engine._relations = stored.entities, stored.relations
        return engine
