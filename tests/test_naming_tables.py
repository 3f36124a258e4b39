"""The second paper's formulas, on its published figures and on made-up curves."""

import pytest

from codevecs.analysis.table import text, without_gaps
from codevecs.metrics.name_f1 import name_f1
from codevecs.papers.naming import tables, transfer
from made_up import MadeUpRun, naming_results_of


@pytest.mark.parametrize(
    ("said", "name", "f1"),
    [("get name", "get file name", 0.8), ("get <unk>", "get foo", 0.5), ("a b a", "b a", 0.8), ("", "a", 0)],
)
def test_f1(said, name, f1):
    assert name_f1(said, name) == pytest.approx(f1)


def test_the_formulas_give_the_published_tables_arithmetic():
    found, names = transfer.published_measures(), ["c", "java", "python", "english"]
    means = transfer.embedding_means(found)
    assert means.loc[names, "overlap"].tolist() == pytest.approx([0.449, 0.521, 0.439, 0.459], abs=6e-4)
    assert means.loc[names, "speedup"].tolist() == pytest.approx([1.809, 1.949, 1.953, 2.123], abs=6e-4)
    assert means.loc[names, "improvement"].tolist() == pytest.approx([1.051, 1.050, 1.049, 1.058], abs=6e-4)
    assert means["overfit"].tolist() == pytest.approx([0.814, 0.943, 0.945, 0.954, 0.947], abs=6e-4)
    assert means["f1"].tolist() == pytest.approx([44.11, 45.86, 46.18, 45.39, 45.76], abs=6e-3)
    assert transfer.relative_gains(found, "random")[names].tolist() == pytest.approx([4.4, 5.0, 3.3, 4.1], abs=0.06)
    parts = [
        (found, "overall", [0.733, 0.734, 0.616]),
        (found.drop("english", level="embedding"), "overall", [0.716, 0.732, 0.611]),
        (found.drop("gradle", level="project"), "overall", [0.494, 0.528, 0.662]),
        (found, "between_projects", [0.810, 0.791, 0.695]),
        (found, "within_projects", [0.007, 0.017, -0.130]),
    ]
    for part, kind, expected in parts:
        found_values = [getattr(transfer.correlations(part, name), kind) for name in transfer.BENEFITS]
        assert found_values == pytest.approx(expected, abs=6e-4)


def run_with_curve(embedding, seed, curve, shift):
    record = {
        "test_loss": min(curve) + shift,
        "coverage": {"types": 0.5},
        "history": [{"validation": loss + shift} for loss in curve],
    }
    return MadeUpRun("north", embedding, 50 + shift, seed, record)


def test_the_measures_of_made_up_curves():
    curves = {"random": [5, 4, 3, 2, 4], "c": [3, 2, 1, 1, 1], "java": [4, 3, 3, 3, 3]}
    shifts = {1: -0.5, 2: 0.5}
    results = naming_results_of(
        [run_with_curve(name, seed, curve, shift) for name, curve in curves.items() for seed, shift in shifts.items()]
    )
    north, south = ([text(entry) for entry in row] for row in tables.table3(results).rows)
    assert north[:8] == ["North", "0.50", "2.00", "2.00", "0.50", "never", "0.67", "not run"]
    assert set(south[1:]) == {"not run"}
    assert [text(entry) for entry in tables.table4(results).rows[1]] == ["Java", "0.50", "never", "0 of 1", "0.67"]
    assert [row[0] for row in without_gaps(tables.table4(results)).rows] == ["C", "Java"]
    assert text(tables.table7(results).rows[0][1]) == "0.50"
    assert [text(entry) for entry in tables.stability(results).rows[0]] == ["Random", "0.71", "0.707", "0.707"]
