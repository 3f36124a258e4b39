"""How often pure noise wins a verdict on real data: `python -m benchmarks.calibration linear`, or `cnn`.

It runs the workflow in the current folder, on a study whose columns are files of noise. A 95% interval should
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
from codevecs.planning.loading import load_study
from codevecs.results.manifest import BASELINE

# The noise has the keys and the width of these columns of `quick` in turn, and these standard deviations in turn.
_LIKE = ("word2vec", "word2vec", "modernbert")
_SCALES = (0.02, 0.1, 0.35, 1, 10)


class _Design(NamedTuple):
    # A task, or a single dataset.
    datasets: str
    files: int


_DESIGNS = {"linear": _Design("defects", files=84), "cnn": _Design("directory-server", files=40)}


def config_for(name: str, design: _Design) -> dict[str, Any]:
    quick = load_study({"extends": "quick"})
    rows = [row for row in quick.rows.values() if design.datasets in (row.task_name, row.dataset)]
    noise = {
        f"noise{seed}": {"method": "noise", "like": like, "scale": scale, "seed": seed, "protocols": ["tuned"]}
        for seed, like, scale in zip(range(1, design.files + 1), cycle(_LIKE), cycle(_SCALES))
    }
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("design", choices=_DESIGNS)
    options, for_snakemake = parser.parse_known_args()
    config = config_for(options.design, _DESIGNS[options.design])
    path = Path("results", f"{config['study']}.json")
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(config))
    verdicts = Path("results", config["study"], "verdicts.csv")
    command = [sys.executable, "-c", "from codevecs.cli import main; main()", "run", str(verdicts)]
    subprocess.run([*command, "--configfile", str(path), *for_snakemake], check=True)
    print(summary(read_csv(verdicts)).to_string())


if __name__ == "__main__":
    main()
