"""The body of report.html: the answer in three sentences, and then the evidence."""

from dataclasses import replace
from functools import partial

import pandas as pd

from codevecs.analysis import verdict_page
from codevecs.analysis.answers import NO_VERDICTS, listed
from codevecs.analysis.inputs import input_notes
from codevecs.analysis.page import Drawing, Evidence, render_body
from codevecs.analysis.ranks import task_means
from codevecs.analysis.results import Results
from codevecs.analysis.table import NOT_RUN, Table, number
from codevecs.io.spreadsheet import from_text
from codevecs.papers.ding2022 import OWN_DATA_TEMPLATE, TABLE5, TEMPLATE, findings, findings_tuned
from codevecs.papers.ding2022.figures import task_intervals
from codevecs.papers.ding2022.published import rows_of_the_paper
from codevecs.papers.ding2022.tables import score_table, table2
from codevecs.results.manifest import BASELINE, TFIDF, Manifest

_MOST_DATASETS_NAMED = 2


def body(results: Results, evidence: Evidence) -> str:
    evidence = replace(
        evidence,
        tables={**evidence.tables, "table2": table2(results, only_made=True), "neighbours": _neighbours(results)},
        figures={**evidence.figures, "task_intervals": Drawing(partial(task_intervals, results))},
    )
    if rows_of_the_paper(results):
        return _of_the_papers_data(results, evidence)
    return _of_own_data(results, evidence)


def _of_the_papers_data(results: Results, evidence: Evidence) -> str:
    stored = results.csv(TABLE5)
    assert stored is not None
    table5 = stored.drop(columns=["bold", "notes"]).fillna("").map(from_text)
    evidence = replace(evidence, tables={**evidence.tables, **_brief_and_whole(table5, results.manifest)})
    sentences = [*_best_gain(results), *_findings(table5[findings.VERDICT]), NO_VERDICTS]
    views = verdict_page.study_views(results)
    return render_body(TEMPLATE, results.manifest, evidence, views=views, without_verdicts=sentences)


def _of_own_data(results: Results, evidence: Evidence) -> str:
    """None of the study's datasets is the paper's, so its report says nothing about the paper."""
    columns = [*results.columns(3), *results.that_ran([TFIDF])]
    note = "Bold is the best of a row. None is random vectors. A lead here may be luck."
    scores = score_table(results, "Test scores without tuning", columns, note).with_notes(input_notes(results, columns))
    settings = replace(evidence.tables["table2"], title="Settings of each embedding")
    evidence = replace(evidence, tables={**evidence.tables, "scores": scores, "settings": settings})
    sentences = [NO_VERDICTS, *_against_tfidf(results)]
    # A study that extends `quick` inherits its notes on how each task departs from the paper.
    tasks = set(results.task_of)
    inherited = [subject for subject, note in results.manifest.notes.items() if subject in tasks and "paper" in note]
    return verdict_page.body(results, evidence, OWN_DATA_TEMPLATE, without_verdicts=sentences, unrelated=inherited)


def _best_gain(results: Results) -> list[str]:
    means = task_means(results.matrix([BASELINE, *results.pretrained]), results.task_of).dropna(subset=BASELINE)
    gains = means[results.pretrained].sub(means[BASELINE], axis="index").mean(skipna=False).dropna()
    if gains.empty:
        return []
    best = gains.idxmax()
    name = f"the best embedding, {results.title(best)}," if len(gains) > 1 else results.title(best)
    lead = f"{number(abs(gains[best])).text} points {'above' if gains[best] >= 0 else 'below'}"
    tasks = f", averaged over {len(means)} tasks" if len(means) > 1 else ""
    return [f"Under the paper's protocol, {name} scores {lead} random vectors{tasks}."]


def _findings(verdicts: pd.Series) -> list[str]:
    verbs = {"holds": ("holds", "hold"), NOT_RUN: ("was not run", "were not run")}
    if (verdicts == NOT_RUN).all():
        return []
    clauses = []
    for verdict, count in verdicts.value_counts().items():
        singular, plural = verbs.get(verdict, (f"is {verdict}", f"are {verdict}"))
        clauses.append(f"{count} {singular if count == 1 else plural}")
    return [f"Of the {len(verdicts)} findings of Ding et al. (2022), {listed(clauses)}."]


def _against_tfidf(results: Results) -> list[str]:
    scores = results.matrix([TFIDF, *results.pretrained]).dropna(subset=TFIDF)
    embeddings = scores[results.pretrained].dropna(how="all")
    if embeddings.empty:
        return []
    if len(embeddings) > _MOST_DATASETS_NAMED:
        ahead = (embeddings.max(axis=1) > scores[TFIDF][embeddings.index]).sum()
        return [f"Without tuning, the best embedding scores above TF-IDF on {ahead} of {len(embeddings)} datasets."]
    return [
        f"On {results.manifest.rows[dataset].title}, without tuning, the best embedding "
        f"({results.title(own.idxmax())}) scores {number(own.max()).text} "
        f"and TF-IDF {number(scores.at[dataset, TFIDF]).text}."
        for dataset, own in embeddings.iterrows()
    ]


def _brief_and_whole(table5: pd.DataFrame, manifest: Manifest) -> dict[str, Table]:
    """Table 5 with its verdicts alone, and with the evidence for them."""
    titles = {"Finding": "Finding", findings.VERDICT: "The paper's protocol", findings.VERDICT_UNDER_TUNED: "Tuned"}
    brief = table5.filter(items=titles).rename(columns=titles)
    brief_notes = ["Inconclusive means that this run shows neither the finding nor its opposite."]
    notes = list(findings.NOTES)
    has_run = (brief.drop(columns="Finding") != NOT_RUN).any(axis=1)
    if findings.VERDICT_UNDER_TUNED in table5:
        brief_notes.append(findings_tuned.BRIEF_NOTE)
        notes.append(findings_tuned.note(manifest))
    return {
        "table5": Table(findings.TITLE, list(brief), brief.to_numpy().tolist(), brief_notes, is_stacked=True),
        "table5_whole": Table(
            "Table 5 in full", list(table5), table5[has_run].to_numpy().tolist(), notes, is_stacked=True
        ),
    }


def _neighbours(results: Results) -> Table:
    title = "Nearest neighbours"
    found = results.csv("neighbours.csv")
    if found is None:
        return Table(title, ["Embedding"], [])
    found[["token", "neighbours"]] = found[["token", "neighbours"]].map(from_text)
    tokens = list(found["token"].unique())
    neighbours = found.set_index(["embedding", "token"])["neighbours"]
    rows = [
        [results.title(name), *(neighbours.get((name, token), "") for token in tokens)]
        for name in found["embedding"].unique()
        if name in results.manifest.embeddings
    ]
    note = "By cosine, as each vocabulary spells them."
    if any("Ġ" in entry for entry in neighbours):
        note += " In a byte-level vocabulary, Ġ is a space."
    return Table(title, ["Embedding", *tokens], rows, [note], is_stacked=True)
