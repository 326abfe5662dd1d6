import datetime
import io

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

import annotator_widget as aw
from tests.formats.samples import TABLE, read, rows
from tests.support import write_files

FIRST = 'Cough, then "fever". Café spots.'
ROWS = [("A1", FIRST, {"id": "A1", "ward": "North"}), ("A2", "NA", {"id": "A2", "ward": "South"})]
FRAME = pd.read_csv(io.StringIO(TABLE), keep_default_na=False)
SEMICOLONS = FRAME.to_csv(sep=";", index=False)
SAVED = {
    "clean.csv": TABLE,
    "UPPER.CSV": TABLE,
    "crlf.csv": TABLE.replace("\n", "\r\n"),
    "mac.csv": TABLE.replace("\n", "\r"),
    "bom.csv": TABLE.encode("utf-8-sig"),
    "ansi.csv": TABLE.encode("cp1252"),
    "semicolons.csv": SEMICOLONS,
    "hint.csv": "sep=;\n" + SEMICOLONS,
    "tabs.tsv": FRAME.to_csv(sep="\t", index=False),
    "unquoted.tsv": f"id\ttext\tward\nA1\t{FIRST}\tNorth\nA2\tNA\tSouth",
    "unicode.txt": FRAME.to_csv(sep="\t", index=False).encode("utf-16"),
    "gaps.csv": "\n" + TABLE.replace("\n", "\n,,\n\n"),
    "title.csv": "Ward notes, spring\nExported by,Ann,\n\n" + TABLE,
    "pasted.csv": f"```csv\n{TABLE}```\n",
    "spaces.csv": TABLE.replace("North", " North "),
    "joined.csv": TABLE.replace("A2,", "id,text,ward\nA2,"),
    "typed.csv": TABLE.replace("id,text,ward", "id, text, ward").replace("A1,", "A1, "),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_as_people_save_it_reads_like_a_clean_one(tmp_path, name):
    assert rows(read(tmp_path, name, SAVED[name])) == ROWS


@pytest.mark.parametrize("table", [FRAME, FRAME.set_index("id"), pa.Table.from_pandas(FRAME)])
def test_a_table_in_memory_reads_like_a_file(table):
    assert rows(aw.read(table)) == ROWS


def test_parquet_reads_like_csv(tmp_path):
    FRAME.iloc[[1, 0]].to_parquet(tmp_path / "a.parquet")
    assert rows(aw.read(tmp_path / "a.parquet")) == ROWS[::-1]


def test_a_workbook_with_a_cover_and_a_title_reads_like_csv(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this export"])
    sheet = book.create_sheet("Data")
    for row in (["Ward notes"], [], [None, *FRAME.columns], *([None, *r] for r in FRAME.values)):
        sheet.append(row)
    sheet.append([None, 3.0, "Two_x000D_\nlines.", datetime.datetime(2021, 3, 4)])
    book.save(tmp_path / "a.XLSX")
    corpus = aw.read(tmp_path / "a.XLSX")
    assert rows(corpus) == [*ROWS, ("3", "Two\r\nlines.", {"id": 3, "ward": "2021-03-04"})]
    assert "sheet 'Sheet': passed over" in corpus.notes[0]


def read_sheets(folder, sheets, **options):
    book = openpyxl.Workbook()
    for title, lines in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "Hidden" else "visible"
        for line in lines:
            sheet.append(line)
    book.save(folder / "a.xlsx")
    return aw.read(folder / "a.xlsx", **options)


@pytest.mark.parametrize(("name", "column"), [("text", None), ("Answer", "Answer")])
def test_a_codebook_is_not_taken_for_the_data(tmp_path, name, column):
    codebook = [["Variable", "Description"], ["id", "The row's number"], [name, "What they wrote"]]
    sheets = {"Codebook": codebook, "Data": [["id", name], [1, "Rest."]]}
    assert rows(read_sheets(tmp_path, sheets, column=column)) == [("1", "Rest.", {"id": 1})]


def test_hidden_sheets_and_failed_formulas_are_left_out_with_a_note(tmp_path):
    sheets = {"Hidden": [["text"], ["Old."]], "Data": [["text"], ["Rest."], ["#NAME?"]]}
    sheets["Data"] = [[*line, "ward"] for line in sheets["Data"]]
    corpus = read_sheets(tmp_path, sheets)
    assert [d.text for d in corpus.documents] == ["Rest."]
    assert [note.partition("sheet ")[2] for note in corpus.notes] == [
        "'Hidden': passed over, as it is hidden",
        "'Data', row 3: left out, as it has no 'text'",
    ]


def test_a_text_stored_as_bytes_is_a_text():
    assert aw.read(pa.table({"text": ["Café.".encode()]})).documents[0].text == "Café."
    with pytest.raises(aw.AnnotatorError, match="wrong encoding"):
        aw.read(pa.table({"text": ["Café.".encode("cp1252")]}))


def test_no_column_of_a_frame_replaces_another():
    frame = pd.DataFrame([["a", "Rest.", "Tea."]], columns=["id", "text", "text"])
    assert rows(aw.read(frame)) == [("a", "Rest.", {"id": "a", "text (2)": "Tea."})]


def test_an_open_file_is_not_read_as_a_text_a_line():
    with pytest.raises(aw.AnnotatorError, match="Give the file's path"):
        aw.read(io.StringIO(TABLE))


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('编号,文本\n1,"Cough, then fever."\n2,NA', ["Cough, then fever.", "NA"]),
        ("Nr,Befund\n1,Viel Husten\n2,Kein Fieber", ["Viel Husten", "Kein Fieber"]),
        ("kind;Befund\nnote;Er hustet seit drei Tagen.", ["Er hustet seit drei Tagen."]),
        ("title,abstract\nOn coughs,Rest cures them.", ["Rest cures them."]),
        ("text\nCough, then fever.\nRest; tea, too.", ["Cough, then fever.", "Rest; tea, too."]),
        ('id\ttext\n1\t"No," she said.\n2\t5" long', ['"No," she said.', '5" long']),
        ('id,text\n1,"Two\n\nlines."', ["Two\n\nlines."]),
        (
            "id,kind,answer\n1,praise,They explained it all to me.\n2,comment,Good service",
            ["They explained it all to me.", "Good service"],
        ),
        ("Visit,,,Drug\nid,answer,day,mg\n1,It went well.,3,20", ["It went well."]),
        ("Exported by,Ann\nid,text\n1,NA", ["NA"]),
        ('text\n"Stop," he said.\nRest.', ['"Stop," he said.', "Rest."]),
        ('id\ttext\n1\t"Stop.\n2\tRest.\n3\tIt is 5"', ['"Stop.', "Rest.", 'It is 5"']),
        ('id\ttext\n1\t"Two\nlines."\n', ["Two\nlines."]),
        ('id,text\n1,"[[1, 2]]"', ["[[1, 2]]"]),
    ],
)
def test_the_text_column_is_found_when_it_is_obvious(tmp_path, content, texts):
    assert [d.text for d in read(tmp_path, "a.csv", content).documents] == texts


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("ask,answer\nIs it bad today?,It is bad today.", "The columns are 'ask', 'answer'"),
        ("id,ward\n1,North\n2,South", "The columns are 'id', 'ward'"),
        pytest.param("a," * 30_000, "line 1 has over 20,000 cells", id="wide"),
        ("1,Cough then fever.\n2,Rest.", "line 1 does not look like a header"),
        ("The cough came back in May.\nRest.", "line 1 does not look like a header"),
        ("id,text\n1,Rest.\n2,Cough, then fever.", "line 3 has 3 cells, but the header has 2"),
        ('id,text\n1,Rest.\n2,"Cough\n3,Tea.', "line 3: a quotation mark is not closed"),
    ],
)
def test_an_ambiguous_table_is_refused_with_the_cause(tmp_path, content, told):
    with pytest.raises(aw.AnnotatorError, match=told):
        read(tmp_path, "a.csv", content)


def test_columns_can_be_named_and_joined(tmp_path):
    content = "key,Ask,answer\nk,Is it bad?,It is."
    corpus = read(tmp_path, "a.csv", content, column=["ask", "answer"], id_column="key")
    assert rows(corpus) == [("k", "Is it bad?\nIt is.", {"key": "k"})]
    with pytest.raises(aw.AnnotatorError, match=r"no column 'body'\. It has 'key', 'Ask'"):
        read(tmp_path, "a.csv", content, column="body")


def test_rows_without_text_are_counted(tmp_path):
    corpus = read(tmp_path, "a.csv", "id,text\n0,Rest.\n" + "1,\n" * 30)
    assert len(corpus.documents) == 1
    assert corpus.notes[0].endswith("a.csv, line 3: left out, as it has no 'text'")
    assert "25 more like that" in corpus.notes[-1]


def test_what_is_missing_in_a_frame_is_no_text_and_no_metadata():
    when = pd.to_datetime(["2021-03-04", None, None])
    frame = pd.DataFrame({"text": ["One.", "Two.", None], "n": [1, None, 3], "when": when})
    assert [d.metadata for d in aw.read(frame).documents] == [{"n": 1, "when": "2021-03-04"}, {}]


def test_a_note_with_tabs_in_a_folder_stays_a_text(tmp_path):
    note = "Note\tDate\nRest at home\tMonday\n"
    assert rows(aw.read(write_files(tmp_path, {"a.txt": note}))) == [("a", note, {})]


def test_a_folder_without_texts_is_read_for_its_tables(tmp_path):
    strays = {".DS_Store": b"\0", ".ipynb_checkpoints/a.csv": TABLE, "~$b.xlsx": b"\0"}
    write_files(tmp_path, {"a.csv": TABLE, "README.txt": "About.", **strays})
    assert (rows(aw.read(tmp_path)), aw.read(tmp_path).notes) == (ROWS, [])
    write_files(tmp_path, {"b.txt": "Rest."})
    assert aw.read(tmp_path).notes[0].endswith("passed over 1 .csv")
    assert rows(aw.read(tmp_path, format="csv")) == ROWS


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("a.xlsx", "as an Excel workbook"),
        ("a.parquet", "as Parquet"),
        ("a.spacy", "as a spaCy DocBin"),
        ("a.xls", "save it as .xlsx"),
        ("a.zip", "unpack it"),
    ],
)
def test_a_damaged_or_unknown_file_is_refused_by_name(tmp_path, name, told):
    with pytest.raises(aw.AnnotatorError, match=f"{name}.*{told}"):
        read(tmp_path, name, b"PK\3\4 nothing")
