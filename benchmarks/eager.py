"""The baselines that a competent user would write, where the tests' oracle is slower than that: padded batches."""

import importlib.util
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.ragged import Ragged
from codevecs.symbols import PAD, START, STOP


class PaddedLSTM(nn.Module):
    def __init__(self, rows: np.ndarray, classes: int, settings: Mapping[str, Any]) -> None:
        super().__init__()
        hidden = settings["hidden"]
        self.embedding, self.drop = nn.Embedding(*rows.shape), nn.Dropout(settings["embedding_dropout"])
        self.lstm = nn.LSTM(rows.shape[1], hidden, settings["layers"], dropout=settings["dropout"], bidirectional=True)
        self.output = nn.Sequential(nn.BatchNorm1d(2 * hidden), nn.Linear(2 * hidden, classes))

    def forward(self, tokens: Tensor) -> Tensor:
        states, _ = self.lstm(self.drop(self.embedding(tokens)))
        return self.output(states.masked_fill(tokens[..., None] == PAD, -torch.inf).max(dim=0).values)


class PaddedSeq2Seq(nn.Module):
    def __init__(self, sources: int, targets: int, dim: int, settings: Mapping[str, Any]) -> None:
        super().__init__()
        hidden, layers = settings["hidden"], settings["layers"]
        self.source, self.target = nn.Embedding(sources, dim), nn.Embedding(targets, dim)
        self.encoder = nn.LSTM(dim, hidden, layers, dropout=settings["dropout"] * (layers > 1))
        self.cells = nn.ModuleList(nn.LSTMCell(hidden if layer else dim + hidden, hidden) for layer in range(layers))
        self.query, self.combine = nn.Linear(hidden, hidden, bias=False), nn.Linear(2 * hidden, hidden, bias=False)
        self.drop, self.output = nn.Dropout(settings["dropout"]), nn.Linear(hidden, targets)

    def encode(self, tokens: Tensor) -> tuple[Tensor, Tensor, Tensor, list[Any]]:
        states, (h, c) = self.encoder(self.source(tokens))
        memory, padding = states.transpose(0, 1).contiguous(), tokens.T[:, None] == PAD
        return memory, padding, torch.zeros_like(h[0]), list(zip(h, c, strict=True))

    def step(
        self, words: Tensor, memory: Tensor, padding: Tensor, fed: Tensor, layers: list[Any]
    ) -> tuple[Tensor, list[Any]]:
        below, after = torch.cat([self.target(words), fed], dim=1), list[Any]()
        for cell, state in zip(self.cells, layers, strict=True):
            after.append(cell(self.drop(below) if after else below, state))
            below = after[-1][0]
        scores = self.query(below).view(len(memory), -1, memory.shape[2]) @ memory.mT
        context = (scores.masked_fill(padding, -torch.inf).softmax(dim=2) @ memory).flatten(0, 1)
        return self.drop(self.combine(torch.cat([context, below], dim=1)).tanh()), after

    def forward(self, tokens: Tensor, words: Tensor) -> Tensor:
        memory, padding, fed, layers = self.encode(tokens)
        outputs = []
        for given in F.pad(words[:-1], (0, 0, 1, 0), value=START):
            fed, layers = self.step(given, memory, padding, fed, layers)
            outputs.append(fed)
        return F.cross_entropy(self.output(torch.cat(outputs)), words.flatten(), ignore_index=PAD)

    def search(self, tokens: Tensor, beam: int, max_words: int) -> Tensor:
        """For one source, with its hypotheses as a batch."""
        memory, padding, fed, layers = self.encode(tokens[:, None])
        words, scores = tokens.new_full((1, 1), START), fed.new_zeros(1)
        for _ in range(max_words):
            fed, layers = self.step(words[:, -1], memory, padding, fed, layers)
            scores, chosen = (scores[:, None] + self.output(fed).log_softmax(dim=1)).flatten().topk(beam)
            parents, word = chosen // self.output.out_features, chosen % self.output.out_features
            words, fed = torch.cat([words[parents], word[:, None]], dim=1), fed[parents]
            layers = [(h[parents], c[parents]) for h, c in layers]
            if word[0] == STOP:
                break
        return words[0]


def authors_astnn(
    folder: Path, arrays: Mapping[str, Ragged], rows: np.ndarray, settings: Mapping[str, Any], gpu: bool
) -> tuple[Any, Callable[[int], list[Any]]]:
    """The model of a checkout of zhangj111/astnn, and a function that gives a program in its nested lists."""
    spec: Any = importlib.util.spec_from_file_location("astnn_model", folder / "clone" / "model.py")
    module = importlib.util.module_from_spec(spec)
    with warnings.catch_warnings(action="ignore"):
        spec.loader.exec_module(module)

    def nested(labels: np.ndarray, sizes: np.ndarray, node: int = 0) -> list[Any]:
        tree, child = list[Any]([int(labels[node])]), node + 1
        while child < node + sizes[node]:
            tree.append(nested(labels, sizes, child))
            child += sizes[child]
        return tree

    shape = rows.shape[1], settings["hidden"], len(rows), settings["statement_dim"], 1, settings["batch_size"]
    model = module.BatchProgramCC(*shape, gpu, rows)
    return model, lambda program: [
        nested(arrays["nodes"][one], arrays["sizes"][one]) for one in arrays["programs"][program]
    ]
