"""The pool as a table, with the latest scores of each sentence."""

from __future__ import annotations

import numpy as np
import pandas as pd

from annotator_widget.learning.cluster import Cluster
from annotator_widget.store.overview import POOL_COLUMNS, begun_statuses, pool_outline, pool_pages
from annotator_widget.workflow.scores import PARTS
from annotator_widget.workflow.scoring import score_texts
from annotator_widget.workflow.waiting import Tell, progress_bar, up_to_date
from annotator_widget.workflow.workspace import Workspace

WAITING = ("open", "draft")
# In this order, since an earlier model's scores cannot be compared with the latest's.
STATES = ("current", "stale", "unscored")
_COLUMNS = ["sentence", "text", "informativeness", *PARTS, "labels", "score", "model"]
_COLUMNS += ["status", "document", "start", "end"]
_NUMBERS = dict.fromkeys(("sentence", "start", "end", "fingerprint"), "int64")


class Pool:
    """Reads the texts once, and after that only what has changed."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._outline: tuple[int, int] | None = None
        self._sentences = pd.DataFrame()

    def read(self) -> pd.DataFrame:
        """A row for every sentence. `attrs["outline"]` is the same for as long as the rows are."""
        with self._workspace.database.reading() as connection:
            outline, begun = pool_outline(connection), begun_statuses(connection)
        if outline != self._outline:
            pages = pool_pages(self._workspace.database)
            rows = [tuple(row) for page in pages for row in page]
            self._sentences = pd.DataFrame(rows, columns=POOL_COLUMNS).astype(_NUMBERS)
            self._outline = outline
        statuses = self._sentences["sentence"].map(begun).astype(object).fillna("open")
        update = self._workspace.background.result
        if update:
            self._workspace.scores.enter(update.scores)
        scores = self._workspace.scores.look_up(self._sentences["fingerprint"].to_numpy())
        is_waiting = statuses.isin(WAITING).to_numpy()
        is_scored = is_waiting & (scores["stamp"] >= 0)
        is_current = scores["stamp"] == (update.edition.stamp if update else -1)
        states = np.where(is_scored, np.where(is_current, 0, 1), 2)
        table = self._sentences.assign(
            status=statuses,
            **{part: np.where(is_scored, scores[part], np.nan) for part in PARTS},
            labels=np.where(is_scored, scores["labels"], ""),
            score=pd.Categorical.from_codes(states, pd.Index(STATES), ordered=True),
            model=pd.Series(scores["model"]).where(is_scored),
        )
        table.attrs = {"model": update.edition.model if update else None, "outline": outline}
        return table

    def catch_up(self, tell: Tell, *, score_all: bool, cluster: Cluster = None) -> None:
        """Take a step. Then score what it left out, if asked to or if the pool is small."""
        is_whole = score_all or self.fits_working_set(self.read())
        up_to_date(self._workspace, tell, own_engine=is_whole)
        if is_whole:
            self.score_the_rest(tell, cluster)

    def score_the_rest(self, tell: Tell, cluster: Cluster = None) -> None:
        if texts := behind(self.read())["text"].unique().tolist():
            score_texts(self._workspace, texts, tell, cluster)

    def fits_working_set(self, table: pd.DataFrame) -> bool:
        return bool(table["status"].isin(WAITING).sum() <= self._workspace.settings.working_set)


def behind(table: pd.DataFrame) -> pd.DataFrame:
    """The open and draft sentences that the latest model has not scored."""
    return table[table["status"].isin(WAITING) & (table["score"] != "current")]


def weighed(table: pd.DataFrame, beta: float, entity_weight: float = 0.5) -> pd.Series[float]:
    """I(s). At a weight of a half, entities and relations count as they do in the queue."""
    entities, relations, density = (table[part] for part in PARTS)
    return 2 * (entity_weight * entities + (1 - entity_weight) * relations) * density**beta


def as_shown(table: pd.DataFrame) -> pd.DataFrame:
    frame = table[_COLUMNS].reset_index(drop=True)
    frame.attrs = {"model": table.attrs["model"]}
    return frame


def uncertainty_frame(
    workspace: Workspace, score_all: bool = False, cluster: Cluster = None
) -> pd.DataFrame:
    pool = Pool(workspace)
    with progress_bar() as tell:
        pool.catch_up(tell, score_all=score_all or cluster is not None, cluster=cluster)
    table = pool.read()
    table = table.assign(informativeness=weighed(table, workspace.settings.beta))
    table = table[table["status"].isin(WAITING)]
    order = ["score", "informativeness"]
    return as_shown(table.sort_values(order, ascending=[True, False], kind="stable"))
