"""Encoding a project's sentences ahead of time, so that training and scoring need not."""

from __future__ import annotations

from collections.abc import Sequence

from tqdm import tqdm

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.learning.cluster import Cluster, spread
from annotator_widget.learning.settings import NEURAL_IS_MISSING, neural_is_installed
from annotator_widget.store.bulk import chunks
from annotator_widget.store.listings import list_sentences
from annotator_widget.store.pool import read_candidates
from annotator_widget.workflow.reports import Report, counted
from annotator_widget.workflow.studio import CACHE_FOLDER
from annotator_widget.workflow.workspace import Workspace

_SENTENCES_AT_ONCE = 200
# The rest of the cache is left for the database's own pages, and for what is annotated later.
_FILL = 0.85
# No cache holds more: the smallest sentences take this many bytes.
_LEAST_BYTES = 20_000


def encode_project(workspace: Workspace, cluster: Cluster) -> Report:
    """The done sentences, then the pool, until the cache is full."""
    if not neural_is_installed():
        raise AnnotatorError(NEURAL_IS_MISSING)
    from annotator_widget.engines.neural.features import shared_features

    settings = workspace.settings
    features = shared_features(
        settings.encoder, workspace.folder / CACHE_FOLDER, settings.cache_size
    )
    with workspace.database.reading() as connection:
        done = [sentence.text for sentence in list_sentences(connection, ("done",))]
        pool = read_candidates(connection, "default", features.disk.limit // _LEAST_BYTES, 0)
    features.keep(done)
    missing = features.missing([*done, *pool.values()])
    parts, count = list(chunks(missing, _SENTENCES_AT_ONCE)), 0
    with tqdm(None, "Encoding", len(missing), False, unit=" sentences", delay=2) as progress:
        for texts, encoded in zip(
            parts, spread(_encoded, settings.encoder, parts, cluster), strict=True
        ):
            features.store(dict(zip(texts, encoded, strict=True)))
            count += len(texts)
            progress.update(len(texts))
            if features.disk.size > _FILL * features.disk.limit:
                break
    full = " The cache is full; raise cache_size to keep more." if count < len(missing) else ""
    return Report(f"Encoded {counted(count, 'sentence')}.{full}")


def _encoded(encoder: str, texts: Sequence[str]) -> list[bytes]:
    from annotator_widget.engines.neural.features import loaded_encoder

    return [one.to_bytes() for one in loaded_encoder(encoder).encode(texts)]
