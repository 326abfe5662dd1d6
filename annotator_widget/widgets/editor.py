"""The editor with no project, and with the interface of ipyannotations' `TextTagger`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import anywidget
import traitlets

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Labels, Schema
from annotator_widget.widgets.assets import module_source, stylesheet
from annotator_widget.widgets.shapes import (
    Json,
    annotations_json,
    read_annotations,
    schema_json,
    text_json,
)
from annotator_widget.widgets.tuples import (
    EntityTuple,
    RelationTuple,
    entity_tuple,
    read_tuples,
    relation_tuples,
    with_entities,
)


class Editor(anywidget.AnyWidget):
    """Annotate one text at a time.

    `data` is `[(start, end, label)]` and `relations` is `[(source, target, label)]`, each end being
    an item of `data`. Both can be set. `annotations` also has the attributes and notes.

    `classes` is a list of names or a `Schema`; `relation_classes` is as `Schema` takes relations.
    `new_labels` lets the user add labels. `fragments` allows entities in several parts, which
    `data` gives as `(spans, label)`. `button_width` is ignored: a chip is as wide as its label.
    """

    _esm = module_source("tagger.js")
    _css = stylesheet()

    data: Any = traitlets.List()
    relations: Any = traitlets.List()
    selected_class = traitlets.Unicode(None, allow_none=True).tag(sync=True)
    _page = traitlets.Dict().tag(sync=True)
    _schema = traitlets.Dict().tag(sync=True)
    _allows = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        classes: Iterable[str] | Schema = ("MISC", "PER", "LOC", "ORG"),
        text: str = "Lorem ipsum",
        data: Iterable[EntityTuple] = (),
        button_width: str = "5em",
        snap_to_word_boundary: bool = True,
        *,
        relation_classes: Iterable[str] | Mapping[str, tuple[Labels, Labels] | None] = (),
        relations: Iterable[RelationTuple] = (),
        new_labels: bool = False,
        fragments: bool = False,
    ) -> None:
        labels = classes if isinstance(classes, Schema) else Schema(classes)
        self._labels = labels.merged(Schema(relations=relation_classes))
        self._snaps, self._turn = snap_to_word_boundary, 0
        self._on_submit: list[Callable[[Any], object]] = []
        self._on_undo: list[Callable[[], object]] = []
        super().__init__(
            selected_class=next(iter(self.classes), None),
            _allows={"labels": new_labels, "fragments": fragments},
        )
        self.display(text, data, relations)
        self.on_msg(self._receive)

    @property
    def text(self) -> str:
        return self._text

    @property
    def classes(self) -> list[str]:
        return [label.name for label in self._labels.entities]

    @property
    def annotations(self) -> Annotations:
        return self._annotations

    def display(
        self, text: str, data: Iterable[EntityTuple] = (), relations: Iterable[RelationTuple] = ()
    ) -> None:
        """Put up the next text, with any annotations that it starts with."""
        if not isinstance(text, str):
            raise AnnotatorError(f"display() takes a text, not {text!r:.80}.")
        annotations = read_tuples(text, data, relations)
        self._text, self._turn = text, self._turn + 1
        self._past: list[Annotations] = []
        self._future: list[Annotations] = []
        self._show(annotations)

    def clear(self) -> None:
        self.data = []

    def on_submit(self, callback: Callable[[Any], object]) -> None:
        """Call it with `data` at each submit, and with None at each skip."""
        self._on_submit.append(_checked(callback))

    def on_undo(self, callback: Callable[[], object]) -> None:
        """Call it at each undo that finds no edit of this text left to take back."""
        self._on_undo.append(_checked(callback))

    def submit(self, sender: object = None) -> None:
        data = self.data
        for callback in self._on_submit:
            callback(data)

    def skip(self, sender: object = None) -> None:
        for callback in self._on_submit:
            callback(None)

    def undo(self, sender: object = None) -> None:
        if self._past:
            self._travel(self._past, self._future)
        else:
            for callback in self._on_undo:
                callback()

    def redo(self) -> None:
        if self._future:
            self._travel(self._future, self._past)

    @traitlets.validate("data")
    def _check_data(self, proposal: Any) -> list[EntityTuple]:
        return [entity_tuple(e) for e in read_tuples(self._text, proposal.value).entities]

    @traitlets.validate("relations")
    def _check_relations(self, proposal: Any) -> list[RelationTuple]:
        entities = map(entity_tuple, self._annotations.entities)
        return relation_tuples(read_tuples(self._text, entities, proposal.value))

    @traitlets.observe("data", "relations")
    def _take_from_python(self, change: Any) -> None:
        now = self._annotations
        if change.name == "data" and change.new != [entity_tuple(e) for e in now.entities]:
            self._edit(with_entities(now, read_tuples(self._text, change.new).entities))
        elif change.name == "relations" and change.new != relation_tuples(now):
            given = read_tuples(self._text, self.data, change.new)
            self._edit(replace(given, entities=with_entities(now, given.entities).entities))

    def _travel(self, source: list[Annotations], target: list[Annotations]) -> None:
        target.append(self._annotations)
        self._show(source.pop())

    def _edit(self, annotations: Annotations, writer: str | None = None) -> None:
        self._past.append(self._annotations)
        self._future.clear()
        self._show(annotations, writer)

    def _show(self, annotations: Annotations, writer: str | None = None) -> None:
        self._annotations = annotations
        self._labels = self._labels.covering([annotations])
        state = {"turn": self._turn, "writer": writer, "redo": bool(self._future)}
        text = text_json(self._text) if self._snaps else {"text": self._text, "words": []}
        with self.hold_sync():
            self._schema = schema_json(self._labels)
            self._page = {**text, **annotations_json(annotations), **state}
        # An observer of one of the two must find the other up to date.
        with self.hold_trait_notifications():
            self.data = [entity_tuple(entity) for entity in annotations.entities]
            self.relations = relation_tuples(annotations)

    def _receive(self, _widget: object, message: Json, _buffers: object) -> None:
        # A second Enter that outran the next text must not submit that unread.
        if message["turn"] != self._turn and message["type"] not in ("choose", "label"):
            return
        try:
            match message["type"]:
                case "edit":
                    self._edit(read_annotations(message), message["client"])
                case "choose":
                    self.selected_class = message["name"]
                case "label":
                    names, is_entity = [message["name"]], message["kind"] == "entity"
                    new = Schema(names) if is_entity else Schema(relations=names)
                    self._labels = self._labels.merged(new)
                case "submit" | "skip" | "undo" | "redo" as command:
                    getattr(self, command)()
        # Jupyter shows nothing of an exception in a callback, so the widget must.
        except Exception as error:
            self.send({"error": f"{type(error).__name__}: {error}"})


def _checked(callback: Callable[..., object]) -> Callable[..., object]:
    if not callable(callback):
        # As in ipyannotations.
        raise ValueError(f"A callback is a function, not {callback!r:.80}.")
    return callback
