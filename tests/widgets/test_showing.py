import pytest
from bs4 import BeautifulSoup

import annotator_widget as aw
from tests.support import write_files


def test_without_scripts_the_same_content_shows_as_typed():
    text = "dose <b>low</b> if a<b & </script>"
    drawing = aw.show(text, [(0, 4, "<i>"), ([(8, 11), (16, 18)], "Split")], [(0, 1, "<u>")])
    page = BeautifulSoup(drawing.html, "html.parser")
    assert len(page("script")) == 1
    assert not page(["i", "u"])
    page.script.extract()
    assert "dose → <u> → low if" in page.text
    for small in page("small"):
        small.extract()
    assert page.text == text
    assert repr(drawing).splitlines() == [
        text,
        "  <i>: dose",
        "  Split: low if",
        "  dose → <u> → low if",
    ]


def test_sentences_that_a_relation_joins_are_drawn_as_one(tmp_path):
    annotations = "T1\tDrug 0 7\tAspirin\nT2\tSign 19 23\tPain\nR1\teases Arg1:T1 Arg2:T2\n"
    write_files(
        tmp_path, {"a.txt": "Aspirin was given. Pain ended. All is well.", "a.ann": annotations}
    )
    first, second = (passage.sentence for passage in aw.show(tmp_path).passages)
    assert (first.text, len(first.annotations)) == ("Aspirin was given. Pain ended.", 3)
    assert second.text == "All is well."


def test_only_so_many_sentences_are_read_and_it_says_so():
    def endless():
        while True:
            yield "Again."

    assert repr(aw.show(endless(), limit=2)).splitlines()[1:] == [
        "Again.",
        "Only the first 2 are drawn; raise `limit` for more.",
    ]


def test_what_cannot_be_drawn_is_named():
    with pytest.raises(aw.AnnotatorError, match="not int"):
        aw.show(7)
    with pytest.raises(aw.AnnotatorError, match="go with a text"):
        aw.show(["a"], [(0, 1, "X")])


def test_the_arguments_of_events_are_drawn(tmp_path):
    entities = "T1\tAction 0 3\tMix\nT2\tThing 4 7\toil\nT3\tThing 12 15\ttar\n"
    event = "E1\tAction:T1 Theme:T2 Theme2:T3\n"
    write_files(tmp_path, {"a.txt": "Mix oil and tar.", "a.ann": entities + event})
    drawing = aw.show(tmp_path)
    assert repr(drawing).splitlines()[-2:] == ["  Mix → Theme → oil", "  Mix → Theme → tar"]
    assert drawing.html.count('"fixed": true') == 2
