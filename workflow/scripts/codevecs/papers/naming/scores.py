"""scores.csv: a row for each run."""

import pandas as pd

from codevecs.analysis.results import Results
from codevecs.analysis.scores import score_table


def scores(results: Results) -> pd.DataFrame:
    return score_table(results.records_of_all_protocols, ["test_loss", "commonest_name_f1", "mean_norm"])
