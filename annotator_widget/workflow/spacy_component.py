"""A trained model as a spaCy pipeline component: `nlp.add_pipe("annotator_widget", config=…)`.

spaCy imports this module whenever it makes a pipeline, so the models are imported on first use.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.formats.spacy_annotations import annotate_doc, retokenize_at


@Language.factory(
    "annotator_widget",
    default_config={"model": None, "split": "sentences"},
    assigns=["doc.ents", "doc.spans", "doc._.relations"],
    retokenizes=True,
)
def make_component(nlp: Language, name: str, model: str | None, split: str) -> Component:
    """`model` is the folder of a saved model. A saved pipeline has a copy of it."""
    if not Doc.has_extension("relations"):
        Doc.set_extension("relations", default=None)
    return Component(model, split)


class Component:
    def __init__(self, folder: str | Path | None, split: Any) -> None:
        self._folder, self._split = folder, split
        self._model: Any = None

    @property
    def _loaded(self) -> Any:
        # Read on first use: a saved pipeline is built before it is told where its copy lies.
        # Not named `model`, which spaCy probes while it builds.
        if self._model is None:
            from annotator_widget.workflow.models import load_model

            if self._folder is None:
                raise AnnotatorError("Give the component a model: config={'model': 'its folder'}.")
            self._model = load_model(self._folder)
        return self._model

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        from annotator_widget.store.bulk import chunks

        for some in chunks(docs, batch_size):
            texts = {str(number): doc.text for number, doc in enumerate(some)}
            predicted = self._loaded.predict(texts, split=self._split).documents
            for doc, document in zip(some, predicted, strict=True):
                retokenize_at(doc, document.annotations)
                annotate_doc(doc, document.annotations, Counter())
                yield doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._loaded.save(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._folder, self._model = path, None
        return self
