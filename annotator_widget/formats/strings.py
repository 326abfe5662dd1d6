"""Documents from texts that are already in memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from pathvalidate import sanitize_filename

from annotator_widget.corpus.documents import Document
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.splitting import split_sentences
from annotator_widget.formats.loaded import Loaded, ReadOptions, require_storable
from annotator_widget.formats.manifest import checksum

_LONGEST_FILE_NAME = 200


def read_strings(
    texts: Iterable[tuple[object | None, object]], options: ReadOptions
) -> Iterator[Loaded]:
    """A document for each (id, text). A text with no id is named after its content."""
    seen: Counter[str] = Counter()
    for index, (id_, text) in enumerate(texts):
        place = f"Text {index}" if id_ is None else f"The text {id_!r}"
        if not isinstance(text, str):
            raise AnnotatorError(f"{place} is {text!r:.40}, not a string.")
        require_storable(text, place)
        name = f"text-{checksum(text.encode())[:10]}" if id_ is None else _safe_name(str(id_))
        seen[name] += 1
        name += f"-{seen[name]}" if seen[name] > 1 else ""
        ranges = split_sentences(text, options.split)
        yield Loaded(Document(name, text, ranges=ranges).with_status("open"))


def _safe_name(id_: str) -> str:
    """Names become paths on export, on any system; a leading dot would hide the file."""
    name = sanitize_filename(
        id_.replace("/", "_"), replacement_text="_", max_len=_LONGEST_FILE_NAME
    )
    return "_" + name.lstrip(".") if name[:1] in "." else name
