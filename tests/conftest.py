import shutil
import subprocess
import sys

import pytest
import torch
from hypothesis import settings

from codevecs.io.home import HOME
from codevecs.judging import shipped
from codevecs.sample.generate import generate
from studies import codevecs, copy_project

settings.register_profile("repeatable", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("repeatable")
torch.set_num_threads(1)


def pytest_make_parametrize_id(val, argname):
    """A test's id must be the same in every process, and the bytes of an archive hold the time."""
    return argname if isinstance(val, bytes) else None


def _turn(item):
    """Slow tests start first, or one process would be left to finish them alone."""
    if "sample" in item.fixturenames:
        return 0
    runs_the_workflow = {"snakemake", "codevecs"} & vars(item.module).keys()
    return 1 if runs_the_workflow else 2


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep the tests that share a fixture in one process."""
    items.sort(key=_turn)
    for item in items:
        item.add_marker(pytest.mark.xdist_group("sample" if "sample" in item.fixturenames else item.path.stem))


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A folder that holds the contents of the project's wheel."""
    source, folder = copy_project(tmp_path_factory.mktemp("source")), tmp_path_factory.mktemp("site")
    shutil.copytree(shipped.FOLDER, source / shipped.FOLDER.relative_to(HOME))
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    shutil.unpack_archive(next(source.glob("dist/*.whl")), folder, "zip")
    return folder


@pytest.fixture(scope="session")
def sample(tmp_path_factory, installed):
    """A folder, empty before, in which the installed package has run the whole sample study, with the second paper."""
    folder = tmp_path_factory.mktemp("sample")
    done = codevecs(folder, "run", "all", "naming", "--show-failed-logs", package=installed)
    assert done.returncode == 0, done.stderr[-6000:]
    return folder


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    """The sample's generated sources, without a run of the workflow."""
    folder = tmp_path_factory.mktemp("sources")
    generate(folder, seed=1)
    return folder
