import pytest

import annotator_widget as aw
from tests.formats.samples import read

OTHER_PAGES = [
    ("cp1251", "Пациент принимал аспирин."),
    ("cp1250", "Pacjent zażył aspirynę na ból głowy, którą złagodziła."),
    ("cp1250", "Příští týden přijde."),
    ("cp1254", "Hasta baş ağrısı için aspirin aldı."),
    ("cp1253", "Ο ασθενής πήρε ασπιρίνη."),
    ("gb18030", "患者服用布洛芬后头痛缓解。"),
    ("mac_roman", "A café nearby."),
]


@pytest.mark.parametrize(
    "text", ["It’s 5 µg – £3, ±2 °C, 4 m³.", "El niño tomó más.", "Größe, São João, Très à côté."]
)
def test_windows_text_in_a_western_language_needs_no_option(tmp_path, text):
    corpus = read(tmp_path, "a.txt", text.encode("cp1252"))
    assert corpus.documents[0].text == text
    assert "read as cp1252" in corpus.notes[0]


@pytest.mark.parametrize(("encoding", "text"), OTHER_PAGES)
def test_another_code_page_is_refused_until_it_is_named(tmp_path, encoding, text):
    data = f"Notes\n{text}".encode(encoding)
    with pytest.raises(aw.AnnotatorError, match=r"a\.txt, line 2: this is not UTF-8.*--encoding"):
        read(tmp_path, "a.txt", data)
    assert read(tmp_path, "a.txt", data, encoding=encoding).documents[0].text == f"Notes\n{text}"


@pytest.mark.parametrize(
    ("language", "text"), [("en", "Café."), ("ru", "Белок."), ("zh", "头痛。")]
)
def test_utf8_with_a_stray_byte_is_refused_at_that_byte(tmp_path, language, text):
    with pytest.raises(aw.AnnotatorError, match=r"a\.txt, line 3: this is not UTF-8"):
        read(tmp_path, "a.txt", text.encode() + b"\n\nIt\x92s.", language=language)


def test_western_text_is_not_read_as_cyrillic(tmp_path):
    with pytest.raises(aw.AnnotatorError, match="nor does the file read as cp1251"):
        read(tmp_path, "a.txt", "A café.".encode("cp1252"), language="ru")


def test_a_named_encoding_leaves_unicode_files_alone(tmp_path):
    assert read(tmp_path, "a.txt", "Café", encoding="windows-1251").documents[0].text == "Café"
    with pytest.raises(aw.AnnotatorError, match="Unknown encoding 'ansii'"):
        aw.read(tmp_path, encoding="ansii")
