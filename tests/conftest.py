import pytest
import torch
from hypothesis import settings

from codevecs.sample.generate import generate
from studies import snakemake

settings.register_profile("repeatable", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("repeatable")
torch.set_num_threads(1)


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """A folder in which the whole sample study has run."""
    folder = tmp_path_factory.mktemp("sample")
    snakemake(folder)
    return folder


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    """The sample's generated sources, without a run of the workflow."""
    folder = tmp_path_factory.mktemp("sources")
    generate(folder, seed=1)
    return folder
