"""The public face of a project. Each method is a thin call into the layers below."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from annotator_widget.corpus.documents import Status
from annotator_widget.corpus.errors import require_choice
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.splitting import Split
from annotator_widget.engines.protocol import Engine
from annotator_widget.formats.loaded import Corpus
from annotator_widget.formats.sources import Source, read, read_schema
from annotator_widget.learning.settings import Mode
from annotator_widget.store.listings import count_project
from annotator_widget.workflow.exporting import FORMATS, export_brat
from annotator_widget.workflow.importing import add_corpus
from annotator_widget.workflow.queue import as_picks
from annotator_widget.workflow.reports import Report, counted
from annotator_widget.workflow.workspace import open_workspace

if TYPE_CHECKING:
    from pandas import DataFrame

    from annotator_widget.widgets.annotator import Annotator
    from annotator_widget.workflow.models import Model

T = TypeVar("T")
PathLike = str | os.PathLike[str]


class _Setting(Generic[T]):
    """An attribute that is stored in the project, and takes effect at once."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, project: Project, owner: type | None = None) -> T:
        value: T = self if project is None else getattr(project._workspace.settings, self._name)
        return value

    def __set__(self, project: Project, value: T) -> None:
        project._workspace.configure({self._name: value})


class Project:
    """A folder of documents and their annotations. It is created if it does not exist.

    `schema` is a `Schema`, or the path of a brat `annotation.conf`. The other keywords are the
    settings, which are also attributes. Whatever is not given stays as it was stored.
    """

    # A mistyped setting is an error, not a new attribute.
    __slots__ = ("_workspace",)

    engine = _Setting[str | Engine]()
    pipeline = _Setting[str | None]()
    encoder = _Setting[str]()
    trainer = _Setting[str]()
    strategy = _Setting[str]()
    batch_size = _Setting[int]()
    beta = _Setting[float]()
    entity_threshold = _Setting[float | None]()
    relation_threshold = _Setting[float | None]()
    suggestions = _Setting[Mode]()
    copying = _Setting[bool]()

    def __init__(
        self,
        folder: PathLike,
        *,
        language: str | None = None,
        schema: Schema | PathLike | None = None,
        **settings: Any,
    ) -> None:
        labels = None if schema is None else read_schema(schema)
        self._workspace = open_workspace(Path(folder), language, settings)
        if labels is not None:
            self.schema = labels

    @property
    def folder(self) -> Path:
        return self._workspace.folder

    @property
    def language(self) -> str:
        return self._workspace.language

    @property
    def schema(self) -> Schema:
        """Setting it replaces the labels, except that those in use stay."""
        return self._workspace.schema

    @schema.setter
    def schema(self, schema: Schema | PathLike) -> None:
        self._workspace.update_schema(read_schema(schema))

    def add(
        self,
        *sources: Source | Corpus,
        split: Split = "sentences",
        status: Status | None = None,
        annotator: str | None = None,
        quiet: bool = False,
    ) -> Report:
        """Add folders, `.txt` files, strings, lists of these, or a mapping from id to text."""
        corpus = read(*sources, split=split, status=status, language=self.language)
        report = add_corpus(self._workspace, corpus, annotator)
        if not quiet:
            report.show()
        return report

    def annotate(
        self, sentences: DataFrame | Iterable[int | str] | int | str | None = None
    ) -> Annotator:
        """The widget. `sentences`, by id, by text or as rows of a table, make the next batch."""
        from annotator_widget.widgets.annotator import Annotator

        return Annotator(self._workspace, None if sentences is None else as_picks(sentences))

    def export(
        self,
        folder: PathLike,
        *,
        format: str = "brat",
        whole_documents: bool = False,
        quiet: bool = False,
    ) -> Report:
        """Write finished documents whole, and the done sentences of the others as excerpts."""
        require_choice("format", format, FORMATS)
        report = export_brat(self._workspace, Path(folder).expanduser(), whole_documents)
        if not quiet:
            report.show()
        return report

    def train(self, folder: PathLike | None = None, **settings: Any) -> Model:
        """Train on the done sentences, and save to `folder`, if given.

        `settings`, such as `engine`, apply to this model alone.
        """
        from annotator_widget.workflow.models import train_model

        return train_model(self._workspace, folder, settings)

    def status(self) -> dict[str, int]:
        """Counts of documents, of sentences by status, and of annotations."""
        with self._workspace.database.reading() as connection:
            return count_project(connection)

    def sentences(self) -> DataFrame:
        from annotator_widget.workflow.frames import sentence_frame

        return sentence_frame(self._workspace)

    def entities(self) -> DataFrame:
        from annotator_widget.workflow.frames import entity_frame

        return entity_frame(self._workspace)

    def relations(self) -> DataFrame:
        from annotator_widget.workflow.frames import relation_frame

        return relation_frame(self._workspace)

    def history(self) -> DataFrame:
        """A row a save or skip: the versions before and after, the reason and the suggestions."""
        from annotator_widget.workflow.frames import history_frame

        return history_frame(self._workspace)

    def uncertainty(self) -> DataFrame:
        """I(s) and its parts for each open or draft sentence, by models that are up to date."""
        from annotator_widget.workflow.frames import uncertainty_frame

        return uncertainty_frame(self._workspace)

    def close(self) -> None:
        """Stop the widget, the thread and the worker. Everything is on disk already."""
        self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        status = self.status()
        documents, sentences = (
            counted(status["documents"], "document"),
            counted(status["sentences"], "sentence"),
        )
        return f"<Project {self.folder.name!r}: {documents}, {sentences}, {status['done']:,} done>"
