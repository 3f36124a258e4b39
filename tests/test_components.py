"""A user's own method, reader, task, metric and protocol, from files outside the package."""

import re
import shlex
import shutil

import pandas as pd

from codevecs.embeddings.method import METHODS
from codevecs.io.home import HOME
from studies import appended, codevecs, jobs_in, planned, write_config


def test_the_how_to_adds_a_method_from_one_short_file_and_trains_only_its_column(sample, tmp_path):
    folder = shutil.copytree(sample, tmp_path / "study")
    blocks = re.findall(r"(?s)```(\w+)\n(.*?)```", (HOME / "docs/extending.md").read_text())
    assert [language for language, _ in blocks[:3]] == ["python", "yaml", "sh"]
    method, config, command = (text for _, text in blocks[:3])
    assert len(method.splitlines()) <= 20
    (folder / "lsa.py").write_text(method)
    (folder / "lsa.yaml").write_text(config)
    program, *arguments = shlex.split(command)
    done = codevecs(folder, *arguments, "-p")
    assert (program, done.returncode) == ("codevecs", 0), done.stderr[-3000:]

    column = {"oj/lsa", "ant-1.5-1.6/lsa"}
    assert jobs_in(done.stderr) == ({"make_embedding": 1, "score_cell": 2, "write_comparison": 1}, column)
    table = pd.read_csv(folder / "results/lsa/comparisons/lsa.csv")
    assert (table["Score"] > 65).all(), table
    with appended({folder / "lsa.py": "# A remark.\n"}):
        assert planned(folder, *arguments[1:])[1] == set()
    with appended({folder / "lsa.py": "CHANGED = 1\n"}):
        assert planned(folder, *arguments[1:])[1] == column


OWN = """
import numpy as np
import pandas as pd

from codevecs.components import *
from helping import LONG


class Lines(Reader):
    for_task = "own:Length"
    path: Source

    def read(self, files):
        code = files["path"].read_text().splitlines()
        rows = pd.DataFrame({"id": code, "group": code, "code": code, "label": [int(len(one) > LONG) for one in code]})
        return Dataset.of_programs(rows.assign(split=split_groups(code, Shares(1, 0, 1), 1)), "java", {})


class Errors(Metric):
    title = "Errors"

    def counts(self, predictions):
        return np.column_stack([predictions["label"] != predictions["prediction"], np.ones(len(predictions))])

    def from_sums(self, sums):
        return 100 * sums[0] / sums[1]


class Length(Task):
    title = "Length"
    metric = "own:Errors"
    neural = False
    encoding: Tokens = Tokens()
    tokens: int = 0

    def run(self, trial):
        test = trial.data.split("test")
        is_long = trial.data.arrays["tokens"].lengths[test] > self.tokens
        return Outcome(trial.predictions(test, prediction=is_long.astype(int)))


class Contrary(Protocol):
    def run(self, task, table, trial):
        predictions = task.run(trial).predictions
        return Outcome(predictions.assign(prediction=1 - predictions["prediction"]))
"""


def test_a_reader_task_metric_and_protocol_of_ones_own(tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    (tmp_path / "helping.py").write_text("LONG = 20\n")
    lines = [f"class A{number} {{{' int x;' * 9 * (number % 2)}}}" for number in range(40)]
    (tmp_path / "lines.txt").write_text("\n".join(lines))
    config = {
        "study": "own",
        "sources": {},
        "corpus": {"projects": ["lines.txt"]},
        "embeddings": {"none": {"method": "random"}},
        "datasets": {"lines": {"reader": "own:Lines", "path": "lines.txt"}},
        "tasks": {"own:Length": {"tokens": 5}},
        "protocols": {"contrary": {"protocol": "own:Contrary"}},
    }
    arguments = ["results/own/scores.csv", "results/own/tables/table3.csv", *write_config(tmp_path, config)]
    done = codevecs(tmp_path, "run", "--show-failed-logs", *arguments)
    assert done.returncode == 0, done.stderr[-3000:]
    scores = pd.read_csv(tmp_path / "results/own/scores.csv", keep_default_na=False)
    assert scores[["variant", "score"]].to_numpy().tolist() == [["", 0], ["contrary", 100]]
    row = pd.read_csv(tmp_path / "results/own/tables/table3.csv").iloc[0]
    assert row[["Task", "Metric", "none"]].tolist() == ["Length", "Errors", 0]
    with appended({tmp_path / "helping.py": "LONG = 30\n"}):
        assert planned(tmp_path, *arguments)[0]["read_dataset"] == 1


def test_an_entry_point_gives_a_component_a_name(tmp_path, monkeypatch):
    (tmp_path / "plugged.py").write_text(
        "from codevecs.embeddings.methods.random import Random\nclass Narrow(Random):\n    dim: int = 3\n"
    )
    (tmp_path / "plugged-1.dist-info").mkdir()
    (tmp_path / "plugged-1.dist-info/METADATA").write_text("Name: plugged\nVersion: 1\n")
    (tmp_path / "plugged-1.dist-info/entry_points.txt").write_text("[codevecs.methods]\nnarrow = plugged:Narrow\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert METHODS.create("narrow").dim == 3
