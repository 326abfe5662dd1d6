"""A project's findings, kept up to date without judging every sentence after each edit."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.evaluation.audit.candidates import Case
from annotator_widget.evaluation.audit.findings import Finding, findings_in
from annotator_widget.evaluation.audit.opinions import Opinion
from annotator_widget.evaluation.audit.usage import Usage

# By sentence: how it was when a model was asked, and the answer.
Opinions = Mapping[int, tuple[Sentence, Opinion]]


@dataclass(frozen=True)
class Entry:
    finding: Finding
    # As it was when the finding was made.
    sentence: Sentence

    @cached_property
    def place(self) -> str:
        """Free of ids and labels, so that a dismissal outlasts other edits and renamings."""
        fix = self.finding.fix
        return json.dumps([fix.kind, fix.places(self.sentence.annotations)], separators=(",", ":"))

    @property
    def key(self) -> str:
        return f"{self.finding.sentence_id}:{self.place}"


class Judge:
    """It goes by the usage in `done`. What an `earlier` judge found sound is not tried again."""

    def __init__(
        self,
        done: Mapping[int, Sentence],
        opinions: Opinions,
        schema: Schema,
        earlier: Judge | None = None,
    ) -> None:
        self.done, self.opinions, self.schema = done, opinions, schema
        self._usage = Usage(done, schema)
        self._verdicts: dict[int, tuple[Sentence, list[Entry]]] = {}
        if earlier and earlier.opinions is opinions and earlier.schema == schema:
            self._verdicts = {i: own for i, own in earlier._verdicts.copy().items() if not own[1]}
        self.entries(done)

    def entries(self, done: Mapping[int, Sentence]) -> list[Entry]:
        """Likeliest first. Only sentences that have changed are judged again."""
        for id_, sentence in done.items():
            if id_ not in self._verdicts or self._verdicts[id_][0] != sentence:
                findings = findings_in(self._case(id_, sentence))
                self._verdicts[id_] = (sentence, [Entry(one, sentence) for one in findings])
        entries = (entry for id_ in done for entry in self._verdicts[id_][1])
        return sorted(entries, key=lambda entry: (-entry.finding.score, entry.finding.sentence_id))

    def _case(self, id_: int, sentence: Sentence) -> Case:
        was, opinion = self.opinions.get(id_, (sentence, Opinion()))
        is_apt = was.text == sentence.text
        opinion = opinion.brought_up_to(was, sentence, self.schema) if is_apt else Opinion()
        return Case(id_, sentence, opinion, self._usage, self.schema)
