"""The `paper` study: its plan, what it asks of a cluster, and its sources' formats on small made-up files."""

import csv
import json
import re

import numpy as np
import pytest

from codevecs.datasets.read import read_dataset
from codevecs.errors import InputError
from codevecs.sample.astnn_pairs import write_frame, write_pairs
from codevecs.study import schema
from codevecs.planning.loading import load_study
from codevecs.io.home import HOME
from codevecs.planning.needs import cell_needs, embedding_needs
from codevecs.planning.plan import Plan
from studies import snakemake

PAPER = load_study({"extends": "paper"})
ARGUMENTS = "--dry-run", "--configfile", HOME / "config" / "paper.yaml"


def test_a_dry_run_lists_every_cell_and_fetch_has_every_download(tmp_path):
    def downloads(output):
        return set(re.findall(r"output: (resources/[^,]+),", output))

    output = snakemake(tmp_path, "all", "naming", *ARGUMENTS)
    cells = set(re.findall(r"output: results/paper/cells/([^/]+)/([^/]+)/(seed\d)", output))
    main = [cell for cell in cells if "@" not in cell[0] and cell[1] in PAPER.columns and PAPER.columns[cell[1]].tables]
    assert len(main) == 660
    assert len({cell[0].partition("@")[2] for cell in cells} - {""}) == 10
    assert len(set(re.findall(r"output: results/paper/naming/cells/\S+", output))) == 10 * 5 * 5
    assert downloads(snakemake(tmp_path, "fetch", *ARGUMENTS)) == downloads(output)
    assert any("codebert" in source for source in downloads(output))


def test_what_is_skipped_is_not_fetched():
    downloads = " ".join(Plan(load_study({"extends": "paper", "skip": ["cubert", "github"]})).downloads())
    assert ("cubert" in downloads, "deepcom" in downloads, "gcj" in downloads) == (False, False, True)


def test_every_setting_is_the_default():
    assert not any(
        schema.departures(row.settings, schema.kinds("tasks")[row.task])
        for row in PAPER.rows.values()
        if not row.variant
    )


def test_a_retry_asks_for_more_and_only_networks_ask_for_a_gpu():
    comments = cell_needs(PAPER, "github", "none")
    assert [comments.on(name, 2) for name in ("mem_mb", "runtime", "gpu")] == [32000, 720, 1]
    others = (
        cell_needs(PAPER, "ant-1.5-1.6", "none"),
        cell_needs(PAPER, "oj", "control_tfidf"),
        embedding_needs(PAPER, "glove"),
    )
    assert not any(one.gpu or one.gpu_slots for one in others)
    assert embedding_needs(PAPER, "code2vec").gpu == 1
    assert cell_needs(load_study({}), "github", "none").gpu == 0


def read(folder, name, source, **options):
    """As `paper` reads that dataset, from a folder that stands for its source."""
    config = {"extends": "paper", "sources": {source: {"path": str(folder)}}}
    naming = source == "codeattention"
    study = load_study(
        config | ({"naming": {"only": [name]}} if naming else {"only": [name], "datasets": {name: options}})
    )
    return read_dataset(name, Plan(study.naming if naming else study).dataset(name).params)


def test_deepcom_keeps_its_own_split(tmp_path):
    (tmp_path / "data").mkdir()
    for part in ("train", "valid", "test"):
        rows = [
            {"code": f"int {part}{n}() {{ return {n}; }}".replace("test", "last"), "nl": f"Gives {part} {n}."}
            for n in range(5)
        ]
        rows.append({"code": "int same() { return 0; }", "nl": f"Stands in {part}."})
        (tmp_path / "data" / f"{part}.json").write_text("\n".join(map(json.dumps, rows)))
    dataset = read(tmp_path, "github", "deepcom", held_out=3, duplicates="drop")
    assert dataset.sizes() == {"train": 6, "validation": 3, "test": 3}
    for example, code in zip(dataset.examples.itertuples(), dataset.programs["code"], strict=True):
        assert example.split[:4] in example.label
        assert "same" in code or example.label.split()[2] in code
    (tmp_path / "data" / "valid.json").unlink()
    with pytest.raises(InputError, match="one each of"):
        read(tmp_path, "github", "deepcom")


@pytest.mark.parametrize("separator", ",;")
def test_code_jams_yearly_tables(tmp_path, separator):
    for year in (2008, 2009):
        with (tmp_path / f"gcj{year}.csv").open("w", newline="") as file:
            rows = csv.writer(file, delimiter=separator)
            rows.writerow(["", "year", "round", "username", "task", "solution", "file", "full_path", "flines"])
            for user, suffix in {"ann": "java", "NA": "java", "cy": "cpp"}.items():
                for task, solution in np.ndindex(2, 2):
                    code = f'class A {{ // "{solution}", \0\r\n int {user}; }}' + "\n// long" * 20_000
                    rows.writerow([0, year, 1, user, task, solution, f"A.{suffix}", f"gcj/{solution}/A.{suffix}", code])
    dataset = read(tmp_path, "gcj", "gcj", authors=2, programs=4)
    assert dataset.examples["label"].value_counts().to_dict() == {"ann": 4, "NA": 4}
    assert all(code.startswith('class A { // "1", \n') and len(code) > 2**17 for code in dataset.programs["code"])


def test_astnns_own_functions_and_programs(tmp_path):
    code = {key: f'int f{key}() {{\n\treturn g("\\t{key}");\n}}' for key in range(10, 30)}
    pairs = [(key, key + 1, key % 2) for key in range(10, 29)]
    for language, name in {"java": "bcb_pair_ids", "c": "oj_clone_ids"}.items():
        (tmp_path / "clone/data" / language).mkdir(parents=True)
        write_pairs(tmp_path / f"clone/data/{language}/{name}.pkl", pairs)
    with (tmp_path / "clone/data/java/bcb_funcs_all.tsv").open("w", newline="") as file:
        csv.writer(file, delimiter="\t").writerows(code.items())
    blocks = [
        (slice(0, 4, 2), np.array([list(code), [1] * 20])),
        (slice(1, 2, 1), np.array([list(code.values())], object)),
    ]
    write_frame(tmp_path / "clone/data/c/programs.pkl", [0, 1, 2], blocks)
    for name in ("bcb", "ojclone"):
        dataset = read(tmp_path, name, "astnn")
        assert dict(zip(dataset.programs["id"].astype(int), dataset.programs["code"], strict=True)) == code
        assert dataset.examples["label"].tolist() == [label for *_, label in pairs]


def test_the_naming_datasets_own_format(tmp_path):
    (tmp_path / "json").mkdir()
    for part, end in {"train": "<SENTENCE_END/>", "test": "<SENTENCE_END>"}.items():
        body = ["<SENTENCE_START>", "{", "<id>", "%SELF%", "</id>", "(", '"a b"', "<id>", "x", "</id>", ")", "}", end]
        records = [
            {"filename": f"{part}/A{n // 2}.java:m{n}", "name": ["get", f"n{n}"], "tokens": body} for n in range(56)
        ]
        records.append({"filename": "B.java", "name": [], "tokens": body})
        (tmp_path / "json" / f"gradle_{part}_methodnaming.json").write_text(json.dumps(records))
    dataset = read(tmp_path, "gradle", "codeattention")
    assert dataset.sizes() == {"train": 52, "validation": 4, "test": 56}
    assert set(dataset.programs["code"]) == {'{ %self% ( "a␣b" x ) }'}
    assert dataset.examples.groupby(dataset.examples["file"].str.partition(":")[0])["split"].nunique().max() == 1
