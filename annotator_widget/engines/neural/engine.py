"""The engine's public face."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import numpy as np

from annotator_widget.corpus.annotations import Entity, Span, Spans
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.neural import storage
from annotator_widget.engines.neural.entities import doubt_words, find_entities, label_span
from annotator_widget.engines.neural.features import shared_features
from annotator_widget.engines.neural.hardware import array
from annotator_widget.engines.neural.lessons import Lesson
from annotator_widget.engines.neural.relations import find_relations, label_link
from annotator_widget.engines.neural.teaching import Progress, Teacher
from annotator_widget.engines.protocol import EntityGuesses, RelationGuesses, Vectors

_MODEL_FILE, _CHECKPOINT_FILE = "neural.safetensors", "heads.safetensors"
# A saved model holds this text's vector, to know its encoder again.
_PROBE = "A short text, 1 of 2."


class NeuralEngine:
    """`encoder` is a Hugging Face model or its folder. `cache` is a folder for encoded text.

    One thread may learn while others ask.
    """

    def __init__(
        self, *, encoder: str, cache: Path | None = None, cache_size: float = 4.0, seed: int = 0
    ) -> None:
        self.features = shared_features(encoder, cache, cache_size)
        self._cache, self._seed = cache, seed % 2**31
        self._checkpoint: Path | None = None
        self._lessons: dict[Sentence, Lesson] = {}
        self._progress: Progress | None = None

    def resume(self) -> None:
        """Go on from the weights in the cache, and from now on keep them there."""
        assert self._cache
        self._checkpoint = self._cache / _CHECKPOINT_FILE
        with suppress(*storage.UNREADABLE):
            progress, about = storage.read(self._checkpoint)
            if about["encoder"] == self.features.identity:
                self._progress = progress

    def learn(self, done: Sequence[Sentence], pool: Sequence[str], schema: Schema) -> None:
        self._lessons = {one: self._lessons.get(one) or Lesson(one) for one in done}
        lessons = list({lesson.key: lesson for lesson in self._lessons.values()}.values())
        self.features.keep([sentence.text for sentence in done])
        if not any(lesson.entities for lesson in lessons):
            self._progress = None
            return
        random = np.random.default_rng([self._seed, len(lessons)])
        earlier = self._progress
        self._progress = Teacher(self.features, schema, pool, random).taught(earlier, lessons)
        if self._checkpoint and self._progress is not earlier:
            with suppress(OSError):
                about = {"encoder": self.features.identity}
                storage.write(self._checkpoint, self._progress, about, resumable=True)

    def entities(self, texts: Sequence[str]) -> list[EntityGuesses]:
        if (progress := self._progress) is None:
            return [EntityGuesses()] * len(texts)
        least = progress.trained.worth_predicting
        return [
            EntityGuesses(*found.only(_chance(entity) > least for entity in found.guesses))
            for found in find_entities(progress.trained, self.features, texts)
        ]

    def relations(self, sentences: Sequence[Sentence]) -> list[RelationGuesses]:
        if (progress := self._progress) is None:
            return [RelationGuesses()] * len(sentences)
        answers = []
        for sentence, found in zip(
            sentences, find_relations(progress.trained, self.features, sentences), strict=True
        ):
            sure = {entity.id: _chance(entity) for entity in sentence.annotations.entities}
            wanted = (
                (link.confidence or 0) * math.sqrt(sure[link.source] * sure[link.target])
                > progress.trained.worth_predicting
                for link in found.guesses
            )
            answers.append(RelationGuesses(*found.only(wanted)))
        return answers

    def entity_labels(self, text: str, spans: Spans) -> dict[str, float]:
        progress = self._progress
        return label_span(progress.trained, self.features, text, spans) if progress else {}

    def relation_labels(self, sentence: Sentence, source: str, target: str) -> dict[str, float]:
        if (progress := self._progress) is None:
            return {}
        return label_link(progress.trained, self.features, sentence, source, target)

    def word_doubts(self, text: str) -> list[tuple[Span, float]]:
        progress = self._progress
        return doubt_words(progress.trained, self.features, text) if progress else []

    def vectors(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.zeros((0, 0), np.float32)
        means = np.stack(self.features.means(texts))
        if progress := self._progress:
            body = progress.trained.network.body
            means = (means - array(body.centre)) * array(body.scale)
        # The upper layers say more of the topic.
        return np.ascontiguousarray(means[:, means.shape[1] // 2 :])

    def save(self, folder: Path) -> None:
        probe = self.features.means([_PROBE])[0].round(2).tolist()
        about = {"encoder": self.features.name, "probe": probe, "seed": self._seed}
        storage.write(folder / _MODEL_FILE, self._progress, about, resumable=False)

    @classmethod
    def load(cls, folder: Path, encoder: str | None = None) -> Self:
        """`encoder` says where the model's encoder is now, if it has moved."""
        try:
            progress, about = storage.read(folder / _MODEL_FILE)
            name, seed, then = str(about["encoder"]), int(about["seed"]), np.array(about["probe"])
        except storage.UNREADABLE as error:
            raise AnnotatorError(
                f"The model in {folder} is missing or damaged ({error}). Copy or train it again."
            ) from error
        engine = cls(encoder=encoder or name, seed=seed)
        now = engine.features.means([_PROBE])[0]
        if now.shape != then.shape or np.abs(now - then).mean() > 0.05 * np.abs(then).mean():
            raise AnnotatorError(
                f"{engine.features.name} is not the encoder that the model in {folder} was "
                "trained with. Pass that one as `encoder`, or train the model again."
            )
        engine._progress = progress
        return engine


def _chance(entity: Entity) -> float:
    is_a_guess = entity.origin == "suggested" and entity.confidence is not None
    return entity.confidence or 0.0 if is_a_guess else 1.0
