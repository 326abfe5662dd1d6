import pytest

import annotator_widget as aw
from tests.support import (
    User,
    WordListEngine,
    by_id,
    link,
    mark,
    remove,
    suggested,
    write_files,
)

WORDS = dict.fromkeys(("Aspirin", "codeine", "heparin", "insulin"), ("Drug", 0.9))
WORDS["water"] = ("Drug", 0.55)
TEXT = "Aspirin, codeine, heparin, insulin and water ease pain."


@pytest.fixture
def user(open_project, project):
    open_project(engine=WordListEngine(WORDS)).add([TEXT, "Give insulin."])
    user = User(project)
    user.wait_for_models()
    return user


def decide(item):
    """Accept the first suggestion, relabel the second, reject the third and leave the fourth."""
    first, second, third, _ = item["entities"]
    first.update(suggested=False)
    second.update(suggested=False, label="Opioid")
    remove(item, third["id"])
    mark(item, "pain", "Sign")
    return item


def credits(project):
    return dict(project.entities()[["text", "origin"]].values)


def test_suggestions_on_screen_become_labels_on_saving(project, user):
    item = decide(user.item())
    user.edit("draft", item, seconds=2)
    assert "insulin" not in credits(project)
    user.save(item)
    origins = {"Aspirin": "accepted", "codeine": "edited", "insulin": "accepted", "pain": "drawn"}
    assert credits(project) == origins
    entry = project.history().iloc[-1]
    assert [s["outcome"] for s in entry.suggestions] == ["accepted", "edited", "rejected", "kept"]
    assert {(s["author"], s["confidence"]) for s in entry.suggestions} == {
        ("WordListEngine@0", 0.9)
    }
    assert (entry.action, entry.seconds, entry.reason["strategy"]) == ("save", 3, "in-order")


def test_in_confirm_mode_only_accepted_suggestions_do(project, user):
    project.suggestions = "confirm"
    user.save(decide(user.item()))
    assert set(credits(project)) == {"Aspirin", "codeine", "pain"}
    assert project.history().iloc[-1].suggestions[-1]["outcome"] == "ignored"


def test_hidden_suggestions_never_become_labels(project, user):
    user.visit(user.item())
    user.send(type="mode", mode="off")
    assert (project.suggestions, user.item()["entities"]) == ("off", [])
    user.save()
    assert project.entities().empty


def test_a_threshold_changes_what_is_suggested_at_once(project, user):
    assert "water" not in suggested(user.item())
    project.entity_threshold = 1
    assert "water" in suggested(user.item())


def test_a_new_model_leaves_the_sentence_on_screen_alone(project, user):
    seen = user.item()
    user.visit(seen)
    project.engine = WordListEngine({"Give": ("Verb", 0.99), "pain": ("Sign", 0.99)})
    user.wait_for_models()
    assert user.item() == seen
    assert suggested(user.item("Give")) == ["Give"]


def test_a_project_reopens_with_its_batch_draft_and_rejections(project, open_project, user):
    user.edit("draft", decide(user.item()))
    user.visit(user.item("Give"))
    before = user.widget.batch
    project.close()
    reopened = User(open_project(engine=WordListEngine(WORDS)))
    assert reopened.widget.batch == before
    assert before["position"] == user.item("Give")["id"]
    assert suggested(reopened.item()) == ["insulin"]


def test_each_save_keeps_the_earlier_version(project, tmp_path):
    files = {"a.txt": "Rest. Aspirin helps.", "a.ann": "T1\tDrug 6 13\tAspirin\n"}
    project.add(write_files(tmp_path / "in", files), annotator="first")
    user = User(project, "Aspirin helps.")
    original, item = user.item(), user.item()
    remove(item, "T1")
    user.edit("draft", item)
    assert project.status()["done"] == 1
    user.save(original)
    assert list(project.entities()[["origin", "author"]].iloc[0]) == ["imported", "first"]
    by_id(original, "T1")["label"] = "Pill"
    user.save(original)
    (entity,) = project.entities().itertuples()
    assert (entity.label, entity.origin, entity.start) == ("Pill", "edited", 6)
    entry = project.history().iloc[-1]
    assert [entry[v]["entities"][0]["label"] for v in ("before", "after")] == ["Drug", "Pill"]


def test_an_edit_leaves_a_relation_across_sentences(project, tmp_path):
    ann = "T1\tX 0 4\tRest\nT2\tX 6 11\tSleep\nR1\tr Arg1:T2 Arg2:T1\n"
    project.add(write_files(tmp_path / "in", {"a.txt": "Rest. Sleep.", "a.ann": ann}))
    user = User(project, "Rest.")
    item = user.item()
    assert item["links"] == {"T1": ["Sleep → r → Rest (across sentences)"]}
    user.save(item)
    assert project.status()["relations"] == len(project.relations()) == 1
    remove(item, "T1")
    user.save(item)
    assert project.status()["relations"] == len(project.relations()) == 0


def test_a_replayed_edit_is_harmless(project, user):
    item = user.item()
    user.edit("draft", item)
    draft = user.last
    user.save(item)
    restarted = User(project)
    assert [restarted.repeat(message)["type"] for message in (draft, user.last)] == ["ack"] * 2
    assert list(project.history().action) == ["draft", "save"]
    assert project.status()["done"] == 1


def test_a_stale_window_does_not_overwrite_newer_work(project, user):
    stale = user.item()
    user.save(decide(user.item()))
    user.client = "another window"
    assert user.save(stale)["reload"]
    assert "pain" in credits(project)
    assert len(project.history().iloc[-1]["after"]["entities"]) == 4


def test_labels_are_made_up_on_the_way(project, user):
    user.send(type="label", kind="entity", name="<b>Sign</b>")
    item = user.item()
    link(item, item["entities"][0]["id"], mark(item, "pain", "<b>Sign</b>"), "eases")
    user.edit("draft", item)
    assert [label["name"] for label in user.widget.schema["entities"]] == ["<b>Sign</b>", "Drug"]
    assert list(project.relations().source_text) == ["Aspirin"]


def test_a_bad_edit_is_answered_with_an_error(project, user):
    item = user.item()
    mark(item, "pain", "Sign", spans=[[50, 500]])
    answer = user.edit("save", item)
    assert (answer["type"], answer["retry"]) == ("error", False)
    assert project.status()["done"] == 0


def test_an_edit_that_cannot_reach_the_disk_is_not_acknowledged(project, user):
    database = project.folder / "project.sqlite"
    moved = database.rename(project.folder / "away")
    answer = user.edit("save", user.item())
    assert (answer["type"], answer["retry"]) == ("error", True)
    moved.rename(database)
    assert user.repeat(user.last)["type"] == "ack"
    assert project.status()["done"] == 1


def test_undoing_every_edit_leaves_a_done_sentence_done(project):
    project.add(["Rest well."], status="done")
    user = User(project, "Rest well.")
    original, item = user.item(), user.item()
    mark(item, "Rest", "Advice")
    user.edit("draft", item)
    assert project.status()["done"] == 0
    user.edit("draft", original)
    assert (project.status()["done"], user.texts) == (1, ["Rest well."])


def test_a_new_schema_drops_only_the_labels_that_are_not_in_use(project, user):
    user.send(type="label", kind="entity", name="Typo")
    user.save()
    project.schema = aw.Schema(["Sign"])
    assert [label["name"] for label in user.widget.schema["entities"]] == ["Sign", "Drug"]
