"""A trained model outside the annotation loop."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Document, Sentence
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.splitting import Split
from annotator_widget.engines.prediction import predict
from annotator_widget.engines.protocol import Engine
from annotator_widget.formats.brat.collection import Collection
from annotator_widget.formats.loaded import Corpus, Loaded
from annotator_widget.formats.output import write_folder
from annotator_widget.formats.sources import Source, read
from annotator_widget.learning.cluster import Cluster, Portable, spread
from annotator_widget.learning.settings import Settings, build_engine
from annotator_widget.store.bulk import chunks
from annotator_widget.store.pool import read_candidates
from annotator_widget.workflow.done import DoneSentences
from annotator_widget.workflow.model_files import read_model, require_room, write_model
from annotator_widget.workflow.reports import Report, counted
from annotator_widget.workflow.studio import CACHE_FOLDER
from annotator_widget.workflow.workspace import Workspace

_SENTENCES_AT_ONCE = 500


class Model:
    """Annotates new text. `Project.train` and `load_model` make one."""

    def __init__(self, engine: Engine, engine_name: str, schema: Schema, language: str) -> None:
        self.engine, self.engine_name = engine, engine_name
        self.schema, self.language = schema, language

    def __repr__(self) -> str:
        entities = counted(len(self.schema.entities), "entity label")
        relations = counted(len(self.schema.relations), "relation label")
        return f"<Model {self.engine_name}: {entities}, {relations}>"

    def __call__(self, text: str, *, split: Split = "sentences") -> Annotations:
        """The entities and relations in a text of any length, with offsets into it."""
        return self.predict({"text": text}, split=split).documents[0].annotations

    def predict(
        self,
        source: Source,
        out: str | os.PathLike[str] | None = None,
        *,
        keep_entities: bool = False,
        split: Split = "sentences",
        cluster: Cluster = None,
    ) -> Corpus:
        """Annotate what `Project.add` can read, and write it to `out` as brat, if given.

        With `keep_entities` the source's entities are used. All relations are the model's.
        A Dask `cluster` shares out the sentences.
        """
        given = read(source, split=split, language=self.language, annotations=keep_entities)
        documents = self._annotated(given.documents, keep_entities, cluster)
        schema = self.schema.merged(given.schema).covering(d.annotations for d in documents)
        if out is not None:
            collection = Collection(schema)
            for document in documents:
                collection.add_whole(document)
            write_folder(Path(out).expanduser(), collection.files, collection.entries, "predict")
            told = f"Wrote {counted(len(documents), 'document')} to {out}, marked as drafts."
            if keep_entities and any(d.annotations.relations for d in given.documents):
                told += " The model's relations stand in place of the source's."
            Report(told, tuple(given.notes)).show()
        return Corpus(list(map(Loaded, documents)), schema, given.notes)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the model as data files. Of existing folders, only a model's is replaced."""
        path = Path(folder).expanduser()
        write_model(path, self.engine, self.engine_name, self.schema, self.language)

    def _annotated(
        self, documents: Sequence[Document], keep_entities: bool, cluster: Cluster
    ) -> list[Document]:
        kept = [Annotations(d.annotations.entities if keep_entities else ()) for d in documents]
        bare = [replace(d, annotations=own) for d, own in zip(documents, kept, strict=True)]
        sentences = [sentence for document in bare for sentence in document.sentences()]
        found: list[Annotations] = []
        with tqdm(total=len(sentences), unit=" sentences", delay=2, leave=False) as progress:
            task = partial(_found, keep_entities=keep_entities)
            for some in spread(
                task, Portable(self.engine), chunks(sentences, _SENTENCES_AT_ONCE), cluster
            ):
                found += some
                progress.update(len(some))
        parts = iter(found)
        annotated = []
        for document in bare:
            new = (_placed(next(parts), start) for start, _ in document.ranges)
            whole = Annotations.joined([document.annotations, *new])
            annotated.append(replace(document, annotations=whole).with_status("draft"))
        return annotated


def _found(
    model: Portable, sentences: Sequence[Sentence], keep_entities: bool
) -> list[Annotations]:
    if keep_entities:
        return [Annotations((), guess.relations) for guess in model.engine.relations(sentences)]
    return predict(model.engine, [sentence.text for sentence in sentences])


def _placed(found: Annotations, start: int) -> Annotations:
    """A sentence's predictions, with offsets and ids that hold in its document."""
    return found.shifted(start).with_id_prefix(f"p{start}-")


def train_model(
    workspace: Workspace, folder: str | os.PathLike[str] | None, changes: dict[str, Any]
) -> Model:
    if folder is not None:
        require_room(Path(folder).expanduser())
    settings = workspace.settings.changed(**changes)
    done = list(DoneSentences().read(workspace.database)[0].values())
    if not any(sentence.annotations.entities for sentence in done):
        raise AnnotatorError("There is nothing to learn from: no done sentence has an entity.")
    with workspace.database.reading() as connection:
        pool = read_candidates(connection, "default", settings.working_set, 0)
    engine = build_engine(settings, workspace.language, cache=workspace.folder / CACHE_FOLDER)
    schema = workspace.schema
    with workspace.background_paused():
        engine.learn(done, [*(sentence.text for sentence in done), *pool.values()], schema)
    model = Model(engine, settings.engine_name, schema, workspace.language)
    if folder is not None:
        model.save(folder)
    return model


def load_model(
    folder: str | os.PathLike[str], *, encoder: str | os.PathLike[str] | None = None
) -> Model:
    """Open a saved model. No code is run from its folder.

    `encoder` says where a neural model's encoder is, if not where it was in training.
    """
    moved = {} if encoder is None else {"encoder": Settings().changed(encoder=encoder).encoder}
    return Model(*read_model(Path(folder).expanduser(), moved))
