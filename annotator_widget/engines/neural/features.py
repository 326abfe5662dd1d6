"""Encoded sentences: from memory, else from disk, else from the encoder."""

from __future__ import annotations

import os
import tempfile
import threading
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray
from tqdm import tqdm

from annotator_widget.engines.neural.cache import DiskCache
from annotator_widget.engines.neural.encoded import FORMAT, Encoded
from annotator_widget.engines.neural.encoder import Encoder
from annotator_widget.engines.neural.hub import Progress, local_folder

_BYTES_IN_MEMORY = 1_000_000_000
_MEANS_IN_MEMORY = 50_000
_TEXTS_AT_ONCE = 512


class Features:
    """Any thread may use it. Without a `folder`, what is encoded lasts as long as the process."""

    def __init__(self, encoder: str, folder: Path | None) -> None:
        self.name = encoder
        # The weights in a folder can be replaced; those under a name are kept as first fetched.
        files = sorted(Path(encoder).glob("*")) if Path(encoder).is_dir() else []
        self.identity = ascii([FORMAT, encoder, *(path.stat().st_mtime_ns for path in files)])
        if folder is None:
            self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            folder = Path(self._scratch.name)
        self.disk = DiskCache(folder, 0)
        self._memory = LRUCache[str, Encoded](_BYTES_IN_MEMORY, lambda encoded: encoded.size)
        self._means = LRUCache[str, NDArray[np.float32]](_MEANS_IN_MEMORY)
        self._remembering, self._loading = threading.Lock(), threading.Lock()
        self._encoder: Encoder | None = None

    @property
    def encoder_is_loaded(self) -> bool:
        return self._encoder is not None

    @property
    def is_at_hand(self) -> bool:
        """Whether the encoder can be loaded with no download."""
        return self.encoder_is_loaded or local_folder(self.name) is not None

    def encoder(self, progress: Progress | None = None) -> Encoder:
        with self._loading:
            self._encoder = self._encoder or Encoder(self.name, progress)
            return self._encoder

    def missing(self, texts: Iterable[str]) -> list[str]:
        keys = {self._key(text): text for text in texts if text not in self._memory}
        present = self.disk.present(keys)
        return [text for key, text in keys.items() if key not in present]

    def keep(self, texts: Collection[str]) -> None:
        """These are the last to go when the cache is full."""
        self.disk.precious = lambda: set(map(self._key, texts))

    def prepare(self, texts: Iterable[str]) -> None:
        """Encode what is not yet encoded. A long wait shows its progress."""
        if missing := sorted(self.missing(texts), key=len):
            self.encoder()
            with tqdm(None, "Encoding", len(missing), False, unit=" sentences", delay=2) as bar:
                for start in range(0, len(missing), _TEXTS_AT_ONCE):
                    bar.update(len(self.of(missing[start : start + _TEXTS_AT_ONCE])))

    def of(self, texts: Sequence[str]) -> list[Encoded]:
        with self._remembering:
            found = {text: self._memory[text] for text in texts if text in self._memory}
        keys = {text: self._key(text) for text in texts if text not in found}
        stored = self.disk.read(keys.values())
        new = {text: Encoded.from_bytes(stored[key]) for text, key in keys.items() if key in stored}
        if unread := [text for text in keys if text not in new]:
            new |= zip(unread, self.encoder().encode(unread), strict=True)
            self.store({text: new[text].to_bytes() for text in unread})
        with self._remembering:
            self._memory.update(new)
        found |= new
        return [found[text] for text in texts]

    def store(self, encoded: Mapping[str, bytes]) -> None:
        self.disk.write({self._key(text): data for text, data in encoded.items()})

    def means(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        """The mean word vector of each text."""
        with self._remembering:
            found = {text: self._means[text] for text in texts if text in self._means}
        unknown = [text for text in texts if text not in found]
        self.prepare(unknown)
        for start in range(0, len(unknown), _TEXTS_AT_ONCE):
            some = unknown[start : start + _TEXTS_AT_ONCE]
            new = {t: encoded.mean() for t, encoded in zip(some, self.of(some), strict=True)}
            found |= new
            with self._remembering:
                self._means.update(new)
        return [found[text] for text in texts]

    def _key(self, text: str) -> bytes:
        data = (self.identity + text).encode(errors="surrogatepass")
        return blake2b(data, digest_size=16).digest()


def shared_features(encoder: str, folder: Path | None, gigabytes: float) -> Features:
    """Engines with one encoder and cache, such as a simulation's, load and encode once."""
    if folder is None and (named := os.environ.get("ANNOTATOR_WIDGET_CACHE")):
        folder = Path(named)
    features = _features(encoder, folder)
    features.disk.limit = int(gigabytes * 1e9)
    return features


def loaded_encoder(name: str) -> Encoder:
    return _features(name, None).encoder()


_features = lru_cache(maxsize=1)(Features)
