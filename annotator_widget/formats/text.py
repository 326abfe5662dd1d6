"""Turning a file into text, with its line ends and byte order mark left in place."""

from __future__ import annotations

import codecs
import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from annotator_widget.corpus.errors import AnnotatorError

LARGEST_FILE = 500 * 2**20
BOM = "\ufeff"
# The decoder takes an empty result for a failure.
_EMPTY_FILES = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_MARKED = ("utf-16le", "utf-16be", "utf-32le", "utf-32be")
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
# What other code pages look like when read as this one.
_GARBLE = {
    "cp1252": r"[À-ÿ]{4}|[¡-ÿ]{6}|[a-z][ðþýŽŠŸ‚‹]|[a-z]{2}[³¹¿¾][a-z]",
    **dict.fromkeys(("cp1251", "cp1253", "cp1255", "cp874"), r"[a-z]{3}[\u0370-\u0e7f]"),
}
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_LINE = re.compile(r"[^\r\n]*+(?:\r{0,2}\n|\r)|[^\r\n]++")

# The decoder would print a warning of its own before our error.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


class Decoded(NamedTuple):
    text: str
    # None when the file was UTF-8, so that encoding the text gives its bytes back.
    transcoded_from: str | None


def read_bytes(path: Path | str) -> bytes:
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            require_size(path, os.fstat(file.fileno()).st_size)
            return file.read()
    except OSError as error:
        raise AnnotatorError(f"Cannot read {path}: {error.strerror}.") from error


def require_size(path: Path | str, size: int) -> None:
    if size > LARGEST_FILE:
        raise AnnotatorError(f"{path} is over {LARGEST_FILE >> 20} MB. Split it first.")


def read_text(path: Path | str, encoding: str | None = None, language: str = "en") -> Decoded:
    """Read Unicode, or else `encoding`, which by default is the language's Windows code page."""
    data = read_bytes(path)
    if data in _EMPTY_FILES:
        return Decoded(BOM * (data == codecs.BOM_UTF8), None)
    page = encoding or _CODE_PAGE_OF.get(language, "cp1252")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", page])
    text, found = decoded.unicode_markup or "", decoded.original_encoding
    line: int | None = None
    if "\0" in text:
        line = text.count("\n", 0, text.find("\0")) + 1
        raise AnnotatorError(f"{path}, line {line}: binary data, not text. Save it as UTF-8.")
    if found not in ("utf-8", page, *_MARKED) or decoded.contains_replacement_characters:
        line = _first_bad_line(data, "utf-8")
    elif found == page != "utf-8" and not encoding:
        line = _first_misread_line(data, text, page, language)
    if line:
        raise AnnotatorError(
            f"{path}, line {line}: this is not UTF-8, nor does the file read as {page}. Mend that "
            "line, or name the file's encoding with encoding=… (--encoding), such as cp1250."
        )
    if found != "utf-8":
        return Decoded(text, found)
    # brat counts the mark as a character.
    return Decoded(BOM * data.startswith(codecs.BOM_UTF8) + text, None)


def require_encoding(name: str) -> str:
    """Python's name for it."""
    try:
        "a".encode(name)
    except (LookupError, TypeError, ValueError) as error:
        raise AnnotatorError(f"Unknown encoding {name!r}. Give one such as cp1252.") from error
    return codecs.lookup(name).name


def lines_of(text: str) -> Iterator[str]:
    """Lines with their ends, one at a time. Unlike `splitlines`, only CR and LF end one."""
    return (line[0] for line in _LINE.finditer(text, text.startswith(BOM)))


def _first_misread_line(data: bytes, text: str, page: str, language: str) -> int | None:
    """Where text that was read in a code page is evidently not what was written."""
    unicode = data.decode(errors="replace")
    if len(_NOT_ASCII.findall(unicode)) >= 2 * unicode.count("\ufffd"):
        return unicode.count("\n", 0, unicode.find("\ufffd")) + 1
    garble = language != "is" and page in _GARBLE and re.search(_GARBLE[page], text)
    return text.count("\n", 0, garble.start()) + 1 if garble else None


def _first_bad_line(data: bytes, encoding: str) -> int:
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        return data.count(b"\n", 0, error.start) + 1
    return 1
