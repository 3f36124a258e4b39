"""scores.csv: a row for each cell."""

import pandas as pd
from sklearn.metrics import matthews_corrcoef, roc_auc_score

from codevecs.analysis.results import Results

_MAIN = ["task", "dataset", "variant", "embedding", "seed", "metric", "score", "n_test"]


def two_class_scores(path: str, metric: str) -> dict[str, float]:
    """AUC and MCC, times 100. Unlike F1, neither rewards calling everything positive."""
    if metric in ("accuracy", "bleu"):
        return {}
    frame = pd.read_parquet(path)
    if frame["label"].nunique() < 2:
        return {}
    auc = roc_auc_score(frame["label"], frame.get("probability", frame["prediction"]))
    return {"auc": 100 * auc, "mcc": 100 * matthews_corrcoef(frame["label"], frame["prediction"])}


def scores(results: Results) -> pd.DataFrame:
    cells = results.cells
    if results.study.is_naming:
        return pd.concat(
            [cells.reindex(columns=[*_MAIN, "test_loss", "commonest_name_f1", "mean_norm"]), coverage(cells)], axis=1
        )
    extra = pd.DataFrame(map(two_class_scores, cells["predictions"], cells["metric"]), columns=["auc", "mcc"])
    return pd.concat(
        [cells[_MAIN], extra, cells.reindex(columns=["sentence_bleu", "mean_norm"]), coverage(cells)], axis=1
    )


def coverage(cells: pd.DataFrame) -> pd.DataFrame:
    """The percentage of each cell's token types, and of their occurrences, that its embedding has."""
    found = [one if isinstance(one, dict) else {} for one in cells.reindex(columns=["coverage"])["coverage"]]
    return 100 * pd.DataFrame(found, cells.index, ["types", "occurrences"]).add_prefix("coverage_")
