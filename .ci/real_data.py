"""Run a small study on real code with the package in ./site, and check that its models learn.

Usage: real_data.py JDK_SRC_ZIP POJ104_JSONL_XZ
"""

import json
import lzma
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd

CLASSES = 20
STUDY = {
    "study": "real",
    "sources": {"jdk": {"path": "jdk"}, "poj": {"path": "poj"}},
    "corpus": {"projects": ["jdk"]},
    "embeddings": {
        "none": {"method": "random"},
        "glove": {"method": "glove"},
        "paths": {"method": "path_skipgram"},
        "structexvec": {"method": "word2vec", "min_count": 1, "start_from": "paths"},
    },
    "tasks": {"classification": {"epochs": 3}},
    "datasets": {"oj": {"reader": "class_folders", "folder": "poj"}},
}


def main(jdk: str, poj: str) -> None:
    with zipfile.ZipFile(jdk) as archive:
        wanted = ("java.base/java/util/", "java.base/java/lang/", "java.base/java/math/")
        archive.extractall("jdk", [name for name in archive.namelist() if name.startswith(wanted)])
    with lzma.open(poj, "rt") as lines:
        for row in map(json.loads, lines):
            if int(row["label"]) <= CLASSES:
                path = Path("poj", str(row["label"]), f"{row['id']}.cpp")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(row["code"], encoding="utf-8")
    Path("study.json").write_text(json.dumps(STUDY))
    command = ["site/bin/codevecs", "run", "--configfile", "study.json", "--quiet", "rules"]
    subprocess.run([*command, "--show-failed-logs"], check=True)

    print(Path("results/real/tables/table3.md").read_text())
    scores = pd.read_csv("results/real/scores.csv").set_index("embedding")
    assert scores.loc["control_trivial", "score"] < 10
    assert (scores.loc[list(STUDY["embeddings"]), "score"] > 80).all(), scores
    assert (scores.loc[["glove", "paths", "structexvec"], "coverage_occurrences"] > 80).all(), scores
    assert pd.read_csv("results/real/corpus/projects/jdk/problems.csv").empty


if __name__ == "__main__":
    main(*sys.argv[1:])
