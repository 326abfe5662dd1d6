import pickle
from itertools import combinations

import networkx as nx
import pytest

import annotator_widget as aw
from tests.people import add_brat
from tests.views.helpers import add_marked, editor_texts, send

ASPIRIN, PAIN = ("aspirin", "Drug"), ("pain", "Sign")


def test_terms_are_merged_and_counted_over_done_sentences(project):
    line = "[aspirin|Drug] eases [pain|Sign]. 0>treats>1"
    add_marked(project, [line, f"So {line}", "[Aspirin|Drug] causes [pain|Sign]. 0>causes>1"], "a")
    add_marked(project, ["[pain|Drug] is no drug."], "b")
    add_marked(project, ["[tea|Drug] eases [pain|Sign]. 0>treats>1"], "c", status="draft")
    graph = project.graph()
    assert isinstance(graph, nx.MultiDiGraph)
    assert dict(graph.nodes(data="count")) == {ASPIRIN: 3, PAIN: 3, ("pain", "Drug"): 1}
    assert graph.frame[["label", "count"]].values.tolist() == [["treats", 2], ["causes", 1]]
    texts = project.sentences().set_index("sentence").text
    assert [*texts[graph.edges[ASPIRIN, PAIN, "causes"]["sentences"]]] == ["Aspirin causes pain."]
    assert list(project.graph("b")) == [("pain", "Drug")]
    assert nx.utils.graphs_equal(pickle.loads(pickle.dumps(graph)), graph)
    with pytest.raises(aw.AnnotatorError, match="no document 'z'"):
        project.graph("z")

    view = graph.view("aspir")
    assert [node["text"] for node in view.panel.view["nodes"]] == ["aspirin", "pain"]
    sources = send(view, "choose", node=0)["sources"]
    send(view, "annotate", sentences=[sources["sentences"][0]["id"]])
    assert editor_texts(view) == ["aspirin eases pain."]


def test_no_two_names_in_the_picture_overlap(project):
    lines = [f"[drug {n % 4}|Drug] eases [a long symptom {n}|Sign]. 0>treats>1" for n in range(60)]
    add_marked(project, lines)
    nodes = project.graph().view().panel.view["nodes"]
    assert len(nodes) == 30
    for a, b in combinations(nodes, 2):
        assert any(2 * abs(a["at"][i] - b["at"][i]) > a["box"][i] + b["box"][i] for i in (0, 1))


def test_imported_events_are_edges_while_their_ends_stand(project):
    entities = "T1\tAction 0 3\tMix\nT2\tThing 4 7\toil\nT3\tWay 11 18\tshaking\n"
    events = "E1\tAction:T1 Theme2:T2 Using:E2\nE2\tWay:T3\n"
    add_brat(project, "Mix oil by shaking.", entities + events)

    def edges():
        return sorted(project.graph().frame[["source", "label", "target"]].values.tolist())

    assert edges() == [["Mix", "Theme", "oil"], ["Mix", "Using", "shaking"]]
    project.labels.delete("Thing", confirm=True)
    assert edges() == [["Mix", "Using", "shaking"]]
