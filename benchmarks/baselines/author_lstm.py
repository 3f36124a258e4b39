"""The authorship classifier from one bidirectional `nn.LSTM` over a padded batch.

Its backward direction reads a program's padding first, which ours does not. Packed sequences would avoid that, but have
no fused kernel on a CPU, so this is the harder baseline.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from benchmarks.baselines.baseline import Baseline, class_numbers
from codevecs.datasets.encoded import Encoded
from codevecs.models.author_lstm import AuthorLSTM
from codevecs.symbols import PAD
from codevecs.tasks.authorship import Authorship


class StandardLSTM(Baseline):
    def __init__(self, task: Authorship, data: Encoded, vectors: np.ndarray) -> None:
        super().__init__()
        self._tokens = data.arrays["tokens"].take(data.examples["program"].to_numpy())
        self._labels = class_numbers(data)
        self.embedding = nn.Embedding(len(vectors), vectors.shape[1], padding_idx=PAD)
        self.dropout = nn.Dropout(task.embedding_dropout)
        self.lstm = nn.LSTM(vectors.shape[1], task.hidden, task.layers, dropout=task.dropout, bidirectional=True)
        self.norm = nn.BatchNorm1d(2 * task.hidden)
        self.output = nn.Linear(2 * task.hidden, self._labels.max() + 1)

    def copy_weights(self, ours: AuthorLSTM) -> None:
        for name in ("embedding", "norm", "output"):
            self.get_submodule(name).load_state_dict(ours.get_submodule(name).state_dict())
        weights: dict[str, Tensor] = {}
        for suffix, direction in (("", ours.forwards), ("_reverse", ours.backwards)):
            for layer, lstm in enumerate(direction):
                weights |= {name.replace("l0", f"l{layer}{suffix}"): value for name, value in lstm.named_parameters()}
        self.lstm.load_state_dict(weights)

    def loss(self, examples: np.ndarray) -> Tensor:
        tokens = self.tensor(self._tokens.take(examples).padded().T)  # (steps, programs)
        states, _ = self.lstm(self.dropout(self.embedding(tokens)))
        pooled = states.masked_fill(tokens[:, :, None] == PAD, -torch.inf).max(dim=0).values
        return F.cross_entropy(self.output(self.norm(pooled.float())), self.tensor(self._labels[examples]))
