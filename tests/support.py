"""A scripted annotator and a small predictable engine."""

import copy
import re
import time
import uuid
from pathlib import Path

import numpy as np

import annotator_widget as aw


class WordListEngine:
    """Finds the listed words, whatever it is taught. `learn` waits while `gate` exists."""

    def __init__(self, words=None, gate=None):
        self.words = words or {}
        self.gate = gate

    def learn(self, done, pool, schema):
        if self.gate:
            with Path(f"{self.gate}.log").open("a") as log:
                print(len(done), file=log)
            while Path(self.gate).exists():
                time.sleep(0.01)

    def entities(self, texts):
        return [self._find(text) for text in texts]

    def relations(self, sentences):
        return [aw.RelationGuesses() for _ in sentences]

    def vectors(self, texts):
        return np.ones((len(texts), 2), dtype=np.float32)

    def _find(self, text):
        found = [(m, *self.words[m[0]]) for m in re.finditer(r"\w+", text) if m[0] in self.words]
        return aw.EntityGuesses(
            tuple(
                aw.Entity(f"e{m.start()}", label, (m.span(),), origin="suggested", confidence=sure)
                for m, label, sure in found
            ),
            tuple({label: sure, None: 1 - sure} for _, label, sure in found),
        )


class User:
    """Sends the widget what the browser would, and keeps its answers."""

    def __init__(self, project, picks=None, **options):
        self.widget = project.annotate(picks, **options)
        self.answers = []
        self.widget.send = self.answers.append
        self.client, self.seq = uuid.uuid4().hex, 0

    @property
    def items(self):
        batch = copy.deepcopy(self.widget.batch)
        return batch["items"][batch["first"] :]

    @property
    def texts(self):
        return [item["text"] for item in self.items]

    def item(self, part=""):
        """The sentence that holds `part`; by default the first unfinished one."""
        if part:
            return copy.deepcopy(next(i for i in self.widget.batch["items"] if part in i["text"]))
        return next(item for item in self.items if item["status"] in ("open", "draft"))

    def send(self, **message):
        self.seq += 1
        self.last = {"client": self.client, "seq": self.seq, **message}
        return self.repeat(self.last)

    def repeat(self, message):
        self.widget._handle_custom_msg(message, [])
        return self.answers[-1]

    def edit(self, action, item, seconds=1.0):
        shown = {name: item[name] for name in ("entities", "relations", "offer", "revision")}
        mode = self.widget.batch["mode"]
        return self.send(type=action, sentence=item["id"], mode=mode, seconds=seconds, **shown)

    def save(self, item=None):
        answer = self.edit("save", item or self.item())
        assert answer["type"] == "ack", answer
        return answer

    def visit(self, item):
        self.send(type="visit", sentence=item["id"], offer=item["offer"])

    def wait_for_models(self):
        wait_until(lambda: not self.widget.status["learning"])


def mark(item, words, label, **fields):
    """Add an entity over the first occurrence of `words`, and return its id."""
    start = item["text"].index(words)
    entity = {"label": label, "spans": [[start, start + len(words)]], "attributes": {}, **fields}
    item["entities"].append({"id": f"n{uuid.uuid4().hex}", "suggested": False, **entity})
    return item["entities"][-1]["id"]


def link(item, source, target, label):
    relation = {"label": label, "source": source, "target": target, "suggested": False}
    item["relations"].append({"id": f"n{uuid.uuid4().hex}", **relation})


def remove(item, id_):
    item["entities"] = [entity for entity in item["entities"] if entity["id"] != id_]
    item["relations"] = [
        r for r in item["relations"] if id_ not in (r["id"], r["source"], r["target"])
    ]


def by_id(item, id_):
    return next(one for one in item["entities"] + item["relations"] if one["id"] == id_)


def suggested(item):
    spans = (entity["spans"][0] for entity in item["entities"] if entity["suggested"])
    return [item["text"][start:end] for start, end in spans]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def read_files(folder, *suffixes):
    paths = (path for path in folder.rglob("*") if path.suffix in (suffixes or (".txt", ".ann")))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
