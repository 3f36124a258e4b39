"""A mistake in a config file's YAML is one error that names the file and the line, however the file is reached."""

import json
import subprocess
import sys

import pytest
import yaml
from typer.testing import CliRunner

from codevecs.cli import app
from codevecs.errors import InputError
from codevecs.io.home import HOME
from codevecs.planning.config import read_config
from codevecs.planning.loading import load_study

MISTAKES = {
    "empty": (b"# Nothing yet.\n", "my.yaml is empty"),
    "tab": (b"corpus:\n\tseed: 2\n", "my.yaml, line 2: it is indented with a tab"),
    "bare": (b"resamples: 200\ncorpus:\n", "my.yaml, line 2: `corpus` has no value"),
    "list": (b"- corpus\n", "my.yaml, line 1: a config is made of"),
    "twice": (b"corpus: {seed: 2}\nskip: []\ncorpus: {}\n", "my.yaml, line 3: `corpus` is already given at line 1"),
    "twice within": (b"corpus:\n  seed: 2\n  'seed': 3\n", "my.yaml, line 3: `seed` is already given at line 2"),
    "unclosed": (b"skip: [a\ncorpus: {}\n", "my.yaml, line 2: it is not valid YAML"),
    "two documents": (b"skip: []\n---\nskip: []\n", "my.yaml, line 2: it is not valid YAML"),
    "utf-16": ("skip: []\n".encode("utf-16"), "my.yaml is not UTF-8"),
}


@pytest.mark.parametrize(("content", "message"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_named(tmp_path, monkeypatch, content, message):
    path = tmp_path / "my.yaml"
    path.write_bytes(content)
    for key in ("extends", "borrows"):
        with pytest.raises(InputError, match=message):
            load_study({key: str(path)})
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my.vec").write_text("1 2\nlist 1 0\n")
    monkeypatch.setattr("os.execve", lambda *_: pytest.fail("Snakemake was started."))
    for arguments in (["run", "-n", "--configfile", str(path)], ["compare", "my.vec", "--study", str(path)]):
        with pytest.raises(InputError, match=message):
            CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_snakemake_refuses_a_key_that_is_given_twice(tmp_path):
    content, message = MISTAKES["twice"]
    (tmp_path / "my.yaml").write_bytes(content)
    command = [sys.executable, "-m", "snakemake", "-n", "-s", HOME / "workflow/Snakefile", "--configfile", "my.yaml"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith(f"error: {tmp_path}/{message}")


@pytest.mark.parametrize("key", ["corpus", "sources", "datasets", "notes"])
@pytest.mark.parametrize("value", [None, 3, ["a"]])
def test_a_block_has_to_be_a_mapping(key, value):
    with pytest.raises(InputError, match=f"config.{key}: .* should be a mapping"):
        load_study({"borrows": "sample", key: value})


def test_valid_files_are_read_as_yaml_and_json_read_them(tmp_path):
    merged = "tasks:\n  a: &a {x: 1}\n  b: &b {y: 1}\n  c: {<<: *a, <<: *b, x: 2}\nnaming:\n"
    (tmp_path / "my.yaml").write_text(merged, encoding="utf-8-sig")
    for path in [tmp_path / "my.yaml", *(HOME / "config").glob("*.yaml")]:
        assert read_config(path) == yaml.safe_load(path.read_bytes())
    config = {"notes": {"study": "\U0001f642"}}
    (tmp_path / "my.json").write_text(json.dumps(config, indent="\t"))
    assert read_config(tmp_path / "my.json") == config
