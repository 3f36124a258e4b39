"""Tokens and triples, against a naive Algorithm 1 and on the files that people really have."""

import re
import shutil
from collections import Counter

import pandas as pd
import py7zr
import pytest
from hypothesis import given
from hypothesis import strategies as st

import java
from codevecs.errors import InputError
from codevecs.languages import extract as extraction
from codevecs.languages.extract import extract
from codevecs.languages.grammars import JAVA_MEMBER
from codevecs.languages.limits import Limits
from codevecs.languages.members import methods
from codevecs.languages.output import CHECKSUMS
from codevecs.languages.tree import MAX_CHARACTERS, MAX_DEPTH, MAX_METHOD_NODES, parse
from codevecs.languages.triples import ParsedFile, path_triples
from plain import context as plain

VALVE = """// Vérifie la pression.
class Valve {
    private int maxPressure;

    public boolean allows(Flow flow) {
        String reason = "débit trop élevé";
        return flow.pressure() <= maxPressure;
    }
    %s
    void open(Flow flow) {
        if (allows(flow)) System.out.println(flow);
    }
}
"""


def paths(code, limits):
    tree = parse(code)
    table, _ = path_triples([ParsedFile(tree, methods(tree))], limits)
    return [(row["left"], row["path"], row["right"]) for row in table.to_pylist()]


def run(folder, files, limits=None, jobs=1):
    """The tokens, triples and problems of a project with these files."""
    (folder / "src").mkdir(parents=True)
    for name, content in files.items():
        (folder / "src" / name).write_bytes(content.encode() if isinstance(content, str) else content)
    extract(folder / "src", folder / "out", limits or Limits(), jobs)
    return read(folder / "out")


def read(out):
    triples = Counter(pd.read_parquet(out / "triples").itertuples(index=False, name=None))
    return (out / "tokens.txt").read_text(encoding="utf-8"), triples, pd.read_csv(out / "problems.csv")["file"].tolist()


@given(java.classes)
def test_tokens_are_those_of_a_lexer(code):
    assert parse(code).tokens() == plain.tokens(code)


@given(java.classes, st.sampled_from([(0, 0), (8, 2), (4, 0), (0, 1), (2, 3)]))
def test_paths_are_those_of_algorithm_1(code, limits):
    assert Counter(paths(code, Limits(*limits, max_contexts=0))) == Counter(plain.path_triples(code, *limits))


def test_width_is_counted_without_punctuation():
    ends = {(left, right) for left, _, right in paths("class C { void f() { g(a, b, c, d); } }", Limits())}
    assert ("a", "c") in ends
    assert ("a", "d") not in ends


def test_the_cap_draws_evenly_and_repeatably():
    code = "class C { void f() { g(a, b, c, d, e, h); } }"
    every = paths(code, Limits(max_contexts=0))
    draws = [paths(code, Limits(max_contexts=5, seed=seed)) for seed in range(600)]
    assert {len(set(draw)) for draw in draws} == {5}
    assert draws[7] == paths(code, Limits(max_contexts=5, seed=7))
    counts = Counter(triple for draw in draws for triple in draw)
    assert counts == pytest.approx(dict.fromkeys(every, 600 * 5 / len(every)), rel=0.3)


def test_calls_and_references(tmp_path):
    pump = "class Pump { int open; void start(Valve v) { v.open(null); v.Open(); maxPressure++; } }"
    _, triples, _ = run(tmp_path, {"Valve.java": VALVE % "", "Pump.java": pump})
    assert sorted(triple for triple in triples.elements() if triple[0] != "path") == [
        ("call", "open", "call", "allows"),
        ("call", "start", "call", "open"),
        ("reference", "allows", "reference", "maxpressure"),
    ]


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-8", "\r"), ("latin-1", "\n"), ("cp1252", "\r\n")]
)
def test_encoding_and_line_ends_change_nothing(tmp_path, encoding, line_end):
    saved = (VALVE % "").replace("\n", line_end).encode(encoding)
    assert run(tmp_path / "a", {"Valve.java": saved}) == run(tmp_path / "b", {"Valve.java": VALVE % ""})


@pytest.mark.parametrize(
    "method",
    [
        "int area(Object o) { return o instanceof Shapes.Square(int side) ? side : 0; }",
        "void drain(Vector all) { Enumeration enum = all.elements(); enum.nextElement(); }",
    ],
)
def test_a_syntax_error_costs_only_its_method(tmp_path, method):
    _, triples, problems = run(tmp_path / "a", {"Valve.java": VALVE % method})
    assert problems == ["Valve.java"]
    assert triples >= run(tmp_path / "b", {"Valve.java": VALVE % ""})[1]


def test_deep_trees_and_long_lines(tmp_path):
    text, triples, _ = run(tmp_path, {"Deep.java": "class Deep { int f(int x) { return x" + " + x" * 12_000 + "; } }"})
    assert [len(line.split()) for line in text.splitlines()] == [10_000, 2008]
    assert triples.total() == 200


def test_shards_processes_and_archives_change_nothing(tmp_path, monkeypatch):
    files = {f"C{n}.java": f"class C{n} {{ int x; void m{n}() {{ m{(n + 1) % 9}(x, {n}); }} }}" for n in range(9)}
    limits = Limits(max_contexts=4)
    whole = run(tmp_path / "a", files, limits)
    monkeypatch.setattr(extraction, "SHARD_CHARACTERS", 100)
    assert run(tmp_path / "b", files, limits, jobs=2) == whole
    for form in ("zip", "gztar"):
        # Into the same folder, whose many shards must not outlive their extraction.
        monkeypatch.setattr(extraction, "SHARD_CHARACTERS", 300)
        archive = tmp_path / shutil.make_archive(str(tmp_path / "all"), form, tmp_path / "a" / "src")
        extract(archive, tmp_path / "b" / "out", limits)
        assert read(tmp_path / "b" / "out") == whole
    with py7zr.SevenZipFile(tmp_path / "all.7z", "w") as archive:
        archive.writeall(tmp_path / "a" / "src", "src")
    extract(tmp_path / "all.7z", tmp_path / "b" / "out", limits)
    assert read(tmp_path / "b" / "out") == whole


def test_a_project_without_java_is_refused_and_earlier_output_kept(tmp_path):
    before = run(tmp_path, {"Valve.java": VALVE % ""})
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="holds no Java code"):
        extract(tmp_path / "empty", tmp_path / "out", Limits())
    assert read(tmp_path / "out") == before


def contents(folder):
    """Every path below a folder, with its bytes if it is a file."""
    return {path: path.read_bytes() if path.is_file() else None for path in folder.rglob("*")}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.mark.parametrize("earlier", ["none", "with checksums", "without checksums"])
@pytest.mark.parametrize(
    "name",
    [
        "tokens.txt",
        "problems.csv",
        "triples/paths-00000.parquet",
        "triples/links-00007.parquet",
        "methods/paths-00000.parquet",
        "methods/paths-mine.parquet",
    ],
)
def test_the_users_own_file_stops_an_extraction_before_it_starts(tmp_path, monkeypatch, name, earlier):
    write(tmp_path / "A.java", "class A { void f() {} }")
    if earlier != "none":
        extract(tmp_path, tmp_path, Limits())
    if earlier == "without checksums":
        (tmp_path / CHECKSUMS).unlink()
    write(tmp_path / name, "my own notes\n")
    before = contents(tmp_path)
    monkeypatch.setattr(extraction, "source_files", lambda *_, **__: pytest.fail("The work began."))
    with pytest.raises(InputError, match=f"{name} would be lost"):
        extract(tmp_path, tmp_path, Limits())
    assert contents(tmp_path) == before


def test_an_edited_output_is_the_users_own(tmp_path):
    text, _, _ = run(tmp_path, {"Valve.java": VALVE % ""})
    write(tmp_path / "out" / "tokens.txt", text + "one more line\n")
    with pytest.raises(InputError, match=r"tokens\.txt would be lost"):
        extract(tmp_path / "src", tmp_path / "out", Limits())


def test_a_file_in_place_of_a_folder_and_a_table_of_other_columns_are_refused(tmp_path):
    write(tmp_path / "A.java", "class A {}")
    write(tmp_path / "a" / "methods", "mine")
    with pytest.raises(InputError, match="methods is in the way"):
        extract(tmp_path, tmp_path / "a", Limits())
    (tmp_path / "b" / "triples").mkdir(parents=True)
    pd.DataFrame({"mine": [1]}).to_parquet(tmp_path / "b" / "triples" / "paths-00000.parquet")
    with pytest.raises(InputError, match="parquet would be lost"):
        extract(tmp_path, tmp_path / "b", Limits())


@pytest.mark.parametrize("has_checksums", [True, False])
@pytest.mark.parametrize("code", [VALVE % "", "enum A { B }"], ids=["methods", "no methods"])
def test_an_earlier_extraction_is_replaced_and_unrelated_files_stay(tmp_path, code, has_checksums):
    run(tmp_path, {"A.java": code})
    out = tmp_path / "out"
    if not has_checksums:
        (out / CHECKSUMS).unlink()
    unrelated = [out / "notes.txt", out / "triples" / "notes.txt"]
    for path in unrelated:
        write(path, "mine")
    write(tmp_path / "src" / "A.java", "class Other {}")
    extract(tmp_path / "src", out, Limits())
    assert (out / "tokens.txt").read_text() == "class other\n"
    assert [path.read_text() for path in unrelated] == ["mine", "mine"]


def test_a_failed_extraction_removes_only_the_folders_that_it_made(tmp_path):
    (tmp_path / "empty").mkdir()
    for out in ("empty", "empty/new/out"):
        with pytest.raises(InputError, match="holds no Java code"):
            extract(tmp_path / "empty", tmp_path / out, Limits())
        assert list(contents(tmp_path)) == [tmp_path / "empty"]


def test_a_project_without_methods_has_tokens(tmp_path):
    assert run(tmp_path, {"A.java": "enum A { B }", "Empty.java": ""}) == ("enum a b\n", Counter(), [])


@pytest.mark.parametrize("code", ["Valve(int a) { this.a = a; }", "int f() { return 1; } // end", "int f() { g(); } }"])
def test_a_bare_member_gives_its_own_tokens(code):
    tree = parse(code, JAVA_MEMBER)
    assert tree.tokens() == plain.tokens(code)
    assert len(methods(tree)) == 1


def test_c_programs_share_the_tokeniser():
    code = "#include <stdio.h>\nint main() { char c = 'x'; /* no */ printf(\"%d\", 0x1F - N, -1); }"
    assert parse(code, "cpp").tokens() == ["include", "int", "main", "char", "c", "printf", "0x1f", "n", "1"]


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("class A { int x; }" + " " * MAX_CHARACTERS, "characters"),
        ("class A { int f(int x) { return x" + " + x" * MAX_DEPTH + "; } }", "deep"),
        ("class A { void f() { " + "g(x);" * (MAX_METHOD_NODES // 4) + " } }", "nodes"),
    ],
    ids=["size", "depth", "method"],
)
def test_a_file_past_a_limit_is_skipped_and_listed(tmp_path, code, reason):
    text, _, problems = run(tmp_path, {"=A.java": code, "B.java": "class B {}"})
    assert (text, problems) == ("class b\n", ["'=A.java"])
    assert re.search(f"skipped: .*{reason}", (tmp_path / "out" / "problems.csv").read_text())
