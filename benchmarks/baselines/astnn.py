"""ASTNN twice: from a batched tree encoder and `nn.GRU`, and as its authors wrote it."""

import runpy
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from benchmarks.baselines.baseline import Baseline, similar_lengths
from codevecs.datasets.encoded import Encoded
from codevecs.models.astnn import ASTNN
from codevecs.ragged import Ragged
from codevecs.symbols import PAD
from codevecs.tasks.clones import Clones

# This many programs of similar length go through the GRU together.
_GROUP_SIZE = 64


class BatchedASTNN(Baseline):
    """All the trees of a batch are encoded together, one depth at a time.

    Each direction of the GRU is a layer of its own over padded programs. On a CPU that is several times as fast as one
    bidirectional layer over packed sequences.
    """

    def __init__(self, task: Clones, data: Encoded, vectors: np.ndarray) -> None:
        super().__init__()
        self._pairs = data.examples[["program", "other"]].to_numpy()
        self._labels = data.examples["label"].to_numpy()
        self._programs = data.arrays["programs"]
        self._symbols = data.arrays["nodes"]
        self._to_parent, self._depths = _tree_shapes(data.arrays["sizes"])
        self.embedding = nn.Embedding(len(vectors), vectors.shape[1], padding_idx=PAD)
        self.project = nn.Linear(vectors.shape[1], task.statement_dim)
        self.forwards = nn.GRU(task.statement_dim, task.hidden)
        self.backwards = nn.GRU(task.statement_dim, task.hidden)
        self.output = nn.Linear(2 * task.hidden, 1)

    def copy_weights(self, ours: ASTNN) -> None:
        for name in ("embedding", "project", "output"):
            self.get_submodule(name).load_state_dict(ours.get_submodule(name).state_dict())
        for gru, suffix in ((self.forwards, ""), (self.backwards, "_reverse")):
            gru.load_state_dict({name: ours.gru.get_parameter(name + suffix) for name in gru.state_dict()})

    def loss(self, examples: np.ndarray) -> Tensor:
        programs = self._programs.take(self._pairs[examples].T.ravel())
        statements = self._encode_statements(programs.values)
        # Our GRU and the layer after it run in float32, so these do too.
        with torch.autocast(statements.device.type, enabled=False):
            first, second = self._encode_programs(statements, programs).chunk(2)
            logits = self.output((first - second).abs())[:, 0]
        return F.binary_cross_entropy_with_logits(logits, self.tensor(self._labels[examples]).float())

    def _encode_statements(self, statements: np.ndarray) -> Tensor:
        """The maximum over each statement's nodes, each of which is its own vector plus those of its children."""
        symbols = self._symbols.take(statements)
        depths = self._depths.take(statements).values
        parents = np.arange(len(depths)) - self._to_parent.take(statements).values
        # The nodes are sorted by depth, so that each level is one block. The roots come first, in their own order.
        order = np.argsort(depths, kind="stable")
        level_sizes = np.bincount(depths)
        place_in_level = np.empty_like(order)
        place_in_level[order] = np.concatenate([np.arange(size) for size in level_sizes])
        parent_rows = self.tensor(place_in_level[parents[order]]).split(level_sizes.tolist())

        table = self.project(self.embedding.weight).float()
        levels = list(F.embedding(self.tensor(symbols.values[order]), table).split(level_sizes.tolist()))
        for depth in range(len(levels) - 1, 0, -1):
            levels[depth - 1] = levels[depth - 1].index_add(0, parent_rows[depth], levels[depth])
        nodes = torch.cat(levels)
        return F.embedding_bag(self.tensor(np.argsort(order)), nodes, self.tensor(symbols.offsets[:-1]), mode="max")

    def _encode_programs(self, statements: Tensor, programs: Ragged) -> Tensor:
        """The maximum over time of the GRU's states: (programs, 2 * hidden)."""
        groups = similar_lengths(programs.lengths, _GROUP_SIZE)
        vectors = []
        for group in groups:
            lengths = programs.lengths[group]
            step = np.arange(lengths.max())[:, None]
            is_padding = self.tensor(step >= lengths).bool()[:, :, None]
            real_step = np.minimum(step, lengths - 1)  # (steps, programs)
            pooled = []
            for gru, position in ((self.forwards, real_step), (self.backwards, lengths - 1 - real_step)):
                states, _ = gru(F.embedding(self.tensor(programs.offsets[group] + position), statements))
                pooled.append(states.masked_fill(is_padding, -torch.inf).max(dim=0).values)
            vectors.append(torch.cat(pooled, dim=1))
        return torch.cat(vectors)[self.tensor(np.argsort(np.concatenate(groups)))]


def _tree_shapes(sizes: Ragged) -> tuple[Ragged, Ragged]:
    """From the sizes of the subtrees in pre-order: how far back each node's parent is, and each node's depth."""
    ends = (np.arange(len(sizes.values)) + sizes.values).tolist()
    to_parent = []
    depths = []
    ancestors: list[int] = []
    for node in range(len(ends)):
        while ancestors and ends[ancestors[-1]] <= node:
            ancestors.pop()
        to_parent.append(node - ancestors[-1] if ancestors else 0)
        depths.append(len(ancestors))
        ancestors.append(node)
    return Ragged(np.array(to_parent), sizes.offsets), Ragged(np.array(depths), sizes.offsets)


class AuthorsASTNN(Baseline):
    """The model in a checkout of zhangj111/astnn. It runs only in float32.

    Its maximum over a statement's nodes also takes in zeros, so its loss is near ours and not the same.
    """

    is_same_function = False

    def __init__(self, task: Clones, data: Encoded, vectors: np.ndarray, checkout: Path, on_gpu: bool) -> None:
        super().__init__()
        self._pairs = data.examples[["program", "other"]].to_numpy()
        self._labels = data.examples["label"].to_numpy()
        self._programs = data.arrays["programs"]
        symbols, sizes = data.arrays["nodes"], data.arrays["sizes"]
        self._trees = [_nested(symbols[row].tolist(), sizes[row].tolist()) for row in range(len(symbols))]
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            model_class = runpy.run_path(str(checkout / "clone" / "model.py"))["BatchProgramCC"]
        self.model = model_class(
            embedding_dim=vectors.shape[1],
            hidden_dim=task.hidden,
            vocab_size=len(vectors),
            encode_dim=task.statement_dim,
            label_size=1,
            batch_size=task.batch_size,
            use_gpu=on_gpu,
        )

    def copy_weights(self, ours: ASTNN) -> None:
        self.model.encoder.embedding.load_state_dict(ours.embedding.state_dict())
        self.model.encoder.W_c.load_state_dict(ours.project.state_dict())
        self.model.bigru.load_state_dict(ours.gru.state_dict())
        self.model.hidden2label.load_state_dict(ours.output.state_dict())

    def loss(self, examples: np.ndarray) -> Tensor:
        # The authors' training script sets these two before each batch.
        self.model.batch_size = len(examples)
        self.model.hidden = self.model.init_hidden()
        first, second = (
            [[self._trees[statement] for statement in self._programs[program]] for program in side]
            for side in self._pairs[examples].T
        )
        labels = self.tensor(self._labels[examples]).float()
        with torch.autocast(labels.device.type, enabled=False):
            return F.binary_cross_entropy(self.model(first, second)[:, 0], labels)


def _nested(symbols: list[int], sizes: list[int], node: int = 0) -> list[Any]:
    """A subtree as the authors store it: a list of its root's symbol and then its children's subtrees."""
    tree: list[Any] = [symbols[node]]
    child = node + 1
    while child < node + sizes[node]:
        tree.append(_nested(symbols, sizes, child))
        child += sizes[child]
    return tree
