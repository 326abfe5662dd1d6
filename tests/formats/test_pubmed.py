import pytest

import annotator_widget as aw
from tests.formats.samples import MEDLINE, PUBTATOR, marked, read, rows

SAVED = [str, lambda text: "\ufeff\r\n" + text.replace("\n", "\r\n"), lambda t: t.encode("utf-16")]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", ["pubmed-aspirin-set.txt", "a.nbib"])
def test_medline_gives_titles_and_abstracts_with_their_fields(tmp_path, name, saved):
    corpus = read(tmp_path, name, saved(MEDLINE))
    fields = {"PMID": "123", "AU": ["Li X"], "DP": "2020 Jan"}
    assert rows(corpus) == [
        ("123", "Aspirin eases pain.\nIt works. Café helps too.", fields),
        ("124", "Rest.", {"PMID": "124"}),
    ]
    assert "it has no abstract" in corpus.notes[-1]


@pytest.mark.parametrize("saved", [*SAVED, lambda text: text.replace("\n", "  \n")])
def test_pubtator_comes_in_as_drafts(tmp_path, saved):
    first, second = read(tmp_path, "a.txt", saved(PUBTATOR)).documents
    assert marked(first) == [("Chemical", "Aspirin"), ("Disease", "pain")]
    assert (first.statuses, second.statuses) == (("draft", "draft"), ("open",))
    assert first.metadata["concept_relations"] == ["CID D001241 D010146"]


def test_pubtators_concept_ids_come_back_as_normalisations(tmp_path, project):
    project.add(read(tmp_path, "a.pubtator", PUBTATOR), status="done")
    project.export(tmp_path / "out")
    assert "N1\tReference T1 MESH:D001241\tAspirin\n" in (tmp_path / "out/1.ann").read_text()


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (MEDLINE + "unwrapped words\n", "line 11: expected a field"),
        (PUBTATOR + "3\t0\t4\tRest\tAct\n", "line 9: expected a title"),
        (PUBTATOR + "2\t0\tRest\tAct\n", "line 9: expected an id, a start, an end"),
    ],
    ids=range(3),
)
def test_a_bad_line_is_named(tmp_path, content, told):
    with pytest.raises(aw.AnnotatorError, match=told):
        read(tmp_path, "a.txt", content)


def test_a_text_that_only_looks_like_an_export_can_be_read_as_it_is(tmp_path):
    assert read(tmp_path, "a.txt", MEDLINE, format="text").documents[0].text == MEDLINE
    with pytest.raises(aw.AnnotatorError, match="It was taken for medline; format='text'"):
        read(tmp_path, "a.txt", "PMID- 1 is the first paper.\nIt is old.")
