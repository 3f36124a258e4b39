"""The body of the report on method naming. It is a page of its own, and a section of its parent study's report."""

import math
from dataclasses import replace
from functools import partial

from codevecs.analysis.answers import NO_VERDICTS
from codevecs.analysis.page import Drawing, Evidence, render_body
from codevecs.analysis.results import Results
from codevecs.analysis.verdict_page import study_views
from codevecs.papers.naming import TEMPLATE, figures, transfer

# Without verdicts, this many of the sentences about the paper's measures join the answer.
_MEASURES_IN_ANSWER = 2


def body(results: Results, evidence: Evidence) -> str:
    evidence = replace(evidence, figures={**evidence.figures, "gains": Drawing(partial(figures.gains, results))})
    views = study_views(results)
    measures = papers_measures(results)
    split = 0 if views else _MEASURES_IN_ANSWER
    sentences = {"without_verdicts": [*measures[:split], NO_VERDICTS], "measures": measures[split:]}
    return render_body(TEMPLATE, results.manifest, evidence, views=views, **sentences)


def papers_measures(results: Results) -> list[str]:
    measures = transfer.measures(results)
    random = transfer.baseline(results)
    compared = measures.dropna(subset="improvement")
    if random is None or compared.empty:
        return ["No embedding has been compared with random vectors."]
    improvements = compared["improvement"]
    gains = transfer.relative_gains(measures, random)
    speedups = compared["speedup"].dropna()
    median_speedup = f", with a median speed-up of {speedups.median():.2f}" if len(speedups) else ""
    random_overfit = transfer.embedding_means(measures).at[random, "overfit"]
    lowest, highest = f"{gains.min():+.1f}%", f"{gains.max():+.1f}%"
    change = lowest if lowest == highest else f"{lowest} to {highest}, depending on the embedding"
    sentences = [
        f"Under the paper's protocol, an embedding had a lower test loss than random vectors in "
        f"{(improvements > 1).sum()} of {len(compared)} comparisons.",
        f"F1 changed by {change}.",
        f"On average, the test loss of random vectors is {improvements.mean():.2f} times the embedding's.",
        f"An embedding reached their best validation loss in {len(speedups)} of {len(compared)} comparisons"
        f"{median_speedup}.",
        f"The over-fit factor is {random_overfit:.2f} for random vectors "
        f"and {compared['overfit'].mean():.2f} for the rest.",
    ]
    r = transfer.correlations(measures, "improvement")
    if not math.isnan(r.overall) and not math.isnan(r.within_projects):
        sentences.append(
            f"Overlap and improvement correlate at {r.overall:.2f} over all points, "
            f"and at {r.within_projects:.2f} within projects."
        )
    return sentences
