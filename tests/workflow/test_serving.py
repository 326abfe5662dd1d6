"""The neural engine in a project: who serves meanwhile, and what lasts over a reopening."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download

import annotator_widget as aw
from annotator_widget.engines.neural.hub import encoder_folder
from tests.support import User, suggested, wait_until

ENCODER = os.environ["ANNOTATOR_WIDGET_ENCODER"]


@pytest.fixture
def fill(sample_corpus):
    def fill_(project):
        files = sorted(sample_corpus.glob("*.txt"))
        project.add(files[:8], quiet=True)
        project.add({path.name: path.read_text() for path in files[8:12]}, quiet=True)
        return project

    return fill_


def status_of(user):
    return user.widget.status | user.widget.status["serving"]


def statuses_until(user, condition):
    seen = [status_of(user)]
    user.widget.observe(lambda _: seen.append(status_of(user)), "status")
    wait_until(lambda: condition(seen[-1]) and not seen[-1]["learning"])
    return seen


def is_neural(status):
    return status["next_ready"] and status["engine"] == "neural" and status["progress"] is None


def test_crf_serves_until_the_encoder_is_ready_and_reopening_repeats_nothing(
    open_project, fill, tmp_path
):
    folder = shutil.copytree(encoder_folder(ENCODER), tmp_path / "encoder")
    project = fill(open_project(engine="neural", encoder=folder))
    user = User(project)
    seen = statuses_until(user, is_neural)
    assert any(s["engine"] == "crf" and "crf serves until" in (s["note"] or "") for s in seen)
    assert any(map(suggested, user.items))
    before = project.uncertainty()
    assert before.attrs["model"].startswith("neural@")
    project.close()

    # The same times, and no encoder to be had from them.
    for path in filter(Path.is_file, folder.iterdir()):
        stat = path.stat()
        path.write_bytes(b"")
        os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    written = {path: path.stat().st_mtime_ns for path in (project.folder / "cache").glob("*.s*")}
    again = open_project(engine="neural")
    after = again.uncertainty()
    assert after.attrs["model"] == before.attrs["model"]
    assert list(after["informativeness"]) == pytest.approx(list(before["informativeness"]), 0.02)
    assert len(written) == 2
    assert {path: path.stat().st_mtime_ns for path in written} == written


def test_crf_goes_on_when_the_encoder_cannot_be_had(open_project, fill, tmp_path):
    user = User(fill(open_project(engine="neural", encoder=tmp_path / "nowhere")))
    statuses_until(user, lambda status: "no such folder" in (status["note"] or ""))
    assert (status_of(user)["engine"], status_of(user)["error"]) == ("crf", None)
    assert any(map(suggested, user.items))
    user.save()


def test_a_damaged_cache_is_made_again(open_project, fill):
    project = fill(open_project(engine="neural"))
    (project.folder / "cache").mkdir(exist_ok=True)
    for name in ("encoded.sqlite", "heads.safetensors"):
        (project.folder / "cache" / name).write_bytes(b"damaged" * 1000)
    user = User(project)
    statuses_until(user, is_neural)
    assert user.widget.status["error"] is None
    assert any(map(suggested, user.items))


def test_a_new_project_records_the_neural_engine(monkeypatch, tmp_path):
    monkeypatch.delenv("ANNOTATOR_WIDGET_ENGINE")
    aw.Project(tmp_path / "study").close()
    monkeypatch.setenv("ANNOTATOR_WIDGET_ENGINE", "crf")
    code = "import sys, annotator_widget as aw; print(aw.Project(sys.argv[1]).engine)"
    told = subprocess.check_output([sys.executable, "-c", code, tmp_path / "study"], text=True)
    assert told == "neural\n"


def test_a_download_tells_its_size_and_progress(tmp_path):
    code = """
import json, sys
from annotator_widget.engines.neural.hub import encoder_folder
told = []
encoder_folder(sys.argv[1], lambda *sizes: told.append(sizes))
print(json.dumps(told))
"""
    environment = os.environ | {"HF_HUB_CACHE": str(tmp_path)}
    told = json.loads(
        subprocess.check_output([sys.executable, "-c", code, ENCODER], env=environment)
    )
    weights = Path(hf_hub_download(ENCODER, "model.safetensors")).stat().st_size
    received, totals = zip(*told, strict=True)
    assert weights < min(totals) == max(totals) == received[-1] < 1.1 * weights
    assert any(0.2 * weights < count < 0.8 * weights for count in received)


def test_a_model_finds_its_encoder_in_a_new_place_and_refuses_another(open_project, fill, tmp_path):
    from safetensors.torch import load_file, save_file

    folder = shutil.copytree(encoder_folder(ENCODER), tmp_path / "encoder")
    text = "Ibuprofen can cause stomach pain."
    found = fill(open_project(engine="neural")).train(tmp_path / "model")(text)
    moved = aw.load_model(tmp_path / "model", encoder=folder)(text)
    assert found.entities
    assert [one.claim for one in moved] == [one.claim for one in found]

    other = shutil.copytree(folder, tmp_path / "other")
    weights = load_file(folder / "model.safetensors")
    save_file({name: -values for name, values in weights.items()}, other / "model.safetensors")
    with pytest.raises(aw.AnnotatorError, match="not the encoder"):
        aw.load_model(tmp_path / "model", encoder=other)
