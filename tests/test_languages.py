"""Each language's tokens and statements, and the Java that its grammar alone would misread."""

import subprocess
import sys
import textwrap
from typing import get_args

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import java
from codevecs.config.study import NamedCorpus
from codevecs.datasets.dataset import Dataset
from codevecs.datasets.view import encode
from codevecs.datasets.views.bag import Bag
from codevecs.datasets.views.statements import Statements, split_statements
from codevecs.datasets.views.tokens import Tokens
from codevecs.datasets.views.traversal import Traversal
from codevecs.errors import InputError
from codevecs.languages.grammars import JAVA_MEMBER, grammar
from codevecs.languages.members import methods
from codevecs.languages.registry import LanguageName, language_named
from codevecs.languages.tree import MAX_NESTED_METHODS, parse
from plain import context as plain_java
from plain import python as plain_python

LANGUAGES = get_args(LanguageName)
PROGRAMS = {
    "java": 'int half(int total) { /* remark */ if (total > 1) say("words"); return total / 2; }',
    "c": 'int half(int total) { /* remark */ if (total > 1) say("words"); return total / 2; }',
    "cpp": 'auto half(int total) -> int { /* remark */ if (total > 1) say(R"(words)"); return total / 2; }',
    "python": 'def half(total):\n    "remark"\n    if total > 1: say("words")  # remark\n    return total / 2\n',
}

python_expressions = st.recursive(
    st.sampled_from(["a", "größe", "None", "0x1F", "2.5", "...", "'no words'", r"b'\n' b'x'", "f'{a!r:>{b}} {{no}}'"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            ["({} @ {})", "({} not in {})", "({} is not {})", "g({}, k={})", "[{} for x in {}]", "(lambda y: {} or {})"]
        ),
        inner,
        inner,
    ),
    max_leaves=4,
)
python_programs = st.recursive(
    st.builds(
        str.format,
        st.sampled_from(["x = {}", "x += {}  # remark", "return \\\n {}", "assert {}; pass", '"""doc"""\ng({})']),
        python_expressions,
    ),
    lambda inner: st.builds(
        lambda form, *bodies: form.format(*(textwrap.indent(body, "    ") for body in bodies)),
        st.sampled_from(
            [
                "if a:\n{}\nelse:\n{}",
                "try:\n{}\nexcept E as e:\n{}",
                "@mark\nasync def f(a, *, b: int = 1):\n{}\nclass K(B):\n{}",
                "with a as b:\n{}\nwhile b:\n{}",
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=6,
)


def statements(code, language):
    return [" ".join(statement.symbols) for statement in split_statements(parse(code, language))]


@pytest.mark.parametrize("name", ["rust", "Java", ""])
def test_an_unknown_language_is_refused(name):
    with pytest.raises(InputError, match=r"is unknown\. Choose from: java, c, cpp, python"):
        parse("int x;", name)


def test_a_corpus_may_be_in_every_language():
    assert set(get_args(NamedCorpus.model_fields["language"].annotation)) == {*LANGUAGES, "text"}


def test_the_registry_loads_no_grammar():
    check = "import sys, codevecs.languages.registry; print([m for m in sys.modules if m.startswith('tree_sitter_')])"
    paths = f"import sys; sys.path = {sys.path}; "
    assert subprocess.check_output([sys.executable, "-c", paths + check], text=True) == "[]\n"


@pytest.mark.parametrize("name", LANGUAGES)
def test_a_language_names_only_kinds_that_its_grammar_has(name):
    language = language_named(name)
    named = [kinds for kinds in (getattr(language, key) for key in dir(language)) if isinstance(kinds, frozenset)]
    assert frozenset().union(*named) <= {label for _, label in grammar(name).kinds.values()}


@given(python_programs)
def test_pythons_tokens_and_statements_are_those_of_python(code):
    tree = parse(code, "python")
    assert tree.problem is None
    assert tree.words() == plain_python.tokens(code)
    kinds = [statement.symbols[0] for statement in split_statements(tree)]
    found = [kind for kind in kinds if kind.endswith(("_statement>", "function_definition>", "class_definition>"))]
    assert len(found) == plain_python.statement_count(code)


@given(python_programs, st.sampled_from(["    ", "\t"]))
def test_a_python_row_may_keep_its_indentation(code, margin):
    assert parse(textwrap.indent(code, margin), "python") == parse(code, "python")


def test_a_python_statement_is_followed_by_those_within_it():
    assert statements("if a < 1:\n    b -= 2\nelif c:\n    pass\nd()\n", "python") == [
        "<if_statement> if <comparison_operator:<> a 1",
        "<block>",
        "<expression_statement> <augmented_assignment:-=> b 2",
        "<end>",
        "<elif_clause> elif c",
        "<block>",
        "<pass_statement> pass",
        "<end>",
        "<expression_statement> <call> d",
    ]


@pytest.mark.parametrize("name", LANGUAGES)
@pytest.mark.parametrize("view", [Tokens, Bag, Traversal, Statements])
def test_every_view_sees_the_code_and_not_its_text(view, name):
    rows = pd.DataFrame({"id": ["1"], "code": PROGRAMS[name], "label": "halves it", "group": "1", "split": "train"})
    dataset = Dataset.of_programs(rows, language_named(name).for_row(PROGRAMS[name]), {})
    encoded, problems = encode(dataset, view())
    tokens = set(encoded.vocabulary["token"])
    assert problems == []
    assert {"half", "total", "say", "return", "2"} <= tokens
    assert not {"remark", "words"} & tokens


@pytest.mark.parametrize(
    ("code", "name"),
    [("\n" * 30_000 + "A() {}", JAVA_MEMBER), ("// note\n  import a.B;\nclass A {}", "java")],
    ids=["member", "file"],
)
def test_a_java_row_is_a_file_if_it_has_a_header(code, name):
    assert language_named("java").for_row(code) == name


@given(java.classes, st.randoms(), st.sampled_from(["java", JAVA_MEMBER]))
def test_any_character_of_java_may_be_a_unicode_escape(code, random, name):
    # An escape cannot follow a backslash, which would escape its own backslash.
    escaped = "".join(
        f"\\{'u' * random.randint(1, 2)}{ord(character):04x}"
        if random.random() < 0.2 and previous != "\\"
        else character
        for previous, character in zip(" " + code, code, strict=False)
    )
    assert parse(escaped, name) == parse(code, name)


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        (r"a = '\u005c''; b = 1;", ["a", "b", "1"]),
        (r'a = "\\u0022 no"; b = 1;', ["a", "b", "1"]),
        (r"a = '\u0000'; b = '\ud800';", ["a", "b"]),
        (r"// no \u000d a = \ud801\udc00;", ["a", "\U00010400"]),
        (r"// C:\users", []),
    ],
)
def test_awkward_unicode_escapes(statement, words):
    tree = parse(f"void f() {{ {statement}\n}}")
    assert (tree.words(), tree.problem) == (["void", "f", *words], None)


@pytest.mark.parametrize(
    "code", ["public Tank(int a) { this.a = a; }", "Tank() { fill(); } // end", "Tank() {} int a;"]
)
def test_a_file_may_hold_a_bare_constructor(code):
    tree = parse(code, "java")
    assert tree.problem is None
    assert [(method.name, method.is_constructor) for method in methods(tree)] == [("Tank", True)]
    assert tree.labels == parse(code, JAVA_MEMBER).labels


@pytest.mark.parametrize("name", ["java", JAVA_MEMBER])
@pytest.mark.parametrize("parameter", ["T @A ... all", "T @A...all", "final T[] @a.B(k = 1)\n@C ... all"])
def test_varargs_may_be_annotated(parameter, name):
    code = f"class Tank {{ int count(int first, {parameter}) {{ return all.length; }} }}"
    tree = parse(code, name)
    assert tree.problem is None
    assert tree.tokens() == plain_java.tokens(code)


def test_only_the_depth_of_nested_methods_is_limited():
    def nested(depth):
        return "void run() { new Task() { " * depth + "}; }" * depth

    within = parse(f"class A {{ {nested(MAX_NESTED_METHODS) * 3} }}")
    assert len(methods(within)) == 3 * MAX_NESTED_METHODS
    past = parse(f"class A {{ {nested(MAX_NESTED_METHODS + 1)} }}")
    assert (past.problem, methods(past)) == (f"skipped: methods are nested over {MAX_NESTED_METHODS} deep", [])
