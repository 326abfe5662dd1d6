import pytest

from annotator_widget.corpus.errors import AnnotatorError, AnnotatorWarning
from annotator_widget.evaluation.evaluating import evaluate
from annotator_widget.formats.sources import read

pytestmark = pytest.mark.filterwarnings("error")

TEXT = "Take aspirin.\nIt eases pain.\n"
ENTITIES = "T1\tDrug 5 12\taspirin\nT2\tSign 23 27\tpain\n"
ACROSS = "R1\ttreats Arg1:T1 Arg2:T2\n"


@pytest.fixture
def write(tmp_path):
    def write(name, standoff=ENTITIES + ACROSS, text=TEXT):
        path = tmp_path / f"{name}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        path.with_suffix(".ann").write_bytes(standoff.encode())
        return path

    return write


@pytest.mark.parametrize(
    ("run", "part", "official"),
    [
        ("Vicomtech-run3/scenario1", "overall", 0.665564),
        ("HAPLAP-run1/scenario1", "overall", 0.395153),
        ("SINAI-run2/scenario2", "entities", 0.817424),
        ("IXA-NER-RE-run1/scenario3", "relations", 0.633235),
    ],
)
def test_published_runs_get_their_official_scores(corpora, run, part, official):
    predicted = corpora / "ehealthkd-2020" / "published-runs" / f"{run}.txt"
    gold = corpora / "ehealthkd-2020" / "test" / predicted.name
    scores = evaluate(gold, predicted, metric="ehealthkd")
    assert getattr(scores, part).f1 == pytest.approx(official, abs=1e-6)


@pytest.mark.parametrize("metric", ["exact", "ehealthkd"])
def test_a_corpus_agrees_with_itself(sample_corpus, metric):
    scores = evaluate(sample_corpus, read(sample_corpus), metric=metric)
    assert scores.entities.f1 == scores.relations.f1 == 1


def test_documents_pair_by_their_path_in_the_folder(write, tmp_path):
    for name in ("gold/a/x", "gold/b/x", "run/a/x"):
        write(name)
    write("run/b/x", "")
    overall = evaluate(tmp_path / "gold", tmp_path / "run").overall
    assert (overall.precision, overall.recall) == (1, 0.5)


def test_two_files_pair_whatever_their_names_and_final_white_space(write):
    assert evaluate(write("gold"), str(write("run", text=TEXT.strip()))).overall.f1 == 1


def test_relations_across_sentences_count_only_under_exact(write):
    gold, run = write("gold"), write("run", ENTITIES)
    assert evaluate(gold, run).relations.missing == 1
    assert evaluate(gold, run, metric="ehealthkd").relations.gold == 0


def test_an_entity_over_a_line_break_is_not_overlooked(write):
    run = write("run", "T1\tDrug 5 12;14 16\taspirin It\n")
    assert evaluate(write("gold"), run, metric="ehealthkd").entities.partial == 1


def test_unnumbered_relations_and_loops_count(write):
    gold = write("gold", ENTITIES + ACROSS + "*\tsame-as T1 T1\n")
    relations = evaluate(gold, write("run", ENTITIES + ACROSS.replace("R1", "R"))).relations
    assert (relations.correct, relations.missing) == (1, 1)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (
            TEXT.replace("eases", "cures"),
            r"line 2, column 4: .*gold.txt has 'eases.*run.txt has 'c",
        ),
        ("Take aspirin.\n", r"line 1, column 14: .*run.txt has the end of the text"),
        (TEXT.replace("\n", "\r\n"), r"line 1, column 14: .*run.txt has '\\r\\n"),
    ],
)
def test_the_first_difference_is_named(write, text, told):
    with pytest.raises(AnnotatorError, match=told):
        evaluate(write("gold"), write("run", "", text))


def test_a_missing_document_is_named(write, tmp_path):
    for name in ("both/a", "both/b", "one/a"):
        write(name)
    with pytest.raises(AnnotatorError, match=r"no prediction for .*b\.txt"):
        evaluate(tmp_path / "both", tmp_path / "one")
    with pytest.raises(AnnotatorError, match=r"no gold for .*b\.txt"):
        evaluate(tmp_path / "one", tmp_path / "both")


def test_unreadable_lines_are_warned_of(write):
    with pytest.warns(AnnotatorWarning, match=r"run\.ann, line 3: .*left out"):
        scores = evaluate(write("gold"), write("run", ENTITIES + "nonsense\n"))
    assert scores.entities.f1 == 1


def test_what_is_not_gold_is_refused(write):
    with pytest.raises(AnnotatorError, match="no file or folder 'no such place'"):
        evaluate("no such place", write("run"))
    with pytest.raises(AnnotatorError, match="gold texts have no annotations"):
        evaluate(write("gold", ""), write("run"))
