"""What the browser asks once and waits for. `Questions` in `frontend/types.js` lists the shapes."""

from __future__ import annotations

from dataclasses import asdict

from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.widgets.protocol import offer_json, read_offer, shown_json
from annotator_widget.widgets.shapes import Json, annotations_json, read_annotations, sentence_json
from annotator_widget.workflow.occurrences import Pattern
from annotator_widget.workflow.resuggesting import Offered
from annotator_widget.workflow.routes import Search
from annotator_widget.workflow.sitting import Sitting

# After these nothing needs publishing, which keeps their answers quick.
READ_ONLY = {
    "relink",
    "entity_labels",
    "relation_labels",
    "example",
    "history",
    "everywhere",
    "usage",
}


def answer(sitting: Sitting, question: str, about: Json) -> object:
    if "kind" in about:
        return _about_label(sitting, question, about)
    if "entities" in about:
        return _about_sheet(sitting, question, about)
    match question:
        case "entity_labels":
            spans = tuple((int(start), int(end)) for start, end in about["spans"])
            return list(sitting.entity_labels(about["sentence"], spans))
        case "history":
            return [
                {"annotator": version.annotator, "action": version.action}
                | {"at": version.at and version.at.isoformat()}
                | annotations_json(version.annotations)
                for version in sitting.history(about["sentence"])
            ]
        case "join":
            return sitting.join(about["sentence"], about["side"])
        case "split":
            return sitting.split(about["sentence"], about["offset"])
        case "everywhere":
            return asdict(sitting.everywhere(_pattern(about["pattern"])))
        case "apply_everywhere":
            return asdict(sitting.apply_everywhere(_pattern(about["pattern"]), about["keys"]))
        case "undo":
            return sitting.undo(about["step"])
        case "least":
            sitting.set_least(about["least"])
        case "follow":
            sitting.follow(None if about["search"] is None else Search(**about["search"]))
        case "dismiss_late":
            sitting.dismiss_late(about["label"])
        case _:
            raise unknown(question)
    return None


def unknown(name: object) -> AnnotatorError:
    return AnnotatorError(f"Unknown message {name!r}. Reload the page.")


def _about_sheet(sitting: Sitting, question: str, about: Json) -> object:
    sentence, on_screen = about["sentence"], read_annotations(about)
    match question:
        case "relink":
            return _offered_json(sitting.relink(sentence, on_screen, read_offer(about)))
        case "least":
            offered = sitting.set_least(about["least"], sentence, on_screen, read_offer(about))
            return offered and _offered_json(offered)
        case "relation_labels":
            return list(sitting.relation_labels(sentence, on_screen, *about["ends"]))
        case "example":
            like = sitting.example(sentence, on_screen, about["id"])
            return like and {
                "document": like.document,
                **sentence_json(Sentence(like.text, like.annotations)),
            }
    raise unknown(question)


def _about_label(sitting: Sitting, question: str, about: Json) -> object:
    labels, name, kind = sitting.labels, about["name"], about["kind"]
    match question:
        case "rename":
            return asdict(labels.rename(name, about["to"], kind=kind))
        case "merge":
            return asdict(labels.merge(name, about["to"], kind=kind))
        case "usage":
            usage = labels.usage(name, kind=kind)
            return f"Deleting “{name}” removes {usage.summary}." if usage.sentences else None
        case "delete":
            return asdict(labels.delete(name, kind=kind, confirm=True))
        case "recolor":
            labels.recolor(name, about["to"], kind=kind)
        case "describe":
            labels.describe(name, about["to"], kind=kind)
        case _:
            raise unknown(question)
    return None


def _offered_json(offered: Offered) -> Json:
    return {"offer": offer_json(offered.offer), "undecided": shown_json(offered.undecided)}


def _pattern(fields: Json) -> Pattern:
    return Pattern(**{**fields, "attributes": tuple(sorted(fields["attributes"].items()))})
