"""Make a dataset in which queries are to find documents.

The documents are the examples of the split `train`, since weights are fitted on them, and the queries are those of
`validation` and `test`. A document is relevant to the queries that have its label. One that is relevant to several
labels is an example for each, and one that is relevant to none has an empty label.
"""

from typing import Any

import numpy as np
import pandas as pd

from codevecs.datasets.dataset import WORDS, Dataset, LeftOut
from codevecs.datasets.splits import Shares, split_groups

# Validation queries only choose whether to whiten.
_SHARES_OF_QUERIES = Shares(train=0, validation=1, test=4)


def search_dataset(rows: pd.DataFrame, seed: int, facts: dict[str, Any], left_out: LeftOut) -> Dataset:
    """Each row has a document's `id`, `code` and `language`, and as its `label` a query that is to find it, or "".

    The rows may have their query's `split` and `group`. The queries of a split `train` are not asked.
    """
    programs, documents = _documents(rows)
    asked = rows[rows["label"] != ""]
    if "split" in asked:
        asked = asked[asked["split"] != "train"]
    # A query is asked once, and so is in one split, however many rows have it.
    asked = asked.drop_duplicates("label")
    queries = _queries(asked, asked.get("group", asked["id"]), seed)
    queries["program"] = len(programs) + np.arange(len(queries))
    texts = pd.DataFrame({"id": "query " + asked["id"], "code": asked["label"], "language": WORDS})
    examples = pd.concat([documents, queries], ignore_index=True)
    # A label is the id of its query, so that predictions hold none of the dataset's text.
    id_of_query = dict(zip(asked["label"], asked["id"], strict=True))
    examples["label"] = [id_of_query.get(query, "") for query in examples["label"]]
    return Dataset(pd.concat([programs, texts], ignore_index=True), examples, facts, left_out)


def retrieval_dataset(rows: pd.DataFrame, seed: int, facts: dict[str, Any], left_out: LeftOut) -> Dataset:
    """Each row has a program's `id`, `code`, `language` and `label`. Each program is to find the others of its label.

    The rows may have a `split`. The programs of a split `train` are then only documents.
    """
    programs, documents = _documents(rows)
    asked = documents[documents.groupby("label")["program"].transform("size") > 1].drop(columns="split")
    if "split" in rows:
        asked = asked.assign(split=rows["split"]).query("split != 'train'")
    # The queries of one label find each other, so they are split and resampled together.
    queries = _queries(asked, asked["label"], seed).assign(program=asked["program"])
    return Dataset(programs, pd.concat([documents, queries], ignore_index=True), facts, left_out)


def _documents(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The distinct programs, and their examples. Texts that differ only in white space are one program."""
    numbers, _ = pd.factorize(rows["code"].str.split().str.join(" "))
    _, first_rows = np.unique(numbers, return_index=True)
    programs = rows[["id", "code", "language"]].iloc[first_rows].reset_index(drop=True)
    documents = rows[["id", "label"]].assign(program=numbers, split="train", group=rows["id"])
    return programs, documents.drop_duplicates(["program", "label"])


def _queries(asked: pd.DataFrame, groups: pd.Series, seed: int) -> pd.DataFrame:
    splits = asked["split"] if "split" in asked else split_groups(groups, _SHARES_OF_QUERIES, seed)
    return asked[["id", "label"]].assign(split=splits, group=groups)
