"""Words that an entity's edge cuts, such as "10|mg", are cut there wherever they recur."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from annotator_widget.corpus.documents import Sentence
from annotator_widget.engines.crf.tokens import Token, Tokens, covering

# For a word, the offsets at which it is cut.
Cuts = Mapping[str, Sequence[int]]
# A word that is seldom cut was cut by a slip of the hand.
LEAST_SHARE_CUT = 0.2


def learn_cuts(sentences: Sequence[Sentence], tokenised: Sequence[Tokens]) -> Cuts:
    times_cut: Counter[tuple[str, int]] = Counter()
    for sentence, tokens in zip(sentences, tokenised, strict=True):
        edges = {edge for e in sentence.annotations.entities for span in e.spans for edge in span}
        for edge in edges.difference(*((token.start, token.end) for token in tokens)):
            for index in covering(tokens, ((edge, edge),)):
                times_cut[tokens[index].word.text, edge - tokens[index].start] += 1
    uses = Counter(token.word.text for tokens in tokenised for token in tokens)
    cuts: dict[str, list[int]] = {}
    for (word, offset), times in sorted(times_cut.items()):
        if times >= LEAST_SHARE_CUT * uses[word]:
            cuts.setdefault(word, []).append(offset)
    return cuts


def apply_cuts(tokens: Tokens, cuts: Cuts) -> Tokens:
    if not any(token.word.text in cuts for token in tokens):
        return tokens
    return tuple(part for token in tokens for part in _parts(token, cuts.get(token.word.text, ())))


def _parts(token: Token, offsets: Sequence[int]) -> list[Token]:
    if not offsets:
        return [token]
    word = token.word
    return [
        token._replace(
            start=token.start + start,
            end=token.start + end,
            word=word._replace(
                text=word.text[start:end],
                whole=word.whole or word.text,
                after_space=word.after_space and start == 0,
            ),
        )
        for start, end in pairwise((0, *offsets, len(word.text)))
    ]
