"""An LSTM encoder and decoder with Luong's general attention and input feeding, and its beam search."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.study.encoded import PAD, START, STOP, UNKNOWN
from codevecs.study.ragged import Ragged
from codevecs.training.layers import dropout, embedding_layer, indices, tanh

_INIT = 0.1
_ROUND = 64  # target words are padded to a multiple of this: each new shape costs a kernel compilation

Layers = list[tuple[Tensor, Tensor]]  # the (h, c) of each layer


@dataclass(frozen=True)
class Memory:
    states: Tensor  # (batch, source length, hidden)
    transposed: Tensor  # a copy, so that the gradients of all steps add up in one layout
    padding: Tensor  # (batch, 1, source length): -inf past each source's end, and 0 before it


class Seq2Seq(nn.Module):
    def __init__(self, source_rows: np.ndarray, target_rows: np.ndarray, hidden: int, layers: int, rate: float) -> None:
        super().__init__()
        dim, self.hidden, self.rate = source_rows.shape[1], hidden, rate
        self.encoder = nn.ModuleList(nn.LSTM(hidden if layer else dim, hidden) for layer in range(layers))
        # The decoder's input is [word ; previous output]. The word's share is computed for all steps at once.
        self.word_gates = nn.Linear(dim, 4 * hidden, bias=False)
        self.decoder = nn.ModuleList(nn.Linear(2 * hidden, 4 * hidden) for _ in range(layers))
        self.query = nn.Linear(hidden, hidden, bias=False)
        self.combine = nn.Linear(2 * hidden, hidden, bias=False)
        self.output = nn.Linear(hidden, len(target_rows))
        for parameter in self.parameters():
            nn.init.uniform_(parameter, -_INIT, _INIT)
        self.source, self.target = embedding_layer(source_rows), embedding_layer(target_rows)

    def encode(self, sources: Ragged) -> tuple[Memory, Layers]:
        """Each source's states, and its last (h, c).

        The fused LSTM reports `c` only where it stops, so it is stopped at each length that the batch has.
        """
        weight, lengths = self.source.weight, sources.lengths
        stops, stop_of = np.unique(lengths, return_inverse=True)
        spans = np.diff(stops, prepend=0).tolist()
        own = indices(stop_of, weight), indices(np.arange(len(lengths)), weight)
        states, last = self.source(indices(sources.padded().T, weight)), []
        for layer, lstm in enumerate(self.encoder):
            parts, carried, ends = [], None, []
            for span in dropout(states, self.rate, self.training and layer > 0).split(spans):
                part, carried = lstm(span, carried)
                parts.append(part)
                ends.append(carried)
            states = torch.cat(parts)
            h, c = (torch.cat(values)[own].float() for values in zip(*ends, strict=True))
            last.append((h, c))
        past_end = torch.as_tensor(np.arange(len(states)) >= lengths[:, None, None], device=weight.device)
        states = states.transpose(0, 1).contiguous()
        return Memory(states, states.transpose(1, 2).contiguous(), torch.where(past_end, -torch.inf, 0.0)), last

    def step(self, word_gates: Tensor, fed: Tensor, layers: Layers, memory: Memory) -> tuple[Tensor, Layers]:
        """One word further. There may be several rows for each source, one after another, as a beam has."""
        below, after = fed, []
        for layer, (linear, (h, c)) in enumerate(zip(self.decoder, layers, strict=True)):
            gates = linear(torch.cat([dropout(below, self.rate, self.training and layer > 0), h], dim=1)).float()
            admit, forget, candidate, reveal = (gates if layer else gates + word_gates).chunk(4, dim=1)
            c = torch.addcmul(forget.sigmoid() * c, admit.sigmoid(), tanh(candidate))
            below = reveal.sigmoid() * tanh(c)
            after.append((below, c))
        queries = self.query(below).view(len(memory.states), -1, self.hidden)
        shares = (queries @ memory.transposed + memory.padding).softmax(dim=2)
        context = (shares @ memory.states).flatten(0, 1)
        return dropout(tanh(self.combine(torch.cat([context, below], dim=1)).float()), self.rate, self.training), after

    def loss(self, sources: Ragged, targets: Ragged) -> Tensor:
        """Summed over each comment's words and its end, and averaged over the comments."""
        weight, words = self.target.weight, targets.padded().T
        given, wanted = np.pad(words, ((1, 0), (0, 0)), constant_values=START), np.pad(words, ((0, 1), (0, 0)))
        wanted[targets.lengths, np.arange(len(targets))] = STOP
        memory, layers = self.encode(sources)
        fed, outputs = weight.new_zeros(len(targets), self.hidden), []
        for word_gates in self.word_gates(self.target(indices(given, weight))).unbind():
            fed, layers = self.step(word_gates, fed, layers, memory)
            outputs.append(fed)
        real = np.flatnonzero(wanted != PAD)
        filler = (0, -len(real) % _ROUND)
        logits = self.output(torch.cat(outputs).index_select(0, indices(np.pad(real, filler), weight)))
        labels = indices(np.pad(wanted.ravel()[real], filler, constant_values=PAD), weight)
        return F.cross_entropy(logits, labels, ignore_index=PAD, reduction="sum") / len(targets)

    def search(self, sources: Ragged, beam: int, max_words: int) -> Tensor:
        """The likeliest comment that the beam finds for each source, padded to `max_words`. No length penalty."""
        memory, layers = self.encode(sources)
        count, size, device = len(sources), self.output.out_features, memory.states.device
        layers = [(h.repeat_interleave(beam, 0), c.repeat_interleave(beam, 0)) for h, c in layers]
        fed = torch.zeros(count * beam, self.hidden, device=device)
        words = torch.full((count * beam, 1), START, device=device)
        scores = torch.full((count, beam), -torch.inf, device=device)
        scores[:, 0] = 0
        ended = torch.zeros(count * beam, dtype=torch.bool, device=device)
        first_row = torch.arange(count, device=device)[:, None] * beam
        for _ in range(max_words):
            fed, layers = self.step(self.word_gates(self.target(words[:, -1])), fed, layers, memory)
            gains = self.output(fed).float().log_softmax(dim=1)
            gains[:, [PAD, UNKNOWN, START]] = -torch.inf
            # An ended comment stays in the beam at its score, by padding for free.
            gains[ended] = -torch.inf
            gains[ended, PAD] = 0
            scores, chosen = (scores.view(-1, 1) + gains).view(count, -1).topk(beam)
            parents, word = (first_row + chosen // size).flatten(), (chosen % size).flatten()
            words, fed = torch.cat([words[parents], word[:, None]], dim=1), fed[parents]
            layers = [(h[parents], c[parents]) for h, c in layers]
            ended = ended[parents] | (word == STOP)
            if ended[::beam].all():  # scores only fall, so nothing can overtake an ended leader
                break
        best = words[::beam, 1:]
        return F.pad(best.masked_fill(best == STOP, PAD), (0, max_words - best.shape[1]), value=PAD)
