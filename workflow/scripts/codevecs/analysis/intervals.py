"""intervals.csv: each cell against `none`, and the mean pre-trained embedding against each baseline."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from codevecs.analysis.bootstrap import Bootstrap, interval
from codevecs.analysis.results import BASELINE, CONTROL_TITLES, Results
from codevecs.metrics.metric import METRICS
from codevecs.planning.study import Row

MEAN = "(mean)"  # of the pre-trained columns of Table 3; no embedding can have this name
_COLUMNS = ["dataset", "variant", "embedding", "baseline", "gain", "low", "high", "seed_sd"]


def resampled_scores(results: Results, row: Row, cells: pd.DataFrame) -> dict[str, np.ndarray]:
    """`Bootstrap.scores` of each embedding among `cells`, which share a test set."""
    parts = cells.groupby("embedding", sort=False)["predictions"]
    runs = {name: list(map(pd.read_parquet, paths)) for name, paths in parts}
    bootstrap = Bootstrap(next(iter(runs.values()))[0], METRICS[row.metric], results.study.resamples)
    return {name: bootstrap.scores(predictions) for name, predictions in runs.items()}


def _compare(results: Results, row: Row) -> Iterator[tuple]:
    cells = results.cells[results.cells["dataset"] == row.dataset]
    own = cells[cells["variant"] == row.variant]
    if BASELINE not in set(own["embedding"]) and results.study.shares_examples(row):
        # The test set is Table 3's, so its `none` serves.
        own = pd.concat([own, cells[(cells["variant"] == "") & (cells["embedding"] == BASELINE)]])
    if own["embedding"].nunique() < 2:
        return
    scores = resampled_scores(results, row, own)
    pairs = [(name, BASELINE) for name in scores if name != BASELINE]
    if not row.variant and (pretrained := [scores[name] for name in results.pretrained if name in scores]):
        scores[MEAN] = np.mean(pretrained, axis=0)
        pairs += [(MEAN, name) for name in (BASELINE, *CONTROL_TITLES)]
    by_seed = own.pivot(index="seed", columns="embedding", values="score")
    for name, baseline in pairs:
        if baseline in scores:
            spread = (by_seed[name] - by_seed[baseline]).std() if name in by_seed else np.nan
            yield row.dataset, row.variant, name, baseline, *interval(scores[name] - scores[baseline]), spread


def intervals(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        [one for row in results.study.rows.values() for one in _compare(results, row)], columns=_COLUMNS
    )
