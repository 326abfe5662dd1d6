"""The entity model: a CRF for each layer of tags."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotator_widget.corpus.annotations import Entity, Span, Spans
from annotator_widget.corpus.documents import Sentence
from annotator_widget.engines.crf.calibration import entity_confidence
from annotator_widget.engines.crf.chain import Chain
from annotator_widget.engines.crf.cuts import Cuts, apply_cuts, learn_cuts
from annotator_widget.engines.crf.entropy import bits
from annotator_widget.engines.crf.tags import OUTSIDE, Mention, decode, encode, label_of
from annotator_widget.engines.crf.token_features import Features, token_features
from annotator_widget.engines.crf.tokens import Tokens, covering, spans_of
from annotator_widget.engines.crf.word_classes import WordClasses
from annotator_widget.engines.protocol import EntityGuesses

MOST_LAYERS = 4
# A layer with a smaller share of the entities costs a whole training, and finds next to nothing.
LEAST_LAYER_SHARE = 0.02


@dataclass(frozen=True)
class EntityModel:
    labels: Sequence[str]
    layers: Sequence[Chain]
    cuts: Cuts
    classes: WordClasses
    # How many entities it learned from.
    examples: int

    @classmethod
    def fit(
        cls,
        sentences: Sequence[Sentence],
        tokenised: Sequence[Tokens],
        classes: WordClasses,
        trainer: str,
        seed: int,
    ) -> EntityModel:
        entities = [entity for sentence in sentences for entity in sentence.annotations.entities]
        labels = sorted({entity.label for entity in entities})
        cuts = learn_cuts(sentences, tokenised)
        tokenised = [apply_cuts(tokens, cuts) for tokens in tokenised]
        tagged = [
            (tokens, encode(mentions_in(sentence, tokens, labels), len(tokens), MOST_LAYERS))
            for sentence, tokens in zip(sentences, tokenised, strict=True)
            if tokens
        ]

        def features(index: int) -> list[Features]:
            return token_features(tagged[index][0], classes)

        layers = []
        for depth in range(MOST_LAYERS):
            held = sum(len(decode(tags[depth])) for _, tags in tagged if depth < len(tags))
            if held <= LEAST_LAYER_SHARE * len(entities):
                break
            targets = [
                tags[depth] if depth < len(tags) else [OUTSIDE] * len(tokens)
                for tokens, tags in tagged
            ]
            layers.append(Chain.fit(features, targets, trainer, seed))
        return cls(labels, layers, cuts, classes, len(entities))

    def guess(self, text: str, tokens: Tokens) -> EntityGuesses:
        if not tokens or not self.layers:
            return EntityGuesses()
        tokens = apply_cuts(tokens, self.cuts)
        features = token_features(tokens, self.classes)
        found: dict[Mention, tuple[float, list[float]]] = {}
        doubt = np.zeros(len(tokens))
        for layer in self.layers:
            tags, marginals = layer.read(features)
            by_label = self._by_label(layer, marginals)
            doubt = np.maximum(doubt, bits(by_label))
            for mention in decode(tags):
                # All its tags must be right, so it is no likelier than the weakest of them.
                places = range(mention.tokens[0], mention.tokens[-1] + 1)
                chance = min(marginals[i, layer.tags.index(tags[i])] for i in places)
                total = by_label[list(mention.tokens)].sum(axis=0)
                found.setdefault(mention, (float(chance), (total / total.sum()).tolist()))

        entities, distributions = [], []
        for number, (mention, (chance, shares)) in enumerate(sorted(found.items()), 1):
            spans = spans_of(tokens, mention.tokens, text)
            label = self.labels[mention.label]
            confidence = entity_confidence(chance, self.examples)
            entities.append(
                Entity(f"T{number}", label, spans, origin="suggested", confidence=confidence)
            )
            distributions.append(dict(zip((None, *self.labels), shares, strict=True)))
            doubt[list(mention.tokens)] = 0
        return EntityGuesses(tuple(entities), tuple(distributions), float(doubt.sum()))

    def label(self, tokens: Tokens, spans: Spans) -> dict[str, float]:
        """The chance of each label over the spans' tokens, given that they are in an entity."""
        tokens = apply_cuts(tokens, self.cuts)
        if not self.layers or not (covered := list(covering(tokens, spans))):
            return {}
        _, marginals = self.layers[0].read(token_features(tokens, self.classes))
        total = self._by_label(self.layers[0], marginals)[covered, 1:].sum(axis=0) + 1e-12
        return dict(zip(self.labels, (total / total.sum()).tolist(), strict=True))

    def doubts(self, text: str, tokens: Tokens) -> list[tuple[Span, float]]:
        if not tokens or not self.layers:
            return []
        tokens = apply_cuts(tokens, self.cuts)
        features = token_features(tokens, self.classes)
        layers = [bits(self._by_label(layer, layer.read(features)[1])) for layer in self.layers]
        doubts = np.max(layers, axis=0).tolist()
        return [(spans_of(tokens, (index,), text)[0], own) for index, own in enumerate(doubts)]

    def _by_label(self, layer: Chain, marginals: NDArray[np.float64]) -> NDArray[np.float64]:
        """Marginals summed over each label's tags. The first column is for no entity."""
        columns = [0 if (label := label_of(tag)) is None else label + 1 for tag in layer.tags]
        return marginals @ np.eye(len(self.labels) + 1)[columns]


def mentions_in(sentence: Sentence, tokens: Tokens, labels: Sequence[str]) -> list[Mention]:
    return [
        Mention(indices, labels.index(entity.label))
        for entity in sentence.annotations.entities
        if (indices := covering(tokens, entity.spans))
    ]
