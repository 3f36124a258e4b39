"""How often pure noise wins a verdict on real data: `python -m benchmarks.calibration linear|cnn|oj|bcb|probe`.

It runs in the current folder, on a study whose columns are files of noise. A 95% interval should
exclude zero for about 1 in 20 of them.
"""

import argparse
import json
import subprocess
import sys
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from codevecs.analysis.results import read_csv
from codevecs.analysis.verdict_lines import is_pooled
from codevecs.analysis.verdicts import verdicts
from codevecs.judging.judge import Judge
from codevecs.planning.loading import load_study
from codevecs.planning.plan import Plan
from codevecs.results.manifest import BASELINE
from codevecs.results.workspace import Workspace
from codevecs.runtime.machine import usable_cores

# The noise has the keys and the width of these columns of `quick` in turn, and these standard deviations in turn.
_LIKE = ("word2vec", "word2vec", "modernbert")
_SCALES = (0.02, 0.1, 0.35, 1, 10)


class _Design(NamedTuple):
    # A task, or a single dataset.
    datasets: str
    files: int


_DESIGNS = {
    "linear": _Design("defects", files=84),
    "cnn": _Design("directory-server", files=40),
    # This test set is large enough for noise to be called negligible.
    "oj": _Design("oj", files=10),
    # Clones are resampled by function. The flags of its verdicts.csv give the gains in AUC too.
    "bcb": _Design("bcb", files=6),
}


# Each of these files gives 18 intervals.
_FILES_FOR_PROBE = 56


def _noise(files: int) -> dict[str, dict[str, Any]]:
    return {
        f"noise{seed}": {"method": "noise", "like": like, "scale": scale, "seed": seed}
        for seed, like, scale in zip(range(1, files + 1), cycle(_LIKE), cycle(_SCALES))
    }


def config_for(name: str, design: _Design) -> dict[str, Any]:
    quick = load_study({"extends": "quick"})
    rows = [row for row in quick.rows.values() if design.datasets in (row.task_name, row.dataset)]
    noise = {name: column | {"protocols": ["tuned"]} for name, column in _noise(design.files).items()}
    return {
        "extends": "quick",
        "study": f"calibration-{name}",
        "naming": None,
        "only": list(dict.fromkeys(row.dataset for row in rows)),
        "embeddings": noise,
        "controls": {"tfidf": []},
        "protocols": {"tuned": {"skip": list(quick.columns), "labels": []}},
    }


def summary(lines: pd.DataFrame) -> pd.DataFrame:
    """The number of each verdict, for single datasets and for their pooled gain, with the median half-width."""
    lines = lines[(lines["baseline"] == BASELINE) & (lines["dataset"] != "(all)")]
    level = is_pooled(lines).map({False: "one dataset", True: "pooled"})
    counts = pd.crosstab(level, lines["verdict"]).reindex(columns=["helps", "hurts", "negligible", "undecided"])
    excludes_zero = (lines["low"] > 0) | (lines["high"] < 0)
    return (
        counts.fillna(0)
        .astype(int)
        .assign(
            intervals=lines["low"].groupby(level).count(),
            excluding_zero=excludes_zero.groupby(level).sum(),
            half_width=((lines["high"] - lines["low"]) / 2).groupby(level).median().round(2),
        )
    )


def under_tuned(design: str, for_snakemake: list[str]) -> pd.DataFrame:
    config = config_for(design, _DESIGNS[design])
    path = Path("results", f"{config['study']}.json")
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(config))
    lines = Path("results", config["study"], "verdicts.csv")
    command = [sys.executable, "-c", "from codevecs.cli import main; main()", "run", str(lines)]
    subprocess.run([*command, "--configfile", str(path), *for_snakemake], check=True)
    return read_csv(lines)


def under_frozen(config: dict[str, Any], columns: list[str], workspace: Workspace, cores: int) -> pd.DataFrame:
    """Each column is judged as `codevecs compare` judges a file."""
    plan = Plan(load_study(config), workspace)
    return verdicts(Judge(plan, columns, cores).results())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("design", choices=[*_DESIGNS, "probe"])
    options, for_snakemake = parser.parse_known_args()
    if options.design == "probe":
        noise = _noise(_FILES_FOR_PROBE)
        lines = under_frozen({"extends": "probe", "embeddings": noise}, list(noise), Workspace(), usable_cores())
        lines.to_csv(Path("results", "calibration-probe.csv"), index=False)
    else:
        lines = under_tuned(options.design, for_snakemake)
    print(summary(lines).to_string())


if __name__ == "__main__":
    main()
