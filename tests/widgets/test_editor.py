import ipywidgets
import pytest
from ipyannotations.text import TextTagger

import annotator_widget as aw

DRUG, SIGN = (0, 7, "Drug"), (14, 18, "Sign")
TEXT = "Aspirin eases pain."


@pytest.mark.filterwarnings("ignore:Passing unrecognized arguments")
@pytest.mark.parametrize("make", [aw.Editor, TextTagger])
def test_one_script_runs_alike_on_the_editor_and_on_ipyannotations(make):
    tagger = make(classes=["Drug", "Sign"], button_width="8em", snap_to_word_boundary=False)
    assert isinstance(tagger, ipywidgets.DOMWidget)
    texts, results, changes = [TEXT, "Rest helps a lot.", "Sleep helps.", "The end."], [], []

    def store(data):
        results.append(data)
        tagger.display(texts[len(results)])

    def go_back():
        results.pop()
        tagger.display(texts[len(results)])

    tagger.on_submit(store)
    tagger.on_undo(go_back)
    tagger.observe(lambda change: changes.append(change.new), "data")
    tagger.display(texts[0])
    assert tagger.data == []
    tagger.data = [SIGN]
    tagger.data = [SIGN, list(DRUG)]
    tagger.data = [SIGN, DRUG, (8, 13, "Drug")]
    tagger.undo()
    tagger.submit()
    assert (results, tagger.data) == ([[SIGN, DRUG]], [])
    assert [len(data) for data in changes] == [1, 2, 3, 2, 0]

    tagger.data = [(0, 4, "Drug")]
    tagger.skip()
    assert results == [[SIGN, DRUG], None]
    tagger.data = [(0, 5, "Drug")]
    tagger.clear()
    tagger.undo()
    assert tagger.data == [(0, 5, "Drug")]
    tagger.undo()
    assert (len(results), tagger.data) == (2, [])
    tagger.undo()
    assert results == [[SIGN, DRUG]]
    with pytest.raises(ValueError, match="call"):
        tagger.on_submit("not a function")


def test_relations_stay_as_long_as_their_entities():
    editor = aw.Editor(["Drug"], TEXT, [DRUG, SIGN], relations=[(0, SIGN, "eases")])
    editor.data = [(8, 13, "Verb"), SIGN, DRUG]
    assert editor.relations == [(DRUG, SIGN, "eases")]
    editor.relations = [*editor.relations, (0, 1, "of")]
    editor.data = editor.data[:2]
    assert editor.relations == [((8, 13, "Verb"), SIGN, "of")]
    editor.undo()
    assert (len(editor.data), len(editor.relations)) == (3, 2)
    editor.redo()
    assert editor.classes == ["Drug", "Sign", "Verb"]
    assert len(editor.annotations) == 3


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("data", [(0, 70, "Drug")], "not within the text"),
        ("data", [("0", "7", "Drug")], r"\(start, end, label\)"),
        ("relations", [(DRUG, SIGN, "eases")], "not one of the entities"),
        ("relations", [(0, 0)], r"\(source, target, label\)"),
    ],
)
def test_bad_data_is_refused_and_changes_nothing(name, value, cause):
    editor = aw.Editor(text=TEXT, data=[DRUG])
    with pytest.raises(aw.AnnotatorError, match=cause):
        setattr(editor, name, value)
    assert (editor.data, editor.relations) == ([DRUG], [])


def test_a_submit_that_was_meant_for_the_text_before_is_dropped():
    editor, results = aw.Editor(text=TEXT), []
    editor.on_submit(lambda data: (results.append(data), editor.display("Next.")))
    message = {"type": "submit", "turn": editor.get_state()["_page"]["turn"]}
    for _ in range(2):
        editor._handle_custom_msg(message, [])
    assert results == [[]]
