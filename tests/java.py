"""Random Java for property tests."""

from hypothesis import strategies as st


def shaped(template, *parts):
    """A strategy that fills each `%s` of a template from the strategy at its place."""
    return st.tuples(*parts).map(lambda values: template % values)


names = st.sampled_from(["a", "b", "count", "maxLevel", "MAX_2", "größe"])
expressions = st.recursive(
    names | st.sampled_from(["0", "1.5f", "0xFF", "true", "null", '"not // a token"', "'x'"]),
    lambda inner: st.one_of(
        shaped("(%s %s %s)", inner, st.sampled_from(["+", "<", "&&", ">>", "=="]), inner),
        shaped("!(%s)", inner),
        shaped("%s(%s)", names, st.lists(inner, max_size=4).map(", ".join)),
        shaped("this.%s[%s]", names, inner),
        shaped("new Box<Item>(%s)", inner),
    ),
    max_leaves=5,
)
statements = st.recursive(
    st.one_of(
        shaped("int %s = %s;", names, expressions),
        shaped("%s += %s; /* note */", names, expressions),
        shaped("%s++; // note\n", names),
        shaped("return %s;", expressions),
    ),
    lambda inner: st.one_of(
        shaped("if (%s) { %s } else { %s }", expressions, inner, inner),
        shaped("while (%s) { %s %s }", expressions, inner, inner),
        shaped("try { %s } catch (Exception e) {}", inner),
        shaped("run(new Task() { void go() { %s } });", inner),
    ),
    max_leaves=4,
)
methods = shaped(
    "%s(final int a, String... b) { %s }",
    st.sampled_from(["public static int first", "@Override void second", "Sample"]),
    st.lists(statements, max_size=3).map(" ".join),
)
classes = shaped("class Sample { int count; %s }", st.lists(methods, min_size=1, max_size=2).map("\n".join))
