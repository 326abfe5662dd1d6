"""A trained model outside the annotation loop."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Document, Sentence
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.splitting import Split
from annotator_widget.engines.prediction import predict
from annotator_widget.engines.protocol import Engine, StorableEngine
from annotator_widget.formats.brat.collection import Collection
from annotator_widget.formats.output import write_folder
from annotator_widget.formats.sources import Source, read
from annotator_widget.formats.text import read_text
from annotator_widget.learning.settings import ENGINES, build_engine, engine_class
from annotator_widget.store.bulk import chunks
from annotator_widget.store.pool import read_candidates
from annotator_widget.workflow.reports import Report, counted
from annotator_widget.workflow.retraining import WORKING_SET, DoneSentences
from annotator_widget.workflow.workspace import Workspace

_DESCRIPTION = "annotator-widget-model.json"
_ENGINE_FOLDER = "engine"
_FORMAT = 1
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
        (document,) = read({"text": text}, split=split).documents
        return self._annotated([document], keep_entities=False)[0].annotations

    def predict(
        self,
        source: Source,
        out: str | os.PathLike[str] | None = None,
        *,
        keep_entities: bool = False,
        split: Split = "sentences",
    ) -> list[Document]:
        """Annotate what `Project.add` can read, and write it to `out` as brat, if given.

        With `keep_entities`, the source's annotations stay and only relations are added.
        """
        corpus = read(source, split=split, language=self.language, annotations=keep_entities)
        documents = self._annotated(corpus.documents, keep_entities)
        notes = corpus.notes
        if out is not None:
            schema = self.schema.merged(corpus.schema) if keep_entities else self.schema
            collection = Collection(schema.covering(d.annotations for d in documents))
            for document in documents:
                collection.add_whole(document)
            folder = Path(out).expanduser()
            write_folder(
                folder,
                collection.files,
                collection.entries,
                writer="predict",
                remove_outdated=False,
            )
            told = f"Wrote {counted(len(documents), 'document')} to {out}, marked as drafts."
            Report(told, tuple(notes)).show()
        return documents

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the model as data files. Of existing folders, only a model's is replaced."""
        if self.engine_name not in ENGINES or not isinstance(self.engine, StorableEngine):
            raise AnnotatorError(f"Only built-in engines can be saved, not {self.engine_name}.")
        folder = _require_room(folder)
        description = {
            "format": _FORMAT,
            "engine": self.engine_name,
            "language": self.language,
            "schema": self.schema.to_json(),
        }
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".", dir=folder) as name:
                staged = Path(name)
                (staged / _ENGINE_FOLDER).mkdir()
                self.engine.save(staged / _ENGINE_FOLDER)
                (staged / _DESCRIPTION).write_text(json.dumps(description), encoding="utf-8")
                (staged / _DESCRIPTION).replace(folder / _DESCRIPTION)
                shutil.rmtree(folder / _ENGINE_FOLDER, ignore_errors=True)
                (staged / _ENGINE_FOLDER).replace(folder / _ENGINE_FOLDER)
        except OSError as error:
            raise AnnotatorError(
                f"Cannot write the model to {folder}: {error.strerror}."
            ) from error

    def _annotated(self, documents: Sequence[Document], keep_entities: bool) -> list[Document]:
        sentences = [sentence for document in documents for sentence in document.sentences()]
        found: list[Annotations] = []
        with tqdm(total=len(sentences), unit=" sentences", delay=2, leave=False) as progress:
            for some in chunks(sentences, _SENTENCES_AT_ONCE):
                if keep_entities:
                    found += self._new_relations(some)
                else:
                    found += predict(self.engine, [sentence.text for sentence in some])
                progress.update(len(some))
        parts = iter(found)
        annotated = []
        for document in documents:
            new = [_placed(next(parts), start, keep_entities) for start, _ in document.ranges]
            whole = Annotations.joined([document.annotations, *new])
            annotated.append(replace(document, annotations=whole).with_status("draft"))
        return annotated

    def _new_relations(self, sentences: Sequence[Sentence]) -> list[Annotations]:
        given = [Sentence(s.text, Annotations(s.annotations.entities)) for s in sentences]
        found = []
        for sentence, guesses in zip(sentences, self.engine.relations(given), strict=True):
            linked = {frozenset((r.source, r.target)) for r in sentence.annotations.relations}
            new = (r for r in guesses.relations if {r.source, r.target} not in linked)
            found.append(Annotations(relations=tuple(new)))
        return found


def _placed(found: Annotations, start: int, keep_entities: bool) -> Annotations:
    """A sentence's predictions, with offsets and ids that hold in its document."""
    prefix = f"p{start}-"
    if keep_entities:
        return Annotations(relations=tuple(replace(r, id=prefix + r.id) for r in found.relations))
    return found.shifted(start).with_id_prefix(prefix)


def train_model(
    workspace: Workspace, folder: str | os.PathLike[str] | None, changes: dict[str, Any]
) -> Model:
    if folder is not None:
        _require_room(folder)
    settings = workspace.settings.changed(**changes)
    done, _ = DoneSentences().read(workspace.database)
    if not any(sentence.annotations.entities for sentence in done):
        raise AnnotatorError("There is nothing to learn from: no done sentence has an entity.")
    with workspace.database.reading() as connection:
        pool = read_candidates(connection, "default", WORKING_SET, 0)
    learner, schema = build_engine(settings, workspace.language), workspace.schema
    learner.learn(done, [*(sentence.text for sentence in done), *pool.values()], schema)
    model = Model(learner, settings.engine_name, schema, workspace.language)
    if folder is not None:
        model.save(folder)
    return model


def _require_room(folder: str | os.PathLike[str]) -> Path:
    path = Path(folder).expanduser()
    is_taken = path.is_file() or any(path.glob("[!.]*"))
    if is_taken and not (path / _DESCRIPTION).is_file():
        raise AnnotatorError(f"{path} exists and is not a model. Choose another folder.")
    return path


def load_model(folder: str | os.PathLike[str]) -> Model:
    """Open a saved model. No code is run from its folder."""
    path = Path(folder).expanduser() / _DESCRIPTION
    if not path.is_file():
        raise AnnotatorError(f"{folder} is not a model: it has no {_DESCRIPTION}.")
    try:
        description = json.loads(read_text(path).text)
        name, language = description["engine"], description["language"]
        if description["format"] > _FORMAT or name not in ENGINES:
            raise AnnotatorError(f"{folder} is from a newer annotator-widget. Upgrade to load it.")
        schema = Schema.from_json(description["schema"])
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise AnnotatorError(f"{path} is damaged ({error}). Train the model again.") from error
    return Model(engine_class().load(path.parent / _ENGINE_FOLDER), name, schema, language)
