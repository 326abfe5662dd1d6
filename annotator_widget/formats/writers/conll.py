"""CoNLL: a token and its IOB2 tag on each line."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import chain, islice

from annotator_widget.formats.writers.job import Job, Selection
from annotator_widget.formats.writers.tagged import tagged_sentences

# As spaCy's converter wants it; others look only at the first word.
_NEW_DOCUMENT = "-DOCSTART- -X- O O\n\n"
_SPACE = re.compile(r"\s+")
_BREAK = re.compile(r"[\t\r\n]+")


def write(job: Job, part: str, selections: Iterable[Selection]) -> None:
    name, rest = f"{part}.conll", iter(selections)
    first = list(islice(rest, 2))
    spelled = {
        f"{prefix}-{label.name}": f"{prefix}-{_SPACE.sub('_', label.name)}"
        for label in job.schema.entities
        for prefix in "BI"
        if _SPACE.search(label.name)
    }
    job.notes += [f"{name}: {tag!r} is written as {spelled[tag]}" for tag in list(spelled)[::2]]
    with job.file(name).open("w", encoding="utf-8", newline="") as file:
        for selection in chain(first, rest):
            document = selection.document
            file.write(_NEW_DOCUMENT * (len(first) > 1))
            for sentence in tagged_sentences(job, selection):
                tokens, tags = sentence.tokens, sentence.tags
                if document.tokens and _BREAK.search(sentence.text):
                    tokens = [_BREAK.sub(" ", token) for token in tokens]
                tags = [spelled.get(tag, tag) for tag in tags] if spelled else tags
                file.write("\n".join(map("\t".join, zip(tokens, tags, strict=True))) + "\n\n")
                job.lost["relation"] += len(sentence.annotations.relations)
            statuses = tuple(document.statuses[index] for index in selection.indexes)
            job.output.datasets[name].documents.append((document.name, statuses, document.metadata))
