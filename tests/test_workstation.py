"""A local run on a machine with GPUs. `nvidia-smi` and PyTorch are stand-ins, and so are the neural jobs."""

import os
import re
import subprocess

import pytest

from codevecs.io.home import HOME
from codevecs.runtime.gpus import count_cards
from studies import ANT, COMMAND, environment, write_config

TORCH = """
import os
from types import SimpleNamespace

cards = [card for card in os.environ["CUDA_VISIBLE_DEVICES"].split(",") if card]
cuda = SimpleNamespace(is_available=lambda: bool(cards), device_count=lambda: len(cards))
"""
METHOD = """
import os
import sys

import numpy as np

from codevecs.embeddings.method import Embedding, Method


class Network(Method):
    neural = True
    seed: int

    def build(self, inputs):
        print(os.environ["CUDA_VISIBLE_DEVICES"], os.path.basename(sys.argv[0]))
        return Embedding(["a"], np.ones((1, 2), "float32"))
"""


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A folder with the stand-ins, which is first on PATH and on PYTHONPATH."""
    folder = tmp_path / "machine"
    folder.mkdir()
    (folder / "nvidia-smi").touch(0o755)
    (folder / "torch.py").write_text(TORCH)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTHONPATH", str(folder))
    return folder


@pytest.mark.parametrize(
    ("device", "visible", "cards"),
    [("auto", "0,1", 2), ("auto", "", 0), ("cuda", "0,1,2", 3), ("cuda:1", "0,1", 1), ("cpu", "0,1", 0)],
)
def test_the_cards_that_jobs_can_use(machine, monkeypatch, device, visible, cards):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    assert count_cards(device) == cards


def test_without_pytorch_a_driver_stands_for_one_card(machine, monkeypatch):
    (machine / "torch.py").write_text("raise ImportError")
    monkeypatch.setenv("PATH", str(machine))
    assert count_cards("auto") == 1
    (machine / "nvidia-smi").unlink()
    assert count_cards("auto") == 0


@pytest.mark.parametrize(
    ("visible", "options", "at_once"),
    [("0,1", [], 8), ("1", ["--resources", "gpu_slots=6"], 6), ("", [], 9)],
)
def test_four_neural_jobs_share_a_card(machine, tmp_path, sources, visible, options, at_once):
    folder = tmp_path / "run"
    folder.mkdir()
    (folder / "network.py").write_text(METHOD)
    config = {
        "study": "cards",
        "sources": {"own": {"path": str(sources)}},
        "corpus": {"projects": ["own/corpus/alpha"]},
        "embeddings": {f"net{seed}": {"method": "network:Network", "seed": seed} for seed in range(9)},
        "datasets": {"ant": ANT},
    }
    targets = [f"results/cards/embeddings/{name}.bin" for name in config["embeddings"]]
    env = environment(f"{machine}{os.pathsep}{HOME / 'workflow/scripts'}") | {"CUDA_VISIBLE_DEVICES": visible}
    command = [*COMMAND, "run", *targets, *write_config(folder, config), "--cores", "16", "-p", *options]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]

    running = most = 0
    for started in re.findall(r"(?m)^(?:Execute (\d+) jobs|Finished jobid)", done.stderr):
        running += int(started) if started else -1
        most = max(most, running)
    assert most == at_once
    seen, program = (folder / "results/cards/logs/embeddings/net0.log").read_text().strip("\n").split(" ")
    assert seen == visible
    assert (program == "launch.py") == (not visible), "Only a job that has no card is a fork of the server."
