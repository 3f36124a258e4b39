"""Table 5: the five findings of Ding et al., each tested on this run."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from codevecs.analysis.gains import as_intervals, describe, gains_over, pretrained_gains
from codevecs.analysis.intervals import MEAN
from codevecs.analysis.ranks import Wilcoxon, against, wilcoxon_tests
from codevecs.analysis.results import BASELINE, Results
from codevecs.analysis.table import NOT_RUN, Table
from codevecs.papers.ding2022.evidence import ALL_DATASETS, dataset_blocks
from codevecs.papers.ding2022.runs import AUTHORSHIP, CODE_METRICS, DEFECTS, STRUCTEXVEC, TEXT_STAGE, TFIDF
from codevecs.results.manifest import ORIGINAL

# A gain of fewer points than this is negligible.
SMALL = 1.0


class Support(NamedTuple):
    """What this run says about a finding."""

    sentences: list[str]
    verdict: str


def _verdict(sides: Iterable[int]) -> str:
    """Each side is 1 for a significant result in the finding's favour, -1 for one against it, and otherwise 0."""
    found = set(sides)
    if not found:
        return NOT_RUN
    if 1 in found:
        return "mixed" if -1 in found else "holds"
    return "contradicted" if -1 in found else "inconclusive"


def _sentences(tests: Mapping[str, Wilcoxon]) -> list[str]:
    return [
        f"{label}: {test.mean_difference:+.1f} ({test.wins_ties_losses}, p {test.holm_p:.2g})."
        for label, test in tests.items()
    ]


def _support_of(differences: Mapping[str, pd.Series]) -> Support:
    """Test a family of differences across datasets, each of which the finding expects to be positive."""
    tests = wilcoxon_tests(differences)
    return Support(_sentences(tests), _verdict(test.side for test in tests.values()))


def _embeddings_help(results: Results) -> Support:
    sentences = []
    sides: list[int] = []
    matrix = results.matrix([BASELINE, *results.pretrained])
    for label, block in dataset_blocks(matrix, results.task_of).items():
        tests = against(block, BASELINE)
        if not tests:
            continue
        sentences.append(f"{label}: {_winners_and_losers(results, tests)}.")
        if label == ALL_DATASETS:
            sides = [test.side for test in tests.values()]
    gains = pretrained_gains(results)
    if len(gains):
        above = (gains["low"] > 0).sum()
        below = (gains["high"] < 0).sum()
        sentences.append(f"Of {len(gains)} cells, {above} have an interval above zero and {below} below.")
    return Support(sentences, _verdict(sides))


def _winners_and_losers(results: Results, tests: Mapping[str, Wilcoxon]) -> str:
    better = ", ".join(results.title(name) for name, test in tests.items() if test.side > 0)
    worse = ", ".join(results.title(name) for name, test in tests.items() if test.side < 0)
    clause = f"{better or 'nothing'} did significantly better than random vectors"
    return f"{clause}, and {worse} worse" if worse else clause


def _baselines_lose(results: Results) -> Support:
    sentences = []
    sides = []
    # Authorship has too few datasets for a test across them, so each is judged by its own interval.
    for (dataset, embedding), interval in as_intervals(gains_over(results, TFIDF)).items():
        if embedding == MEAN and results.task_of[dataset] == AUTHORSHIP:
            sentences.append(f"Authorship, against TF-IDF: {describe(interval)}.")
            sides.append(interval.side)
    baselines = [TFIDF, CODE_METRICS]
    matrix = results.matrix([*baselines, *results.pretrained])[results.task_of == DEFECTS]
    mean = matrix[results.pretrained].mean(axis=1)
    tests = wilcoxon_tests({f"Defects, against {results.title(name)}": mean - matrix[name] for name in baselines})
    sides += [test.side for test in tests.values()]
    return Support(sentences + _sentences(tests), _verdict(sides))


def _gains_are_small(results: Results) -> Support:
    gains = pretrained_gains(results)
    if gains.empty:
        return Support([], NOT_RUN)
    highest = gains.groupby("dataset", sort=False)[["low", "high"]].max()
    small = [results.manifest.rows[dataset].title for dataset in highest.index[highest["high"] < SMALL]]
    large_count = int((highest["low"] > SMALL).sum())
    named = f" ({', '.join(small)})" if small else ""
    sentences = [
        f"Every interval ends below +{SMALL:g} on {len(small)} of {len(highest)} datasets{named}.",
        f"Some interval starts above +{SMALL:g} on {large_count}.",
    ]
    if small:
        return Support(sentences, "holds")
    return Support(sentences, "contradicted" if large_count == len(highest) else "inconclusive")


def _mean_is_best(results: Results) -> Support:
    rows = results.manifest.rows
    # One row stands for each variant, since the matrices below have all of its datasets.
    variants = {row.variant: row for row in rows.values() if row.protocol == ORIGINAL}
    differences = {}
    for variant, row in variants.items():
        if row.changes == ["composition"]:
            names = [name for name in row.embeddings if name != BASELINE]
            label = f"{rows[row.dataset].settings['composition']} against {row.settings['composition']}"
            differences[label.capitalize()] = (results.matrix(names) - results.matrix(names, variant)).mean(axis=1)
    return _support_of(differences)


def _structure_helps(results: Results) -> Support:
    def mean_score(context: str) -> pd.Series:
        names = [name for name in results.pretrained if results.manifest.columns[name].context == context]
        return results.matrix(names).mean(axis=1)

    ablation = results.matrix([STRUCTEXVEC, TEXT_STAGE])
    return _support_of(
        {
            "Structural against text-only embeddings": mean_score("structure") - mean_score("text"),
            "StrucTexVec against its text stage alone": ablation[STRUCTEXVEC] - ablation[TEXT_STAGE],
        }
    )


@dataclass(frozen=True)
class Finding:
    claim: str
    # What Kang et al. (2019) found, and what Ding et al. (2022) did.
    kang: str
    ding: str
    test: Callable[[Results], Support]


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
        support = finding.test(results)
        rows.append([finding.claim, finding.kang, finding.ding, " ".join(support.sentences), support.verdict])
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
