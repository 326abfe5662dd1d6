import pytest
from hypothesis import given
from hypothesis import strategies as st

import annotator_widget as aw
from annotator_widget.formats.brat.alignment import realign
from annotator_widget.formats.brat.standoff import read_standoff
from tests.support import read_files, write_files

TEXT = "Fever rose.\r\nAspirin helped.\r\n"
ANN = "T1\tDrug 13 20\tAspirin\nT2\tSign 0 5\tFever\nA1\tNeg T1\nR1\ttreats Arg1:T1 Arg2:T2\n"


def read(folder, text, ann, **files):
    corpus = aw.read(write_files(folder, {"a.txt": text, "a.ann": ann, **files}))
    return corpus.documents[0], corpus.notes


@pytest.mark.parametrize(
    "ann", ["\ufeff" + ANN, ANN.replace("\n", "\r\n"), ANN.rstrip(), "\n" + ANN + "\n \n"]
)
def test_a_file_as_editors_save_it_reads_like_a_clean_one(tmp_path, ann):
    clean, _ = read(tmp_path, TEXT, ANN)
    document, notes = read(tmp_path, TEXT, ann)
    assert (document.annotations, notes) == (clean.annotations, [])
    assert clean.annotations.entities[0].claim == ("Drug", ((13, 20),), (("Neg", True),))


@pytest.mark.parametrize(
    ("text", "offsets", "how"),
    [
        (TEXT, "12 19", "LF line ends"),
        ("Fever.\n\nAspirin", "10 17", "CRLF line ends"),
        ("\ufeff" + TEXT, "13 20", "no byte order mark"),
        ("\ufeff" + TEXT, "12 19", "LF line ends and no byte order mark"),
        (TEXT, "14 21", "a byte order mark"),
        ("🧪 𝛼 Aspirin", "6 13", "UTF-16 units"),
        ("Ménière: Aspirin", "11 18", "UTF-8 bytes"),
    ],
)
def test_offsets_counted_another_way_are_realigned(tmp_path, project, text, offsets, how):
    write_files(tmp_path / "in", {"a.txt": text, "a.ann": f"T1\tDrug {offsets}\tAspirin\n"})
    (note,) = project.add(tmp_path / "in").notes
    assert f"counted with {how};" in note
    project.export(tmp_path / "out")
    start = text.index("Aspirin")
    ann = f"T1\tDrug {start} {start + 7}\tAspirin\n"
    assert read_files(tmp_path / "out") == {"a.txt": text.encode(), "a.ann": ann.encode()}


@given(st.lists(st.text("ab😀é", min_size=1, max_size=4), min_size=2, max_size=8), st.booleans())
def test_any_text_converted_after_annotation_is_realigned(words, with_mark):
    words = [f"{word}{number}" for number, word in enumerate(words)]
    before = "\n".join(words)
    ann = "".join(
        f"T{n}\tX {before.index(word)} {before.index(word) + len(word)}\t{word}\n"
        for n, word in enumerate(words)
    )
    after = "\ufeff" * with_mark + before.replace("\n", "\r\n")
    found = read_standoff(realign(ann, after)[0], after, {}).annotations.entities
    assert [entity.text_in(after) for entity in found] == words


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T9\tDrug 0 5\tChill", "quotes 'Chill', but the text there is 'Fever'"),
        ("T9\tDrug 0 500\tFever", "do not lie within the text"),
        ("T9\tDrug five\tFever", "offsets such as"),
        ("T1\tDrug 0 5\tFever", "T1 is used twice"),
        ("T9 Drug 0 5 Fever", "a tab"),
        ("R9\ttreats Arg1:T1 Arg2:T77", "T77, which is not in the file"),
        ("R9\ttreats T1 T2", "such as Arg1:T1"),
        ("X1\tWhat T1", "starts with X"),
    ],
)
def test_a_bad_line_is_reported_kept_and_not_learned(tmp_path, project, line, cause):
    source = write_files(tmp_path / "in", {"a.txt": TEXT, "a.ann": ANN + line + "\n"})
    (note,) = project.add(source).notes
    assert note.startswith(f"{source / 'a.ann'}, line 5: ")
    assert cause in note
    assert (len(project.entities()), len(project.relations())) == (2, 1)
    project.export(tmp_path / "out")
    assert read_files(tmp_path / "out") == read_files(source)


def test_a_sentence_that_lost_an_entity_does_not_teach_that_it_has_none(tmp_path, project):
    project.add(write_files(tmp_path / "in", {"a.txt": TEXT, "a.ann": ANN + "T9\tX 6 9\tfell\n"}))
    assert project.status()["done"] == 2
    assert project.uncertainty().attrs["model"] == "WordListEngine@1"


def test_a_quotation_may_differ_in_unicode_form(tmp_path):
    document, notes = read(tmp_path, "Café au\xa0lait", "T1\tSign 0 12\tCafe\u0301 au lait\n")
    assert (len(document.annotations), notes) == (1, [])


def test_fragments_with_only_white_space_between_are_one_span(tmp_path):
    ann = "T1\tX 6 11;0 5\trenal Acute\nT2\tX 0 5;12 19\tAcute failure\n"
    document, _ = read(tmp_path, "Acute renal failure", ann)
    assert [e.spans for e in document.annotations.entities] == [((0, 11),), ((0, 5), (12, 19))]


@pytest.mark.parametrize(
    ("language", "encoding", "text"),
    [("en", "utf-16", "Café, 5 µg"), ("fr", "cp1252", "Café – 37 °C"), ("ru", "cp1251", "Белок")],
)
def test_other_encodings_are_transcoded_with_a_note(tmp_path, language, encoding, text):
    corpus = aw.read(write_files(tmp_path, {"A.TXT": text.encode(encoding)}), language=language)
    assert [(document.name, document.text) for document in corpus.documents] == [("A", text)]
    assert "exported as UTF-8" in corpus.notes[0]


def test_a_binary_file_is_refused_by_name(tmp_path):
    with pytest.raises(aw.AnnotatorError, match=r"a\.txt, line 2: binary data"):
        aw.read(write_files(tmp_path, {"a.txt": b"\x89PNG\n\0\0\xff"}))


def test_the_files_beside_a_text_decide_its_status(tmp_path):
    protein = "T1\tProtein 0 3\tp53"
    files = {
        f"{name}.txt": "p53 gene" for name in ("plain", "empty", "ann", "a1", "rel", ".hidden")
    }
    files |= {"empty.ann": "", "ann.ann": protein, "a1.a1": protein, "rel.a1": protein}
    files |= {"rel.rel": "T2\tEntity 4 8\tgene\n", ".ipynb_checkpoints/x.txt": "x", "lost.ann": ""}
    corpus = aw.read(write_files(tmp_path, files))
    assert {d.name: (d.statuses[0], len(d.annotations)) for d in corpus.documents} == {
        "plain": ("open", 0),
        "empty": ("open", 0),
        "ann": ("done", 1),
        "a1": ("draft", 1),
        "rel": ("done", 2),
    }
    assert corpus.notes == [f"{tmp_path / 'lost.ann'}: left out, as it has no .txt"]
