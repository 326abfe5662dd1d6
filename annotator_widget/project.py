"""The public face of a project. Each method is a thin call into the layers below."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from annotator_widget.corpus.documents import Status
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.splitting import Split
from annotator_widget.engines.protocol import Engine
from annotator_widget.formats.loaded import ReadOptions
from annotator_widget.formats.sources import Source, Stream, read_schema
from annotator_widget.learning.settings import Mode
from annotator_widget.store.listings import count_project
from annotator_widget.workflow.brat_batches import export_batch
from annotator_widget.workflow.checks import checked_share, read_check_share, write_check_share
from annotator_widget.workflow.exporting import export_project
from annotator_widget.workflow.importing import add_corpus
from annotator_widget.workflow.labels import Labels
from annotator_widget.workflow.occurrences import Pattern
from annotator_widget.workflow.removing import remove_documents
from annotator_widget.workflow.reports import Report, counted
from annotator_widget.workflow.routes import Names, Search, choose_route
from annotator_widget.workflow.steps import undo
from annotator_widget.workflow.suggesters import Suggesters
from annotator_widget.workflow.team import checked_overlap, read_overlap, write_overlap
from annotator_widget.workflow.workspace import open_workspace

if TYPE_CHECKING:
    from pandas import DataFrame

    from annotator_widget.widgets.annotator import Annotator
    from annotator_widget.widgets.review import Reviewer
    from annotator_widget.widgets.views.auditor import Auditor
    from annotator_widget.widgets.views.explorer import Explorer
    from annotator_widget.widgets.views.graph import KnowledgeGraph
    from annotator_widget.widgets.views.progress import ProgressView
    from annotator_widget.workflow.models import Model
    from annotator_widget.workflow.previews import Occurrences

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

    `schema` is a `Schema`, or the path of a brat `annotation.conf`. `database` is the address of
    a PostgreSQL database to share. The other keywords are the settings, which are also attributes.
    Whatever is not given stays as it was stored.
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
    working_set = _Setting[int]()
    cache_size = _Setting[float]()

    def __init__(
        self,
        folder: PathLike,
        *,
        language: str | None = None,
        schema: Schema | PathLike | None = None,
        database: str | None = None,
        overlap: float | None = None,
        check_share: float | None = None,
        **settings: Any,
    ) -> None:
        share = None if overlap is None else checked_overlap(overlap)
        check_share = checked_share(check_share)
        labels = None if schema is None else read_schema(schema)
        self._workspace = open_workspace(Path(folder), language, settings, database)
        if labels is not None:
            self.schema = labels
        if share is not None and share != self.overlap:
            self.overlap = share
        if check_share is not None:
            self.check_share = check_share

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
        self.labels.replace(read_schema(schema))

    @property
    def labels(self) -> Labels:
        """Add, rename, merge, recolour, describe and delete labels."""
        return Labels(self._workspace, self._workspace.acting)

    @property
    def suggesters(self) -> Suggesters:
        """Get suggestions from a term list, spaCy patterns, predictions or your own model."""
        return Suggesters(self._workspace)

    @property
    def overlap(self) -> float:
        """The share of the sentences that a second annotator reads blind."""
        with self._workspace.database.reading() as connection:
            return read_overlap(connection)

    @overlap.setter
    def overlap(self, share: float) -> None:
        with self._workspace.database.writing() as connection:
            write_overlap(connection, share)
        self._workspace.notify()

    @property
    def check_share(self) -> float:
        """The share of each batch that is drawn at random and shown without suggestions."""
        with self._workspace.database.reading() as connection:
            return read_check_share(connection, self._workspace.settings)

    @check_share.setter
    def check_share(self, share: float | None) -> None:
        with self._workspace.database.writing() as connection:
            write_check_share(connection, share)
        self._workspace.changed()

    @property
    def database(self) -> str:
        """Where the annotations are: a file, or an address without its password."""
        return self._workspace.database.name

    def move(self, database: str | None) -> None:
        """Move the project to a PostgreSQL database, or with None back into its folder."""
        self._workspace.move(database)

    def add(
        self,
        *sources: Source,
        split: Split = "sentences",
        status: Status | None = None,
        annotator: str | None = None,
        column: str | Sequence[str] | None = None,
        id_column: str | None = None,
        format: str | None = None,
        encoding: str | None = None,
        quiet: bool = False,
    ) -> Report:
        """Add files, folders, strings, a DataFrame or spaCy documents: all of them, or none.

        `column` holds a table's text. It, `id_column`, `format` and `encoding` are needed only
        where they cannot be told from the source.
        """
        options = ReadOptions(
            split, self.language, status, column, id_column, format, encoding, progress=not quiet
        )
        return add_corpus(self._workspace, Stream(sources, options), annotator).shown(quiet)

    def remove(
        self,
        documents: DataFrame | Iterable[str] | str,
        *,
        force: bool = False,
        quiet: bool = False,
    ) -> Report:
        """Delete documents, by name or as rows of a table. Those worked on need `force`."""
        return remove_documents(self._workspace, documents, force).shown(quiet)

    def annotate(
        self,
        sentences: DataFrame | Iterable[int | str] | int | str | None = None,
        *,
        document: Names = None,
        partly_finished: bool = False,
        text: str | None = None,
        label: Names = None,
        status: Names = None,
        flagged: bool | None = None,
        origin: Names = None,
        metadata: Mapping[str, Any] | None = None,
        needs: str | None = None,
        annotator: str | None = None,
        blind: bool = False,
    ) -> Annotator:
        """The widget: on the ranked queue, on `sentences`, or on those that the keywords find.

        `sentences` go by id, by text or as rows of a table. `needs` names a label that was added
        late. `blind` hides other annotators' versions, so that yours counts for `agreement()`.
        """
        from annotator_widget.widgets.annotator import Annotator

        search = Search(
            text, label, status, flagged, origin, document, metadata, partly_finished, needs, blind
        )
        route = choose_route(sentences, search)
        return Annotator(self._workspace, route, annotator)

    def everywhere(
        self,
        term: str,
        label: str,
        *,
        relation: str | None = None,
        to: tuple[str, str] | None = None,
    ) -> Occurrences:
        """Preview labelling every occurrence of a term, or its `relation` `to` a (term, label)."""
        from annotator_widget.workflow.previews import Occurrences

        if to is not None and (isinstance(to, str) or len(to) != 2):
            raise AnnotatorError("`to` is the other term with its label, such as ('pain', 'Sign').")
        return Occurrences(self._workspace, Pattern(term, label, (), relation, *(to or ())))

    def undo(self) -> None:
        """Take back your last `everywhere`, or renaming, merging or deleting of a label."""
        print(undo(self._workspace, self._workspace.acting))

    def export(
        self,
        folder: PathLike,
        *,
        format: str = "brat",
        whole_documents: bool = False,
        splits: Sequence[float] | None = None,
        seed: int = 0,
        quiet: bool = False,
    ) -> Report:
        """Write what is done as brat, jsonl, conll, spacy, huggingface, csv, xlsx or parquet.

        `splits`, such as (80, 10, 10), deals the documents into train, dev and test.
        """
        options = (format, whole_documents, splits, seed, quiet)
        return export_project(self._workspace, Path(folder).expanduser(), *options).shown(quiet)

    def export_batch(self, folder: PathLike, *, quiet: bool = False) -> Report:
        """Write the next batch with its suggestions, to correct in brat and `add` back."""
        return export_batch(self._workspace, Path(folder).expanduser()).shown(quiet)

    def train(self, folder: PathLike | None = None, **settings: Any) -> Model:
        """Train on the done sentences, and save to `folder`, if given.

        `settings`, such as `engine`, apply to this model alone.
        """
        from annotator_widget.workflow.models import train_model

        return train_model(self._workspace, folder, settings)

    def encode(self, *, cluster: Any = None, quiet: bool = False) -> Report:
        """Encode the sentences for the neural engine now, here or on a Dask `cluster`."""
        from annotator_widget.workflow.encoding import encode_project

        return encode_project(self._workspace, cluster).shown(quiet)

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

    def uncertainty(self, *, score_all: bool = False, cluster: Any = None) -> DataFrame:
        """I(s) and its parts for each open or draft sentence, by models that are up to date.

        In a pool larger than `working_set`, `score` marks the rows that are stale or unscored.
        `score_all` scores those too: here, or on a Dask `cluster`.
        """
        from annotator_widget.workflow.uncertainty import uncertainty_frame

        return uncertainty_frame(self._workspace, score_all, cluster)

    def explore(self, *, annotator: str | None = None) -> Explorer:
        """The pool as a table and a map, with what the models make of each sentence."""
        from annotator_widget.widgets.views.explorer import Explorer

        return Explorer(self._workspace, annotator)

    def progress(self, *, annotator: str | None = None) -> ProgressView:
        """How good the models are, what more sentences would bring, and what suggestions save."""
        from annotator_widget.widgets.views.progress import ProgressView

        return ProgressView(self._workspace, annotator)

    def audit(self, *, annotator: str | None = None) -> Auditor:
        """Done sentences by how likely they hold a mistake, each with a fix."""
        from annotator_widget.widgets.views.auditor import Auditor

        return Auditor(self._workspace, annotator)

    def graph(self, document: Names = None) -> KnowledgeGraph:
        """The done entities and relations, of the project or of documents, as a networkx graph."""
        from annotator_widget.widgets.views.graph import knowledge_graph

        return knowledge_graph(self._workspace, document)

    def agreement(self) -> DataFrame:
        """F1 for each pair of annotators and each label, on the sentences that both read blind."""
        from annotator_widget.evaluation.agreement import agreement_frame

        return agreement_frame(self._workspace)

    def review(self, *, annotator: str | None = None) -> Reviewer:
        """The widget that shows where annotators disagree, and settles it."""
        from annotator_widget.widgets.review import Reviewer

        return Reviewer(self._workspace, annotator)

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
