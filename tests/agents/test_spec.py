import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.spec import MAX_BYTES, parse_spec
from projects.errors import Refusal

SHORT_FORM = """\
name: tin-desk
goal: Explain last month's move in tin, with sources.
agents:
  - id: lead
    kind: ORCHESTRATOR
    rolePrompt: You run the desk.
  - id: market_analyst
    kind: WORKER
    tools: [web_search, kg_query]
"""
DOUBLING = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}]}}\n" for n in range(1, 40)
)


def test_the_short_form_loads_with_defaults_filled_in():
    lead, analyst = parse_spec(SHORT_FORM).agents
    assert (lead.kind, lead.role_prompt) == ("ORCHESTRATOR", "You run the desk.")
    assert analyst.tools == ["web_search", "kg_query"]
    assert analyst.role_prompt.startswith("You are Market analyst.")
    assert parse_spec("name:\nagents: [{id: clerk}]").team_name == "clerk"


def test_a_spec_saved_on_windows_reads_the_same():
    assert parse_spec("\ufeff" + SHORT_FORM.replace("\n", "\r\n")) == parse_spec(SHORT_FORM)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (SHORT_FORM.replace("rolePrompt", "rolePromt"), "Line 6: agents.0.rolePromt"),
        (SHORT_FORM.replace("WORKER", "BOSS"), "Line 8: .*'ORCHESTRATOR' or 'WORKER'"),
        (SHORT_FORM.replace("    tools", "\ttools"), "Line 9: this is not valid YAML"),
        ("name: a\nagents: []", "Line 2: agents"),
        ('agents: [{id: a, rolePrompt: "\\0"}]', "NUL"),
        ('agents: [{id: a, rolePrompt: "\\ud800"}]', "Line 1"),
        ("goal: 2027-13-01", "not valid YAML"),
        ("goal: !!python/name:os.system", "not valid YAML"),
        ('name: "\\UFFFFFFFF"', "not valid YAML"),
        ("goal: 0x" + "f" * 9000, "Line 1: goal"),
        ("just words", "a spec is a mapping"),
        ("[" * 5000, "nested"),
        (DOUBLING, "aliases"),
        ("#" * (MAX_BYTES + 1), "256 KB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_refused_with_its_place(source, message):
    with pytest.raises(Refusal, match=message):
        parse_spec(source)


@given(
    st.integers(0, len(SHORT_FORM)), st.integers(0, 9), st.text("&*!:-[]{}\"'\n #<1a", max_size=8)
)
def test_a_mangled_spec_loads_or_is_refused_and_never_crashes(at, cut, inserted):
    with contextlib.suppress(Refusal):
        assert parse_spec(SHORT_FORM[:at] + inserted + SHORT_FORM[at + cut :]).agents
