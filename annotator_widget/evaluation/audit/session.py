"""An audit of a project: its findings as they stand, and accepting or dismissing them."""

from __future__ import annotations

import threading
import uuid
from dataclasses import dataclass

import pandas as pd

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.evaluation.audit.judging import Entry, Judge, Opinions
from annotator_widget.evaluation.audit.opinions import FOLDS, fold_of, opinions
from annotator_widget.evaluation.trials import Trial
from annotator_widget.store.batches import Item, Reason
from annotator_widget.store.overview import read_dismissals, write_dismissal
from annotator_widget.store.properties import next_epoch
from annotator_widget.store.sentences import StoredSentence, read_sentences
from annotator_widget.store.surroundings import read_dependents
from annotator_widget.workflow.done import DoneSentences
from annotator_widget.workflow.editing import content_of, require_sentence, store_edit
from annotator_widget.workflow.edits import Edit
from annotator_widget.workflow.waiting import Tell, up_to_date
from annotator_widget.workflow.workspace import Workspace

# With fewer done sentences, a model's disagreement says nothing.
FEWEST_FOR_A_MODEL = 20
_CHANGED = "This sentence has changed since, so it was left as it is."


@dataclass(frozen=True)
class _Decision:
    entry: Entry
    # The sentence once the fix was accepted; None for a dismissal.
    after: Sentence | None = None


class Audit:
    """One thread at a time may use it, but `ask_models` and `judge` may run beside that one."""

    def __init__(self, workspace: Workspace, annotator: str) -> None:
        self._workspace, self._annotator = workspace, annotator
        self._reader = DoneSentences()
        self._opinions: Opinions = {}
        self._judge: Judge | None = None
        self._judging = threading.Lock()
        self._all: list[Entry] = []
        self._decisions: list[_Decision] = []
        self.done: dict[int, Sentence] = {}
        self.entries: list[Entry] = []
        self.dismissed = 0
        self.engine: str | None = None
        self.refresh()

    @property
    def can_undo(self) -> bool:
        return bool(self._decisions)

    def ask_models(self, tell: Tell) -> None:
        """Get an opinion on each sentence from a model that learned from the other folds."""
        done, workspace = self.done, self._workspace
        if len(done) < FEWEST_FOR_A_MODEL:
            return
        up_to_date(workspace, tell, own_engine=True)
        folds, found = {id_: fold_of(sentence) for id_, sentence in done.items()}, {}
        for fold in sorted({*folds.values()}):
            tell(f"Training model {fold + 1} of {FOLDS}.", fold / FOLDS)
            held = {id_: sentence for id_, sentence in done.items() if folds[id_] == fold}
            rest = [sentence for id_, sentence in done.items() if id_ not in held]
            trial = Trial(workspace.retraining(), rest, [*held.values()], opinions)
            for id_, opinion in zip(held, workspace.background.call(trial), strict=True):
                found[id_] = (held[id_], opinion)
        self._opinions, self.engine = found, workspace.serving.engine

    @property
    def has_judged(self) -> bool:
        return self._judge is not None

    def judge(self) -> None:
        """Weigh the sentences against each other as they are now. `refresh` shows the result."""
        with self._judging:
            old, now = self._judge, (self.done, self._opinions, self._workspace.schema)
            if old is None or (old.done, old.opinions, old.schema) != now:
                self._judge = Judge(*now, old)

    def refresh(self) -> None:
        """Take in edits and dismissals. It is quick."""
        database = self._workspace.database
        self.done, _ = self._reader.read(database)
        self._all = self._judge.entries(self.done) if self._judge else []
        with database.reading() as connection:
            gone = read_dismissals(connection)
        self.entries = [
            entry
            for entry in self._all
            if (id_ := entry.finding.sentence_id) not in gone or entry.place not in gone[id_]
        ]
        self.dismissed = len(self._all) - len(self.entries)

    def accept(self, key: str) -> None:
        entry = self._entry(key)
        fixed = entry.finding.fix.applied(entry.sentence.annotations, f"a{uuid.uuid4().hex[:12]}")
        after = self._save(entry, entry.sentence, fixed)
        self._decisions.append(_Decision(entry, after.content))

    def lines_lost(self, entry: Entry) -> list[str]:
        """The imported lines, such as events, that refer to what the fix deletes."""
        own = entry.sentence.annotations
        gone = {one.id for one in own} - {one.id for one in entry.finding.fix.applied(own, "")}
        if not gone:
            return []
        with self._workspace.database.reading() as connection:
            stored = read_sentences(connection, [entry.finding.sentence_id])
            found = read_dependents(connection, [*stored.values()])
        lost = (line for (_, id_), lines in found.items() if id_ in gone for line in lines)
        return list(dict.fromkeys(lost))

    def dismiss(self, key: str) -> None:
        entry = self._entry(key)
        self._set_dismissed([entry], True)
        self._decisions.append(_Decision(entry))

    def restore_dismissed(self) -> None:
        showing = {entry.key for entry in self.entries}
        self._set_dismissed([entry for entry in self._all if entry.key not in showing], False)

    def undo(self) -> str:
        """Take back the last decision, and give its finding's key."""
        if not self._decisions:
            raise AnnotatorError("There is nothing to undo.")
        decision = self._decisions.pop()
        if decision.after is None:
            self._set_dismissed([decision.entry], False)
        else:
            self._save(decision.entry, decision.after, decision.entry.sentence.annotations)
        return decision.entry.key

    def frame(self) -> pd.DataFrame:
        rows = [
            (one.sentence_id, text.text, one.score, one.fix.kind, fix, one.reason, entry.key)
            for entry in self.entries
            for one, text in [(entry.finding, entry.sentence)]
            for fix in [one.fix.described(text)]
        ]
        columns = ["sentence", "text", "score", "kind", "fix", "reason", "finding"]
        return pd.DataFrame(rows, columns=columns)

    def _entry(self, key: str) -> Entry:
        if entry := next((entry for entry in self.entries if entry.key == key), None):
            return entry
        raise AnnotatorError(
            f"No open finding has the key {key!r:.60}. `frame.finding` lists them."
        )

    def _set_dismissed(self, entries: list[Entry], dismissed: bool) -> None:
        with self._workspace.database.writing() as connection:
            for entry in entries:
                write_dismissal(connection, entry.finding.sentence_id, entry.place, dismissed)
        self.refresh()

    def _save(self, entry: Entry, expected: Sentence, new: Annotations) -> StoredSentence:
        id_ = entry.finding.sentence_id
        item = Item(id_, Reason("audit", entry.finding.reason), reopened=True)
        try:
            with self._workspace.database.writing() as connection:
                stored = require_sentence(connection, id_)
                # Undoing a later fix brings back the annotations, but under another credit.
                is_same = content_of(stored.annotations) == content_of(expected.annotations)
                is_done = stored.status == "done" and not stored.disputed
                if not (is_same and is_done and stored.text == expected.text):
                    raise AnnotatorError(_CHANGED)
                store_edit(connection, self._annotator, Edit("save", id_, new), item)
                next_epoch(connection)
                return require_sentence(connection, id_)
        finally:
            self.refresh()
            self._workspace.changed()
