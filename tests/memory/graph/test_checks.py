"""What a sentence bears out, whatever a model says of it."""

import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.graph import dates, sentences
from memory.graph.checks import Text
from memory.graph.prompt import Proposal, proposals_in
from nexus.engines.base import Completion
from projects.errors import Refusal

CHIEF = ("Acme", "chief executive", "Tom Berg")
SEAT = ("Acme", "based in", "Oslo")


def claims(text, fact, date=""):
    """The proposal quotes the last sentence."""
    passage = Text(text, date=date)
    return passage.bear_out(Proposal(passage.sentences[-1], *fact))


def triples(text, fact):
    return [(claim.subject, claim.relation, claim.object) for claim in claims(text, fact)]


@pytest.mark.parametrize(
    "text",
    [
        "Tom Berg is CEO of Acme.",
        "Tom Berg is the Chief Executive Officer of Acme.",
        "Tom Berg is Acme's chief executive.",
        "Acme’s chief executive is Tom Berg.",
        "The CEO of Acme is Tom Berg.",
        "Acme appointed Tom Berg as chief.",
        "Acme has named Tom Berg its new CEO.",
        "Acme, a maker of pumps, today appointed Tom Berg as its chief executive, replacing Ana.",
        "Acme announced that Tom Berg is its new chief executive.",
        "Acme announced a new CEO, Tom Berg.",
        "Acme's new CEO is Tom Berg.",
        "Tom Berg succeeds Ana Ruiz as CEO of Acme.",
        "Tom Berg, 54, has been appointed chief executive of Acme.",
        "The board of Acme has appointed Tom Berg as chief executive.",
        "Tom Berg joined Acme as CEO.",
        "Acme CEO Tom Berg said that sales rose.",
        '"Sales rose," said Tom Berg, the CEO of Acme.',
        "Acme is based in Oslo and is led by CEO Tom Berg.",
        "Acme makes pumps. Its chief executive is Tom Berg.",
        "Acme makes pumps, and its CEO is Tom Berg.",
        "Acme's board has chosen Tom Berg to succeed Ana Ruiz as chief executive.",
        "Acme has appointed Tom Berg to the role of CEO following a search.",
        "Acme has appointed former Zed executive Tom Berg as its CEO.",
        "Acme named Tom Berg CEO, succeeding Ana Ruiz, who plans to retire.",
        "Acme announced that its new CEO is Tom Berg.",
        "Ana Ruiz was succeeded by Tom Berg as CEO of Acme in 2024.",
        "Tom Berg, who was previously CFO, has taken over from Ana Ruiz as Acme's CEO.",
        "Tom Berg assumed the role of Group CEO at Acme in March.",
        "Acme (NYSE: ACM) announced that its Board of Directors has named Tom Berg CEO.",
        "Acme, founded in 2011, confirmed Tom Berg as CEO.",
        "Tom Berg leads Acme as chief executive.",
        "As CEO of Acme, Tom Berg oversees 400 staff.",
        "Acme is run by Tom Berg, its CEO.",
        "Acme makes pumps. The CEO is Tom Berg.",
        "Acme makes pumps. Tom Berg is the company's CEO.",
        "Acme has news. Tom Berg replaces Ana Ruiz as chief executive.",
        "# News\nTom Berg is the chief executive of\nAcme.",
    ],
)
def test_every_wording_and_direction_gives_the_same_fact(text):
    assert triples(text, ("Acme", "led by", "Tom Berg")) == [CHIEF]
    assert triples(text, ("Tom Berg", "is CEO of", "Acme")) == [CHIEF]


@pytest.mark.parametrize(
    "text",
    [
        "Tom Berg is not the CEO of Acme.",
        "Tom Berg may become CEO of Acme.",
        "Tom Berg will become CEO of Acme.",
        "Ana hopes Tom Berg becomes CEO of Acme.",
        "Tom Berg, the CEO of Acme, died in March.",
        "Is Tom Berg the CEO of Acme?",
        "Reports that Tom Berg is CEO of Acme are false.",
        "Tom Berg was CEO of Acme.",
        "Tom Berg is the former CEO of Acme.",
        "Ana met former Acme CEO Tom Berg.",
        "Ana Ruiz, CEO of Acme, Tom Berg and Zoe Lind spoke.",
        "Tom Berg is deputy CEO of Acme.",
        "Tom Berg is CEO of Acme Labs.",
        "Tom Berg is CEO of Acme's largest supplier.",
        "Acme appointed Tom Berg as CEO of Zed.",
        "Acme appointed Tom Berg as chief scientist.",
        "Ana Ruiz succeeds Tom Berg as CEO of Acme.",
        "Acme's CEO met Tom Berg.",
        "The sister of Tom Berg is CEO of Acme.",
        "A unit of Acme appointed Tom Berg as CEO.",
        "Acme appointed Tom Berg as CEO after the 2008 crash.",
        "Zed competes with Acme. Its CEO is Tom Berg.",
        "Acme bought Zed. Its CEO is Tom Berg.",
        "Acme makes pumps. Zed appointed Tom Berg as its CEO.",
        "Acme makes pumps. Tom Berg joined Zed and became its CEO.",
        "Acme makes pumps. Tom Berg is deputy CEO.",
        "Tom Berg is CEO of Acme for Asia.",
        "Tom Berg was named CEO of Acme in 2010 and resigned in 2015.",
        "Ana Ruiz is CEO of Acme.",
    ],
)
def test_a_chief_whom_the_text_does_not_bear_out_is_dropped(text):
    assert triples(text, CHIEF) == []


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("Acme is headquartered in Oslo, Norway.", True),
        ("Acme is a Norwegian maker of pumps based in Oslo.", True),
        ("Acme's head office is in Oslo.", True),
        ("Oslo-based Acme makes pumps.", True),
        ("Acme moved its headquarters from Bergen to Oslo.", True),
        ("Ana Ruiz is CEO of Acme. The company is based in Oslo.", True),
        ("Headquartered in Oslo, Acme makes pumps.", True),
        ("Acme is located in Oslo.", True),
        ("Acme moved from Bergen to Oslo in 2022.", True),
        ("Acme's head office has moved to Oslo.", True),
        ("Acme is an Oslo-based maker of pumps.", True),
        ("Acme is a robotics company with headquarters in Oslo.", True),
        ("Acme said that it has moved its main office to Oslo.", True),
        ("Acme makes pumps. The headquarters are in Oslo.", True),
        ("Acme is a supplier to hospitals based in Oslo.", False),
        ("Acme is a company with a team based in Oslo.", False),
        ("Acme moved its head office to Oslo in 2001 and to Bergen in 2010.", False),
        ("Acme moved its headquarters from Oslo to Bergen.", False),
        ("Acme is a subsidiary of Zed based in Oslo.", False),
        ("Acme bought Zed, which is based in Oslo.", False),
        ("Acme was based in Oslo.", False),
        ("Acme was an airline based in Oslo.", False),
        ("Acme is a team originally based in Oslo, in 1967.", False),
        ("Acme appointed Tom Berg as CEO. He is based in Oslo.", False),
    ],
)
def test_a_seat(text, holds):
    assert triples(text, SEAT) == [SEAT] * holds


@pytest.mark.parametrize(
    ("text", "proposed", "kept"),
    [
        ("Acme makes the Heron pump.", ("Acme", "makes", "Heron pump"), "makes"),
        ("Acme's main product is the Heron.", ("Acme", "main product", "Heron"), "main product"),
        ("Acme was acquired by Zed.", ("Acme", "acquired", "Zed"), "acquired by"),
        ("Dune is a film. The film stars Al Bo and Cy Do.", ("Dune", "stars", "Cy Do"), "stars"),
        ("Ana Ruiz said Acme is growing.", ("Ana Ruiz", "said", "Acme"), None),
        ("Zed acquired Acme.", ("Acme", "acquired", "Zed"), None),
        ("Acme acquired Zed's factory.", ("Acme", "acquired", "Zed"), None),
        ("Acme makes the Heron pump.", ("Acme", "recalled", "Heron pump"), "makes"),
        ("Acme's top product is the Heron.", ("Acme", "has_product", "Heron"), "top product"),
        ("Acme designs and sells the Heron.", ("Acme", "designs", "Heron"), "designs and sells"),
        ("Zed Mills' product is the Heron.", ("Zed Mills", "product", "Heron"), "product"),
        ("Acme is in Oslo, makes the Heron, and grows.", ("Acme", "makes", "Heron"), "makes"),
        ("Tom Berg moved to Oslo.", ("Tom Berg", "moved to", "Oslo"), "moved to"),
        ("Acme makes rockets.", ("Acme", "product", "rockets"), "makes"),
        ("Acme's rival makes the Heron.", ("Acme", "makes", "Heron"), None),
        ("Acme Mills earned £48 million.", ("Acme Mills", "earned", "£48"), None),
        ("Revenue reached £48 million.", ("Revenue", "reached", "£48 million"), None),
        ("Acme hired Tom Berg. Berg worked at Zed.", ("Acme", "worked at", "Zed"), None),
    ],
)
def test_any_other_relation_must_lead_from_subject_to_object_in_the_text(text, proposed, kept):
    assert triples(text, proposed) == ([(proposed[0], kept, proposed[2])] if kept else [])


def test_an_object_is_the_whole_of_its_phrase():
    found = triples("Acme bought the Zed paper mill in May.", ("Acme", "bought", "Zed"))
    assert found == [("Acme", "bought", "Zed paper mill")]


def test_a_list_of_names_is_a_fact_for_each():
    cast = "Al Bo (2001), Cy Do and Ed Fo"
    found = triples(f"Dune stars {cast}.", ("Dune", "stars", cast))
    assert [name for *_, name in found] == ["Al Bo", "Cy Do", "Ed Fo"]


def test_a_surname_becomes_the_whole_name_but_a_heading_is_no_name():
    text = "Acme hired Tom Berg. Berg studied at Lund."
    assert triples(text, ("Berg", "studied at", "Lund")) == [("Tom Berg", "studied at", "Lund")]
    text = "About Acme\n\nAcme is based in Oslo."
    assert triples(text, SEAT) == [SEAT]
    assert triples(text, ("About Acme", "based in", "Oslo")) == []


def test_a_quote_that_is_not_in_the_passage_drops_a_true_fact():
    text = Text("Tom Berg is CEO of Acme.")
    assert text.bear_out(Proposal("Tom Berg is  CEO of Acme", *CHIEF))
    assert not text.bear_out(Proposal("Tom Berg is CEO of Acme. He is great.", *CHIEF))
    assert not text.bear_out(Proposal("", *CHIEF))


@pytest.mark.parametrize(
    ("text", "fact", "since", "until"),
    [
        ("Tom Berg is CEO of Acme.", CHIEF, "2025-01-09", ""),
        ("Tom Berg has been CEO of Acme since 2019.", CHIEF, "2019", ""),
        ("Since March 2019, Tom Berg has been CEO of Acme.", CHIEF, "2019-03", ""),
        ("On 3 March 2024, Acme appointed Tom Berg as CEO.", CHIEF, "2024-03-03", ""),
        ("Acme said on May 3, 2024 that Tom Berg is its new CEO.", CHIEF, "2024-05-03", ""),
        (
            "On 3 March 2024 Acme named Tom Berg CEO, replacing Ana, effective 1 June 2024.",
            *(CHIEF, "2024-06-01", ""),
        ),
        ("Tom Berg will become CEO of Acme on 2030-01-01.", CHIEF, "2030-01-01", ""),
        ("Tom Berg was CEO of Acme from 2010 to 2015.", CHIEF, "2010", "2015"),
        ("Tom Berg stepped down as CEO of Acme in May 2020.", CHIEF, "", "2020-05"),
        ("Tom Berg has resigned as CEO of Acme.", CHIEF, "", "2025-01-09"),
        ("Tom Berg is no longer the CEO of Acme.", CHIEF, "", "2025-01-09"),
        ("Acme CEO Tom Berg has resigned.", CHIEF, "", "2025-01-09"),
        ("OSLO, 4 March 2024 — Acme has appointed Tom Berg as CEO.", CHIEF, "2024-03-04", ""),
        ("Acme has news. Tom Berg was named CEO on 1 June 2024.", CHIEF, "2024-06-01", ""),
        ("Acme was founded in 1990 and is based in Oslo.", SEAT, "2025-01-09", ""),
        ("Acme, founded in 1990, is based in Oslo.", SEAT, "2025-01-09", ""),
        ("Founded in 1990, Acme is based in Oslo.", SEAT, "2025-01-09", ""),
    ],
)
def test_a_fact_takes_the_date_of_its_own_clause_or_else_the_documents(text, fact, since, until):
    (claim,) = claims(text, fact, date="2025-01-09")
    assert (claim.since, claim.until) == (since, until)


@pytest.mark.parametrize(
    ("opening", "date"),
    [
        ("From: Ana\nDate: Mon, 4 Mar 2024 10:00:00 +0100\n\nHello", "2024-03-04"),
        ("Press release\n\nMarch 4, 2024\n\nAcme grows.", "2024-03-04"),
        ("OSLO, 4 March 2024 — Acme grows.", "2024-03-04"),
        ("Company profile (January 2023)\nAcme grows.", "2023-01"),
        ("**Last updated:** 25/03/2024", "2024-03-25"),
        ("Date: 3/4/2024", "2024"),
        ("Date: 31 February 2024", ""),
        ("Acme was founded on 4 March 1990.", ""),
        ("Acme is a bank. As of June 2016, it had 40 branches.", ""),
        ("Ana Ruiz (4 March 1950 – 2 May 2020) was a chemist.", ""),
        ("4 March 1990: founded.\n5 May 2001: listed.", ""),
    ],
)
def test_a_documents_own_date(opening, date):
    assert dates.of_document("news.txt", opening) == date


@given(st.dates(date(1000, 1, 1), date(2199, 12, 31)))
def test_a_date_survives_being_spoken(day):
    for period in (day.isoformat()[:length] for length in (4, 7, 10)):
        assert dates.parse(dates.spoken(period)) == period


PIECES = 'Acme Tom Berg is CEO of the in 2020 , . ( ) " * | - \\'
WORDS = st.sampled_from([*PIECES.split(), "\n"])
PHRASES = st.lists(WORDS | st.text(max_size=3), max_size=12).map(" ".join)


@given(PHRASES, PHRASES, PHRASES, PHRASES)
def test_whatever_is_kept_quotes_the_passage(text, subject, relation, target):
    passage = Text(f"{text} {subject} {relation} {target}.")
    whole = sentences.flowing(f"{text} {subject} {relation} {target}.")
    for sentence in passage.sentences:
        for claim in passage.bear_out(Proposal(sentence, subject, relation, target)):
            assert claim.quote in whole


FACT = dict(zip(Proposal._fields, ("Tom Berg is CEO of Acme.", *CHIEF), strict=True))


@pytest.mark.parametrize(
    "reply",
    [
        json.dumps([FACT]),
        f"Here you are:\n```json\n{json.dumps({'facts': [FACT, FACT]})}\n```",
        json.dumps({"facts": [7, FACT | {"subject": ["Acme"]}, FACT]}),
    ],
)
def test_whole_facts_are_taken_from_an_untidy_reply(reply):
    assert proposals_in(Completion(reply, None)) == [Proposal(**FACT)]


@pytest.mark.parametrize("reply", ["Sorry.", '{"facts": "none"}', '{"facts": [1]}', "[" * 5000])
def test_a_reply_with_no_list_of_facts_is_refused(reply):
    with pytest.raises(Refusal):
        proposals_in(Completion(reply, None))
