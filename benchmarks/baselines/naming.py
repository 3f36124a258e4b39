"""The copy attention model from `F.conv1d`, over padded methods.

A few bodies are a hundred times as long as most, so a batch is padded in groups of similar length. A group shares its
dropout masks on the weights, which is cheaper than a mask for each method.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from benchmarks.baselines.baseline import Baseline, similar_lengths
from codevecs.datasets.encoded import Encoded
from codevecs.models.copy_attention import CopyAttention
from codevecs.symbols import PAD, START, STOP, UNKNOWN
from codevecs.tasks.learners.method_namer import count_name_subtokens
from codevecs.tasks.naming import Naming

_GROUP_SIZE = 32


class _Subtokens(NamedTuple):
    """What the loss needs, with a row for each subtoken of the names and for each name's end."""

    label: Tensor
    share: Tensor  # One over the number of rows that its name has.
    attended: Tensor  # (rows, dim)
    copy_logit: Tensor
    copy_log_probability: Tensor


class PaddedCopyAttention(Baseline):
    def __init__(self, task: Naming, data: Encoded, vectors: np.ndarray) -> None:
        super().__init__()
        self._bodies = data.arrays["body"]
        self._names = data.arrays["name"]
        self._padding = sum(width - 1 for width in task.widths)
        dim = vectors.shape[1]
        first_filters, hidden = task.filters
        first_width, second_width, head_width = task.widths
        self.embedding = nn.Embedding(len(count_name_subtokens(data)), dim)
        self.first = nn.Conv1d(dim, first_filters, first_width)
        self.second = nn.Conv1d(first_filters, hidden, second_width)
        self.heads = nn.Conv1d(hidden, 3, head_width)
        self.from_input = nn.Linear(dim, 3 * hidden)
        self.from_state = nn.Linear(hidden, 3 * hidden, bias=False)
        self.initial_state = nn.Parameter(torch.zeros(hidden))
        self.output_bias = nn.Parameter(torch.zeros(self.embedding.num_embeddings))
        self.dropout = nn.Dropout(task.dropout)

    def copy_weights(self, ours: CopyAttention) -> None:
        weights = {
            "embedding.weight": ours.embedding.weight,
            "first.weight": ours.first_kernel,
            "first.bias": ours.first_bias,
            "second.weight": ours.second_kernel,
            "second.bias": ours.second_bias,
            "heads.weight": ours.head_kernel.mT,
            "heads.bias": ours.head_bias,
            "from_input.weight": ours.gru_weight_ih.T,
            "from_input.bias": ours.gru_bias,
            "from_state.weight": ours.gru_weight_hh.T,
            "initial_state": ours.initial_state,
            "output_bias": ours.output_bias,
        }
        self.load_state_dict(weights)

    def loss(self, examples: np.ndarray) -> Tensor:
        groups = similar_lengths(self._bodies.lengths[examples], _GROUP_SIZE)
        decoded = [self._decode(examples[group]) for group in groups]
        rows = _Subtokens(*(torch.cat(field) for field in zip(*decoded, strict=True)))
        # Row 0 of the embedding is padding, which is never generated.
        logits = F.linear(rows.attended, self.embedding.weight[1:], self.output_bias[1:])
        generated = -F.cross_entropy(logits, self._known(rows.label) - 1, reduction="none")
        is_rare = rows.label >= self.embedding.num_embeddings
        by_generating = F.logsigmoid(-rows.copy_logit) + generated - 10 * is_rare
        by_copying = F.logsigmoid(rows.copy_logit) + rows.copy_log_probability
        return -(torch.logaddexp(by_generating, by_copying) * rows.share).sum() / len(examples)

    def _known(self, ids: Tensor) -> Tensor:
        return ids.masked_fill(ids >= self.embedding.num_embeddings, UNKNOWN)

    def _decode(self, examples: np.ndarray) -> _Subtokens:
        """Run the decoder along the true names of one group."""
        names = self._names.take(examples)
        padded_names = names.padded(names.lengths.max() + 1)
        padded_names[np.arange(len(names)), names.lengths] = STOP
        labels = self.tensor(padded_names)  # (methods, steps)
        bodies = self.tensor(self._bodies.take(examples).padded())  # (methods, positions)
        attended, copy_weights, copy_logit = self(bodies, labels)

        is_label = bodies[:, None] == labels[:, :, None]  # (methods, steps, positions)
        copied = torch.where(is_label.any(dim=2), ((copy_weights * is_label).sum(dim=2) + 1e-7).log(), -1000)
        is_real = labels != PAD
        share = is_real / is_real.sum(dim=1, keepdim=True)
        return _Subtokens(*(field[is_real] for field in (labels, share, attended, copy_logit, copied)))

    def forward(self, bodies: Tensor, labels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The attended vector, the copy weights and the logit of copying. Each is (methods, steps, ...)."""
        vectors, features = self._read(bodies)
        mask = torch.where(bodies == PAD, -torch.inf, 0.0)[:, None]
        head_kernel = self.dropout(self.heads.weight)
        weight_ih = self.dropout(self.from_input.weight)
        weight_hh = self.dropout(self.from_state.weight)
        feeds_itself = torch.rand(len(bodies), 1, device=bodies.device) < (self.dropout.p if self.training else 0)
        start, *label_vectors = self.embedding(self._known(F.pad(labels, (1, 0), value=START))).unbind(dim=1)

        inputs = start
        state = self.initial_state.expand(len(bodies), -1)
        steps = []
        for label_vector in label_vectors:
            input_reset, input_update, input_new = F.linear(inputs, weight_ih, self.from_input.bias).chunk(3, dim=1)
            state_reset, state_update, state_new = F.linear(state, weight_hh).chunk(3, dim=1)
            update_gate = (input_update + state_update).sigmoid()
            new_gate = (input_new + (input_reset + state_reset).sigmoid() * state_new).tanh()
            state = (1 - update_gate) * state + update_gate * new_gate

            gated = features * F.leaky_relu(state, 0.01)[:, :, None]
            gated = gated / torch.linalg.vector_norm(gated, dim=(1, 2), keepdim=True)
            attention, copy, gate = (F.conv1d(gated, head_kernel, self.heads.bias) + mask).unbind(dim=1)
            attended = (attention.softmax(dim=1)[:, None] @ vectors)[:, 0]
            steps.append((attended, copy.softmax(dim=1), gate.amax(dim=1)))
            inputs = torch.where(feeds_itself, attended, label_vector)
        all_attended, copy_weights, copy_logits = (torch.stack(field, dim=1) for field in zip(*steps, strict=True))
        return all_attended, copy_weights, copy_logits

    def _read(self, bodies: Tensor) -> tuple[Tensor, Tensor]:
        """The bodies' vectors, (methods, positions, dim), and the features that the heads read, which are 0 beyond."""
        left = self._padding // 2
        vectors = self.dropout(self.embedding(self._known(F.pad(bodies, (left, self._padding - left), value=PAD))))
        features = F.leaky_relu(F.conv1d(vectors.mT, self.dropout(self.first.weight), self.first.bias), 0.1)
        features = F.conv1d(features, self.dropout(self.second.weight), self.second.bias)
        is_read = F.pad(bodies != PAD, (self.heads.kernel_size[0] - 1, 0), value=True)
        return vectors[:, left : left + bodies.shape[1]].to(features.dtype).contiguous(), features * is_read[:, None]
