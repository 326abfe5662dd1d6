from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator_widget.corpus.splitting import LONGEST_SENTENCE, SPLITS, split_sentences
from annotator_widget.corpus.words import word_spans

texts = st.text('ab A.!?\n\r\t()"。患😀\u0301\ufeff1', max_size=60)


def sentences(text, split="sentences", keep_whole=()):
    return [text[start:end] for start, end in split_sentences(text, split, keep_whole)]


@pytest.mark.parametrize(
    "expected",
    [
        ["S. aureus (Fig. 2; Li et al. 2020) was given i.v. daily."],
        ["Dr. J. Smith saw 3.5 cases, e.g. Crohn's disease, vs. Placebo."],
        ["1. History of stroke"],
        ["She lacks vitamin D.", "Her bones are weak."],
        ["It binds DNA.", "p53 does too.", "mRNA does not."],
        ["Is it safe?", "Yes!", '"Take it."', "He did."],
        ["patient is stable.", "no fever today."],
        ["The dose was given i.v.", "The fever fell."],
        ["It was shown before.[3]", "We agree."],
        ["¿Qué es?", "El Dr. Pérez lo sabe."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert sentences(" ".join(expected)) == expected


def test_chinese_needs_no_space_between_sentences():
    assert sentences("患者头痛。服药后缓解！") == ["患者头痛。", "服药后缓解！"]


def test_each_split_treats_line_breaks_its_own_way():
    text = "One is\r\nwrapped. Two.\r\n\r\nHeading\n \nThree."
    assert sentences(text) == ["One is", "wrapped.", "Two.", "Heading", "Three."]
    assert sentences(text, "lines") == ["One is", "wrapped. Two.", "Heading", "Three."]
    assert sentences(text, "paragraphs") == ["One is\r\nwrapped.", "Two.", "Heading", "Three."]


def test_a_stretch_with_no_ending_is_cut_between_words():
    pieces = sentences("word " * 3_000)
    assert max(map(len, pieces)) <= LONGEST_SENTENCE
    assert " ".join(pieces).split() == ["word"] * 3_000


@given(texts, st.sampled_from(SPLITS), st.data())
def test_sentences_cover_the_text_in_order_and_cut_no_entity(text, split, data):
    offsets = st.integers(0, len(text))
    pairs = data.draw(st.lists(st.tuples(offsets, offsets), max_size=3))
    entities = [(start, end) for start, end in pairs if start < end]
    ranges = split_sentences(text, split, entities)
    assert all(start < end for start, end in ranges)
    assert all(left[1] <= right[0] for left, right in pairwise(ranges))
    covered = {offset for start, end in ranges for offset in range(start, end)}
    assert all(n in covered for n, c in enumerate(text) if not c.isspace() and c != "\ufeff")
    assert all(any(a <= start and end <= b for a, b in ranges) for start, end in entities)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Anti-TNF/IL-6, 0.05", ["Anti", "-", "TNF", "/", "IL", "-", "6", ",", "0.05"]),
        ("服用Aspirin后", ["服", "用", "Aspirin", "后"]),
        ("Me\u0301nie\u0300re 👩\u200d⚕️", ["Me\u0301nie\u0300re", "👩\u200d⚕️"]),
        ("बुखार है", ["बुखार", "है"]),
    ],
)
def test_words(text, expected):
    assert [text[start:end] for start, end in word_spans(text)] == expected


@given(texts)
def test_words_hold_every_visible_character_once(text):
    assert "".join(text[start:end] for start, end in word_spans(text)) == "".join(text.split())
