"""Select and name the lines of verdicts.csv, for the tables, figures and sentences that show them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from codevecs.analysis.ranks import ALPHA
from codevecs.analysis.results import Results
from codevecs.analysis.table import gain_with_interval
from codevecs.analysis.verdicts import HELPS, HURTS, OVERALL
from codevecs.results.manifest import BASELINE, FROZEN, TFIDF, TUNED, VERDICTS, Manifest

BASELINE_TITLES = {BASELINE: "random vectors", TFIDF: "TF-IDF"}
PROTOCOL_TITLES = {TUNED: "Tuned: the vectors train with each model", FROZEN: "Frozen: the vectors stay as they are"}


@dataclass(frozen=True)
class Titles:
    """What a reader sees in place of each name. A name that is not listed is shown as it is."""

    embeddings: Mapping[str, str] = field(default_factory=dict)
    # A pooled line's name, such as `(defects)`, has its task's title.
    datasets: Mapping[str, str] = field(default_factory=dict)
    # The columns whose vectors carry no meaning, such as noise. They are shown, but never counted or recommended.
    meaningless: Collection[str] = ()

    @classmethod
    def of(cls, manifest: Manifest) -> "Titles":
        rows = manifest.rows.values()
        return cls(
            embeddings={name: column.title for name, column in manifest.columns.items()},
            datasets={row.dataset: row.title for row in rows} | {f"({row.task})": row.task_title for row in rows},
            meaningless={name for name, column in manifest.columns.items() if not column.pretrained},
        )

    def embedding(self, name: str) -> str:
        return self.embeddings.get(name, name)

    def dataset(self, name: str) -> str:
        return "Overall" if name == OVERALL else self.datasets.get(name, name)


def stored_verdicts(results: Results) -> pd.DataFrame | None:
    """verdicts.csv, if the study has run its verdicts."""
    lines = results.csv(VERDICTS)
    return None if lines is None or lines.empty else lines


def by_protocol(lines: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The lines of each protocol, with those of `tuned` first. No sentence, row or panel may mix two protocols."""
    protocols = sorted(lines["protocol"].unique(), key=lambda protocol: protocol != TUNED)
    return {protocol: lines[lines["protocol"] == protocol] for protocol in protocols}


def on_all_labels(lines: pd.DataFrame) -> pd.DataFrame:
    """The lines of whole training sets, which come before those with fewer labels."""
    return lines.drop_duplicates(["protocol", "dataset", "embedding", "baseline"])


def is_pooled(lines: pd.DataFrame) -> pd.Series:
    return lines["dataset"].str.startswith("(")


def of_tasks(lines: pd.DataFrame) -> pd.DataFrame:
    """The lines that pool one task each. Where nothing was pooled, as in `api.compare`, those of the datasets."""
    pooled = lines[is_pooled(lines) & (lines["dataset"] != OVERALL)]
    return lines[~is_pooled(lines)] if pooled.empty else pooled


def headline(lines: pd.DataFrame) -> pd.DataFrame:
    """One protocol's gains on whole training sets: each task's and, if there are several tasks, the overall one."""
    lines = on_all_labels(lines)
    tasks = of_tasks(lines)
    if tasks["dataset"].nunique() == 1:
        return tasks
    return pd.concat([lines[lines["dataset"] == OVERALL], tasks])


def is_beyond_chance(lines: pd.DataFrame) -> pd.Series:
    """Whether each gain or loss stands after its p is multiplied by the number of embeddings that it is one of."""
    embeddings = lines.groupby(["protocol", "dataset", "baseline"])["embedding"].transform("nunique")
    return lines["verdict"].isin([HELPS, HURTS]) & (lines["p"] * embeddings < ALPHA)


def with_interval(line: Any) -> str:
    return gain_with_interval(line.gain, line.low, line.high)
