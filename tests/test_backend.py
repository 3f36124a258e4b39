"""The choice of a device, and what a job does on a GPU. PyTorch's view of the cards is mocked."""

import ctypes
import itertools
import platform
from dataclasses import dataclass
from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest
import torch
from torch.nn import functional as F

from codevecs.errors import InputError
from codevecs.models.language_model import AWDLSTM, Regularisation
from codevecs.models.path_attention import PathAttention
from codevecs.models.seq2seq import Seq2Seq
from codevecs.planning.loading import load_study
from codevecs.planning.plan import Plan
from codevecs.results.recipe import Recipe
from codevecs.results.store import Result
from codevecs.results.workspace import Workspace
from codevecs.runtime import job
from codevecs.runtime.machine import Machine
from codevecs.training import cards, devices
from codevecs.training.backend import Backend, start_backend
from codevecs.training.steps import MAX_GRAPHS, GraphedSteps
from networks import SYMBOLS, prepared, ragged, start

BUILDS = ["sm_75", "sm_80", "sm_90a", "sm_100"]


@pytest.fixture
def install(monkeypatch):
    """A function that gives PyTorch cards of these capabilities."""

    def install(*capabilities, builds=BUILDS):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: bool(capabilities))
        monkeypatch.setattr(torch.cuda, "device_count", lambda: len(capabilities))
        monkeypatch.setattr(torch.cuda, "get_device_capability", capabilities.__getitem__)
        monkeypatch.setattr(torch.cuda, "get_device_name", lambda card: f"Card {card}")
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: builds)

    return install


@pytest.mark.parametrize(
    ("capability", "builds", "card"),
    [
        ((7, 5), BUILDS, 0),
        ((8, 9), BUILDS, 0),
        ((9, 0), BUILDS, 0),
        ((10, 3), BUILDS, 0),
        ((6, 1), BUILDS, None),
        ((7, 0), BUILDS, None),
        ((12, 0), BUILDS, None),
        ((12, 0), ["sm_90", "compute_90"], 0),
        ((8, 6), ["sm_90", "compute_90"], None),
    ],
)
def test_auto_takes_only_a_card_that_has_kernels(install, capability, builds, card):
    install(capability, builds=builds)
    assert cards.choose_card("auto") == card


def test_jobs_are_spread_over_the_usable_cards(install, monkeypatch):
    install((8, 0), (6, 1), (9, 0))
    slots = iter(range(4))
    monkeypatch.setattr(cards, "take_slot", lambda folder: next(slots))
    assert [cards.choose_card("auto") for _ in range(4)] == [0, 2, 0, 2]
    assert cards.choose_card("cuda:2") == 2
    assert cards.choose_card("cpu") is None


@pytest.mark.parametrize(
    ("device", "message"),
    [("cuda:1", r"no kernels for the Card 1 \(sm_61\).*sm_75"), ("cuda:2", "the last GPU is cuda:1")],
)
def test_a_named_card_that_cannot_run_is_refused(install, device, message):
    install((8, 0), (6, 1))
    with pytest.raises(InputError, match=message):
        start_backend(Machine(device), 0)


@pytest.mark.parametrize(
    ("built", "error", "message"),
    [
        (False, "", "built without CUDA"),
        (True, "The NVIDIA driver on your system is too old (found version 11040).", "too old.*Update the driver"),
        (True, "No CUDA GPUs are available", "sees no GPU"),
    ],
)
def test_the_reason_for_having_no_gpu_is_given(install, monkeypatch, built, error, message):
    install()
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: built)
    monkeypatch.setattr(torch.cuda, "init", MagicMock(side_effect=RuntimeError(error)))
    with pytest.raises(InputError, match=message):
        start_backend(Machine("cuda"), 0)
    monkeypatch.setattr(cards, "LOGGER", MagicMock())
    assert start_backend(Machine("auto"), 0).device.type == "cpu"
    assert ("Update the driver" in str(cards.LOGGER.warning.call_args)) == ("too old" in error)


@pytest.fixture
def precision_on(monkeypatch, tmp_path):
    """A function that gives the number format of a job on a node with or without bfloat16. All share one folder."""

    def precision_on(has_bfloat16, setting="auto"):
        monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": has_bfloat16})
        job = Result(Workspace(tmp_path), "study", "job", StartBackend(next(numbers)), {})
        job.make(Machine("cpu", precision=setting))
        return job.record()["precision"]

    numbers = itertools.count()
    return precision_on


@dataclass(frozen=True)
class StartBackend(Recipe):
    kind = "runs"
    number: int

    def compute(self, out, machine):
        return start_backend(machine, 0).facts()


def test_a_node_with_bfloat16_follows_results_in_float32(precision_on):
    assert [precision_on(False), precision_on(True)] == ["float32", "float32"]
    assert precision_on(True, "bfloat16") == "bfloat16"


def test_a_node_without_bfloat16_adds_nothing_to_results_in_it(precision_on):
    assert [precision_on(True, "float32"), precision_on(True)] == ["float32", "bfloat16"]
    with pytest.raises(InputError, match=r"Earlier results were computed in bfloat16.*`precision: float32`"):
        precision_on(False)
    with pytest.raises(InputError, match=r"config\.precision is bfloat16"):
        precision_on(False, "bfloat16")
    assert precision_on(False, "float32") == "float32"


def test_another_number_format_trains_the_networks_again_and_nothing_else(tmp_path):
    def keys(precision):
        config = {
            "study": "formats",
            "precision": precision,
            "sources": {"code": {"generated": 0}},
            "corpus": {"projects": ["code"]},
            "embeddings": {"none": {"method": "random"}, "model": {"method": "awd_lstm"}, "glove": {"method": "glove"}},
            "datasets": {
                task: {"reader": "examples", "task": task, "path": "code"} for task in ("authorship", "defects")
            },
        }
        plan = Plan(load_study(config), Workspace(tmp_path))
        runs = {name: plan.runs(plan.cells[f"{name}/none"])[0].key for name in config["datasets"]}
        return runs | {name: plan.embedding(name).key for name in ("model", "glove")}

    assert {name for name, _ in keys("auto").items() - keys("float32").items()} == {"authorship", "model"}


def test_the_number_of_graphs_is_bounded_and_every_batch_is_still_run(monkeypatch):
    monkeypatch.setattr(torch, "cuda", MagicMock())
    weight = torch.ones((), requires_grad=True)
    steps = GraphedSteps(lambda batch: weight * batch.sum(), Backend(torch.device("cpu"), bfloat16=False))
    sizes = [*range(1, 3 * MAX_GRAPHS)] * 3
    assert [steps(np.ones(size, int)).item() for size in sizes] == sizes
    assert len(steps.graphs) == torch.cuda.CUDAGraph.call_count == MAX_GRAPHS


def test_only_a_job_of_its_own_tunes_the_allocator(monkeypatch):
    libc = MagicMock()
    monkeypatch.setattr(ctypes, "CDLL", lambda name: libc)
    monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc", "2"))
    monkeypatch.setattr(job, "threading", MagicMock())
    start_backend(Machine("cpu"), 0)
    assert not libc.mallopt.called
    job.keep_freed_memory()
    assert libc.mallopt.called


def test_free_memory_is_returned_when_the_peak_leaps_and_else_seldom(monkeypatch):
    seconds_and_peaks = iter([(1, 5e5), (2, 6e5), (3, 9e5), (4, 9e5), (17, 9e5), (19, 9e5), (20, 9e5)])
    clock, trimmed_at = SimpleNamespace(now=0, ru_maxrss=0), []

    def sleep(_):
        clock.now, clock.ru_maxrss = next(seconds_and_peaks)

    libc = SimpleNamespace(malloc_trim=lambda _: trimmed_at.append(clock.now))
    monkeypatch.setattr(ctypes, "CDLL", lambda name: libc)
    monkeypatch.setattr(job, "time", SimpleNamespace(sleep=sleep, monotonic=lambda: clock.now))
    monkeypatch.setattr(job, "resource", MagicMock(getrusage=lambda whose: clock))
    with pytest.raises(StopIteration):
        job._return_free_memory()
    assert trimmed_at == [1, 3, 19]


def test_no_softmax_over_a_vocabulary_is_left_to_autocast(monkeypatch):
    """A CPU's autocast would cast the logits to float32 by itself, and a GPU's would not."""
    cross_entropy = MagicMock(wraps=F.cross_entropy)
    monkeypatch.setattr(F, "cross_entropy", cross_entropy)
    monkeypatch.setattr(devices, "accelerated", lambda beside: True)
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)
    rows = ragged([[4, 5, 6], [7, 8]])
    translator = Seq2Seq(start(), start(), hidden=4, layers=1, dropout=0)
    language_model = AWDLSTM(SYMBOLS, [6], Regularisation(*[0] * 7), dim=4, hidden=4, layers=1, batch_size=2)
    code2vec = PathAttention(token_count=5, path_count=5, name_count=3, dim=4, dropout_rate=0)
    with torch.autocast("cpu"):
        translator.loss(prepared(translator, rows, rows))
        language_model.loss(prepared(language_model, np.arange(SYMBOLS).reshape(-1, 2), False))
        assert code2vec(prepared(code2vec, np.ones((4, 3), int), np.array([1, 3]))).dtype == torch.float32
    assert [call.args[0].dtype for call in cross_entropy.call_args_list] == [torch.float32] * 3
