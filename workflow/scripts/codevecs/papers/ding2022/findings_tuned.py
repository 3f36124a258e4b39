"""The findings of Ding et al. under `tuned`, where only meaning tells the columns apart."""

from collections.abc import Mapping, Sequence

from codevecs.analysis.resampled import (
    ResampledRow,
    by_task,
    pooled_gain,
    pooled_lead,
    resampled_rows,
    resampled_variants,
)
from codevecs.analysis.results import Results
from codevecs.analysis.table import NOT_RUN, gain_with_interval
from codevecs.analysis.uncertainty import Gain
from codevecs.analysis.verdicts import HELPS, HURTS, NEGLIGIBLE, margin_of, verdict_of
from codevecs.papers.ding2022.runs import DEFECTS, PATH_STAGE, STRUCTEXVEC, TEXT_STAGE
from codevecs.papers.ding2022.support import Support, unless_random_vectors_share_it, verdict_of_sides
from codevecs.results.manifest import BASELINE, TFIDF, TUNED, Manifest

BRIEF_NOTE = "Tuned gives all embeddings the same width, scale and tuning, so that only their meaning differs."
_NO_RUNS = Support([], NOT_RUN)
_SIDES = {HELPS: 1, HURTS: -1, NEGLIGIBLE: -1}


def note(manifest: Manifest) -> str:
    """It names the tasks, because a verdict on some of them would otherwise be read as one on all."""
    rows = [manifest.rows[run.row] for run in manifest.finished_runs()]
    tasks = ", ".join(dict.fromkeys(row.task for row in rows if row.protocol == TUNED))
    return (
        f"Under tuned, each comparison is a gain over the tasks that have run ({tasks}), with its 95% interval. One "
        "that is negligible counts against a finding that expects a gain. The first finding takes the best embedding, "
        "so its p is multiplied by their number. The third holds if every embedding's gain is negligible on some "
        "neural task. The fourth is on defects alone, and also needs a larger lead than random vectors have."
    )


def _rows_with(results: Results, columns: Sequence[str]) -> list[ResampledRow]:
    """The whole training sets on which all these columns ran."""
    return [one for one in resampled_rows(results, TUNED) if not one.row.labels and one.runs.keys() >= set(columns)]


def _judged(results: Results, context: str | None = None) -> list[str]:
    """The pre-trained columns that ran, less the ablations."""
    ran = {name for one in resampled_rows(results, TUNED) for name in one.runs}
    return [
        name
        for name, column in results.manifest.columns.items()
        if name in ran and column.pretrained and column.tables != [4] and context in (None, column.context)
    ]


def _word(gain: Gain, rows: Sequence[ResampledRow]) -> str:
    return verdict_of(*gain.interval(), margin_of(rows))


def _sentence(label: str, gain: Gain) -> str:
    return f"{label}: {gain_with_interval(gain.estimate, *gain.interval())}."


def _support_of(gains: Mapping[str, tuple[Gain, Sequence[ResampledRow]]]) -> Support:
    """The finding expects each of these gains to be positive. Each comes with the rows that it rests on."""
    sentences = [_sentence(label, gain) for label, (gain, _) in gains.items()]
    sides = [_SIDES.get(_word(gain, rows), 0) for gain, rows in gains.values()]
    return Support(sentences, verdict_of_sides(sides))


def _expect_gains(results: Results, leads: dict[str, tuple[Sequence[str], Sequence[str]]]) -> Support:
    """Each of `leads` is the columns that the finding expects to be ahead, and those that it sets them against."""
    gains = {}
    for label, (columns, baselines) in leads.items():
        rows = _rows_with(results, [*columns, *baselines])
        if columns and baselines and rows:
            gains[label] = (pooled_gain(rows, columns, baselines), rows)
    return _support_of(gains)


def embeddings_help(results: Results) -> Support:
    rows = {name: own for name in _judged(results) if (own := _rows_with(results, [name]))}
    if not rows:
        return _NO_RUNS
    gains = {name: pooled_gain(own, [name], [BASELINE]) for name, own in rows.items()}
    best = max(gains, key=lambda name: gains[name].estimate)
    sentences = [_sentence(f"The best is {results.title(best)}", gains[best])]
    if any(gain.estimate > 0 and gain.p_value() * len(gains) < 0.05 for gain in gains.values()):
        return Support(sentences, "holds")
    words = {_word(gain, rows[name]) for name, gain in gains.items()}
    return Support(sentences, "contradicted" if words <= {HURTS, NEGLIGIBLE} else "inconclusive")


def baselines_lose(results: Results) -> Support:
    judged = _judged(results)
    return _expect_gains(results, {"Against TF-IDF": (judged, [TFIDF]), "Against random vectors": (judged, [BASELINE])})


def gains_are_small(results: Results) -> Support:
    judged = _judged(results)
    tasks = [rows for task, rows in by_task(_rows_with(results, judged)).items() if task != DEFECTS]
    if not judged or not tasks:
        return _NO_RUNS
    small, large = [], []
    for rows in tasks:
        gains = [pooled_gain(rows, [name], [BASELINE]) for name in judged]
        margin = margin_of(rows)
        has_learned = not any(one.has_failed(BASELINE) for one in rows)
        small.append(has_learned and all(-margin < low and high < margin for low, high in map(Gain.interval, gains)))
        large.append(any(low > margin for low, _ in map(Gain.interval, gains)))
    sentences = [f"Every gain is within the margin on {sum(small)} of {len(tasks)} neural tasks."]
    if any(small):
        return Support(sentences, "holds")
    return Support(sentences, "contradicted" if all(large) else "inconclusive")


def mean_is_best(results: Results) -> Support:
    with_mean = {
        one.row.dataset: one
        for one in _rows_with(results, [BASELINE])
        if one.row.task == DEFECTS and one.row.settings["composition"] == "mean"
    }
    pairs_of: dict[str, list[tuple[ResampledRow, ResampledRow]]] = {}
    for other in resampled_variants(results):
        if other.row.changes == ["composition"] and other.row.shares_examples and other.row.dataset in with_mean:
            pairs_of.setdefault(other.row.settings["composition"], []).append((with_mean[other.row.dataset], other))

    leads, excesses = {}, {}
    for composition, pairs in pairs_of.items():
        columns = [name for name in _judged(results) if all(name in one.runs for pair in pairs for one in pair)]
        if columns:
            lead, excess = pooled_lead(pairs, columns)
            rows = [first for first, _ in pairs]
            leads[f"Mean against {composition}"] = (lead, rows)
            excesses[f"The lead over {composition}, less that of random vectors"] = (excess, rows)
    return unless_random_vectors_share_it(_support_of(leads), _support_of(excesses))


def structure_helps(results: Results) -> Support:
    leads: dict[str, tuple[Sequence[str], Sequence[str]]] = {
        "Structural against text-only embeddings": (_judged(results, "structure"), _judged(results, "text")),
        "StrucTexVec against its text stage alone": ([STRUCTEXVEC], [TEXT_STAGE]),
    }
    return _expect_gains(results, leads)


def text_helps(results: Results) -> Support:
    return _expect_gains(results, {"StrucTexVec against its path stage alone": ([STRUCTEXVEC], [PATH_STAGE])})


def structure_matters_more(results: Results) -> Support:
    return _expect_gains(results, {"The path stage alone against the text stage alone": ([PATH_STAGE], [TEXT_STAGE])})
