"""Table 5: the five findings of Ding et al., each tested on this run."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import pandas as pd

from codevecs.analysis.evidence import describe, side
from codevecs.analysis.intervals import MEAN
from codevecs.analysis.ranks import Comparison, against, blocks, compare
from codevecs.analysis.results import BASELINE, Results
from codevecs.analysis.table import NOT_RUN, Table
from codevecs.study import schema

SMALL = 1.0  # points
Evidence = tuple[list[str], str]  # sentences with this run's figures, and the verdict


def verdict(sides: Iterable[int]) -> str:
    found = set(sides)
    outcomes = {(True, False): "holds", (False, True): "contradicted", (True, True): "mixed"}
    return outcomes.get((1 in found, -1 in found), "inconclusive") if found else NOT_RUN


def _sentences(tests: Mapping[str, Comparison]) -> list[str]:
    return [f"{name}: {test.mean:+.1f} ({test.record}, p {test.holm:.2g})." for name, test in tests.items()]


def _embeddings_help(results: Results) -> Evidence:
    sentences = []
    sides: list[int] = []
    for label, block in list(blocks(results.matrix([BASELINE, *results.pretrained]), results.task_of).items())[:3]:
        if tests := against(block, BASELINE):
            ahead, behind = ([results.title(name) for name in tests if tests[name].side == one] for one in (1, -1))
            sentences.append(
                f"{label}: {', '.join(ahead) or 'nothing'} did significantly better than random vectors"
                + (f", and {', '.join(behind)} worse." if behind else ".")
            )
            sides = sides or [test.side for test in tests.values()]
    cells = results.pretrained_gains()
    if len(cells):
        above, below = (cells["low"] > 0).sum(), (cells["high"] < 0).sum()
        sentences.append(f"Of {len(cells)} cells, {above} have an interval above zero and {below} below.")
    return sentences, verdict(sides)


def _baselines_lose(results: Results) -> Evidence:
    sentences, sides = [], []
    for (dataset, name), gain in results.gains("control_tfidf").iterrows():
        if name == MEAN and results.task_of[dataset] == "authorship":
            sentences.append(f"Authorship, against TF-IDF: {describe(gain)}.")
            sides.append(side(gain))
    simple = ["control_tfidf", "control_metrics"]
    matrix = results.matrix([*simple, *results.pretrained])[results.task_of == "defects"]
    mean = matrix[results.pretrained].mean(axis=1)
    tests = compare({f"Defects, against {results.title(name)}": mean - matrix[name] for name in simple})
    return sentences + _sentences(tests), verdict([*sides, *(test.side for test in tests.values())])


def _gains_are_small(results: Results) -> Evidence:
    cells = results.pretrained_gains()
    if cells.empty:
        return [], NOT_RUN
    by_dataset = cells.groupby("dataset", sort=False)[["low", "high"]].max()
    small = [results.study.rows[name].title for name in by_dataset.index[by_dataset["high"] < SMALL]]
    large = int((by_dataset["low"] > SMALL).sum())
    sentences = [
        f"Every interval ends below +{SMALL:g} on {len(small)} of {len(by_dataset)} datasets"
        + (f" ({', '.join(small)})." if small else "."),
        f"Some interval starts above +{SMALL:g} on {large}.",
    ]
    return sentences, verdict([1 if small else -1 if large == len(by_dataset) else 0])


def _mean_is_best(results: Results) -> Evidence:
    family = {}
    # One row stands for each variant, since the matrices below have all of its datasets.
    for row in {row.variant: row for row in results.study.rows.values()}.values():
        base = results.study.rows[row.dataset]
        if results.study.changes(row) == ["composition"]:
            names = [name for name in row.embeddings if name != BASELINE]
            label = f"{base.settings['composition']} against {row.settings['composition']}"
            family[label.capitalize()] = (results.matrix(names) - results.matrix(names, row.variant)).mean(axis=1)
    tests = compare(family)
    return _sentences(tests), verdict(test.side for test in tests.values())


def _context(results: Results, name: str) -> str:
    column = results.study.columns[name]
    if "start_from" in column.settings:
        return _context(results, column.settings["start_from"])
    return schema.kinds("methods")[column.method].get("context", "")


def _structure_helps(results: Results) -> Evidence:
    def mean(context: str) -> pd.Series:
        return results.matrix([name for name in results.pretrained if _context(results, name) == context]).mean(axis=1)

    ablation = results.matrix(["structexvec", "structexvec_nostruct"])
    tests = compare(
        {
            "Structural against text-only embeddings": mean("structure") - mean("text"),
            "StrucTexVec against its text stage alone": ablation["structexvec"] - ablation["structexvec_nostruct"],
        }
    )
    return _sentences(tests), verdict(test.side for test in tests.values())


@dataclass(frozen=True)
class Finding:
    claim: str
    kang: str
    ding: str
    test: Callable[[Results], Evidence]


FINDINGS = (
    Finding(
        "Pre-trained embeddings beat no embedding",
        "They did not readily improve the models tried.",
        "On each of six tasks, some embedding scored above the model without one.",
        _embeddings_help,
    ),
    Finding(
        "Models with embeddings beat simple baselines",
        "Simple baselines were faster, and at times better.",
        "Embeddings came out ahead of TF-IDF on authorship, and some of TF-IDF and code metrics on defects.",
        _baselines_lose,
    ),
    Finding(
        "The gain can be negligible",
        "Neural models gained little or nothing.",
        "Agreed: on logging the best gain was half a point.",
        _gains_are_small,
    ),
    Finding(
        "Composition matters, and the mean is best",
        "How to combine token vectors is an open question.",
        "Four ways gave different scores on defects, and the mean the highest.",
        _mean_is_best,
    ),
    Finding(
        "Structural context makes better embeddings",
        "Token vectors may hold too little that carries over to other tasks.",
        "The two methods that use syntax trees led the non-contextual ones on most tasks.",
        _structure_helps,
    ),
)


def table5(results: Results) -> Table:
    rows = []
    for finding in FINDINGS:
        sentences, outcome = finding.test(results)
        rows.append([finding.claim, finding.kang, finding.ding, " ".join(sentences), outcome])
    notes = [
        "A finding holds if some comparison is significant in its favour and none against it. It is contradicted in "
        "the opposite case, mixed if there are both, and inconclusive if there are neither.",
        "Significant is a Holm-corrected Wilcoxon p below 0.05 across datasets, given as mean difference "
        "(wins/ties/losses, p), or a 95% interval that excludes zero. The first verdict is over all datasets. "
        "Baselines meet the mean of the pre-trained columns, since the best would be chosen on test data.",
        f"The third finding holds if on some dataset every embedding's interval ends below +{SMALL:g} point, and is "
        "contradicted if on every dataset some interval starts above that.",
    ]
    header = ["Finding", "Kang et al. (2019)", "Ding et al. (2022)", "This run", "Verdict"]
    return Table("Table 5. The earlier findings, tested on this run", header, rows, notes)
