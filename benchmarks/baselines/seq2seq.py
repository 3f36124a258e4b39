"""The comment model from `nn.LSTM` and `nn.LSTMCell`, with a beam search over a whole batch.

Sources are padded on the left, so that the encoder's last state is that of the last token. It reads the padding first,
which ours does not. Packed sequences would avoid that, but have no fused kernel on a CPU.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from benchmarks.baselines.baseline import Baseline
from codevecs.datasets.encoded import Encoded
from codevecs.models.seq2seq import Seq2Seq
from codevecs.ragged import Ragged
from codevecs.symbols import PAD, START, STOP, UNKNOWN
from codevecs.tasks.comments import Comments
from codevecs.tasks.learners.comment_writer import is_comment_word


class _Memory(NamedTuple):
    states: Tensor  # (sources, steps, hidden)
    is_padding: Tensor  # (sources, 1, steps)


class _State(NamedTuple):
    """Each tensor is (rows, hidden)."""

    output: Tensor
    layers: list[tuple[Tensor, Tensor]]

    def select(self, rows: Tensor) -> "_State":
        return _State(self.output[rows], [(hidden[rows], cell[rows]) for hidden, cell in self.layers])


class StandardSeq2Seq(Baseline):
    def __init__(self, task: Comments, data: Encoded, vectors: np.ndarray) -> None:
        super().__init__()
        self._sources = data.arrays["source"]
        self._targets = data.arrays["target"]
        words = int(is_comment_word(data).sum())
        dim, hidden = vectors.shape[1], task.hidden
        self.source = nn.Embedding(len(vectors) - words, dim, padding_idx=PAD)
        self.target = nn.Embedding(words, dim, padding_idx=PAD)
        self.encoder = nn.LSTM(dim, hidden, task.layers, dropout=task.dropout if task.layers > 1 else 0)
        input_sizes = [dim + hidden] + [hidden] * (task.layers - 1)
        self.decoder = nn.ModuleList(nn.LSTMCell(size, hidden) for size in input_sizes)
        self.query = nn.Linear(hidden, hidden, bias=False)
        self.combine = nn.Linear(2 * hidden, hidden, bias=False)
        self.dropout = nn.Dropout(task.dropout)
        self.output = nn.Linear(hidden, words)

    def copy_weights(self, ours: Seq2Seq) -> None:
        for name in ("source", "target", "query", "combine", "output"):
            self.get_submodule(name).load_state_dict(ours.get_submodule(name).state_dict())
        weights: dict[str, Tensor] = {}
        for layer, lstm in enumerate(ours.encoder):
            weights |= {name.replace("l0", f"l{layer}"): value for name, value in lstm.named_parameters()}
        self.encoder.load_state_dict(weights)
        for layer, (cell, linear) in enumerate(zip(self.decoder, ours.decoder, strict=True)):
            weight, bias = linear.parameters()
            weight_ih, weight_hh = weight.chunk(2, dim=1)
            if layer == 0:
                weight_ih = torch.cat([ours.word_gates.weight, weight_ih], dim=1)
            cell.load_state_dict({"weight_ih": weight_ih, "weight_hh": weight_hh, "bias_ih": bias, "bias_hh": 0 * bias})

    def loss(self, examples: np.ndarray) -> Tensor:
        return self.loss_of(examples, self._targets.take(examples).padded())

    def loss_of(self, examples: np.ndarray, comments: np.ndarray) -> Tensor:
        """The loss of any comments for these examples. `comments` is (examples, words), padded on the right."""
        labels = np.pad(comments, ((0, 0), (0, 1)), constant_values=PAD)
        labels[np.arange(len(labels)), (labels != PAD).sum(axis=1)] = STOP
        inputs = np.pad(comments, ((0, 0), (1, 0)), constant_values=START)
        memory, state = self._encode(self._sources.take(examples))
        outputs = []
        for word_vectors in self.target(self.tensor(inputs.T)).unbind():
            state = self._step(word_vectors, memory, state)
            outputs.append(state.output)
        # Only real words go through the output layer.
        scored = np.flatnonzero(labels.T != PAD)
        logits = self.output(torch.cat(outputs)[self.tensor(scored)])
        return F.cross_entropy(logits, self.tensor(labels.T.ravel()[scored]), reduction="sum") / len(examples)

    def search(self, examples: np.ndarray, beam: int, max_words: int) -> Tensor:
        """The best comment that the beam finds for each example: (examples, max_words), padded on the right."""
        count = len(examples)
        memory, state = self._encode(self._sources.take(examples))
        state = state.select(self.tensor(np.arange(count).repeat(beam)))
        first_rows = self.tensor(beam * np.arange(count)[:, None])
        words = self.tensor(np.full((count * beam, 1), START))
        scores = torch.zeros(count, beam, device=words.device)
        scores[:, 1:] = -torch.inf
        for _ in range(max_words):
            has_ended = (words == STOP).any(dim=1)
            if has_ended[::beam].all():
                break
            state = self._step(self.target(words[:, -1]), memory, state)
            options = self.output(state.output).float().log_softmax(dim=1)  # (count * beam, vocabulary)
            options[:, [PAD, UNKNOWN, START]] = -torch.inf
            options[has_ended] = -torch.inf
            options[has_ended, PAD] = 0
            scores, chosen = (options + scores.view(-1, 1)).view(count, -1).topk(beam)
            parents = (first_rows + chosen // options.shape[1]).flatten()
            words = torch.cat([words[parents], (chosen % options.shape[1]).view(-1, 1)], dim=1)
            state = state.select(parents)
        best = words[::beam, 1:]
        return F.pad(best.masked_fill(best == STOP, PAD), (0, max_words - best.shape[1]), value=PAD)

    def _encode(self, sources: Ragged) -> tuple[_Memory, _State]:
        longest = sources.lengths.max()
        left_padded = np.stack([np.pad(sources[row], (longest - len(sources[row]), 0)) for row in range(len(sources))])
        tokens = self.tensor(left_padded)  # (sources, steps)
        states, (hidden, cell) = self.encoder(self.source(tokens.T))
        memory = _Memory(states.transpose(0, 1).contiguous(), tokens[:, None] == PAD)
        return memory, _State(torch.zeros_like(hidden[0]), list(zip(hidden, cell, strict=True)))

    def _step(self, word_vectors: Tensor, memory: _Memory, state: _State) -> _State:
        """Read one more word. The rows of one source, if it has several, lie together."""
        inputs = torch.cat([word_vectors, state.output], dim=1)
        layers: list[tuple[Tensor, Tensor]] = []
        for cell, previous in zip(self.decoder, state.layers, strict=True):
            layers.append(cell(self.dropout(inputs) if layers else inputs, previous))
            inputs = layers[-1][0]
        queries = self.query(inputs).unflatten(0, (len(memory.states), -1))  # (sources, rows of each, hidden)
        weights = (queries @ memory.states.mT).masked_fill(memory.is_padding, -torch.inf).softmax(dim=2)
        context = (weights @ memory.states).flatten(0, 1)
        return _State(self.dropout(self.combine(torch.cat([context, inputs], dim=1)).tanh()), layers)
