"""Kim's CNN from `nn.Conv1d`."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from benchmarks.baselines.baseline import Baseline, class_numbers
from codevecs.datasets.encoded import Encoded
from codevecs.models.textcnn import TextCNN
from codevecs.symbols import PAD
from codevecs.tasks.classification import Classification


class StandardCNN(Baseline):
    def __init__(self, task: Classification, data: Encoded, vectors: np.ndarray) -> None:
        super().__init__()
        self._tokens = data.arrays["tokens"].take(data.examples["program"].to_numpy())
        self._labels = class_numbers(data)
        self._max_norm = task.max_norm
        self._widest = max(task.widths)
        self.embedding = nn.Embedding(len(vectors), vectors.shape[1], padding_idx=PAD)
        self.convolutions = nn.ModuleList(nn.Conv1d(vectors.shape[1], task.filters, width) for width in task.widths)
        self.dropout = nn.Dropout(task.dropout)
        self.output = nn.Linear(task.filters * len(task.widths), self._labels.max() + 1)

    def copy_weights(self, ours: TextCNN) -> None:
        self.embedding.load_state_dict(ours.embedding.state_dict())
        self.output.load_state_dict(ours.output.state_dict())
        kernels = ours.taps.split(ours.widths)
        for layer, kernel, bias in zip(self.convolutions, kernels, ours.bias.split(ours.filters), strict=True):
            layer.load_state_dict({"weight": kernel.permute(1, 2, 0), "bias": bias})

    def loss(self, examples: np.ndarray) -> Tensor:
        programs = self._tokens.take(examples)
        tokens = self.tensor(programs.padded(programs.lengths.max() + self._widest - 1))
        return F.cross_entropy(self(tokens), self.tensor(self._labels[examples]))

    def forward(self, tokens: Tensor) -> Tensor:
        """`tokens` is (programs, steps), with enough padding for a window to start at every token."""
        vectors = self.embedding(tokens).transpose(1, 2)
        pooled = []
        for convolution in self.convolutions:
            maps = convolution(vectors)  # (programs, filters, windows)
            is_padding = tokens[:, None, : maps.shape[2]] == PAD
            pooled.append(maps.masked_fill(is_padding, -torch.inf).max(dim=2).values)
        return self.output(self.dropout(F.relu(torch.cat(pooled, dim=1))))

    def after_step(self) -> None:
        self.output.weight.data.renorm_(p=2, dim=0, maxnorm=self._max_norm)
