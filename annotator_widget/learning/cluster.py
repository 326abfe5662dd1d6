"""Doing the same work on many parts: here, or on a Dask cluster that the user passes in."""

from __future__ import annotations

import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import cloudpickle

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.engines.protocol import Engine, StorableEngine

S = TypeVar("S")
P = TypeVar("P")
R = TypeVar("R")
# A `distributed.Client`, a cluster that can make one, or None for this process.
Cluster = Any
# Enough to keep each thread busy, while memory stays flat however many parts there are.
_PARTS_A_THREAD = 3


def spread(
    work: Callable[[S, P], R], shared: S, parts: Iterable[P], cluster: Cluster = None
) -> Iterator[R]:
    """`work(shared, part)` for each part, in order. `shared` is sent to each worker once."""
    if cluster is None:
        yield from (work(shared, part) for part in parts)
        return
    client = cluster.get_client() if hasattr(cluster, "get_client") else cluster
    if not hasattr(client, "nthreads"):
        raise AnnotatorError(f"cluster must be a Dask cluster or its Client, not {cluster!r:.60}.")
    # As a task: unlike scattered data, that is computed again if its worker dies.
    common = client.submit(_Packed, cloudpickle.dumps(shared), pure=False)
    ahead = _PARTS_A_THREAD * max(1, sum(client.nthreads().values()))
    running: deque[Any] = deque()
    try:
        for part in parts:
            running.append(client.submit(_run, work, common, _Opaque(part), pure=False))
            if len(running) >= ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        client.cancel([common, *running])


class _Opaque:
    """Keeps Dask from searching a part for tasks."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _run(work: Callable[[Any, Any], R], shared: _Packed, part: _Opaque) -> R:
    return work(shared.opened(), part.value)


@dataclass(frozen=True)
class _Packed:
    data: bytes

    @lru_cache(maxsize=1)  # noqa: B019
    def opened(self) -> Any:
        return cloudpickle.loads(self.data)


class Portable:
    """An engine that can be sent to another process: as its saved files, if it has those."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def __reduce__(self) -> tuple[Any, ...]:
        if not isinstance(self.engine, StorableEngine):
            return Portable, (self.engine,)
        with tempfile.TemporaryDirectory() as folder:
            self.engine.save(Path(folder))
            paths = (path for path in Path(folder).rglob("*") if path.is_file())
            files = {path.relative_to(folder): path.read_bytes() for path in paths}
        return _loaded, (type(self.engine), files)


def _loaded(kind: type[StorableEngine], files: dict[Path, bytes]) -> Portable:
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        return Portable(kind.load(Path(folder)))
