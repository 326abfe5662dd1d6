import pytest

import annotator_widget as aw
from annotator_widget.store.database import Database
from annotator_widget.store.pool import read_candidates
from tests.support import User, WordListEngine, link, mark, suggested, wait_until


def test_the_first_batch_is_representative_and_needs_no_model(open_project, tmp_path):
    (tmp_path / "gate").touch()
    project = open_project(batch_size=2, engine=WordListEngine(gate=tmp_path / "gate"))
    odd = ["Quokkas yodel.", "Zebras juggle.", "Newts knit.", "Owls paint."]
    sugar = [f"Insulin lowers blood sugar in {who}." for who in ("adults", "children", "mice")]
    cough = [f"Smoking causes a lasting cough {when}." for when in ("often", "sometimes", "later")]
    project.add(odd + sugar + cough)
    assert sorted(text.split()[0] for text in User(project).texts) == ["Insulin", "Smoking"]


def test_the_user_can_pick_sentences_by_text_id_or_table(project):
    project.add(["One. Two. Three."])
    table = project.sentences()
    assert User(project, ["Three.", table.sentence[0]]).texts == ["Three.", "One."]
    assert User(project, table.iloc[1:2]).texts == ["Two."]
    with pytest.raises(aw.AnnotatorError, match="no sentence 'Four"):
        project.annotate("Four.")


def test_the_next_batch_comes_while_the_models_are_training(open_project, tmp_path):
    gate = tmp_path / "gate"
    gate.touch()
    project = open_project(batch_size=1, strategy="in-order", engine=WordListEngine(gate=gate))
    project.add(["One. Two. Three. Four."])
    user = User(project)
    wait_until((tmp_path / "gate.log").exists)
    for _ in range(3):
        user.save()
    assert (user.texts, user.widget.status["learning"]) == (["Four."], True)
    gate.unlink()
    user.wait_for_models()
    # The three requests were merged into one, and that one was not dropped.
    assert (tmp_path / "gate.log").read_text().split() == ["0", "3"]


def test_a_batch_follows_the_ranking_and_says_why(open_project):
    words = {"sure": ("X", 0.99), "unsure": ("X", 0.5), "middling": ("X", 0.8)}
    project = open_project(batch_size=2, strategy="paper", engine=WordListEngine(words))
    project.add(["A start.", "Quite sure.", "Only middling.", "Very unsure."])
    user = User(project, "A start.")
    item = user.item()
    mark(item, "start", "X")
    user.save(item)
    table = project.uncertainty()
    assert list(table.text) == ["Very unsure.", "Only middling.", "Quite sure."]
    assert table.informativeness[0] == pytest.approx(1)
    user.wait_for_models()
    user.save(), user.save()
    (last,) = user.items
    assert (
        last["reason"]["informativeness"] == table.set_index("text").informativeness[last["text"]]
    )


def test_skipped_sentences_come_back_when_the_pool_is_empty(project):
    project.batch_size = 1
    project.add(["One. Two."])
    user = User(project)
    user.edit("skip", user.item())
    assert user.texts == ["Two."]
    user.save()
    assert user.texts == ["One."]
    user.save()
    assert (user.items, user.widget.batch["position"]) == ([], None)
    project.add(["Three."])
    assert user.texts == ["Three."]


@pytest.fixture
def repeats(project):
    project.add(["Insulin lowers glucose. " * 500, "Another one."])
    user = User(project)
    assert user.texts == ["Insulin lowers glucose.", "Another one."]
    item = user.item()
    link(item, mark(item, "Insulin", "Drug"), mark(item, "glucose", "Measure"), "lowers")
    assert user.save(item)["identical"] == 499
    return user, item


def test_identical_sentences_can_be_finished_together(project, repeats):
    user, item = repeats
    user.send(type="finish_identical", sentence=item["id"])
    status = project.status()
    assert (status["done"], status["entities"], status["relations"]) == (500, 1000, 500)
    assert project.entities().start.is_unique


def test_otherwise_they_come_last_filled_in(repeats):
    user, _ = repeats
    user.save()
    assert suggested(user.item()) == ["Insulin", "glucose"]
    assert len(user.item()["relations"]) == 1


@pytest.mark.parametrize("copying", [True, False])
def test_a_label_is_suggested_in_the_very_next_sentence(open_project, tmp_path, copying):
    (tmp_path / "gate").touch()
    engine = WordListEngine(gate=tmp_path / "gate")
    project = open_project(strategy="in-order", engine=engine, copying=copying)
    project.add(["Aspirin eases pain. Some pain needs aspirin."])
    user = User(project)
    item = user.item()
    link(item, mark(item, "Aspirin", "Drug"), mark(item, "pain", "Sign"), "eases")
    user.save(item)
    assert suggested(user.item()) == ["pain", "aspirin"] * copying
    assert [relation["label"] for relation in user.item()["relations"]] == ["eases"] * copying


def test_every_sentence_of_a_large_pool_gets_its_turn(project):
    project.add([f"Sentence {number}." for number in range(300)])
    with Database(project.folder).reading() as connection:
        windows = [read_candidates(connection, "default", 50, turn) for turn in range(60)]
    assert {len(window) for window in windows} == {50}
    assert len(set().union(*windows)) == 300
