"""Time imports and exports in every format.

    python benchmarks/formats.py jnlpba CORPORA     the 2,000 training documents, and a tenth
    python benchmarks/formats.py bulk 1000000       that many sentences as CSV, JSON Lines, a folder
    python benchmarks/formats.py hard               files that could hang a reader

Each step is a command in a new process, so its time includes starting Python and the imports.
"""

from __future__ import annotations

import argparse
import csv
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import accumulate, islice
from pathlib import Path
from textwrap import wrap
from typing import NamedTuple

import annotator_widget as aw
from annotator_widget.corpus.documents import Document

WRITTEN = ("brat", "jsonl", "conll", "spacy", "huggingface", "csv", "xlsx", "parquet")
# What of each export is read back.
READ = {"csv": "sentences.csv", "xlsx": "corpus.xlsx", "parquet": "sentences.parquet"}


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float
    refused: bool

    def __str__(self) -> str:
        return f"{self.seconds:6.1f} s {self.cpu:6.1f} s CPU {self.megabytes:6.0f} MB"


def run(*arguments: object, may_refuse: bool = False) -> Cost:
    command = [Path(sys.executable).with_name("annotator-widget"), *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as log:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        log.seek(0)
        told = log.read()
    if status and (not may_refuse or "Traceback" in told):
        sys.exit(told)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, bool(status))


def only_read(documents: list[Document]) -> dict[str, str]:
    """The documents as the content of a file, in formats that no export has."""
    parts: dict[str, list[str]] = {"medline": [], "pubtator": [], "doccano": []}
    for number, document in enumerate(documents):
        text = document.text.replace("\n", " ")
        spans = [(e.start, e.end, e.label) for e in document.annotations.entities]
        parts["medline"] += [f"PMID- {number}", "AB  - " + "\n      ".join(wrap(text, 80)), ""]
        parts["pubtator"].append(f"{number}|t|{text}")
        parts["pubtator"] += [f"{number}\t{a}\t{b}\t{text[a:b]}\t{label}" for a, b, label in spans]
        parts["doccano"].append(json.dumps({"id": number, "text": text, "label": spans}))
    return {name: "\n".join(lines) for name, lines in parts.items()}


def jnlpba(corpora: Path, folder: Path, formats: list[str]) -> None:
    source, tenth = corpora / "jnlpba/train", folder / "tenth"
    tenth.mkdir()
    for text in sorted(source.glob("*.txt"))[::10]:
        for path in (text, text.with_suffix(".ann")):
            shutil.copy(path, tenth)
    costs: dict[str, list[Cost]] = {}
    for size, texts in (("all", source), ("some", tenth)):
        run("add", folder / size, texts)
        for name in formats:
            out = folder / f"{size}-{name}"
            written = run("export", folder / size, out, "--format", name)
            read = run("add", f"{out}-again", out / READ.get(name, ""))
            costs.setdefault(f"{name} out", []).append(written)
            costs.setdefault(f"{name} in", []).append(read)
        for name, content in only_read(aw.read(texts).documents).items():
            (path := folder / f"{size}.{name}.txt").write_text(content, encoding="utf-8")
            costs.setdefault(f"{name} in", []).append(run("add", folder / f"{size}-{name}", path))
    for step, (whole, part) in costs.items():
        print(f"{step:16}{whole}   {whole.cpu / part.cpu:4.1f} times a tenth's CPU")


def sentences() -> Iterator[str]:
    """Sentences that all differ, from 50,000 words with a long tail."""
    generator = random.Random(0)
    syllables = [a + b for a in "bcdfghklmnprstvz" for b in "aeiouéa"]
    words = [
        "".join(generator.choices(syllables, k=generator.randint(1, 4))) for _ in range(50_000)
    ]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    while True:
        chosen = generator.choices(words, cum_weights=weights, k=generator.randint(8, 35))
        yield f"{' '.join(chosen).capitalize()}, {generator.randint(1, 999)} mg daily."


def bulk(size: int, folder: Path, formats: list[str]) -> None:
    """A sentence a row in the tables, and ten a file in the folder."""
    texts = sentences()
    (folder / "folder").mkdir()
    with (
        (folder / "csv.csv").open("w", encoding="utf-8", newline="") as table,
        (folder / "jsonl.jsonl").open("w", encoding="utf-8") as records,
    ):
        writer = csv.writer(table)
        writer.writerow(["id", "text", "ward"])
        for first in range(0, size, 10):
            some = list(islice(texts, 10))
            (folder / f"folder/{first}.txt").write_text(" ".join(some), encoding="utf-8")
            for number, text in enumerate(some, first):
                writer.writerow([number, text, number % 7])
                print(json.dumps({"text": text, "ward": number % 7}), file=records)
    for name in formats:
        source = folder / (name if name == "folder" else f"{name}.{name}")
        print(f"{name:8}{run('add', folder / 'study', source)}", flush=True)
        shutil.rmtree(folder / "study")


def hard(folder: Path) -> None:
    size = 5 * 2**20
    contents = {
        "words": b"word " * (size // 5),
        "one word": b"a" * size,
        "spaces": b" " * size,
        "returns": b"\r" * size,
        "full stops": b"a. " * (size // 3),
        "brackets": b"[(" * (size // 2),
        "quotes": b'"a' * (size // 2),
        "commas": b"a," * (size // 2),
        "binary": random.Random(0).randbytes(size),
        "binary without NUL": random.Random(0).randbytes(size).replace(b"\0", b"\1"),
    }
    for name, content in contents.items():
        for ending in ("txt", "csv", "json", "conll"):
            (path := folder / f"file.{ending}").write_bytes(content)
            cost = run("add", folder / "study", path, may_refuse=True)
            print(f"{name:20}{ending:6}{cost}  {'refused' if cost.refused else 'read'}", flush=True)
            shutil.rmtree(folder / "study", ignore_errors=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=("jnlpba", "bulk", "hard"))
    parser.add_argument("value", nargs="?", help="the corpora's folder, or a number of sentences")
    parser.add_argument("--formats", nargs="+", help="only these")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if given.part == "jnlpba":
            jnlpba(Path(given.value), Path(folder), given.formats or list(WRITTEN))
        elif given.part == "bulk":
            bulk(
                int(given.value or 100_000),
                Path(folder),
                given.formats or ["csv", "jsonl", "folder"],
            )
        else:
            hard(Path(folder))


if __name__ == "__main__":
    main()
