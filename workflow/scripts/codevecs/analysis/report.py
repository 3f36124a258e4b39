"""report.html: the answer, and then the evidence, in one page that needs no other file."""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2

from codevecs.analysis import table as tables
from codevecs.analysis import transfer
from codevecs.analysis.caveats import build_table, gap_notes, study_notes
from codevecs.papers.ding2022.findings import FINDINGS
from codevecs.analysis.intervals import MEAN
from codevecs.analysis.ranks import against, friedman
from codevecs.analysis.results import BASELINE, Results
from codevecs.analysis.table import Table
from codevecs.io.home import HOME
from codevecs.planning.study import Study
from codevecs.papers.summaries import summaries_of


def answer(results: Results) -> list[str]:
    matrix, sentences = results.matrix([BASELINE, *results.pretrained]), []
    if tests := against(matrix, BASELINE):
        ahead = [results.title(name) for name, test in tests.items() if test.side > 0]
        who = f"{', '.join(ahead)} did" if ahead else "no pre-trained embedding did"
        sentences.append(
            f"Across {len(matrix.dropna(how='all'))} datasets, {who} significantly better than starting from random "
            "vectors (Wilcoxon's test, with Holm's correction)."
        )
        cells = results.pretrained_gains()
        sentences.append(
            f"Of {len(cells)} single comparisons, {(cells['low'] > 0).sum()} show a gain and "
            f"{(cells['high'] < 0).sum()} a loss that the choice of test examples does not explain"
            + (", though the seed may: there was only one." if len(results.study.seeds) == 1 else ".")
        )
    if ranked := friedman(matrix):
        order = ranked.ranks.sort_values()
        close = int((order - order.iloc[0] < ranked.critical_difference).sum()) - 1
        sentences.append(
            f"{results.title(order.index[0])} has the best mean rank, {order.iloc[0]:.1f}; "
            f"{'none' if not close else 'all' if close == len(order) - 1 else close} of the other "
            f"{len(order) - 1} columns are within the critical difference of it."
        )
    simple = results.gains("control_tfidf").query("embedding == @MEAN", local_dict={"MEAN": MEAN})
    if len(simple):
        sentences.append(
            f"The average embedding is clearly ahead of a TF-IDF baseline on {(simple['low'] > 0).sum()} of "
            f"{len(simple)} datasets, and clearly behind it on {(simple['high'] < 0).sum()}."
        )
    verdicts = [finding.test(results)[1] for finding in FINDINGS]
    counts = ", ".join(f"{one} ({verdicts.count(one)})" for one in dict.fromkeys(verdicts))
    return [*sentences, f"The verdicts on the five findings of Ding et al. are: {counts}."]


def _neighbours(results: Results) -> Table:
    found = results.csv("neighbours")
    tokens = list(found["token"].unique())
    rows = [[results.title(name), *part["neighbours"]] for name, part in found.groupby("embedding", sort=False)]
    note = "By cosine, as each vocabulary spells them. In a byte-level vocabulary, Ġ is a space."
    return Table("Nearest neighbours", ["Embedding", *tokens], rows, [note])


def naming_answer(results: Results) -> list[str]:
    found, random = transfer.measures(results), transfer.baseline(results)
    compared = found.dropna(subset="improvement")
    if random is None or compared.empty:
        return ["No embedding has been compared with random vectors."]
    gains, speedups = transfer.relative_gains(found, random), compared["speedup"].dropna()
    overfit = transfer.embedding_means(found)["overfit"]
    r = transfer.correlations(found, "improvement")
    return [
        f"In {len(compared)} comparisons with random vectors, an embedding had the lower test loss in "
        f"{(compared['improvement'] > 1).sum()}; the mean ratio of the losses is {compared['improvement'].mean():.2f}.",
        f"F1 changed by {gains.min():+.1f}% to {gains.max():+.1f}%, depending on the embedding.",
        f"The embedding reached the best loss of random vectors in {len(speedups)}"
        + (f", with a median speed-up of {speedups.median():.2f}." if len(speedups) else "."),
        f"The over-fit factor is {overfit[random]:.2f} for random vectors "
        f"and {compared['overfit'].mean():.2f} for the rest.",
        *[
            f"Overlap and improvement correlate at {r['all']:.2f} over all points, "
            f"and at {r['within']:.2f} within projects."
        ]
        * bool(r[["all", "within"]].notna().all()),
    ]


def _render(template: str, **values: Any) -> str:
    loader = jinja2.FileSystemLoader(HOME / "workflow" / "report")
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    return environment.get_template(f"{template}.html.j2").render(text=tables.text, is_bold=tables.is_bold, **values)


def _evidence(results: Results, figures: Mapping[str, Path], **more: Table) -> dict[str, Any]:
    return {
        "notes": study_notes(results.study),
        "tables": {name: build_table(name, results) for name in summaries_of(results.study).TABLES} | more,
        "figures": {name: base64.b64encode(path.read_bytes()).decode() for name, path in figures.items()},
    }


def page(study: Study, body: str) -> str:
    warning = " ".join([*gap_notes(study), study.notes.get("study", "")]).strip()
    return _render("page", study=study.name, warning=warning, body=body)


def naming_section(results: Results, figures: Mapping[str, Path]) -> str:
    return _render("naming", prefix="naming-", answer=naming_answer(results), **_evidence(results, figures))


def report(results: Results, figures: Mapping[str, Path]) -> str:
    naming = Path(results.files["naming"]).read_text(encoding="utf-8") if "naming" in results.files else ""
    evidence = _evidence(results, figures, neighbours=_neighbours(results))
    return page(results.study, _render("report", prefix="", answer=answer(results), naming=naming, **evidence))
