"""Answers about the sentence as it stands on screen. No lock is held while a model thinks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from numbers import Real

from sqlalchemy import Connection

from annotator_widget.corpus.annotations import Annotations, Relation, Span, normalise_spans
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.relabelling import labels_of, up_to_date
from annotator_widget.learning.copying import COPY
from annotator_widget.learning.terms import term_of
from annotator_widget.store import batches
from annotator_widget.store.history import version_before_drafts
from annotator_widget.store.properties import read_schema, read_successors, write_property
from annotator_widget.store.sentences import StoredSentence, read_sentences
from annotator_widget.workflow.advice import Advisor
from annotator_widget.workflow.editing import require_sentence
from annotator_widget.workflow.edits import checked
from annotator_widget.workflow.examples import Example, find_example
from annotator_widget.workflow.lanes import Lane
from annotator_widget.workflow.offers import Offers, read_least
from annotator_widget.workflow.own_suggestions import is_own
from annotator_widget.workflow.resuggesting import Offered, Sheet
from annotator_widget.workflow.screen import read_cards
from annotator_widget.workflow.workspace import Workspace


class Assistant:
    def __init__(
        self,
        workspace: Workspace,
        annotator: str,
        lane: Lane,
        offers: Offers,
        lock: AbstractContextManager[object],
    ) -> None:
        self._workspace, self._annotator = workspace, annotator
        self._lane, self._offers, self._lock = lane, offers, lock
        self._advisor = Advisor(workspace)

    def relink(self, sentence_id: int, on_screen: Annotations, offer: Annotations) -> Offered:
        """Suggest relations for the entities on screen. Touched and rejected ones stay so."""
        with self._reading(sentence_id) as (connection, sentence, may_help):
            sheet = Sheet(sentence_id, checked(on_screen, sentence.text), offer)
            if not may_help or self._workspace.settings.suggestions == "off":
                return sheet.offered
            schema, successors = read_schema(connection), read_successors(connection)
            least = read_least(connection, self._annotator)
            saved, status = version_before_drafts(connection, sentence, self._annotator)
        given = Sentence(sentence.text, Annotations(sheet.on_screen.entities))
        links = self._links(sheet, given, least)
        if status == "done":
            # What the user left unlinked in a done sentence is not for a model to reopen.
            claims = {entity.claim for entity in saved.entities}
            old = {entity.id for entity in given.annotations.entities if entity.claim in claims}
            links = [
                r for r in links if r in on_screen.relations or not {r.source, r.target} <= old
            ]
        found = up_to_date(Annotations((), tuple(links)), schema, successors)
        return sheet.with_links(found.relations, self._offers.model, schema).offered

    def set_least(
        self,
        least: float | None,
        sentence_id: int | None = None,
        on_screen: Annotations | None = None,
        offer: Annotations | None = None,
    ) -> Offered | None:
        """Show the suggestions that have at least this chance: in the batch, and on screen."""
        if least is not None and not (isinstance(least, Real) and 0 <= float(least) <= 1):
            raise AnnotatorError(f"A chance is a number from 0 to 1, not {least!r}.")
        in_view = None
        if sentence_id is not None and on_screen is not None:
            in_view = Sheet(sentence_id, on_screen, offer or Annotations())
        with self._lock, self._workspace.database.writing() as connection:
            write_property(connection, f"least:{self._annotator}", least)
            self._lane.move_on(connection, active=True)
            in_view = self._renew_seen(connection, in_view)
        if in_view is None:
            return None
        return self.relink(in_view.sentence_id, in_view.on_screen, in_view.offer)

    def entity_labels(self, sentence_id: int, spans: Iterable[Span]) -> dict[str, float]:
        """The chance of each label for a stretch that the user has drawn, likeliest first."""
        with self._reading(sentence_id) as (connection, sentence, may_help):
            known = labels_of(read_schema(connection), "entity")
        if not may_help:
            return {}
        own = normalise_spans(((int(start), int(end)) for start, end in spans), sentence.text)
        chances = dict(self._advisor.entity_labels(sentence.text, own))
        term = term_of(" ".join(sentence.text[start:end] for start, end in own))
        tallies = self._offers.memory.terms
        if not chances and term in tallies.of:
            label, shares = tallies.verdict(term)
            chances[label] = shares[label]
        return {label: chance for label, chance in chances.items() if label in known}

    def relation_labels(
        self, sentence_id: int, on_screen: Annotations, source_id: str, target_id: str
    ) -> dict[str, float]:
        with self._reading(sentence_id) as (connection, sentence, may_help):
            known = labels_of(read_schema(connection), "relation")
        given = Sentence(sentence.text, Annotations(checked(on_screen, sentence.text).entities))
        chances = self._advisor.relation_labels(given, source_id, target_id) if may_help else {}
        return {label: chance for label, chance in chances.items() if label in known}

    def example(
        self, sentence_id: int, on_screen: Annotations, annotation_id: str
    ) -> Example | None:
        """The done annotation that is most like one on screen."""
        with self._reading(sentence_id) as (connection, sentence, may_help):
            shown = Sentence(sentence.text, checked(on_screen, sentence.text))
            if not may_help:
                return None
            return find_example(connection, self._annotator, sentence_id, shown, annotation_id)

    @contextmanager
    def _reading(self, sentence_id: int) -> Iterator[tuple[Connection, StoredSentence, bool]]:
        """The models have seen the other version of what is read blind, so they keep quiet."""
        with self._workspace.database.reading() as connection:
            sentence = require_sentence(connection, sentence_id)
            _, item = self._lane.find(connection, sentence_id)
            yield connection, sentence, not (item.unaided or sentence.disputed)

    def _links(self, sheet: Sheet, given: Sentence, least: float | None) -> list[Relation]:
        """The model's, after those on screen that are not the model's to withdraw."""
        advised = self._advisor.links(given, least, self._offers.memory)
        others = {r.id for r in sheet.offer.relations if r.author == COPY or is_own(r.author)}
        standing = [
            r for r in sheet.offered.undecided.relations if advised is None or r.id in others
        ]
        return [*standing, *(advised or ())]

    def _renew_seen(self, connection: Connection, in_view: Sheet | None) -> Sheet | None:
        """Renew the unfinished items whose suggestions the user has seen, and the one in view."""
        batch, on_view = self._lane.current(connection), in_view.sentence_id if in_view else None
        if batch is None:
            return in_view
        items = [
            i for i in batch.items if not i.finished and (i.pinned or i.sentence_id == on_view)
        ]
        sentences = read_sentences(connection, [item.sentence_id for item in items])
        cards = read_cards(connection, self._annotator, items, read_schema(connection), True)
        for card, found in zip(
            cards, self._offers.found(connection, items, sentences), strict=True
        ):
            sentence = card.sentence
            if (
                sentence.apart
                or version_before_drafts(connection, sentence, self._annotator)[1] == "done"
            ):
                continue
            if in_view and sentence.id == on_view:
                in_view = in_view.with_found(found, self._offers.model)
            sheet = Sheet(sentence.id, card.shown, card.offer).with_found(found, self._offers.model)
            renewed = replace(card.item, offer=sheet.offer, undecided=sheet.offered.undecided)
            batches.write_item(connection, batch, renewed)
        return in_view
