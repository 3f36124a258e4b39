"""Code search on CoSQA, beside MTEB. Each side is a whole command, which finds nothing computed but the downloads."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import numpy as np

from benchmarks.inputs import Setup
from benchmarks.results import Check, Result
from benchmarks.timing import take_turns
from codevecs.embeddings.methods.word2vec import Word2vec
from codevecs.embeddings.own import ENCODER_PREFIX, column_for
from codevecs.judging.judge import Judge
from codevecs.metrics.ndcg import Ndcg
from codevecs.planning.config import merge
from codevecs.planning.loading import load_study
from codevecs.planning.plan import Plan
from codevecs.planning.selection import study_config
from codevecs.recipes.sources import Download, downloads_of
from codevecs.results.workspace import Workspace

_COMPARE = [sys.executable, "-c", "from codevecs.cli import main; main()", "compare"]
_MTEB = Path(__file__).with_name("baselines") / "mteb_search.py"
_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_DATASET = "cosqa"
_NDCG_MARGIN = 0.2


def search_table(setup: Setup) -> Iterator[Result]:
    """Ours also weights and composes the words, and scores five random tables, so the two scores are not the same."""
    table = Word2vec(epochs=1).build(setup.corpus())
    path = setup.scratch / "vectors.txt"
    lines = np.column_stack([np.array(table.keys, object), table.vectors])
    np.savetxt(path, lines, ["%s", *["%.6f"] * table.vectors.shape[1]], encoding="utf-8")
    baseline = "MTEB, with the plain mean of sentence-transformers' word vectors"
    yield _search(setup, "search_table", baseline, path, str(path), rounds=2)


def search_encoder(setup: Setup) -> Iterator[Result]:
    download = Download(setup.plans[0].workspace, "model+all-MiniLM-L6-v2", model=_ENCODER)
    download.make()
    folder = download.folder.resolve()
    yield _search(setup, "search_encoder", "MTEB, float32", folder, f"{ENCODER_PREFIX}{folder}", rounds=1)


def _search(setup: Setup, case: str, baseline: str, model: Path, argument: str, rounds: int) -> Result:
    # MTEB does not whiten, so the score that is checked is without that choice.
    changes = {"embeddings": {"timed": column_for(argument)}, "protocols": {"frozen": {"whiten": False}}}
    study = load_study(merge(study_config(setup.probe, [_DATASET]), changes))
    plan = Plan(study, setup.plans[0].workspace)
    dataset = plan.dataset(study.rows[f"{_DATASET}@frozen"])
    for download in downloads_of(dataset):
        download.make()
    folders = [setup.scratch / f"round-{number}" for number in range(setup.scaled(rounds))]
    for folder in folders:
        folder.mkdir()
        (folder / "resources").symlink_to(plan.workspace.downloads.resolve())

    def ours(folder: Path) -> None:
        options = ["--study", setup.probe, "--datasets", _DATASET, "--protocol", "frozen", "--cores", "1"]
        subprocess.run([*_COMPARE, argument, *options], cwd=folder, check=True, stdout=subprocess.DEVNULL)

    def theirs(folder: Path) -> None:
        if setup.peers.mteb:
            paths = [_MTEB, dataset.recipe.inputs["folder"].path, model, folder / "mteb.json"]
            subprocess.run([setup.peers.mteb, *paths], check=True, stdout=subprocess.DEVNULL)

    seconds = take_turns(ours, theirs, folders)
    work = "the whole command, once" if len(folders) == 1 else f"the whole command, {len(folders)} times"
    if not setup.peers.mteb:
        return Result(case, baseline, work, seconds, [], "--mteb")
    with chdir(folders[0]):
        checks = _checks(Plan(study, Workspace()), json.loads(Path("mteb.json").read_text()))
    return Result(case, baseline, work, seconds, checks)


def _checks(plan: Plan, theirs: dict[str, float]) -> list[Check]:
    """This scores the table or the encoder's outputs that the timed command has stored."""
    records = Judge(plan, ["timed"]).results().records_of_all_protocols
    (predictions,) = records["predictions"][records["embedding"] == "timed"]
    documents = plan.dataset(plan.study.rows[f"{_DATASET}@frozen"]).record()["functions"]
    checks = [Check("queries", len(predictions), theirs["queries"]), Check("documents", documents, theirs["documents"])]
    if plan.study.columns["timed"].is_encoder:
        checks.append(Check("nDCG@10", Ndcg().score(predictions), theirs["ndcg"], margin=_NDCG_MARGIN))
    return checks
