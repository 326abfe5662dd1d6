"""Reading a file or a folder, in whichever format it has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.formats.brat.folders import BratReader
from annotator_widget.formats.loaded import ENDINGS, Exported, Loaded, ReadOptions, require_storable
from annotator_widget.formats.manifest import Dataset, Manifest, file_checksum
from annotator_widget.formats.readers import conll, delimited, pubmed
from annotator_widget.formats.readers.building import with_statuses
from annotator_widget.formats.readers.frames import read_parquet
from annotator_widget.formats.readers.json_files import read_json
from annotator_widget.formats.reading import Reading, safe_path
from annotator_widget.formats.text import BOM
from annotator_widget.formats.walking import SUFFIXES, Listing, list_files, passed_over

_FORMAT_OF = {ending: name for name, endings in ENDINGS.items() for ending in endings}
_TEXT_READERS = {
    "csv": delimited.read_delimited,
    "json": read_json,
    "conll": conll.read_conll,
    "medline": pubmed.read_medline,
    "pubtator": pubmed.read_pubtator,
}
_TABLE_EXPORTS = ("csv", "xlsx", "parquet")
_ADVICE = {
    **dict.fromkeys((".zip", ".gz", ".tgz", ".bz2", ".xz", ".7z"), "unpack it first"),
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "save it as .xlsx"),
}
_HEAD = 4_000
# As data is when it has been pasted from a chat or a README.
_FENCED = re.compile(rf"{BOM}?```\w*(\r?\n.*\n)```\s*", re.DOTALL)


def read_path(source: Path, reading: Reading) -> Iterator[Loaded]:
    given, ending = reading.options.format, source.suffix.lower()
    if source.is_dir():
        yield from _read_folder(source, list_files(source), reading)
    elif ending in SUFFIXES and given in (None, "brat"):
        yield from _read_texts(source, list_files(source), reading)
    elif given == "brat":
        raise AnnotatorError(f"Cannot read {source} as plain text or brat: give a .txt file.")
    elif name := given or _FORMAT_OF.get(ending):
        yield from _read_file(source, name, reading)
    else:
        advice = f"give a .txt file, or say which format it has ({', '.join(list(ENDINGS)[1:])})"
        raise AnnotatorError(f"Cannot read {source}: {_ADVICE.get(ending, advice)}.")


def _read_folder(folder: Path, listing: Listing, reading: Reading) -> Iterator[Loaded]:
    """Its texts. A table that lies beside texts is about them, so it is read only without any."""
    given = reading.options.format
    if given == "brat" or (given is None and listing.has_texts):
        others = listing.others
        yield from _read_texts(folder, listing, reading)
    else:
        wanted = ENDINGS[given] if given else tuple(_FORMAT_OF)
        files = [
            path
            for path in listing.others
            if path.suffix.lower() in wanted and not _is_table_export(path, reading)
        ]
        if given in _TEXT_READERS and not files:
            files = [Path(own[".txt"]) for own in listing.documents if ".txt" in own]
        if not files:
            told = " ".join(passed_over(folder, listing.others))
            if any(_is_table_export(path, reading) for path in listing.others):
                told = "Exported tables are read only by name, and as texts; jsonl holds it all."
            raise AnnotatorError(
                f"Found no .txt file, or other to read, in {folder}. {told}".strip()
            )
        others = sorted({*listing.others} - {*files})
        for path in files:
            yield from _read_file(path, given or _FORMAT_OF[path.suffix.lower()], reading)
    reading.notes += passed_over(folder, others)


def _read_texts(source: Path, listing: Listing, reading: Reading) -> Iterator[Loaded]:
    brat, is_alone = BratReader(source, reading), not source.is_dir()
    if not any(".txt" in files for files in listing.documents):
        raise AnnotatorError(f"Found no .txt file for {source}.")
    for files in listing.documents:
        if ".txt" not in files:
            reading.notes += [f"{path}: left out, as it has no .txt" for path in files.values()]
            continue
        text = reading.text_of(files[".txt"])
        name = _told_by_content(text, reading.options, is_alone) if len(files) == 1 else None
        if name is None or brat.is_exported(files):
            yield brat.document(files, text)
            continue
        try:
            yield from _read_file(Path(files[".txt"]), name, reading, text)
        except AnnotatorError as error:
            told = f"It was taken for {name}; format='text' (--format text) reads it as it is."
            raise AnnotatorError(f"{error} {told}") from error
    reading.declared = reading.declared.merged(brat.schema())


def _told_by_content(text: str, options: ReadOptions, is_alone: bool) -> str | None:
    """PubMed, PubTator and CoNLL come as `.txt`; one named by itself may also hold records."""
    head = text[:_HEAD]
    if options.format is not None:
        return None
    if pubmed.MEDLINE_START.match(head):
        return "medline"
    if pubmed.PUBTATOR_START.match(head):
        return "pubtator"
    if conll.looks_like_conll(head):
        return "conll"
    if is_alone and head.lstrip(f"{BOM} \r\n").startswith('{"'):
        return "json"
    return "csv" if is_alone and delimited.looks_like_table(head, options) else None


def _documents(path: Path, name: str, reading: Reading, text: str | None) -> Iterator[Loaded]:
    # The libraries for Excel and spaCy are slow to import.
    if name == "xlsx":
        from annotator_widget.formats.readers.sheets import read_workbook

        return read_workbook(path, reading)
    if name == "spacy":
        from annotator_widget.formats.readers.spacy_docs import read_doc_bin

        return read_doc_bin(path, reading)
    if name == "parquet":
        return read_parquet(path, reading)
    text = reading.text_of(path) if text is None else text
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    if name == "csv" and not reading.options.format and conll.looks_like_conll(text[:_HEAD]):
        name = "conll" if path.suffix.lower() != ".csv" else name
    return _TEXT_READERS[name](path, text, reading)


def _read_file(
    path: Path, name: str, reading: Reading, text: str | None = None
) -> Iterator[Loaded]:
    full_path, count = str(path.resolve()), 0
    require_storable(full_path, f"The file name {full_path!r}")
    export = _export_of(path, reading)
    is_unchanged = export is not None and export[2]
    for count, loaded in enumerate(_documents(path, name, reading, text), 1):
        # Only annotated documents are ever told apart by their files.
        if loaded.document.annotations:
            loaded.path = f"{full_path}#{loaded.document.name}"
        loaded.folder = path.stem
        if export and reading.options.annotations:
            loaded = _as_exported(loaded, count - 1, *export[:2], is_unchanged)
        yield loaded
    if export:
        reading.declared = reading.declared.merged(export[0].schema)
    if not count:
        reading.notes.append(f"{path}: found no text in it")
    reading.end_source(path)


def _export_of(path: Path, reading: Reading) -> tuple[Manifest, Dataset, bool] | None:
    """If an export wrote the file: what it says of it, and whether the file is as written."""
    found = reading.manifest_for(str(path.parent), path.name)
    if found is None or found[1] not in found[0].datasets:
        return None
    manifest, key = found
    return manifest, manifest.datasets[key], file_checksum(path) in manifest.checksums.get(key, ())


def _is_table_export(path: Path, reading: Reading) -> bool:
    export = _export_of(path, reading)
    return export is not None and export[1].format in _TABLE_EXPORTS


def _as_exported(
    loaded: Loaded, index: int, manifest: Manifest, dataset: Dataset, is_unchanged: bool
) -> Loaded:
    if is_unchanged and index < len(dataset.documents):
        name, statuses, metadata = dataset.documents[index]
        loaded.document = replace(loaded.document, name=safe_path(name), metadata=metadata)
        loaded = with_statuses(loaded, statuses)
    elif any(set(statuses) != {"done"} for _, statuses, _ in dataset.documents):
        loaded.document = loaded.document.with_status("draft")
    # Of these formats, only JSON Lines says whether it holds a document as the project has it.
    name = loaded.document.name
    if dataset.format in _TABLE_EXPORTS:
        name = str(loaded.document.metadata.get("document", name))
    source = loaded.exported or Exported("", name, is_excerpt=True)
    loaded.exported = replace(source, writer=manifest.writer)
    return loaded
