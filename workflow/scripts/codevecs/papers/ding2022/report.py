"""The body of report.html: the answer in a few sentences, and then the evidence."""

from collections import Counter
from dataclasses import replace

from codevecs.analysis.page import Evidence, render_body
from codevecs.analysis.results import Results
from codevecs.analysis.table import NOT_RUN, Table
from codevecs.analysis.verdict_tables import answer, stored_verdicts
from codevecs.io.spreadsheet import from_text
from codevecs.papers.ding2022 import TEMPLATE
from codevecs.papers.ding2022.findings import FINDINGS


def body(results: Results, evidence: Evidence) -> str:
    evidence = replace(evidence, tables={**evidence.tables, "neighbours": _neighbours(results)})
    sentences = [*answer(results, stored_verdicts(results)), _findings(results)]
    return render_body(TEMPLATE, results.manifest, evidence, sentences)


def _findings(results: Results) -> str:
    verdicts = Counter(finding.test(results).verdict for finding in FINDINGS)
    counts = ", ".join(f"{verdict} ({count})" for verdict, count in verdicts.items())
    return f"Under their own protocol, the findings of Ding et al. come out as follows: {counts}."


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
