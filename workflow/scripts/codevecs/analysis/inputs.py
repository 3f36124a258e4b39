"""What the scores do not rest on: input that was left out, code that did not parse, and tokens without a vector."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from codevecs.analysis.results import Results
from codevecs.analysis.stored import ScoredRun
from codevecs.analysis.table import Entry, Number, Table, number
from codevecs.results.manifest import FROZEN, ORIGINAL, Manifest, RunEntry
from codevecs.results.records import read_if_whole

_MOST_NAMED = 3


class InputCounts(NamedTuple):
    """Of one dataset, or of one project of the corpus."""

    title: str
    programs: int
    unparsed: int  # The programs that have a syntax error or are past a limit.
    left_out: dict[str, int]  # By reason.
    # For each embedding, by its title, the percentage of token occurrences that have no vector.
    without_vector: dict[str, float]


def dataset_counts(
    folder: Path, manifest: Manifest, runs: Iterable[RunEntry], scored: Mapping[str, ScoredRun] | None = None
) -> list[InputCounts]:
    """The counts of the datasets that these runs have scored. A folder from 0.2.0 has no such counts.

    The records of the runs in `scored` are taken from there, since a pack has no file for each.
    """
    runs_by_row: dict[str, list[RunEntry]] = {}
    for run in runs:
        row = manifest.rows[run.row]
        is_only_frozen = row.variant == FROZEN and row.dataset not in manifest.rows
        if is_only_frozen or (not row.variant and row.protocol == ORIGINAL):
            runs_by_row.setdefault(run.row, []).append(run)
    counts = []
    for name, own_runs in runs_by_row.items():
        row = manifest.rows[name]
        # A dataset whose leaks were taken out has a folder under its row's name.
        place = folder / "datasets" / (row.dataset if row.shares_examples else name)
        read, encoded = (read_if_whole(place / file) for file in ("dataset.json", "encoding.json"))
        if read and encoded:
            missing = _without_vector(folder, manifest, own_runs, scored or {})
            counts.append(
                InputCounts(row.title, encoded["programs"], encoded["problems"], read.get("left_out", {}), missing)
            )
    return counts


def _without_vector(
    folder: Path, manifest: Manifest, runs: list[RunEntry], scored: Mapping[str, ScoredRun]
) -> dict[str, float]:
    missing = {}
    for run in runs:
        record = scored[run.path].record if run.path in scored else read_if_whole(folder / f"{run.path}.json")
        coverage = (record or {}).get("coverage")
        # An embedding's own random tables have its coverage, and are no column.
        if coverage and run.embedding in manifest.columns:
            covered = coverage["occurrences"] + coverage.get("composed_occurrences", 0)
            missing[manifest.columns[run.embedding].title] = 100 * (1 - covered)
    return missing


def corpus_counts(folder: Path, manifest: Manifest) -> list[InputCounts]:
    counts = []
    for name in manifest.keys:
        if name.startswith("corpus/projects/") and (record := read_if_whole(folder / f"{name}.json")):
            found = record["counts"]
            counts.append(InputCounts(f"Corpus: {record['project']}", found["files"], found["problems"], {}, {}))
    return counts


def input_sentences(counts: list[InputCounts]) -> list[str]:
    """A sentence for each kind of loss that there is, with its largest cases."""
    sentences = []
    left_out = {one.title: sum(one.left_out.values()) for one in counts if one.left_out}
    if left_out:
        sentences.append(f"Inputs left out: {sum(left_out.values()):,} ({_largest(left_out)}).")
    unparsed = {one.title: one.unparsed for one in counts if one.unparsed}
    if unparsed:
        programs = sum(one.programs for one in counts)
        sentences.append(
            f"Programs that did not parse whole: {sum(unparsed.values()):,} of {programs:,} ({_largest(unparsed)})."
        )
    missing = [(share, column, one.title) for one in counts for column, share in one.without_vector.items()]
    if missing and max(missing)[0] > 0:
        share, column, dataset = max(missing)
        sentences.append(f"Token occurrences without a vector: at most {number(share).text}% ({column} on {dataset}).")
    return sentences


def _largest(counts: dict[str, int]) -> str:
    ranked = sorted(counts.items(), key=lambda item: -item[1])
    named = ", ".join(f"{title}: {count:,}" for title, count in ranked[:_MOST_NAMED])
    return f"{named}, and {len(ranked) - _MOST_NAMED} more" if len(ranked) > _MOST_NAMED else named


def input_notes(results: Results, embeddings: Collection[str] | None = None) -> list[str]:
    """The note under a table of scores, about these columns or about all. There is none if nothing was lost."""
    runs = [run for run in results.runs if embeddings is None or run.embedding in embeddings]
    sentences = input_sentences(dataset_counts(results.folder, results.manifest, runs, results.scored))
    return [" ".join(sentences)] if sentences else []


def inputs(results: Results) -> Table:
    datasets = dataset_counts(results.folder, results.manifest, results.runs, results.scored)
    rows = [_row(one) for one in (*datasets, *corpus_counts(results.folder, results.manifest))]
    header = ["Input", "Programs", "Not parsed whole", "Left out", "Most tokens without a vector (%)"]
    notes = [
        "A program with a syntax error keeps the part that parses, and one past a limit keeps nothing. They are listed "
        "in problems.csv, and what was left out in left_out.csv, in each input's own folder."
    ]
    if not rows:
        notes = ["These results were stored without such counts."]
    return Table("What was left out, did not parse or had no vector", header, rows, notes)


def _row(counts: InputCounts) -> list[Entry]:
    left_out = "; ".join(f"{count:,}: {reason}" for reason, count in counts.left_out.items())
    worst = ""
    if counts.without_vector:
        column = max(counts.without_vector, key=counts.without_vector.__getitem__)
        worst = f"{number(counts.without_vector[column]).text} ({column})"
    return [counts.title, Number(str(counts.programs)), Number(str(counts.unparsed)), left_out, worst]
