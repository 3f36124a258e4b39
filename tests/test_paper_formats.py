"""The formats of the papers' own datasets, on small made-up files."""

import csv
import json

import numpy as np
import pytest

from codevecs.config.settings import Mark
from codevecs.datasets.reader import READERS, read_dataset
from codevecs.errors import InputError
from codevecs.sample.astnn_pairs import write_frame, write_pairs


def read(root, reader_name, **options):
    """The paths among the options are relative to `root`."""
    reader = READERS.create(reader_name, options)
    files = {option: root / path for option, path in reader.marked(Mark.SOURCE).items()}
    return read_dataset("made-up", reader, files)


def test_deepcom_keeps_its_own_split(tmp_path):
    (tmp_path / "data").mkdir()
    for part in ("train", "valid", "test"):
        rows = [
            {"code": f"int {part}{n}() {{ return {n}; }}".replace("test", "last"), "nl": f"Gives {part} {n}."}
            for n in range(5)
        ]
        rows.append({"code": "int same() { return 0; }", "nl": f"Stands in {part}."})
        (tmp_path / "data" / f"{part}.json").write_text("\n".join(map(json.dumps, rows)))
    dataset = read(tmp_path, "deepcom", folder=".", split="files", held_out=3, duplicates="drop")
    assert dataset.sizes() == {"train": 6, "validation": 3, "test": 3}
    for example, code in zip(dataset.examples.itertuples(), dataset.programs["code"], strict=True):
        assert example.split[:4] in example.label
        assert "same" in code or example.label.split()[2] in code
    (tmp_path / "data" / "valid.json").unlink()
    with pytest.raises(InputError, match="one each of"):
        read(tmp_path, "deepcom", folder=".", split="files")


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
    dataset = read(tmp_path, "code_jam_tables", folder=".", authors=2, programs=4)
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
    datasets = [
        read(tmp_path / "clone/data/java", "bigclonebench", pairs="bcb_pair_ids.pkl", functions="bcb_funcs_all.tsv"),
        read(tmp_path / "clone/data/c", "ojclone", pairs="oj_clone_ids.pkl", programs="programs.pkl"),
    ]
    for dataset in datasets:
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
    dataset = read(tmp_path, "codeattention", folder=".", name="gradle")
    assert dataset.sizes() == {"train": 52, "validation": 4, "test": 56}
    assert set(dataset.programs["code"]) == {'{ %self% ( "a␣b" x ) }'}
    assert dataset.examples.groupby(dataset.examples["file"].str.partition(":")[0])["split"].nunique().max() == 1
