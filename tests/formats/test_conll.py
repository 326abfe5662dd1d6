import pytest
from hypothesis import given
from hypothesis import strategies as st

import annotator_widget as aw
from annotator_widget.formats.tagging import tagged_runs
from tests.formats.samples import CONLL, lines, marked, read

ENTITIES = [("Drug", "Aspirin"), ("Sign", "back pain")]


@pytest.mark.parametrize(
    "tags",
    [
        "B-A I-A B-A O B-C",
        "I-A I-A B-A O I-C",
        "B-A L-A U-A O U-C",
        "B-A E-A S-A O S-C",
    ],
    ids=["IOB2", "IOB1", "BILOU", "IOBES"],
)
def test_every_scheme_gives_the_same_entities(tmp_path, tags):
    content = "".join(f"{word}\t{tag}\n" for word, tag in zip("vwxyz", tags.split(), strict=True))
    (document,) = read(tmp_path, "a.conll", content).documents
    assert marked(document) == [("A", "v w"), ("A", "x"), ("C", "z")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.conll", CONLL),
        ("a.txt", CONLL),
        ("a.tsv", CONLL.replace(" ", "\t")),
        ("a.IOB2", "\ufeff" + CONLL.replace("\n", " \r\n") + "\r\n\r\n"),
        ("a.conll", "# from the ward\n" + CONLL.replace(" ", " NN   ")),
        ("a.conll", CONLL.replace("B-", "").replace("I-", "")),
        ("a.conll", CONLL.encode("utf-16")),
    ],
    ids=range(7),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, name, content):
    (document,) = read(tmp_path, name, content).documents
    assert [s.text for s in document.sentences()] == ["Aspirin eases back pain .", "Café helps"]
    assert (document.name, marked(document), document.statuses) == ("a", ENTITIES, ("done",) * 2)


def test_docstart_parts_documents_and_a_hash_can_be_a_token(tmp_path):
    content = "-DOCSTART- -X- O O\n\n# SYM B-NP B-N\n7 CD I-NP I-N\n\n" * 2
    corpus = read(tmp_path, "a.conll", content)
    assert [(d.name, marked(d)) for d in corpus.documents] == [
        (name, [("N", "# 7")]) for name in ("a-1", "a-2")
    ]
    assert "column=3 reads the others" in corpus.notes[0]
    assert marked(read(tmp_path, "a.conll", content, column="3").documents[0]) == [("NP", "# 7")]


@pytest.mark.parametrize(
    ("line", "told"), [("lost", "expected 2 columns"), ("pain Sign", "expected a tag such as")]
)
def test_a_bad_line_is_named(tmp_path, line, told):
    with pytest.raises(aw.AnnotatorError, match=f"a.conll, line 9: {told}"):
        read(tmp_path, "a.conll", f"{CONLL}{line}\n")


def test_a_file_with_no_blank_line_is_cut_into_sentences(tmp_path):
    corpus = read(tmp_path, "a.conll", "Rest B-Act\nwell O\n. O\n" * 1000)
    assert len(corpus.sentences()) == 1000


def test_rows_of_tokens_and_tags_are_read(tmp_path):
    row = {"id": "r", "tokens": ["Aspirin", "helps"], "ner_tags": ["B-Drug", "O"]}
    assert marked(read(tmp_path, "a.jsonl", lines(row)).documents[0]) == ENTITIES[:1]
    with pytest.raises(aw.AnnotatorError, match=r"line 1: .* not names such as B-Drug"):
        read(tmp_path, "a.jsonl", lines(row | {"ner_tags": [1, 0]}))


@given(st.lists(st.tuples(st.sampled_from([None, "A", "B-c"]), st.integers(1, 3))))
def test_tags_of_any_entities_are_read_back(runs):
    iob2, bilou, expected = [], [], []
    for label, size in runs:
        expected += [(len(iob2), len(iob2) + size - 1, label)] * bool(label)
        iob2 += [f"{p}-{label}" if label else "O" for p in "B" + "I" * (size - 1)]
        bilou += [f"{p}-{label}" if label else "O" for p in ("U", "BL", "BIL")[size - 1]]
    assert list(tagged_runs(iob2)) == list(tagged_runs(bilou)) == expected


def test_a_sources_tokens_and_sentences_come_back(project, tmp_path):
    content = "Anti-TNF/IL-6\tB-Drug\nNew York\tO\nworks.\tO\nSo\tO\n\nand\tB-X\non\tB-X\n\n"
    project.add(read(tmp_path, "a.conll", content))
    project.export(tmp_path / "out", format="conll")
    assert (tmp_path / "out/corpus.conll").read_text() == content


def test_jnlpba_comes_back_with_the_same_tokens_and_tags(project, corpora, tmp_path):
    source = corpora / "jnlpba/conll/test.iob2"
    project.add(source)
    project.export(tmp_path / "out", format="conll")
    assert (tmp_path / "out/corpus.conll").read_text().strip() == source.read_text().strip()


def test_a_header_above_the_tokens_is_passed_over(tmp_path):
    (document,) = read(tmp_path, "a.tsv", f"Token Tag\n{CONLL * 3}".replace(" ", "\t")).documents
    assert (document.text[:7], marked(document)) == ("Aspirin", ENTITIES * 3)


def test_rows_of_tokens_keep_their_other_fields(tmp_path):
    shared = {"document": "d", "score": 0.5, "tags": ["NN"]}
    rows = [shared | {"tokens": [word], "ner": ["B-Drug"], "line": word} for word in ("A", "B")]
    (document,) = read(tmp_path, "a.jsonl", lines(*rows)).documents
    assert (marked(document), document.metadata) == ([("Drug", "A"), ("Drug", "B")], shared)


def test_rows_whose_tags_are_not_found_say_so(tmp_path):
    corpus = read(tmp_path, "a.jsonl", lines({"tokens": ["Aspirin"], "bio": ["B-Drug"]}))
    assert corpus.notes[0].endswith("line 1: only its text is read, as it has no 'ner_tags'")
