"""What was left out, did not parse or had no vector is counted where the user reads the scores."""

import pandas as pd

from codevecs.papers.rebuild import rebuild_report
from studies import codevecs, write_config


def test_at_the_terminal_under_the_scores_and_in_the_report(tmp_path):
    for number in range(40):
        path = tmp_path / "data" / str(number % 2) / f"A{number}.java"
        path.parent.mkdir(parents=True, exist_ok=True)
        # Each program has four tokens, of which `class` and `int` have a vector. Three lack their semicolon.
        path.write_text(f"class A{number} {{ int field{number}{'' if number < 3 else ';'} }}")
    (tmp_path / "data/0/A0.class").write_bytes(b"\xca\xfe\xba\xbe\0")
    (tmp_path / "mine.txt").write_text("class 1 2\nint 3 4\n")
    config = {
        "study": "counted",
        "sources": {},
        "corpus": {"projects": ["data"]},
        "embeddings": {"none": {"method": "random", "dim": 2}, "mine": {"method": "file", "path": "mine.txt"}},
        "controls": {"trivial": [], "tfidf": []},
        "datasets": {"own": {"title": "Own", "reader": "examples", "task": "defects", "path": "data"}},
    }
    files = [f"results/counted/{name}" for name in ("tables/table3.md", "comparisons/mine.md", "tables/inputs.csv")]
    done = codevecs(tmp_path, "run", *files, *write_config(tmp_path, config))
    note = (
        "Inputs left out: 1 (Own: 1). Programs that did not parse whole: 3 of 40 (Own: 3). "
        "Token occurrences without a vector: at most 50.0% (mine on Own)."
    )
    assert f"Study counted. {note}" in done.stderr
    report = rebuild_report(tmp_path / "results/counted", tmp_path / "out")
    for path in (tmp_path / files[0], tmp_path / files[1], report):
        assert note in path.read_text()
    row = pd.read_csv(tmp_path / files[2]).iloc[0]
    assert row.iloc[:3].tolist() == ["Own", 40, 3]
    assert row["Left out"].startswith("1: ")
