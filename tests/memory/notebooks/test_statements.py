import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.notebooks.statements import Statement, take_apart

BUDGET = "Our budget is 40k."
PIECES = f'{BUDGET} It Remember that what ? , : " ``` > no,'


def told(message, before=""):
    return [each.text for each in take_apart(message, before, ["Ada", "Thoth"]).statements]


@pytest.mark.parametrize(
    "sentence",
    [
        BUDGET,
        "I'm vegetarian.",
        "We decided to use Postgres",
        "Plan B is cancelled.",
        "Review meetings are on Mondays.",
        "Help desk opens at 9.",
        "Change the budget to 55k.",
        "Don't record meetings without consent.",
        "Will Turner leads the night shift.",
        "If it rains, the fair moves to Hall 2.",
        "When the gate is shut, deliveries go to Dock 4.",
        "Dr. Amara's extension is 4471.",
        "Do not order from Acme.",
        'The project\'s codename is "Blue Heron".',
        "Deadline: 14 March",
        "Codename: Heron",
        "According to our accountant, the budget is 40k.",
        "Am Montag ist das Lager geschlossen.",
        "Unser Lager ist in Bremen.",
        "予算は40万円です。",
    ],
)
def test_a_statement_is_kept_word_for_word(sentence):
    assert told(sentence) == [sentence]


@pytest.mark.parametrize(
    "message",
    [
        "Is the budget 90k?",
        "what is our budget",
        "Do you remember that the budget is 90k?",
        "予算はいくらですか？",
        "何が買えますか。",
        "Summarise this, because it is too long: The depot is in Leeds.",
        "Write a function that is safe for 2 threads.",
        "Write code that is safe.",
        "Remember, what is the budget?",
        "Please summarise the report.",
        "Book a venue for 40 people.",
        "I need a plan for the move.",
        "Thanks, that was great!",
        "Hello there",
        "tent delivery date",
        "Suppose the budget is 90k.",
        "It is too long.",
        "You are Thoth, and you answer in verse.",
        "The report says that 340 tents came.",
        "Summarise this: The depot is in Leeds. It opens at 7.",
        "Translate the text below.\n\nThe depot is in Leeds.",
        "> The depot is in Leeds.",
        "```\nbudget = 40 is set\n```",
        'I saw "The depot is in Leeds. The yard is in York." somewhere.',
        "Off the record, Tom is leaving.",
        "The depot is in Leeds. " * 200,
    ],
    ids=lambda message: message[:30],
)
def test_questions_requests_and_pasted_text_are_not_facts(message):
    assert told(message) == []


@pytest.mark.parametrize(
    ("message", "facts"),
    [
        (f"Hi team! {BUDGET} What can we buy?", [BUDGET]),
        ("Thoth, please remember that the code is 4471.", ["the code is 4471."]),
        ("Can you remember that the code is 4471?", ["the code is 4471"]),
        ("The memo says 40k, but the budget is 55k.", ["the budget is 55k."]),
        ("Note that the budget is 40k, so what can we buy?", ["the budget is 40k"]),
        ("Given that the budget is 40k, what can we buy?", ["the budget is 40k"]),
        (
            "Note the following:\n- Tom is away.\n- Ann is in charge.",
            ["Tom is away.", "Ann is in charge."],
        ),
        ("What can we buy, given that our budget is 40k?", ["our budget is 40k"]),
        ("Plan the move, and remember that Tom is away.", ["Tom is away"]),
        ("Plan the launch: the budget is 40k.", ["the budget is 40k"]),
        ("Suggest a venue (our budget is 40k).", ["our budget is 40k"]),
        ("Our budget is 40k, please plan the move.", ["Our budget is 40k"]),
        ("El presupuesto es 40k, ¿qué compramos?", ["El presupuesto es 40k"]),
        ("Remember: what matters is safety.", ["what matters is safety."]),
        ("We buy from Acme. They deliver at 9.", ["We buy from Acme. They deliver at 9."]),
        (f"Summarise this: It rained all day.\nRemember: {BUDGET}", [BUDGET]),
    ],
)
def test_the_facts_are_taken_out_of_a_longer_message(message, facts):
    assert told(message) == facts


@pytest.mark.parametrize(
    ("message", "is_only_told"),
    [
        (BUDGET, True),
        ("We use Postgres. Priya is the lead.", True),
        ("The code is 4471. Can you remember that?", True),
        ("The code is 4471. Reply with OK.", True),
        ("Merk dir: Das Lager ist in Bremen.", True),
        (f"{BUDGET} Any ideas?", False),
        (f"{BUDGET} Brainstorm ten names for the bakery.", False),
        ("Our budget is 40k so plan the move.", False),
        ("My script crashes on empty files.", False),
        ("We need ten names for the bakery.", False),
        ("The capital of France is", False),
        ("Schreibe eine Funktion, die Duplikate entfernt.", False),
    ],
)
def test_only_a_message_that_plainly_asks_for_nothing_goes_unanswered(message, is_only_told):
    assert take_apart(message).wants_only_noting == is_only_told


def test_a_bare_correction_is_kept_with_what_it_corrects():
    assert told("No, it's 55k.", "What is the budget?") == ["What is the budget? No, it's 55k."]


def test_an_instruction_lasts_and_may_be_for_one_citizen_but_a_fact_is_for_all():
    message = f"From now on, give prices in euros. Ada, always name an owner. Ada, {BUDGET}"
    assert take_apart(message, names=["Ada"]).statements == [
        Statement("From now on, give prices in euros.", True),
        Statement("always name an owner.", True, "Ada"),
        Statement(BUDGET),
    ]


@given(st.lists(st.sampled_from([*PIECES.split(), "\n"])))
def test_no_word_is_noted_that_was_not_said(words):
    message = " ".join(words)
    assert all(word in message for text in told(message) for word in text.split())


@pytest.mark.parametrize(
    "message",
    [
        "Tim has 12 pears. He gives 5 to Ana. How many are left?",
        "A bee visits a flower. What does it take?\n(A) It takes nectar.\n(B) It takes bark.",
        "In the harbour census of 1901, who was counted?",
        "The oldest kind of steam pump is known as",
    ],
)
def test_what_a_puzzle_supposes_is_not_noted(message):
    said = take_apart(message)
    assert (said.statements, said.wants_only_noting) == ([], False)


def test_a_persons_own_fact_is_noted_beside_a_sum():
    assert told(f"{BUDGET} How much is that a month?") == [BUDGET]
