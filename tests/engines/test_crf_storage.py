import pytest

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.crf import CrfEngine, storage
from annotator_widget.engines.prediction import predict
from annotator_widget.formats.sources import read
from tests.engines.crf_examples import clinical, sentence, trained

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("trainer", ["lbfgs", "passive-aggressive"])
def test_a_loaded_engine_predicts_identically(trainer, tmp_path, pytestconfig):
    corpus = read(pytestconfig.rootpath / "sample_corpus")
    cut = sentence("Take 10mg daily.", ("Amount", "10"))
    engine = trained([*corpus.sentences()[:100], cut], corpus.schema, trainer=trainer, seed=3)
    engine.save(tmp_path / "model")
    loaded = CrfEngine.load(tmp_path / "model")

    examples = [*corpus.sentences()[80:140], cut]
    texts = [example.text for example in examples]
    assert any(found.relations for found in predict(loaded, texts))
    assert loaded.entities(texts) == engine.entities(texts)
    assert loaded.relations(examples) == engine.relations(examples)
    assert (loaded.trainer, loaded.seed) == (trainer, 3)
    assert {path.suffix for path in (tmp_path / "model").iterdir()} == {
        ".json",
        ".npz",
        ".crfsuite",
    }


def test_an_untrained_engine_can_be_saved_over_a_trained_one_and_learn_later(tmp_path):
    done = clinical()
    trained(done).save(tmp_path)
    CrfEngine().save(tmp_path)
    loaded = CrfEngine.load(tmp_path)
    assert predict(loaded, [done[0].text]) == [Annotations()]
    loaded.learn(done, [], Schema())
    assert len(predict(loaded, [done[0].text])[0]) == 3


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(path.read_bytes()[:60]),
        lambda path: path.write_bytes(b"[]"),
        lambda path: path.write_bytes(path.read_bytes()[:40] + b"\xff" + path.read_bytes()[41:]),
    ],
    ids=["missing", "cut short", "replaced", "one byte"],
)
def test_damage_to_any_file_is_an_error(damage, tmp_path):
    engine = trained(clinical())
    engine.save(tmp_path)
    for path in sorted(tmp_path.iterdir()):
        damage(path)
        with pytest.raises(AnnotatorError, match="missing or damaged"):
            CrfEngine.load(tmp_path)
        engine.save(tmp_path)


def test_a_model_of_another_version_is_refused(tmp_path, monkeypatch):
    CrfEngine().save(tmp_path)
    monkeypatch.setattr(storage, "FORMAT", storage.FORMAT + 1)
    with pytest.raises(AnnotatorError, match="another version"):
        CrfEngine.load(tmp_path)
