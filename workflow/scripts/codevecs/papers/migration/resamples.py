"""Find how many resamples a folder's intervals were made from. No record holds that number."""

from dataclasses import replace

import numpy as np
import pandas as pd

from codevecs.analysis.intervals import INTERVALS, IntervalLine, intervals_of_row
from codevecs.analysis.results import Results, read_csv
from codevecs.errors import InputError
from codevecs.results.manifest import BASELINE

# The default comes first, and then the other round numbers.
_CANDIDATES = (2000, 500, 1000, 100, 200, 250, 300, 400, 600, 800, 1500, 2500, 3000, 4000, 5000, 10000)
_DATASETS_TRIED = 5


def stored_resamples(results: Results) -> int:
    """The number of resamples that gives the bounds in intervals.csv again, or the manifest's own if none does."""
    try:
        stored = read_csv(results.folder / INTERVALS)[list(IntervalLine._fields)]
    except (FileNotFoundError, InputError, KeyError):
        return results.manifest.resamples
    # Any number of resamples gives an interval of no width, and the mean column depends on which others are there.
    is_telling = (stored["low"] < stored["high"]) & stored["embedding"].isin(results.manifest.columns)
    stored = stored[is_telling & (stored["variant"] == "") & (stored["baseline"] == BASELINE)]
    records = results.records[results.records["dataset"].isin(stored["dataset"])]
    # The smallest test sets are the quickest to resample.
    datasets = records.sort_values("n_test", kind="stable")["dataset"].unique()[:_DATASETS_TRIED]
    for resamples in _CANDIDATES:
        trial = replace(results, manifest=results.manifest.model_copy(update={"resamples": resamples}))
        if all(_gives_stored_bounds(trial, dataset, stored) for dataset in datasets):
            return resamples
    return results.manifest.resamples


def _gives_stored_bounds(results: Results, dataset: str, stored: pd.DataFrame) -> bool:
    computed = pd.DataFrame(intervals_of_row(results, results.manifest.rows[dataset]), columns=IntervalLine._fields)
    both = stored.merge(computed, on=["dataset", "embedding", "baseline"], suffixes=("", "_again"))

    def agrees(column: str) -> np.ndarray:
        # intervals.csv has six significant digits.
        return np.isclose(both[column], both[f"{column}_again"].astype(float), rtol=1e-5, atol=1e-9)

    # A cell with another gain was run again after intervals.csv was written, so its bounds tell nothing.
    return bool((agrees("low") & agrees("high"))[agrees("gain")].all())
