"""Changing the suggestions on a sentence that the user is working on."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from annotator_widget.corpus.annotations import Annotations, Relation
from annotator_widget.corpus.schema import Schema
from annotator_widget.workflow.blending import beside, named


@dataclass(frozen=True)
class Offered:
    # All that has been suggested and not withdrawn, and what of it is untouched.
    offer: Annotations
    undecided: Annotations


@dataclass(frozen=True)
class Sheet:
    """A sentence as it stands on screen. Only suggestions that are untouched ever change."""

    sentence_id: int
    on_screen: Annotations
    offer: Annotations

    @property
    def offered(self) -> Offered:
        return Offered(self.offer, _only(self.on_screen, self._untouched))

    def with_found(self, found: Annotations, model: str) -> Sheet:
        """With other suggestions in place of the untouched ones."""
        decided = self._decided
        fresh = beside(self.sentence_id, decided, found, model)
        there = {one.id for one in self.on_screen}
        refused = {entity.spans for entity in self.offer.entities if entity.id not in there}
        unlinked = {
            frozenset((r.source, r.target)) for r in self.offer.relations if r.id not in there
        }
        return self._with(
            Annotations(
                tuple(entity for entity in fresh.entities if entity.spans not in refused),
                tuple(r for r in fresh.relations if {r.source, r.target} not in unlinked),
            )
        )

    def with_links(self, links: Iterable[Relation], model: str, schema: Schema) -> Sheet:
        """With these in place of the untouched relations; of several for a pair, the first."""
        label_of = {entity.id: entity.label for entity in self.on_screen.entities}

        def fits(link: Relation) -> bool:
            ends = [label_of.get(end) for end in (link.source, link.target)]
            return bool(
                ends[0] and ends[1] and schema.relation(link.label).allows(ends[0], ends[1])
            )

        there = {one.id for one in self.on_screen}
        # One that went because an end got another label was not refused.
        refused = [link for link in self.offer.relations if link.id not in there and fits(link)]
        settled = {frozenset((r.source, r.target)) for r in (*self._decided.relations, *refused)}
        used = {one.id for one in (*self._decided, *self.offer)} - self._untouched
        fresh = []
        for link in (named(self.sentence_id, link, model) for link in links):
            if fits(link) and {link.source, link.target} not in settled and link.id not in used:
                settled.add(frozenset((link.source, link.target)))
                fresh.append(link)
        return self._with(Annotations(self.offered.undecided.entities, tuple(fresh)))

    @property
    def _untouched(self) -> set[str]:
        return {one.id for one in self.on_screen if one.origin == "suggested"}

    @property
    def _decided(self) -> Annotations:
        """What the user has made or accepted, with the entities that their arcs need."""
        links = [link for link in self.on_screen.relations if link.origin != "suggested"]
        needed = {end for link in links for end in (link.source, link.target)}
        return self.on_screen.where(lambda one: one.origin != "suggested" or one.id in needed)

    def _with(self, fresh: Annotations) -> Sheet:
        decided = self._decided
        withdrawn = self._untouched - {one.id for one in decided}
        both = Annotations.joined([decided, _only(fresh, _ids(fresh) - _ids(decided))])
        on_screen = Annotations.linked(both.entities, both.relations)
        # As first offered: the browser does not send back who made a suggestion.
        stays = _ids(self.offer) - (withdrawn - _ids(on_screen))
        new = _only(on_screen, _ids(on_screen) - _ids(decided) - stays)
        offer = Annotations.joined([_only(self.offer, stays), new])
        author = {one.id: one.author for one in offer}
        credited = Annotations(
            tuple(replace(e, author=e.author or author.get(e.id, "")) for e in on_screen.entities),
            tuple(replace(r, author=r.author or author.get(r.id, "")) for r in on_screen.relations),
        )
        return Sheet(self.sentence_id, credited, offer)


def _ids(annotations: Annotations) -> set[str]:
    return {one.id for one in annotations}


def _only(annotations: Annotations, ids: set[str]) -> Annotations:
    """Unlike `where`, keeps a relation whose entities are left out."""
    return Annotations(
        tuple(entity for entity in annotations.entities if entity.id in ids),
        tuple(link for link in annotations.relations if link.id in ids),
    )
