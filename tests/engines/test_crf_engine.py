import os
import subprocess
import sys
import tempfile
from pathlib import Path

import cloudpickle
import numpy as np
import pytest

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.crf import CrfEngine
from annotator_widget.engines.crf.cache import BatchCache
from annotator_widget.engines.prediction import predict
from annotator_widget.engines.protocol import StorableEngine
from annotator_widget.formats.sources import read
from tests.engines.crf_examples import clinical, sentence, trained

pytestmark = pytest.mark.filterwarnings("error")
ROOT = Path(__file__).parents[2]
TEXT = "Today aspirin relieved the gout."
ODD_TEXTS = ["", " \n", "\ud800", "x" * 5000, "Insulin lowers glucose. " * 210]


def test_is_a_storable_engine_that_can_be_sent_to_a_worker():
    engine = cloudpickle.loads(cloudpickle.dumps(CrfEngine()))
    assert isinstance(engine, StorableEngine)
    assert predict(engine, [TEXT]) == [Annotations()]
    engine.learn(clinical(), [], Schema())
    assert len(predict(engine, [TEXT])[0]) == 3


@pytest.mark.parametrize("done", [[], [Sentence(TEXT)], [Sentence(text) for text in ODD_TEXTS]])
def test_forgets_its_labels_and_finds_nothing_when_none_is_left(done):
    engine = trained(clinical())
    engine.learn(done, ODD_TEXTS, Schema())
    assert predict(engine, [TEXT, *ODD_TEXTS]) == [Annotations()] * 6


@pytest.mark.parametrize("trainer", ["lbfgs", "passive-aggressive"])
def test_odd_texts_leave_no_output_and_no_files(trainer, capfd, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    engine = trained([*clinical(), *map(Sentence, ODD_TEXTS)], trainer=trainer)
    assert predict(engine, ODD_TEXTS[:2]) == [Annotations()] * 2
    assert len(predict(engine, ODD_TEXTS)) == len(ODD_TEXTS)
    assert np.isfinite(engine.vectors(ODD_TEXTS)).all()
    assert predict(engine, []) == []
    assert engine.vectors([]).shape[0] == 0
    assert capfd.readouterr() == ("", "")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("language", ["zh", "ja", "ko", "th", "vi", "xx", "pt-BR"])
def test_languages_need_no_other_package(language):
    example = sentence("患者服用布洛芬后", ("Drug", "布洛芬"))
    (found,) = trained([example] * 5, language=language).entities([example.text])
    assert [entity.spans for entity in found.entities] == [((4, 7),)]


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"language": "klingon"}, "'xx' for any language"),
        ({"pipeline": "xx_not_installed"}, "spacy download xx_not_installed"),
        ({"trainer": "lbgfs"}, "Did you mean 'lbfgs'"),
    ],
)
def test_wrong_settings_say_what_to_do(settings, advice):
    with pytest.raises(AnnotatorError, match=advice):
        trained(clinical(), **settings)


@pytest.mark.parametrize("others", [0, 400])
def test_the_nearest_vector_is_of_the_text_on_the_same_subject(others):
    texts = [
        "Warfarin raises the risk of bleeding.",
        "The risk of bleeding is higher with warfarin.",
        "Use the blue inhaler for an asthma attack.",
        "An asthma attack calls for the inhaler.",
        "Wash your hands.",
    ]
    engine = CrfEngine()
    pool = [s.text for s in read(ROOT / "sample_corpus").sentences()[:others]]
    engine.learn([], texts + pool, Schema())
    vectors = engine.vectors(texts)
    cosines = vectors @ vectors.T - 2 * np.eye(len(texts))
    assert cosines.argmax(axis=1)[:4].tolist() == [1, 0, 3, 2]
    assert cosines.max(axis=1)[:4].min() > 0.3 > cosines[0, 2]


def test_vectors_are_relearned_only_when_much_of_the_pool_is_new():
    texts = [s.text for s in clinical()]
    engine = CrfEngine()

    def vector_after(pool):
        engine.learn([], pool, Schema())
        return engine.vectors([TEXT]).tolist()

    assert vector_after(texts[:20]) == vector_after(texts[2:22]) != vector_after(texts)


def test_results_depend_neither_on_the_process_nor_on_earlier_calls():
    script = """
import sys
from annotator_widget.engines.crf import CrfEngine
from annotator_widget.engines.prediction import predict
from annotator_widget.formats.sources import read
corpus = read("sample_corpus")
done = corpus.sentences()[:40]
texts = [s.text for s in corpus.sentences()[:120]]
for trainer in ("lbfgs", "passive-aggressive"):
    engine = CrfEngine(trainer=trainer)
    if sys.argv[1] == "1":
        engine.learn(done[:20], texts[::-1], corpus.schema)
        predict(engine, texts), engine.vectors(texts[::-2])
    engine.learn(done, texts, corpus.schema)
    print(predict(engine, texts), engine.vectors(texts).tolist())
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script, run], cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": run}
        )
        for run in "12"
    )
    assert b"Relation(" in first
    assert first == second


def test_the_cache_computes_once_and_drops_what_was_used_longest_ago():
    computed = []

    def compute(keys):
        computed.extend(keys)
        return [key * 100 for key in keys]

    cache = BatchCache(250)
    for keys in ("aab", "a", "c", "ab", "defg"):
        assert cache.get(keys, compute) == [key * 100 for key in keys]
    assert "".join(computed) == "abcbdefg"
