"""The body of report.html: the answer in a few sentences, and then the evidence."""

from collections import Counter
from dataclasses import replace

import pandas as pd

from codevecs.analysis.gains import gains_over, pretrained_gains
from codevecs.analysis.intervals import MEAN
from codevecs.analysis.page import Evidence, render_body
from codevecs.analysis.ranks import against, friedman
from codevecs.analysis.results import BASELINE, Results
from codevecs.analysis.table import NOT_RUN, Table
from codevecs.io.spreadsheet import from_text
from codevecs.papers.ding2022 import TEMPLATE
from codevecs.papers.ding2022.findings import FINDINGS
from codevecs.papers.ding2022.runs import TFIDF


def body(results: Results, evidence: Evidence) -> str:
    evidence = replace(evidence, tables={**evidence.tables, "neighbours": _neighbours(results)})
    return render_body(TEMPLATE, results.manifest, evidence, answer(results))


def answer(results: Results) -> list[str]:
    """Each question gives no sentence if the study lacks the runs to answer it."""
    matrix = results.matrix([BASELINE, *results.pretrained])
    return [
        *_against_random_vectors(results, matrix),
        *_best_rank(results, matrix),
        *_against_tfidf(results),
        _findings(results),
    ]


def _against_random_vectors(results: Results, matrix: pd.DataFrame) -> list[str]:
    tests = against(matrix, BASELINE)
    if not tests:
        return []
    better = ", ".join(results.title(name) for name, test in tests.items() if test.side > 0)
    gains = pretrained_gains(results)
    seed_caveat = ", though the seed may: there was only one" if len(results.manifest.seeds) == 1 else ""
    return [
        f"Across {len(matrix.dropna(how='all'))} datasets, {better or 'no pre-trained embedding'} did significantly "
        "better than starting from random vectors (Wilcoxon's test, with Holm's correction).",
        f"Of {len(gains)} single comparisons, {(gains['low'] > 0).sum()} show a gain and "
        f"{(gains['high'] < 0).sum()} a loss that the choice of test examples does not explain{seed_caveat}.",
    ]


def _best_rank(results: Results, matrix: pd.DataFrame) -> list[str]:
    ranked = friedman(matrix)
    if ranked is None:
        return []
    ranks = ranked.ranks.sort_values()
    is_close = ranks.iloc[1:] - ranks.iloc[0] < ranked.critical_difference
    if is_close.all():
        how_many = "all"
    elif is_close.any():
        how_many = str(is_close.sum())
    else:
        how_many = "none"
    return [
        f"{results.title(ranks.index[0])} has the best mean rank, {ranks.iloc[0]:.1f}; "
        f"{how_many} of the other {len(is_close)} columns are within the critical difference of it."
    ]


def _against_tfidf(results: Results) -> list[str]:
    gains = gains_over(results, TFIDF)
    gains = gains[gains.index.get_level_values("embedding") == MEAN]
    if gains.empty:
        return []
    return [
        f"The average embedding is clearly ahead of a TF-IDF baseline on {(gains['low'] > 0).sum()} of "
        f"{len(gains)} datasets, and clearly behind it on {(gains['high'] < 0).sum()}."
    ]


def _findings(results: Results) -> str:
    verdicts = Counter(finding.test(results).verdict for finding in FINDINGS)
    counts = ", ".join(f"{verdict} ({count})" for verdict, count in verdicts.items())
    return f"The verdicts on the findings of Ding et al. are: {counts}."


def _neighbours(results: Results) -> Table:
    title = "Nearest neighbours"
    note = "By cosine, as each vocabulary spells them. In a byte-level vocabulary, Ġ is a space."
    found = results.csv("neighbours.csv")
    if found is None:
        rows = [[results.title(name), NOT_RUN] for name in results.manifest.embeddings]
        return Table(title, ["Embedding", "Neighbours"], rows, [note])
    found[["token", "neighbours"]] = found[["token", "neighbours"]].map(from_text)
    tokens = list(found["token"].unique())
    neighbours = found.set_index(["embedding", "token"])["neighbours"]
    rows = [
        [results.title(name), *(neighbours.get((name, token), "") for token in tokens)]
        for name in found["embedding"].unique()
        if name in results.manifest.embeddings
    ]
    return Table(title, ["Embedding", *tokens], rows, [note])
