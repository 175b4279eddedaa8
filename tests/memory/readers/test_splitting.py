import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.readers import Part, Reading, read
from memory.splitting import HEADING_SIZE, PASSAGE_SIZE, Excerpt, split

SENTENCE = "The depot counted its tents again that day. "


def passages(text):
    return list(split(read("notes.txt", text.encode())))


def test_a_title_stays_with_its_paragraph():
    text = "Tents\n\nThe depot has 340."
    assert passages(text) == [Excerpt(None, "", "Tents", text)]


def test_a_long_paragraph_is_cut_into_like_pieces_at_a_sentence_end():
    first, second = passages("Tents\n\n" + SENTENCE * (PASSAGE_SIZE * 5 // 3 // len(SENTENCE)))
    assert abs(len(first.text) - len(second.text)) <= 2 * len(SENTENCE)
    assert first.text.startswith("Tents\n\nThe depot")
    assert first.text.endswith("day.")
    assert second.heading == "Tents"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Tents\nThe depot has 340.", "Tents"),
        ("A count of the tents that the depot holds.\n" + SENTENCE * 9, "A count of the tents"),
        (
            "The depot counted its tents again, and then wrote to\nOkafor about the missing ones.",
            "",
        ),
        (SENTENCE * 9 + "\n\nMore.", ""),
        ("Only one line.\n", ""),
    ],
)
def test_a_first_line_is_the_title_if_it_stands_alone(text, title):
    assert passages(text)[0].heading[:20] == title


def test_a_section_heading_holds_on_later_pages_even_from_the_foot_of_one():
    parts = [Part("Intro.", 1), Part("Stock", 1, is_heading=True), Part("340 tents.", 2)]
    assert list(split(Reading("Report", parts))) == [
        Excerpt(1, "", "Report", "Intro.\n\nStock"),
        Excerpt(2, "", "Report › Stock", "340 tents."),
    ]


def test_every_passage_of_a_table_has_its_header_and_whole_rows():
    rows = [f"tent {n} | {n},50" for n in range(400)]
    found = list(split(Reading(parts=[Part("\n".join(rows), header="Item | Price")])))
    assert {each.text.split("\n")[0] for each in found} == {"Item | Price"}
    assert [row for each in found for row in each.text.split("\n")[1:]] == rows


def test_a_phrase_survives_in_text_that_has_no_sentences():
    words = [f"w{n}" for n in range(2000)]
    found = passages(" ".join(words))
    for start in range(1990):
        assert any(" ".join(words[start : start + 10]) in each.text for each in found)


@given(
    st.lists(st.tuples(st.integers(0, 900), st.sampled_from(["", "heading", "table"])), max_size=6),
    st.sampled_from([" ", ". ", "\n", "\n\n", "。"]),
)
def test_splitting_loses_no_word_and_moves_none_to_another_page(shapes, gap):
    parts = [
        Part(
            gap.join(
                f"P{n}w{word}" for word in range(min(length, 20) if kind == "heading" else length)
            ),
            page=n // 3,
            is_heading=kind == "heading",
            header="|" * (kind == "table"),
        )
        for n, (length, kind) in enumerate(shapes)
    ]
    found = list(split(Reading("T" * 400, parts)))

    def words(items, page):
        text = " ".join(item.text for item in items if item.page == page)
        return set(text.translate(str.maketrans(".。|", "   ")).split())

    assert all(words(found, page) == words(parts, page) for page in (0, 1))
    assert all(0 < len(each.text) <= 2 * PASSAGE_SIZE for each in found)
    assert all(len(each.heading) <= HEADING_SIZE for each in found)
