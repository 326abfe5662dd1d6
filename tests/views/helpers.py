"""Small projects with known faults, and a stand-in for the browser."""

import re

from tests.support import WordListEngine, write_files

DRUGS = ["aspirin", "heparin", "insulin", "warfarin", "digoxin", "codeine"]
SIGNS = ["fever", "pain", "nausea", "cough"]


class Memoriser(WordListEngine):
    """Finds the words that it was taught, and no others."""

    def learn(self, done, pool, schema):
        self.words = {
            entity.text_in(sentence.text): (entity.label, 0.9)
            for sentence in done
            for entity in sentence.annotations.entities
        }


def add_marked(project, lines, name="notes", **options):
    """A line is like "[aspirin|Drug] eases [pain|Sign]. 0>treats>1", with entities by position."""
    text, standoff, count = "", [], 0
    for line in lines:
        body, *links = re.split(r" (?=\d>)", line)
        first = count
        for plain, words, label in re.findall(r"([^[]*)(?:\[(.*?)\|(.*?)\])?", body):
            text += plain
            if words:
                standoff.append(f"T{count + 1}\t{label} {len(text)} {len(text + words)}\t{words}")
                text, count = text + words, count + 1
        for source, label, target in (link.split(">") for link in links):
            ends = f"Arg1:T{first + int(source) + 1} Arg2:T{first + int(target) + 1}"
            standoff.append(f"R{len(standoff)}\t{label} {ends}")
        text += "\n"
    files = {f"{name}.txt": text, f"{name}.ann": "\n".join(standoff) + "\n"}
    folder = write_files(project.folder.parent / f"in-{name}", files)
    return project.add(folder, split="lines", quiet=True, **options)


def consistent(count):
    return [
        f"On day {day} [{DRUGS[day % 6]}|Drug] eased the [{SIGNS[day % 4]}|Sign]. 0>treats>1"
        for day in range(count)
    ]


SLIPS = {
    "missed entity": "At noon aspirin was given.",
    "entity label": "At night [heparin|Sign] was given.",
    "boundary": "At dawn [insulin was|Drug] given.",
    "direction": "At dusk [aspirin|Drug] eased the [fever|Sign]. 1>treats>0",
    "missed relation": "At ten [heparin|Drug] eased the [pain|Sign].",
}


def send(view, type_, **message):
    """As the browser does. Returns the view's state."""
    view.panel._handle_custom_msg({"type": type_, **message}, [])
    assert view.panel.status["notice"] is None
    return view.panel.view


def editor_texts(view):
    batch = view.editor.batch
    return [item["text"] for item in batch["items"][batch["first"] :]]
