"""The scores of the built-in columns of `probe`, example by example, which come with the package."""

from collections.abc import Collection
from dataclasses import replace

from codevecs.analysis.packed import is_packed, open_pack
from codevecs.analysis.results import Results
from codevecs.io.home import HOME
from codevecs.results.manifest import TFIDF, read_manifest
from codevecs.results.records import read_if_whole

FOLDER = HOME / "results" / "reference" / "probe"


def open_shipped(rows: Collection[str]) -> Results | None:
    """The runs of TF-IDF and of the pre-trained columns, on those of these rows that have any."""
    if not is_packed(FOLDER):
        return None
    columns = [name for name, column in read_manifest(FOLDER).columns.items() if column.pretrained]
    shipped = open_pack(FOLDER, rows, [*columns, TFIDF])
    return shipped if shipped.runs else None


def comparable(shipped: Results, own: Results) -> Results:
    """Only the shipped runs of those rows that had the same examples, scoring, labels and seeds as the user's own."""
    theirs, ours = _conditions(shipped), _conditions(own)
    return replace(shipped, runs=[run for run in shipped.runs if theirs[run.row] == ours.get(run.row)])


def _conditions(results: Results) -> dict[str, set[tuple[str, int, int]]]:
    conditions: dict[str, set[tuple[str, int, int]]] = {}
    for run in results.runs:
        record = results.scored_run(run).record
        conditions.setdefault(run.row, set()).add((record["scoring"], record["labels"], run.seed))
    return conditions


def seconds_of_runs(shipped: Results) -> dict[str, float]:
    """The mean CPU time that a run of a table took, by row."""
    records = shipped.records_of_all_protocols
    rows = records["dataset"] + "@" + records["variant"]
    return records["cpu_seconds"][records["embedding"] != TFIDF].groupby(rows).mean().to_dict()


def seconds_of_step(name: str) -> float:
    """The CPU time that reading or encoding a dataset took, by the result's name. It is 0 if that is not known."""
    return (read_if_whole(FOLDER / f"{name}.json") or {}).get("cpu_seconds", 0)
