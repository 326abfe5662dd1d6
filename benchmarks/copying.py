"""The copy annotator on BioNLP REL, beside Table 4 of the second paper.

    python -m benchmarks.copying CORPORA [--documents 20] [--draws 10]

Gold stands in for the annotator, sentence by sentence, with no engine. As in the paper, relations
are suggested between entities that are already settled. A suggestion is within a document if its
term or pair was labelled earlier in that document, and across documents if not.
"""

from __future__ import annotations

import argparse
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Document, Sentence
from annotator_widget.corpus.matching import match_entities, match_relations
from annotator_widget.corpus.schema import Schema
from annotator_widget.learning.copying import Memory
from annotator_widget.learning.settings import Settings
from annotator_widget.learning.suggestions import BREAK_EVEN, NO_GUESSES, suggest
from annotator_widget.learning.terms import term_of
from benchmarks.corpora import bionlp, sentences_of

ENTITIES, RELATIONS, MATCHES = "entities, shown", "relations, shown", "relations, every match"
TABLE_4 = """The paper's Table 4, from a medical expert's own annotations (it gives no precision):
20 documents; all 397; relations 193; 2.1 suggestions a relation, 19.85 a document, 0.18 across."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--documents", type=int, default=20)
    parser.add_argument("--draws", type=int, default=10)
    options = parser.parse_args()
    corpus, draws = bionlp(options.corpora), options.draws
    counts: Counter[tuple[str, bool, bool]] = Counter()
    sentences: list[Sentence] = []
    for seed in range(draws):
        documents = random.Random(seed).sample(corpus.train_documents, options.documents)
        counts.update(replayed(documents, corpus.schema))
        sentences += sentences_of(documents)
    entities = sum(len(sentence.annotations.entities) for sentence in sentences)
    relations = sum(len(sentence.annotations.relations) for sentence in sentences)

    print(f"Means of {draws} draws of {options.documents} documents, which hold", end=" ")
    print(f"{entities / draws:.0f} entities and {relations / draws:.0f} relations.\n")
    print(f"{'':32}suggestions  an annotation  a document  precision")
    for kind, gold in ((MATCHES, relations), (RELATIONS, relations), (ENTITIES, entities)):
        for place, is_within in (("within", True), ("across", False)):
            right = counts[kind, is_within, True]
            made = right + counts[kind, is_within, False]
            precision = f"{right / made:.3f}" if made else "none"
            print(
                f"{kind:24}{place:8}{made / draws:11.1f}{made / max(gold, 1):15.3f}"
                f"{made / draws / options.documents:12.2f}{precision:>11}"
            )
    print(f"\n{TABLE_4}")


def replayed(documents: Sequence[Document], schema: Schema) -> Iterator[tuple[str, bool, bool]]:
    """For each suggestion: its kind, whether it is within a document, and whether it is right."""
    memory, done = Memory(), []
    for document in documents:
        local = Memory()
        for sentence in document.sentences():
            text, gold = sentence.text, sentence.annotations
            shown = suggest(text, NO_GUESSES, memory, Settings(), schema).entities
            for outcome, _, entity in match_entities(gold.entities, shown, overlaps=False):
                if entity:
                    is_within = term_of(entity.text_in(text)) in local.terms.of
                    yield ENTITIES, is_within, outcome == "correct"
            settled = Sentence(text, Annotations(gold.entities))
            nearby = {(r.source, r.target) for r in local.relations(settled, schema).relations}
            links = memory.relations(settled, schema).relations
            ends = match_entities(gold.entities, gold.entities, overlaps=False)
            for outcome, _, link in match_relations(gold.relations, links, ends, schema):
                if link:
                    verdict = (link.source, link.target) in nearby, outcome == "correct"
                    yield MATCHES, *verdict
                    if (link.confidence or 0) >= BREAK_EVEN:
                        yield RELATIONS, *verdict
            # As in a project, where each save starts a step that reads all the done sentences.
            done.append(sentence)
            memory, local = Memory().with_done(done, schema), local.with_done([sentence], schema)


if __name__ == "__main__":
    main()
