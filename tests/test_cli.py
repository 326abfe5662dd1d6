import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import annotator_widget as aw
from tests.support import read_files, write_files


def run(*arguments, code=0):
    command = [Path(sys.executable).with_name("annotator-widget"), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == code, result.stderr
    return result


def test_from_a_corpus_to_scored_predictions(tmp_path, sample_corpus):
    study, model = tmp_path / "study", tmp_path / "model"
    assert "(410 done)" in run("add", study, sample_corpus).stdout
    counts = json.loads(run("status", study, "--json").stdout)
    lines = b"".join(read_files(sample_corpus, ".ann").values()).splitlines()
    assert (counts["documents"], counts["sentences"], counts["done"]) == (51, 410, 410)
    assert counts["entities"] == sum(line.startswith(b"T") for line in lines)
    assert counts["relations"] == sum(line.startswith(b"R") for line in lines)
    run("export", study, tmp_path / "out")
    assert read_files(tmp_path / "out") == read_files(sample_corpus)
    run("train", study, model, "--engine", "crf")
    run("predict", model, sample_corpus, tmp_path / "predicted", "--keep-entities")
    scores = json.loads(run("evaluate", sample_corpus, tmp_path / "predicted", "--json").stdout)
    assert scores["entities"]["f1"] == 1
    assert 0.5 < scores["relations"]["recall"] < 1


def test_simulate_writes_a_row_a_batch(tmp_path, sample_corpus):
    pool, test = sample_corpus / "diabetes-leaflet.txt", sample_corpus / "kidney-clinic-note.txt"
    out = tmp_path / "runs/curve.csv"
    result = run("simulate", pool, test, "--out", out, "--batch-size", 3, "--sentences", 6)
    assert (list(pd.read_csv(out).sentences), result.stdout) == ([3, 6], "")


def test_every_bad_line_goes_to_standard_error(tmp_path):
    source = write_files(tmp_path / "in", {"a.txt": "Fever", "a.ann": "junk\n" * 30})
    assert "a.ann, line 30" in run("add", tmp_path / "study", source).stderr


@pytest.mark.parametrize(
    ("command", "told"), [("add", "no file or folder"), ("export", "is not a project")]
)
def test_a_mistake_gets_one_line_and_creates_nothing(tmp_path, command, told):
    result = run(command, tmp_path / "study", tmp_path / "typo", code=1)
    assert told in result.stderr
    assert len(result.stderr.splitlines()) == 1
    assert list(tmp_path.iterdir()) == []


def test_a_table_goes_in_through_brat_and_out_in_parts(tmp_path):
    study, out = tmp_path / "study", tmp_path / "out"
    rows = "".join(f"r{number};Is it bad?;Белок {number}.\n" for number in range(4))
    table = write_files(tmp_path, {"a.csv": f"key;ask;answer\n{rows}".encode("cp1251")}) / "a.csv"
    options = ("--column", "answer", "--id-column", "key")
    assert "--encoding" in run("add", study, table, *options, code=1).stderr
    assert not study.exists()
    run("add", study, table, *options, "--encoding", "cp1251")
    run("remove", study, "r0")
    with aw.Project(study, engine="crf"):
        pass
    run("batch", study, tmp_path / "batch")
    assert "3 done" in run("add", study, tmp_path / "batch", "--status", "done").stdout
    assert (
        "2 train, 1 dev" in run("export", study, out, "--format", "conll", "--splits", "2/1").stdout
    )
    assert (out / "dev.conll").read_text(encoding="utf-8").startswith("Белок\tO\n")
    assert json.loads(run("agreement", study, "--json").stdout) == []
