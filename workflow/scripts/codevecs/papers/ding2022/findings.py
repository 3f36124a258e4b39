"""Table 5: the findings of Ding et al., each tested on this study's runs under the paper's own protocol."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pandas as pd

from codevecs.analysis.gains import gains_over, mean_gains, pretrained_gains
from codevecs.analysis.intervals import MEAN
from codevecs.analysis.ranks import Wilcoxon, against, wilcoxon_tests
from codevecs.analysis.results import Results
from codevecs.analysis.table import NOT_RUN, Table
from codevecs.papers.ding2022 import findings_tuned as tuned
from codevecs.papers.ding2022.evidence import ALL_DATASETS, dataset_blocks
from codevecs.papers.ding2022.runs import CODE_METRICS, DEFECTS, PATH_STAGE, STRUCTEXVEC, TEXT_STAGE, TRIVIAL
from codevecs.papers.ding2022.support import Support, unless_random_vectors_share_it, verdict_of_sides
from codevecs.results.manifest import BASELINE, ORIGINAL, TFIDF, TUNED

# A difference of fewer points than this, either way, is negligible.
SMALL = 1.0


def _sentences(tests: Mapping[str, Wilcoxon]) -> list[str]:
    return [
        f"{label}: {test.mean_difference:+.1f} ({test.wins_ties_losses}, p {test.holm_p:.2g})."
        for label, test in tests.items()
    ]


def _support_of(leads: Mapping[str, pd.Series]) -> Support:
    """Test a family of differences across datasets, all of which the finding expects to be positive."""
    tests = wilcoxon_tests(leads)
    return Support(_sentences(tests), verdict_of_sides(test.side for test in tests.values()))


def _beyond_random_vectors(lead: Support, excesses: Mapping[str, pd.Series]) -> Support:
    """Each of `excesses` is a lead less that of random vectors."""
    if lead.verdict == NOT_RUN:
        return lead
    excess = _support_of(excesses)
    if not all(differences.notna().any() for differences in excesses.values()):
        excess = Support([*excess.sentences, "The same comparison was not run with random vectors."], NOT_RUN)
    return unless_random_vectors_share_it(lead, excess)


def _count_intervals(gains: pd.DataFrame, what: str) -> list[str]:
    if gains.empty:
        return []
    above, below = (gains["low"] > 0).sum(), (gains["high"] < 0).sum()
    return [f"Of {len(gains)} {what}, {above} have an interval above zero and {below} below."]


def _embeddings_help(results: Results) -> Support:
    """The paper claims a gain on every task, so the defect datasets, which are over half, cannot carry it alone."""
    sentences = []
    sides = []
    matrix = results.matrix([BASELINE, *results.pretrained])
    for label, block in dataset_blocks(matrix, results.task_of).items():
        tests = against(block, BASELINE)
        if not tests:
            continue
        sentences.append(f"{label}: {_winners_and_losers(results, tests)}.")
        if label != ALL_DATASETS:
            # The claim is that some embedding helps, so it is the best of them that counts.
            sides.append(max(test.side for test in tests.values()))
    return Support(sentences + _count_intervals(pretrained_gains(results), "cells"), verdict_of_sides(sides))


def _winners_and_losers(results: Results, tests: Mapping[str, Wilcoxon]) -> str:
    better = ", ".join(results.title(name) for name, test in tests.items() if test.side > 0)
    worse = ", ".join(results.title(name) for name, test in tests.items() if test.side < 0)
    clause = f"{better or 'nothing'} did significantly better than random vectors"
    return f"{clause}, and {worse} worse" if worse else clause


def _baselines_lose(results: Results) -> Support:
    mean = results.matrix(results.pretrained).mean(axis=1)
    others = results.matrix([TFIDF, CODE_METRICS, BASELINE])
    support = _support_of({f"Against {results.title(name)}": mean - others[name] for name in (TFIDF, CODE_METRICS)})
    support = _beyond_random_vectors(support, {"Against random vectors": mean - others[BASELINE]})
    counts = _count_intervals(_gains_of_the_mean(results, TFIDF), "datasets against TF-IDF")
    return Support(support.sentences + counts, support.verdict)


def _gains_of_the_mean(results: Results, baseline: str) -> pd.DataFrame:
    """The rows of `gains_over` that are for the mean of the pre-trained columns."""
    gains = gains_over(results, baseline)
    return gains[gains.index.isin([MEAN], level="embedding")]


def _gains_are_small(results: Results) -> Support:
    """The paper says this of a neural task's mean score. A loss is not a negligible gain."""
    gains = _neural_task_gains(results, pretrained_gains(results))
    if gains.empty:
        return Support([], NOT_RUN)
    # Networks that learned nothing agree whatever their vectors, which says nothing about the vectors.
    over_trivial = _neural_task_gains(results, _gains_of_the_mean(results, TRIVIAL))
    learned = over_trivial.index[over_trivial["low"] > SMALL].get_level_values("task")

    is_small = ((gains["low"] > -SMALL) & (gains["high"] < SMALL)).groupby("task", sort=False).all()
    has_gain = (gains["low"] > SMALL).groupby("task").any()
    has_loss = (gains["high"] < -SMALL).groupby("task").any()
    titles = {row.task: row.task_title for row in results.rows}
    small = [titles[task] for task in is_small.index[is_small] if task in learned]
    named = f" ({', '.join(small)})" if small else ""
    sentences = [
        f"Every embedding's gain is negligible on {len(small)} of {len(is_small)} neural tasks{named}.",
        f"Some embedding clearly gains more on {has_gain.sum()}, and some clearly loses more on {has_loss.sum()}.",
    ]
    if small:
        return Support(sentences, "holds")
    return Support(sentences, "contradicted" if has_gain.all() else "inconclusive")


def _neural_task_gains(results: Results, gains: pd.DataFrame) -> pd.DataFrame:
    """The mean gain over each neural task's datasets, by task and embedding."""
    return mean_gains(gains, results.task_of[results.task_of != DEFECTS]).rename_axis(["task", "embedding"])


def _mean_is_best(results: Results) -> Support:
    rows = results.manifest.rows
    # The variant that has each composition. Table 3's own runs are the variant with no name.
    variants = {}
    for row in rows.values():
        if row.protocol == ORIGINAL and row.changes == ["composition"]:
            variants[rows[row.dataset].settings["composition"]] = ""
            variants[row.settings["composition"]] = row.variant
    if "mean" not in variants:
        return Support([], NOT_RUN)

    columns = [BASELINE, *results.pretrained]
    with_mean = results.matrix(columns, variants.pop("mean"))
    leads = {}
    excesses = {}
    for composition, variant in variants.items():
        differences = with_mean - results.matrix(columns, variant)
        lead = differences[results.pretrained].mean(axis=1)
        leads[f"Mean against {composition}"] = lead
        excesses[f"The lead over {composition}, less that of random vectors"] = lead - differences[BASELINE]
    return _beyond_random_vectors(_support_of(leads), excesses)


def _lead(results: Results, embedding: str, other: str) -> pd.Series:
    scores = results.matrix([embedding, other])
    return scores[embedding] - scores[other]


def _structure_helps(results: Results) -> Support:
    def mean_score(context: str) -> pd.Series:
        names = [name for name in results.pretrained if results.manifest.columns[name].context == context]
        return results.matrix(names).mean(axis=1)

    return _support_of(
        {
            "Structural against text-only embeddings": mean_score("structure") - mean_score("text"),
            "StrucTexVec against its text stage alone": _lead(results, STRUCTEXVEC, TEXT_STAGE),
        }
    )


def _text_helps(results: Results) -> Support:
    return _support_of({"StrucTexVec against its path stage alone": _lead(results, STRUCTEXVEC, PATH_STAGE)})


def _structure_matters_more(results: Results) -> Support:
    return _support_of({"The path stage alone against the text stage alone": _lead(results, PATH_STAGE, TEXT_STAGE)})


@dataclass(frozen=True)
class Finding:
    claim: str
    # What Kang et al. (2019) found, and what Ding et al. (2022) did.
    kang: str
    ding: str
    test: Callable[[Results], Support]
    test_under_tuned: Callable[[Results], Support]


FINDINGS = (
    Finding(
        "Pre-trained embeddings beat no embedding",
        "They did not readily improve the models tried.",
        "On each of six tasks, some embedding scored above the model without one.",
        _embeddings_help,
        tuned.embeddings_help,
    ),
    Finding(
        "Models with embeddings beat simple baselines",
        "Simple baselines were faster, and at times better.",
        "Embeddings came out ahead of TF-IDF on authorship, and some of TF-IDF and code metrics on defects.",
        _baselines_lose,
        tuned.baselines_lose,
    ),
    Finding(
        "The gain can be negligible",
        "Neural models gained little or nothing.",
        "Agreed: on logging the best gain was half a point.",
        _gains_are_small,
        tuned.gains_are_small,
    ),
    Finding(
        "Composition matters, and the mean is best",
        "How to combine token vectors is an open question.",
        "Four ways gave different scores on defects, and the mean the highest.",
        _mean_is_best,
        tuned.mean_is_best,
    ),
    Finding(
        "Structural context makes better embeddings",
        "Token vectors may hold too little that carries over to other tasks.",
        "The two methods that use syntax trees led the non-contextual ones on most tasks.",
        _structure_helps,
        tuned.structure_helps,
    ),
    Finding(
        "Textual context makes better embeddings",
        "",
        "Adding the text stage to the path stage raised the score on five of six tasks.",
        _text_helps,
        tuned.text_helps,
    ),
    Finding(
        "Structure matters more than text",
        "",
        "The path stage alone was ahead of Word2vec on four of six tasks.",
        _structure_matters_more,
        tuned.structure_matters_more,
    ),
)


NOTES = (
    "A finding holds if every one of its comparisons is significant in its favour. It is contradicted if some are "
    "significant against it and none for it, mixed if there are both, and otherwise inconclusive. Significant is a "
    "Holm-corrected Wilcoxon p below 0.05 across datasets, given as mean difference (wins/ties/losses, p).",
    "The first finding needs some embedding to be ahead on the neural datasets, and some on the defect datasets. "
    "The second and the fourth also need a larger lead than random vectors have. They take the mean of the "
    "pre-trained columns, since the best would be chosen on test data.",
    f"The third holds if, on some neural task, the 95% interval of every embedding's mean gain lies within "
    f"{SMALL:g} point either side of zero, and the models beat a constant answer by more than that. It is "
    f"contradicted if on every neural task some interval starts above +{SMALL:g}.",
    "Under the paper's protocol, columns differ in scale and coverage as well as in meaning.",
)
TITLE = "Table 5. The earlier findings, tested on this run"
VERDICT = "Verdict"
VERDICT_UNDER_TUNED = "Verdict under tuned"


def table5(results: Results) -> Table:
    has_verdicts = (results.records_of_all_protocols["protocol"] == TUNED).any()
    rows = []
    for finding in FINDINGS:
        row = [finding.claim, finding.kang, finding.ding]
        for test in (finding.test, finding.test_under_tuned) if has_verdicts else (finding.test,):
            support = test(results)
            row += [" ".join(support.sentences), support.verdict]
        rows.append(row)
    header = ["Finding", "Kang et al. (2019)", "Ding et al. (2022)", "This run", VERDICT]
    if has_verdicts:
        return Table(TITLE, [*header, "Under tuned", VERDICT_UNDER_TUNED], rows, [*NOTES, tuned.note(results.manifest)])
    return Table(TITLE, header, rows, NOTES)
