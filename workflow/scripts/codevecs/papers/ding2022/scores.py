"""scores.csv: a row for each run."""

import pandas as pd

from codevecs.analysis.results import Results
from codevecs.analysis.scores import score_table, with_auc_and_mcc


def scores(results: Results) -> pd.DataFrame:
    records = with_auc_and_mcc(results.records_of_all_protocols)
    return score_table(records, ["auc", "mcc", "sentence_bleu", "mean_norm"])
