"""Finding an encoder's files: in a folder, in Hugging Face's cache, or by downloading them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.errors import HFValidationError
from tqdm import tqdm

# Told the bytes that are there so far, and how many there will be.
Progress = Callable[[int, int], None]
# Each is the last file of its download, so it also marks a complete one.
_WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin")
_SETTINGS = ["*.json", "vocab.txt", "merges.txt", "*.model", "bpe.codes"]


def local_folder(name: str) -> Path | None:
    if Path(name).is_dir():
        return Path(name)
    with suppress(HFValidationError):
        for weights in _WEIGHTS:
            if isinstance(path := hub.try_to_load_from_cache(name, weights), str):
                return Path(path).parent
    return None


def encoder_folder(name: str, progress: Progress | None = None) -> Path:
    """The network is used only if the files are not on this machine yet.

    Without `progress`, a download shows Hugging Face's own bars.
    """
    if folder := local_folder(name):
        return folder
    if Path(name).is_absolute() or name.startswith((".", "~")):
        raise FileNotFoundError("there is no such folder")
    patterns = [*_SETTINGS, "model*.safetensors", "pytorch_model.bin"]
    files = hub.snapshot_download(
        name, allow_patterns=patterns, ignore_patterns="*/*", dry_run=True, tqdm_class=_bar(None)
    )
    if any(file.filename.endswith(".safetensors") for file in files):
        files = [file for file in files if not file.filename.endswith(".bin")]
    if not any(file.filename in _WEIGHTS for file in files):
        raise FileNotFoundError("it has no PyTorch weights")
    total, received = sum(file.file_size or 0 for file in files), 0
    for file in sorted(files, key=lambda file: file.filename in _WEIGHTS):

        def tell(count: int, before: int = received) -> None:
            if progress:
                progress(before + count, total)

        tell(0)
        bar = _bar(tell) if progress else None
        last = hub.hf_hub_download(name, file.filename, tqdm_class=bar)
        received += file.file_size or 0
    return Path(last).parent


def _bar(tell: Callable[[int], None] | None) -> Any:
    """A progress bar that draws nothing."""

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *arguments: Any, name: str = "", **options: Any) -> None:
            options["disable"] = True
            super().__init__(*arguments, **options)

        def update(self, n: float | None = 1) -> None:
            self.n += int(n or 0)
            if tell:
                tell(int(self.n))

    return Bar
