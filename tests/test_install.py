"""Which Python `make` installs with. The interpreters are stand-ins, which record the commands that they are given."""

import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.specifiers import SpecifierSet

from codevecs.io.home import HOME

PYTHON = """#!{real} -S
import pathlib, shutil, sys

sys.version_info = {version}
if sys.argv[1] == "-c":
    exec(sys.argv[2])
with open("commands", "a") as file:
    print(pathlib.Path(sys.argv[0]).name, *sys.argv[1:], file=file)
if sys.argv[1:3] == ["-m", "venv"]:
    pathlib.Path(".venv/bin").mkdir(parents=True, exist_ok=True)
    for name in ("python", "pip"):
        shutil.copy(sys.argv[0], f".venv/bin/{{name}}")
"""
NEW_VENV = "-m venv --clear .venv"


def add_python(path, version):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(PYTHON.format(real=sys.executable, version=tuple(map(int, version.split(".")))))
    path.chmod(0o755)


@pytest.fixture
def folder(tmp_path):
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(HOME / name, tmp_path)
    shutil.copytree(HOME / "envs", tmp_path / "envs")
    (tmp_path / "bin").mkdir()
    for tool in ("make", "touch", "grep"):
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    (tmp_path / "commands").touch()
    return tmp_path


def make(folder, *arguments):
    """How it ended, and the commands that Python and pip were given."""
    env = {"PATH": str(folder / "bin")}
    done = subprocess.run(["make", *arguments], cwd=folder, env=env, capture_output=True, text=True)
    return done, (folder / "commands").read_text().splitlines()


@pytest.mark.parametrize("version", ["3.12.8", "3.13.0", "3.13.9", "3.14.0", "3.15.1"])
def test_make_accepts_the_versions_that_the_package_declares(folder, version):
    declared = SpecifierSet(tomllib.loads((HOME / "pyproject.toml").read_text())["project"]["requires-python"])
    add_python(folder / "bin/python3", version)
    assert (make(folder, "install")[0].returncode == 0) == (version in declared)


def test_with_only_a_later_python_one_line_says_what_to_install(folder):
    add_python(folder / "bin/python3", "3.15.1")
    done, commands = make(folder, "run")
    (line,) = (done.stdout + done.stderr).splitlines()
    assert "Install Python 3.13" in line
    assert (done.returncode, commands) == (2, [])


def test_another_python_is_found_and_replaces_what_a_failed_install_left(folder):
    for path in ("bin/python3", ".venv/bin/python", ".venv/bin/pip"):
        add_python(folder / path, "3.14.0")
    add_python(folder / "bin/python3.13", "3.13.9")
    done, commands = make(folder, "install")
    assert done.returncode == 0, done.stderr
    assert commands[:2] == [f"python3.13 {NEW_VENV}", "pip install --requirement envs/requirements.txt"]


def test_a_working_environment_is_kept_and_pytorch_can_come_from_another_index(folder):
    for path in (".venv/bin/python", ".venv/bin/pip"):
        add_python(folder / path, "3.13.9")
    done, commands = make(folder, "install", "TORCH_INDEX=file:///wheels")
    assert done.returncode == 0, done.stderr
    (pin,) = (line for line in (HOME / "envs/requirements.txt").read_text().split() if line.startswith("torch=="))
    assert commands[0] == f"pip install --index-url file:///wheels {pin}"
