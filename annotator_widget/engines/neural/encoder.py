"""The frozen transformer: from texts to word vectors, and the attention between words."""

from __future__ import annotations

import math
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.words import word_spans
from annotator_widget.engines.neural.batches import like_lengths
from annotator_widget.engines.neural.encoded import (
    Encoded,
    Ints,
    band_start,
    band_width,
    spelling_of,
)
from annotator_widget.engines.neural.hardware import device, precision, tensor
from annotator_widget.engines.neural.hub import Progress, encoder_folder

# The top third of a masked language model serves its pre-training, and is not run.
_DEPTH, _FEWEST_LAYERS = 2 / 3, 6
# In word pieces. A longer sentence is read in windows that overlap by a third.
_WINDOW = 192
_PIECES_A_BATCH = 1024
_LARGEST_FLOAT16 = 65_000


@dataclass(frozen=True)
class _Window:
    text: int
    pieces: list[int]
    # Its first word, and for each word from there, whether each piece is part of it.
    first: int
    members: Any
    # Those of its words that no other window has nearer to the middle.
    owned: slice


class Encoder:
    def __init__(self, name: str, progress: Progress | None = None) -> None:
        # Not at the top: a project whose sentences are all encoded never needs it.
        import transformers

        self._busy = threading.Lock()
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            folder = encoder_folder(name, progress)
            options: dict[str, Any] = {"trust_remote_code": False}
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, **options)
            model = transformers.AutoModel.from_pretrained(
                folder, dtype=precision(), attn_implementation="eager", **options
            )
            self._model = model.get_encoder() if model.config.is_encoder_decoder else model
            self._depth = _cut_down(self._model, model.config.num_hidden_layers)
            self._model.to(device()).eval()
            positions = getattr(model.config, "max_position_embeddings", None) or math.inf
            self._window = int(min(_WINDOW, self._tokenizer.model_max_length, positions - 2))
            self.encode(["A test."])
        # The hub, the network and a model's own code can each fail in many ways.
        except Exception as error:
            cause = str(error).strip().partition("\n")[0][:200] or repr(error)
            raise AnnotatorError(f"The encoder {name} cannot be loaded: {cause}") from error

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        # A text with no word is read as one empty word, so that every sentence has a row.
        spans = [word_spans(text) or [(0, 0)] for text in texts]
        words = [np.array(own, dtype=np.int64) for own in spans]
        encoded: dict[int, Encoded] = {}
        with self._busy:
            windows = list(self._windows(texts, words))
            for indexes in like_lengths([len(w.pieces) for w in windows], _PIECES_A_BATCH):
                batch = [windows[index] for index in indexes]
                for window, vectors, attention in zip(batch, *self._run(batch), strict=True):
                    at, count = window.text, len(words[window.text])
                    if at not in encoded:
                        encoded[at] = Encoded(
                            words[at],
                            np.zeros((count, vectors.shape[1]), np.float16),
                            np.zeros((count, band_width(count), attention.shape[2]), np.uint8),
                            spelling_of(texts[at], spans[at]),
                        )
                    _fill(encoded[at], window, vectors, attention)
        return [encoded[index] for index in range(len(texts))]

    def _windows(self, texts: Sequence[str], words: list[Ints]) -> Iterator[_Window]:
        split = self._tokenizer(
            # A lone surrogate is not text to the tokenizer; its stand-in keeps the offsets.
            [text.encode(errors="replace").decode() or " " for text in texts],
            truncation=True,
            max_length=self._window,
            stride=self._window // 3,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        sources, owned_until = split["overflow_to_sample_mapping"], 0
        offsets = [np.array(own, dtype=np.int64).reshape(-1, 2) for own in split["offset_mapping"]]
        for index, (text, pieces) in enumerate(zip(sources, offsets, strict=True)):
            own, reach = words[text], pieces[:, 1].max(initial=0)
            is_first, is_last = (sources[index + at : index + at + 1] != [text] for at in (-1, 1))
            start = 0 if is_first else owned_until
            owned_until = len(own)
            if not is_last:
                middle = (reach + _first_offset(offsets[index + 1])) // 2
                owned_until = max(start, int(own[:, 0].searchsorted(middle)))
            first = min(start, int(own[:, 1].searchsorted(_first_offset(pieces))))
            seen = own[first : max(owned_until, int(own[:, 0].searchsorted(reach)))]
            members = (pieces[:, 0] < seen[:, 1:]) & (pieces[:, 1] > seen[:, :1])
            ids = split["input_ids"][index]
            yield _Window(text, ids, first, members, slice(start, owned_until))

    @torch.inference_mode()
    def _run(self, windows: Sequence[_Window]) -> tuple[Any, Any]:
        length = max(1, *(len(window.pieces) for window in windows))
        ids = np.full((len(windows), length), self._tokenizer.pad_token_id or 0)
        members = np.zeros((len(windows), max(len(w.members) for w in windows), length), bool)
        for row, window in enumerate(windows):
            ids[row, : len(window.pieces)] = window.pieces
            members[row, : len(window.members), : len(window.pieces)] = window.members
        mask = np.arange(length) < np.array([[max(len(window.pieces), 1)] for window in windows])
        output = self._model(
            input_ids=tensor(ids),
            attention_mask=tensor(mask).long(),
            output_hidden_states=True,
            output_attentions=True,
        )
        layers = output.hidden_states
        pairs = [layers[max(top - 1, 0)] + layers[top] for top in (self._depth // 2, self._depth)]
        sums = tensor(members).to(precision())
        means = sums / sums.sum(2, keepdim=True).clamp(min=1)
        vectors = (means @ torch.cat(pairs, 2)).clamp(-_LARGEST_FLOAT16, _LARGEST_FLOAT16)
        # A word attends as its pieces do on average, and is attended to through all of them.
        heads = torch.cat(output.attentions[: self._depth], 1).permute(0, 2, 3, 1)
        from_words = (means @ heads.flatten(2)).view(*means.shape[:2], *heads.shape[2:])
        attention = (sums[:, None] @ from_words).clamp_(0, 1).sqrt_().mul_(255)
        return vectors.half().cpu().numpy(), attention.byte().cpu().numpy()


def _cut_down(model: torch.nn.Module, layers: int) -> int:
    """Drop the layers that are not read, and say how many are left."""
    depth = min(layers, max(_FEWEST_LAYERS, round(layers * _DEPTH)))
    for part in list(model.modules()):
        if isinstance(part, torch.nn.ModuleList) and len(part) == layers:
            del part[depth:]
    return depth


def _first_offset(pieces: Ints) -> int:
    starts = pieces[pieces[:, 1] > 0, 0]
    return int(starts[0]) if len(starts) else 0


def _fill(encoded: Encoded, window: _Window, vectors: Any, attention: Any) -> None:
    positions = np.arange(window.owned.start, window.owned.stop)
    rows = positions - window.first
    encoded.vectors[window.owned] = vectors[rows]
    columns = band_start(positions, len(encoded))[:, None] - window.first
    columns = columns + np.arange(encoded.attention.shape[1])
    is_seen = (columns >= 0) & (columns < len(window.members))
    encoded.attention[window.owned] = (
        attention[rows[:, None], columns * is_seen] * is_seen[..., None]
    )
