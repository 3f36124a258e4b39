"""An LSTM encoder and decoder with Luong's general attention and input feeding, and its beam search."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.datasets.encoded import PAD, START, STOP, UNKNOWN
from codevecs.ragged import Ragged
from codevecs.training import devices
from codevecs.training.devices import Arrays, padded_size, send
from codevecs.training.layers import dropout, embedding_layer, lstm, tanh, working_type
from codevecs.training.reused import Reused

_INIT = 0.1
_SATURATED = 1000.0  # a gate's input at which it is fully open or shut
_FLAG = 8  # the columns that mark padding; one would do, but products are faster at aligned widths

Layers = list[tuple[Tensor, Tensor]]  # the (h, c) of each layer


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
        self.hold: Tensor
        self.register_buffer("hold", torch.zeros(4 * hidden, _FLAG), persistent=False)
        self.hold[:hidden, 0], self.hold[hidden : 2 * hidden, 0] = -_SATURATED, _SATURATED

    def _padded(self, sources: Ragged) -> Arrays:
        return sources.padded(padded_size(sources.lengths.max(), 4, self.output.weight)).T, sources.lengths

    def prepare(self, sources: Ragged, targets: Ragged) -> Arrays:
        """The sources; which of the decoder's outputs are scored, and against what; then the words of each step.

        The longest comments come first, so that on a CPU a step can leave out those that have ended.
        """
        order, weight = np.argsort(-targets.lengths, kind="stable"), self.output.weight
        lengths = targets.lengths[order]
        words = targets.take(order).padded(padded_size(lengths[0] + 1, 1, weight) - 1).T
        given, wanted = np.pad(words, ((1, 0), (0, 0)), constant_values=START), np.pad(words, ((0, 1), (0, 0)))
        wanted[lengths, np.arange(len(order))] = STOP
        step = len(order) if devices.accelerated(weight) else 4
        sizes = np.maximum(-(-(wanted != PAD).sum(axis=1) // step), 1) * step
        wanted = wanted[np.arange(len(order)) < sizes[:, None]]
        real = np.flatnonzero(wanted != PAD)
        filler = 0, padded_size(len(real), 64, weight) - len(real)
        scored = np.pad(real, filler), np.pad(wanted[real], filler, constant_values=PAD)
        return (
            *self._padded(sources.take(order)),
            *scored,
            *(row[:size] for row, size in zip(given, sizes, strict=True)),
        )

    def encode(self, tokens: Tensor, lengths: Tensor) -> tuple["Decoder", Layers]:
        """A decoder that attends to each source's states, and each source's last (h, c).

        The fused LSTM reports `c` only after the padding. So padding is one more input, which shuts the input gate
        and opens the forget gate: `c` passes through it unchanged.
        """
        past_end = torch.arange(len(tokens), device=tokens.device)[:, None] >= lengths
        states, last = self.source(tokens).to(working_type(self.output.weight)), []
        ends = (lengths - 1) * len(lengths) + torch.arange(len(lengths), device=tokens.device)
        for layer, parameters in enumerate(self.encoder):
            weight, *others = parameters.parameters()
            flag = past_end[:, :, None].expand(-1, -1, _FLAG).to(states.dtype)
            given = torch.cat([dropout(states, self.rate, self.training and layer > 0), flag], dim=2)
            states, _, c = lstm(given, [torch.cat([weight, self.hold], dim=1), *others])
            last.append((states.flatten(0, 1).index_select(0, ends).float(), c[0].float()))
        return Decoder(self, states.transpose(0, 1).contiguous(), past_end.T), last

    def loss(self, tokens: Tensor, lengths: Tensor, real: Tensor, wanted: Tensor, *given: Tensor) -> Tensor:
        """Summed over each comment's words and its end, and averaged over the comments."""
        decoder, layers = self.encode(tokens, lengths)
        fed, outputs = torch.zeros_like(layers[0][0]), []
        for word_gates in self.word_gates(self.target(torch.cat(given))).split(list(map(len, given))):
            if len(word_gates) < len(fed):
                size = len(word_gates)
                fed, layers = fed[:size], [(h[:size], c[:size]) for h, c in layers]
            fed, layers = decoder.step(word_gates, fed, layers)
            outputs.append(fed)
        logits = self.output(torch.cat(outputs).index_select(0, real))
        return F.cross_entropy(logits, wanted, ignore_index=PAD, reduction="sum") / len(lengths)

    def search(self, sources: Ragged, beam: int, max_words: int) -> Tensor:
        """The likeliest comment that the beam finds for each source, padded to `max_words`. No length penalty."""
        decoder, layers = self.encode(*send(self._padded(sources), self.output.weight))
        count, size, device = len(sources), self.output.out_features, self.output.weight.device
        layers = [(h.repeat_interleave(beam, 0), c.repeat_interleave(beam, 0)) for h, c in layers]
        fed = torch.zeros(count * beam, self.hidden, device=device)
        words = torch.full((count * beam, 1), START, device=device)
        scores = torch.full((count, beam), -torch.inf, device=device)
        scores[:, 0] = 0
        ended = torch.zeros(count * beam, dtype=torch.bool, device=device)
        first_row = torch.arange(count, device=device)[:, None] * beam
        for _ in range(max_words):
            fed, layers = decoder.step(self.word_gates(self.target(words[:, -1])), fed, layers, beam)
            gains = self.output(fed).float().log_softmax(dim=1)
            gains[:, [PAD, UNKNOWN, START]] = -torch.inf
            # An ended comment stays in the beam at its score, by padding for free.
            gains[ended] = -torch.inf
            gains[ended, PAD] = 0
            scores, chosen = gains.add_(scores.view(-1, 1)).view(count, -1).topk(beam)
            parents, word = (first_row + chosen // size).flatten(), (chosen % size).flatten()
            words, fed = torch.cat([words[parents], word[:, None]], dim=1), fed[parents]
            layers = [(h[parents], c[parents]) for h, c in layers]
            ended = ended[parents] | (word == STOP)
            if ended[::beam].all():  # scores only fall, so nothing can overtake an ended leader
                break
        best = words[::beam, 1:]
        return F.pad(best.masked_fill(best == STOP, PAD), (0, max_words - best.shape[1]), value=PAD)


class Decoder:
    """The decoder's steps over one batch of sources."""

    def __init__(self, model: Seq2Seq, states: Tensor, past_end: Tensor) -> None:
        self._rate, self._training = model.rate, model.training
        self._layers = [(Reused(weight.T), bias) for weight, bias in (one.parameters() for one in model.decoder)]
        self._query, self._combine = Reused(model.query.weight.T), Reused(model.combine.weight.T)
        self._keys, self._values = Reused(states.mT), Reused(states)
        self._padding = torch.where(past_end[:, None], -torch.inf, 0.0)

    def step(self, word_gates: Tensor, fed: Tensor, layers: Layers, beam: int = 1) -> tuple[Tensor, Layers]:
        """One word further, for the first sources. Each has `beam` rows, one after another."""
        below, after = fed, []
        for layer, ((linear, bias), (h, c)) in enumerate(zip(self._layers, layers, strict=True)):
            gates = linear(torch.cat([dropout(below, self._rate, self._training and layer > 0), h], dim=1)) + bias
            admit, forget, candidate, reveal = (gates if layer else gates + word_gates).chunk(4, dim=1)
            c = torch.addcmul(forget.sigmoid() * c, admit.sigmoid(), tanh(candidate))
            below = reveal.sigmoid() * tanh(c)
            after.append((below, c))
        queries = self._query(below).unflatten(0, (-1, beam))
        context = self._values((self._keys(queries) + self._padding[: len(queries)]).softmax(dim=2)).flatten(0, 1)
        output = tanh(self._combine(torch.cat([context, below], dim=1)).float())
        return dropout(output, self._rate, self._training), after
