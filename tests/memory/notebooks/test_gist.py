import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.notebooks.gist import repeats, replaces
from memory.notebooks.quotes import is_copied
from tests.support.files import DELIVERY

SAME, REPLACED, APART = (True, False), (False, True), (False, False)


@pytest.mark.parametrize(
    ("older", "newer", "relation"),
    [
        ("Our budget is 40k.", "We have a budget of 40,000", SAME),
        ("The depot opens at 7.", "our depot still opens at 7 sharp", SAME),
        ("Priya leads the project.", "The project lead is Priya.", SAME),
        ("Our budget is 40k.", "Our budget is 55k.", REPLACED),
        ("Our budget is 40k.", "Correction: the budget has gone up to 55k.", REPLACED),
        ("Our budget is 40k.", "What is the budget? No, it's 55k.", REPLACED),
        ("The launch is on Monday.", "The launch is on Tuesday.", REPLACED),
        ("The launch is on 4 May.", "The launch has moved to 9 June.", REPLACED),
        ("Our supplier is Acme.", "Our supplier is Borealis.", REPLACED),
        ("We have 20 tents.", "We have 30 tents.", REPLACED),
        ("The depot opens at 7.", "The depot opens at 8.", REPLACED),
        ("We buy tents from Acme.", "We now buy tents from Borealis Canvas.", REPLACED),
        ("We ship to Spain.", "We don't ship to Spain.", REPLACED),
        ("Always answer in French.", "Never answer in French.", REPLACED),
        ("Room 4 holds 20 people.", "Room 5 holds 30 people.", APART),
        ("Room 4 needs paint.", "Room 5 needs paint.", APART),
        ("Locker 2 belongs to Ann.", "Locker 0 belongs to Ann.", APART),
        ("Invoice 1041 is paid.", "Invoice 1042 is paid.", APART),
        ("We ship to Spain.", "We ship to Italy.", APART),
        ("Ann reports to Bob.", "Bob reports to Ann.", APART),
        ("The door is red.", "The door is blue.", APART),
        ("Our budget is 40k.", "The travel budget is 5k.", APART),
        ("Our budget is 40k.", "The travel budget is now 5k.", APART),
        ("Priya is the deputy manager.", "Priya is the manager.", APART),
        ("Priya is allergic to nuts.", "Priya is now in Berlin.", APART),
        ("Priya is allergic to nuts.", "Priya has a new laptop.", APART),
        ("Priya is allergic to nuts.", "Priya is now also allergic to sesame.", APART),
        ("Priya is our CFO.", "Priya is now in Berlin.", APART),
        ("The van has 3 seats.", "The van now costs 20k a year.", APART),
        ("The fair is in Leeds.", "The fair has moved to York.", REPLACED),
        ("Our budget is 40k euros.", "The budget is now 55k.", REPLACED),
        ("Plan A is cancelled.", "Plan B is cancelled.", APART),
    ],
)
def test_a_statement_repeats_replaces_or_leaves_another(older, newer, relation):
    assert (repeats(newer, older), replaces(newer, older)) == relation


@given(st.text())
def test_any_text_repeats_itself(text):
    assert repeats(text, text)


@given(st.integers(0, 10**9), st.integers(0, 10**9))
def test_other_figures_are_never_a_repetition(old, new):
    assert repeats(f"The fee is {new:,} euros.", f"the fee is {old} euros") == (old == new)


@pytest.mark.parametrize(
    ("statement", "copied"),
    [
        (DELIVERY, True),
        ("the depot received\n340 TENTS", True),
        ("Interesting, the depot received 340 tents and 12,500 blankets.", True),
        ("The depot received 350 tents and 12,500 blankets.", False),
        ("I see that the depot received 340 tents, which is great.", True),
        ("The depot received 340 tents and 12,500 pillows.", False),
        ("The depot is closed on 4 March.", False),
    ],
)
def test_a_copy_is_told_from_a_correction(statement, copied):
    assert is_copied(statement, [f"Report. {DELIVERY} The end."]) == copied
