import json
import threading

import numpy as np
import pytest

from tests.people import Person
from tests.support import WordListEngine, wait_until
from tests.views.helpers import add_marked, consistent, editor_texts, send

WORDS = {"aspirin": ("Drug", 0.5), "heparin": ("Drug", 0.8), "fever": ("Sign", 0.99)}
WARD = [f"The nurse gave {drug} on ward {n}." for n in range(15) for drug in ("aspirin", "heparin")]
WEATHER = [f"Heavy rain and wind reached Århus at {n}." for n in range(20)]


@pytest.fixture
def project(open_project):
    project = open_project(engine=WordListEngine(WORDS), strategy="paper", batch_size=3)
    add_marked(project, consistent(2))
    project.add(WARD, WEATHER)
    return project


def test_the_table_sorts_searches_weighs_and_queues(project):
    view = project.explore()
    assert view.frame.equals(project.uncertainty())
    state = send(view, "query", search="åRHUS")
    assert (state["matching"], len(state["rows"])) == (20, 10)
    json.dumps(state, allow_nan=False)

    send(view, "query", search="", label="Drug", descending=False)
    assert ["heparin" in text for text in view.frame.text] == [True] * 15 + [False] * 15
    top = send(view, "query", weight=1.0, descending=True)["rows"][0]
    assert top["informativeness"] == pytest.approx(2)
    assert {*send(view, "query", label="", show="done")["rows"][0].values()} >= {"done", None}

    send(view, "query", show="waiting", sort="text", descending=False, search="ward 1")
    send(view, "queue")
    assert editor_texts(view) == [f"The nurse gave aspirin on ward {n}." for n in (1, 10, 11)]
    last = view.frame.iloc[-1]
    send(view, "tick", sentences=[int(last.sentence)], ticked=True)
    assert list(view.selection.text) == [last.text]
    send(view, "queue")
    assert editor_texts(view) == [last.text]


def test_a_new_model_keeps_the_place_and_the_close_up(project):
    view = project.explore()
    first = view.frame.iloc[0]
    send(view, "query", search="nurse", beta=2.0)
    send(view, "page", offset=10)
    send(view, "choose", sentence=int(first.sentence))
    Person(project, picks=WEATHER[0]).save(labels={})
    wait_until(lambda: (view.panel.view["detail"] or {}).get("model") == "WordListEngine@3")
    wait_until(lambda: view.panel.view["model"] == "WordListEngine@3")
    state = view.panel.view
    assert (state["model"], state["offset"], state["query"]["beta"]) == ("WordListEngine@3", 10, 2)
    detail = state["detail"]
    assert [first.text[a:b] for a, b, bits in detail["heat"] if bits] == ["aspirin"]
    assert detail["guesses"][0]["shares"] == [["Drug", 0.5], [None, 0.5]]
    assert len(detail["nearest"]) == 3
    send(view, "adopt_beta")
    assert project.beta == 2


def map_of(view):
    sent = []
    view.panel.send = lambda message, buffers=(): sent.append(buffers) if buffers else None
    send(view, "hello")
    wait_until(lambda: sent)
    return np.frombuffer(sent[0][2], "<u2").reshape(-1, 2) / 65_535, sent


def test_the_map_and_the_table_filter_each_other_and_points_stay_put(project):
    view = project.explore()
    view.wait()
    points, sent = map_of(view)
    (left, top), (right, bottom) = points[-20:].min(0) - 1e-3, points[-20:].max(0) + 1e-3
    send(view, "query", lasso=[[left, top], [right, top], [right, bottom], [left, bottom]])
    assert sorted(view.frame.text) == sorted(WEATHER)
    send(view, "query", lasso=[], search="heparin")
    assert (np.frombuffer(sent[-1][0], np.uint8) & 1).sum() == 15
    view.close()

    project.add(["Heavy rain and wind reached Oslo."])
    later, _ = map_of(project.explore())
    assert (later[:-1] == points).all()
    assert np.linalg.norm(later[:-1] - later[-1], axis=1).argmin() >= len(points) - 20


def test_closing_the_project_ends_the_work_of_its_views(project):
    before = set(threading.enumerate())
    for open_view in (project.explore, project.audit, project.progress):
        open_view()
    project.close()
    wait_until(lambda: set(threading.enumerate()) <= before, seconds=60)


def test_every_view_opens_on_an_empty_project(open_project):
    project = open_project("empty")
    for view in (project.explore(), project.progress(), project.audit()):
        assert view.frame.empty
        assert view.panel.status["notice"] is None
    assert project.graph().view().panel.view["nodes"] == []


def test_the_neural_engine_serves_every_view(open_project):
    project = open_project("neural", engine="neural")
    add_marked(project, consistent(50))
    project.add(WARD[:6])
    view = project.explore()
    assert {*view.frame.model} == {"neural@50"}
    send(view, "choose", sentence=int(view.frame.sentence[0]))
    wait_until(lambda: view.panel.view["detail"])
    detail = view.panel.view["detail"]
    assert any(bits for *_, bits in detail["heat"])
    assert len(detail["nearest"]) == 4
    json.dumps(detail, allow_nan=False)
    progress = project.progress()
    assert progress.f1.value > 0.8
    assert "neural" in str(progress)
