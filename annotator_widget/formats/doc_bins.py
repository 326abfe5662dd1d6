"""What makes spaCy's `DocBin` quick enough for thousands of documents."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
import srsly
from spacy.tokens import Doc, DocBin
from srsly.msgpack import msgpack_decoders, msgpack_encoders


@contextmanager
def codecs_looked_up_once() -> Iterator[None]:
    """srsly searches all installed packages for codecs on each call, three times a `Doc`."""
    registries = (msgpack_encoders, msgpack_decoders)
    for registry in registries:
        registry.get_all = cache(registry.get_all)
    try:
        yield
    finally:
        for registry in registries:
            vars(registry).pop("get_all", None)


def write_doc_bin(docs: Iterable[Doc], path: Path) -> None:
    """Words, sentences, entities, span groups and user data.

    It fills the fields of the documented format itself, since `DocBin.add` reads nine strings of
    each token in Python, which takes as long as tokenizing.
    """
    packed = DocBin(("ORTH", "ENT_IOB", "ENT_TYPE", "SENT_START"), store_user_data=True)
    with codecs_looked_up_once():
        for doc in docs:
            packed.tokens.append(doc.to_array(packed.attrs))
            packed.spaces.append(doc.to_array(["SPACY"]).astype(bool).reshape(-1, 1))
            packed.flags.append({"has_unknown_spaces": doc.has_unknown_spaces})
            packed.cats.append(doc.cats)
            packed.span_groups.append(doc.spans.to_bytes())
            packed.user_data.append(srsly.msgpack_dumps(doc.user_data))
            used = np.unique(doc.to_array(["ORTH", "ENT_TYPE"])).tolist()
            used += [span.label for group in doc.spans.values() for span in group]
            packed.strings.update(map(doc.vocab.strings.__getitem__, used))
    packed.to_disk(path)
