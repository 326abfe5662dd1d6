import re

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.documents import Sentence

_MARK = re.compile(r"\[|\]\((\w+)\)")


def marked(markup, *links):
    """A sentence from "[aspirin](Drug) eases [pain](Sign)" and links such as (0, "treats", 1).

    Entities are numbered in the order in which they close.
    """
    text, starts, entities, read = "", [], [], 0
    for mark in _MARK.finditer(markup):
        text, read = text + markup[read : mark.start()], mark.end()
        if mark[1]:
            entities.append(Entity(str(len(entities)), mark[1], ((starts.pop(), len(text)),)))
        else:
            starts.append(len(text))
    relations = [Relation(f"{a}{label}{b}", label, str(a), str(b)) for a, label, b in links]
    return Sentence(text + markup[read:], Annotations(tuple(entities), tuple(relations)))


def told(text, annotations):
    """Entities as "words:label", then relations as "words label words"."""
    words = {entity.id: entity.text_in(text) for entity in annotations.entities}
    return [
        *(f"{words[entity.id]}:{entity.label}" for entity in annotations.entities),
        *(f"{words[r.source]} {r.label} {words[r.target]}" for r in annotations.relations),
    ]
