import pytest

from agents.verification.syntax import syntax_error

PROGRAMS = {
    "python": "def add(a, b):\n    return (a + b)",
    "": "def add(a, b):\n    return (a + b)",
    "json": '{"a":\n [1, 2]}',
    "yaml": "a:\n  b: [1, 2]",
    "toml": "[a]\nb = [1, 2]",
    "js": "const a = [...b];\nfunction f() { return a }",
    "ts": "let a: number;\nfunction f(): void { a++ }",
    "java": "class A {\n void f() { g(); } }",
    "go": "package a\nfunc f() { g() }",
    "rust": "use a::b;\nfn f() { g(); }",
    "c": "#include <stdio.h>\nint main() { return 0; }",
    "c++": "namespace a {\nint f() { return 0; } }",
    "csharp": "class A {\n void F() { G(); } }",
}


@pytest.mark.parametrize(("language", "code"), PROGRAMS.items())
def test_a_missing_bracket_is_found(language, code):
    assert syntax_error(f"Here:\n```{language}\n{code}\n```") == ""
    assert "does not parse at line" in syntax_error(f"Here:\n```{language}\n{code[:-1]}\n```")


@pytest.mark.parametrize(
    "block",
    ["```python\n>>> f(\n```", '```json\n{"a": ...}\n```', "```text\n(((\n```", "```python\nf("],
)
def test_what_is_no_whole_program_is_left_alone(block):
    assert syntax_error(block) == ""


def test_code_is_never_run(tmp_path):
    trace = tmp_path / "ran"
    assert syntax_error(f"```python\nopen({str(trace)!r}, 'w')\n```") == ""
    assert not trace.exists()
