"""JSON and JSON Lines, a record at a time."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.formats.loaded import Loaded, ReadOptions
from annotator_widget.formats.readers.columns import names_text
from annotator_widget.formats.readers.rows import as_row, is_pair, read_rows
from annotator_widget.formats.reading import Reading
from annotator_widget.formats.text import BOM

_GAP = re.compile(rf"[\s,{BOM}]*")
_LIST_OF_RECORDS = re.compile(r'\[\s*(?:[{\[\]]|"(?:[^"\\]|\\.)*+"\s*(?!\s*,\s*\{))')
_decode = json.JSONDecoder().raw_decode


def read_json(path: Path, text: str, reading: Reading) -> Iterator[Loaded]:
    values = _values(path, text)
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(first[0][1], dict):
        values = _unwrapped(path, *first.pop(), reading.options)
    rows = ((place, as_row(value, place)) for place, value in chain(first, values))
    return read_rows(rows, str(path), reading)


def _values(path: Path, text: str) -> Iterator[tuple[str, Any]]:
    """The items of a list, or values that follow one another, without holding them all."""

    def after_gap(at: int) -> int:
        return gap.end() if (gap := _GAP.match(text, at)) else at

    at, counted, line, name = after_gap(0), 0, 1, str(path)
    in_list = False
    while at < len(text):
        line, counted = line + text.count("\n", counted, at), at
        if text[at] == "]" if in_list else _LIST_OF_RECORDS.match(text, at):
            in_list, at = not in_list, after_gap(at + 1)
            continue
        try:
            value, end = _decode(text, at)
        except json.JSONDecodeError as error:
            told = f"line {error.lineno}, column {error.colno}: not valid JSON ({error.msg})"
            raise AnnotatorError(f"{path}, {told}.") from error
        except (RecursionError, ValueError) as error:
            raise AnnotatorError(f"{path}, line {line}: cannot be read ({error}).") from error
        yield f"{name}, line {line}", value
        at = after_gap(end)
    if in_list:
        raise AnnotatorError(f"{path}, line {line}: the file ends before its list does.")


def _unwrapped(
    path: Path, place: str, whole: dict[str, Any], options: ReadOptions
) -> Iterator[tuple[str, Any]]:
    """The records in a file that is one object, in the shapes that pandas and people write."""
    texts = [value for name, value in whole.items() if names_text(name, options)]
    lists = [value for value in whole.values() if isinstance(value, list) and value]
    of_records = [one for one in lists if isinstance(one[0], dict) or is_pair(one[0])]
    kinds = {type(value) for value in whole.values()}
    is_task = isinstance(whole.get("data"), dict) and len(kinds) > 1
    records: list[Any]
    if is_task or "tokens" in whole or any(isinstance(text, str) for text in texts):
        yield place, whole
        return
    if _is_list_of(list, whole.get("data")) and _is_list_of(str, whole.get("columns")):
        records = [dict(zip(whole["columns"], row, strict=False)) for row in whole["data"]]
    elif len(of_records) == 1:
        records = of_records[0]
    elif kinds == {list} and len({len(one) for one in whole.values()}) == 1:
        records = [dict(zip(whole, row, strict=True)) for row in zip(*lists, strict=True)]
    elif kinds == {dict} and texts:
        records = [{name: column.get(key) for name, column in whole.items()} for key in texts[0]]
    elif kinds in ({dict}, {str}):
        records = [{"id": id_} | as_row(value, place) for id_, value in whole.items()]
    else:
        records = lists[0] if len(lists) == 1 and _is_list_of(str, lists[0]) else [whole]
    yield from ((f"{path}, record {number}", one) for number, one in enumerate(records, 1))


def _is_list_of(kind: type, value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)
