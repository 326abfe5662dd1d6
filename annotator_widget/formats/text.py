"""Turning a file into text, with its line ends and byte order mark left in place."""

from __future__ import annotations

import codecs
from pathlib import Path
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from annotator_widget.corpus.errors import AnnotatorError

LARGEST_FILE = 500 * 2**20
BOM = "\ufeff"
# The decoder takes an empty result for a failure.
_EMPTY_FILES = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# What Windows saves "ANSI" text in, where that is not Windows-1252.
_CODE_PAGES = {
    "cp1250": "cs hr hu pl ro sk sl sq",
    "cp1251": "be bg mk ru sr uk",
    "cp1253": "el",
    "cp1254": "az tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp874": "th",
    "cp932": "ja",
    "cp949": "ko",
    "gb18030": "zh",
}
_CODE_PAGE_OF = {code: page for page, codes in _CODE_PAGES.items() for code in codes.split()}


class Decoded(NamedTuple):
    text: str
    # None when the file was UTF-8, so that encoding the text gives its bytes back.
    transcoded_from: str | None


def read_text(path: Path, language: str = "en") -> Decoded:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise AnnotatorError(f"{path} is over {LARGEST_FILE >> 20} MB. Split it first.")
        data = path.read_bytes()
    except OSError as error:
        raise AnnotatorError(f"Cannot read {path}: {error.strerror}.") from error
    if data in _EMPTY_FILES:
        return Decoded(BOM * (data == codecs.BOM_UTF8), None)
    decoded = UnicodeDammit(data, user_encodings=["utf-8", _CODE_PAGE_OF.get(language, "cp1252")])
    text = decoded.unicode_markup or ""
    if "\0" in text or decoded.contains_replacement_characters:
        line = text.count("\n", 0, text.find("\0" if "\0" in text else "\ufffd")) + 1
        raise AnnotatorError(f"{path}, line {line}: binary data, not text. Save it as UTF-8.")
    if decoded.original_encoding != "utf-8":
        return Decoded(text, decoded.original_encoding)
    # brat counts the mark as a character.
    return Decoded(BOM * data.startswith(codecs.BOM_UTF8) + text, None)
