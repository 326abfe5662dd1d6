"""A record of tokens and tags for each sentence, and a card that lets `datasets` load them."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from annotator_widget.formats.manifest import to_json
from annotator_widget.formats.tagging import token_range
from annotator_widget.formats.writers.job import UNSPLIT, Job, Selection
from annotator_widget.formats.writers.tagged import TaggedSentence, tagged_sentences

_SPLIT_NAMES = {UNSPLIT: "train", "dev": "validation"}


def write(job: Job, part: str, selections: Iterable[Selection]) -> None:
    with job.file(_file_name(part)).open("wb") as file:
        for selection in selections:
            document = selection.document
            # As text: a column must have one type, and sources differ in their fields.
            metadata = json.dumps(document.metadata, ensure_ascii=False)
            for sentence in tagged_sentences(job, selection):
                record = {
                    "id": f"{document.name}:{sentence.number}",
                    "document": document.name,
                    "status": document.statuses[sentence.number],
                    "text": sentence.text,
                    "tokens": sentence.tokens,
                    "ner_tags": sentence.tags,
                    **_links(job, sentence),
                    "metadata": metadata,
                }
                file.write(to_json(record) + b"\n")
    job.file("README.md").write_bytes(_card(job).encode())


def _file_name(part: str) -> str:
    return f"{part}.tokens.jsonl"


def _links(job: Job, sentence: TaggedSentence) -> dict[str, Any]:
    """The tagged entities by token, end excluded, and the relations by index among those."""
    index = {entity.id: number for number, entity in enumerate(sentence.tagged)}
    links = [r for r in sentence.annotations.relations if r.source in index and r.target in index]
    job.lost["relation on such an entity"] += len(sentence.annotations.relations) - len(links)
    ranges = ((e.label, *token_range(sentence.spans, e.spans[0])) for e in sentence.tagged)
    return {
        "entities": [{"label": label, "start": start, "end": end} for label, start, end in ranges],
        "relations": [
            {"label": link.label, "source": index[link.source], "target": index[link.target]}
            for link in links
        ],
    }


def _card(job: Job) -> str:
    def plain(kind: str, *names: str) -> list[dict[str, Any]]:
        return [{"name": name, "dtype": kind} for name in names]

    tags = ["O", *(f"{prefix}-{label.name}" for label in job.schema.entities for prefix in "BI")]
    label = plain("string", "label")
    features = [
        *plain("string", "id", "document", "status", "text"),
        {"name": "tokens", "sequence": "string"},
        {"name": "ner_tags", "sequence": {"class_label": {"names": tags}}},
        {"name": "entities", "list": label + plain("int32", "start", "end")},
        {"name": "relations", "list": label + plain("int32", "source", "target")},
        *plain("string", "metadata"),
    ]
    files = [
        {"split": _SPLIT_NAMES.get(part, part), "path": _file_name(part)} for part in job.parts
    ]
    header = {
        "task_categories": ["token-classification"],
        "configs": [{"config_name": "default", "data_files": files}],
        "dataset_info": {"features": features},
    }
    # JSON is valid YAML.
    lines = (f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in header.items())
    return (
        f"---\n{''.join(lines)}---\n\n"
        "A record for each sentence. `datasets.load_dataset` takes the path of this folder.\n"
    )
