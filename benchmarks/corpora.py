"""The public corpora, in their standard splits.

Each loader takes the folder that holds all the corpora. With `development=True` it holds out part
of the training data in place of the test set: use that for tuning.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from annotator_widget.corpus.documents import Document, Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.formats.sources import read


@dataclass(frozen=True)
class Benchmark:
    schema: Schema
    train_documents: list[Document]
    test_documents: list[Document]
    language: str = "en"
    metric: str = "exact"

    @property
    def train(self) -> list[Sentence]:
        return sentences_of(self.train_documents)

    @property
    def test(self) -> list[Sentence]:
        return sentences_of(self.test_documents)


def sentences_of(documents: Sequence[Document]) -> list[Sentence]:
    return [sentence for document in documents for sentence in document.sentences()]


def ehealthkd(corpora: Path, *, development: bool = False) -> Benchmark:
    folder = corpora / "ehealthkd-2020"
    parts = ("pool/training.txt", "pool/development.txt") if development else ("pool", "test")
    train, test = (read(folder / part, split="lines") for part in parts)
    return Benchmark(train.schema, train.documents, test.documents, "es", "ehealthkd")


def jnlpba(corpora: Path, *, development: bool = False) -> Benchmark:
    return _from_folders(corpora / "jnlpba", "test", development)


def bionlp(corpora: Path, *, development: bool = False) -> Benchmark:
    return _from_folders(corpora / "bionlp-2011-rel", "devel", development)


def wlp(corpora: Path, *, development: bool = False) -> Benchmark:
    return _from_folders(corpora / "wlp", "test", development)


def chia(corpora: Path, *, development: bool = False) -> Benchmark:
    corpus = read(corpora / "chia", split="lines")
    documents = _by_name(corpus.documents)
    fifth = len(documents) // 5
    if development:
        return _last_tenth_held_out(corpus.schema, documents[fifth:])
    return Benchmark(corpus.schema, documents[fifth:], documents[:fifth])


LOADERS: dict[str, Callable[..., Benchmark]] = {
    loader.__name__: loader for loader in (ehealthkd, jnlpba, bionlp, chia, wlp)
}


def _from_folders(folder: Path, test: str, development: bool) -> Benchmark:
    train = read(folder / "train")
    documents = _by_name(train.documents)
    if development:
        return _last_tenth_held_out(train.schema, documents)
    return Benchmark(train.schema, documents, _by_name(read(folder / test).documents))


def _last_tenth_held_out(schema: Schema, documents: list[Document]) -> Benchmark:
    cut = len(documents) - len(documents) // 10
    return Benchmark(schema, documents[:cut], documents[cut:])


def _by_name(documents: Sequence[Document]) -> list[Document]:
    return sorted(documents, key=lambda document: document.name)
