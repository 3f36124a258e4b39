"""An LSTM encoder and decoder with Luong's general attention and input feeding, and its beam search."""

from typing import Generic, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.ragged import Ragged, distinct_of
from codevecs.symbols import PAD, START, STOP
from codevecs.training import devices
from codevecs.training.attention import Attention
from codevecs.training.batches import Array, send
from codevecs.training.devices import padded_size, round_up
from codevecs.training.layers import dropout, embedding_layer
from codevecs.training.lstm import lstm_step, padded_lstm
from codevecs.training.reused import ReusedMatrix
from codevecs.training.softmax import likeliest, summed_cross_entropy

_INITIAL_RANGE = 0.1


class _Multiples(NamedTuple):
    """What a batch's sizes are rounded up to a multiple of."""

    source_steps: int
    scored_words: int


_ON_CPU = _Multiples(source_steps=4, scored_words=64)
# These vary independently of the decoder's steps. Unless they are coarse, most shapes of batch get no CUDA graph.
_ON_GPU = _Multiples(source_steps=100, scored_words=2048)


class SourceBatch(NamedTuple, Generic[Array]):
    tokens: Array  # (inputs,): the tokens that are read. On a CPU each is here only once.
    ids: Array  # (sources, steps): the index into `tokens` at each step
    lengths: Array  # (sources,)


class TranslationBatch(NamedTuple, Generic[Array]):
    """Sources and their targets, longest target first, so that a step can leave out the targets that have ended."""

    sources: SourceBatch[Array]
    inputs: list[Array]  # For each step of the decoder, the previous word of the targets that take part in it.
    scored: Array  # (words,): which of the decoder's outputs count, when those of all steps lie end to end
    labels: Array  # (words,): the right word for each of those, or PAD where the batch was only filled up


class DecoderState(NamedTuple):
    """Each tensor is (rows, hidden), with a row for each target or hypothesis."""

    output: Tensor  # The attentional output of a step, which is also fed into the next one.
    layers: list[tuple[Tensor, Tensor]]  # The hidden state and the cell state of each layer.

    def select(self, rows: slice | Tensor) -> "DecoderState":
        return DecoderState(self.output[rows], [(hidden[rows], cell[rows]) for hidden, cell in self.layers])


class Seq2Seq(nn.Module):
    def __init__(
        self, source_vectors: np.ndarray, target_vectors: np.ndarray, hidden: int, layers: int, dropout: float
    ) -> None:
        super().__init__()
        self.hidden = hidden
        self.dropout = dropout
        dim = source_vectors.shape[1]
        self.encoder = nn.ModuleList(nn.LSTM(dim if layer == 0 else hidden, hidden) for layer in range(layers))
        # The decoder's input is a word and its own previous output. The word's share of the first layer's gates has
        # weights of its own, so that training can compute it for all steps at once.
        self.word_gates = nn.Linear(dim, 4 * hidden, bias=False)
        self.decoder = nn.ModuleList(nn.Linear(2 * hidden, 4 * hidden) for _ in range(layers))
        self.query = nn.Linear(hidden, hidden, bias=False)
        self.combine = nn.Linear(2 * hidden, hidden, bias=False)
        self.output = nn.Linear(hidden, len(target_vectors))
        for parameter in self.parameters():
            nn.init.uniform_(parameter, -_INITIAL_RANGE, _INITIAL_RANGE)
        self.source = embedding_layer(source_vectors)
        self.target = embedding_layer(target_vectors)

    def _multiples(self) -> _Multiples:
        return _ON_GPU if devices.accelerated(self.output.weight) else _ON_CPU

    def _prepare_sources(self, sources: Ragged) -> SourceBatch[np.ndarray]:
        beside = self.output.weight
        padded = sources.padded(padded_size(sources.lengths.max(), self._multiples().source_steps, beside))
        if devices.accelerated(beside):
            # The number of distinct tokens would give the batches more shapes.
            return SourceBatch(padded.ravel(), np.arange(padded.size).reshape(padded.shape), sources.lengths)
        tokens, ids = distinct_of(padded)
        return SourceBatch(np.pad(tokens, (0, round_up(len(tokens), 64) - len(tokens))), ids, sources.lengths)

    def prepare(self, sources: Ragged, targets: Ragged) -> TranslationBatch[np.ndarray]:
        beside = self.output.weight
        longest_first = np.argsort(-targets.lengths, kind="stable")
        targets = targets.take(longest_first)
        steps = padded_size(targets.lengths[0] + 1, 1, beside)
        words = targets.padded(steps - 1).T
        inputs = np.pad(words, ((1, 0), (0, 0)), constant_values=START)  # (steps, targets)
        labels = np.pad(words, ((0, 1), (0, 0)), constant_values=PAD)  # (steps, targets)
        labels[targets.lengths, np.arange(len(targets))] = STOP

        # On a CPU the ended targets leave the batch four at a time. On a GPU all stay, so that shapes repeat.
        multiple = len(targets) if devices.accelerated(beside) else 4
        sizes = np.array([round_up(max(running, 1), multiple) for running in (labels != PAD).sum(axis=1)])
        labels = labels[np.arange(len(targets)) < sizes[:, None]]
        scored = np.flatnonzero(labels != PAD)
        filler = padded_size(len(scored), self._multiples().scored_words, beside) - len(scored)
        return TranslationBatch(
            sources=self._prepare_sources(sources.take(longest_first)),
            inputs=[row[:size] for row, size in zip(inputs, sizes, strict=True)],
            scored=np.pad(scored, (0, filler)),
            labels=np.pad(labels[scored], (0, filler), constant_values=PAD),
        )

    def encode(self, sources: SourceBatch[Tensor]) -> tuple["Decoder", DecoderState]:
        """A decoder that attends to these sources, and the state that it starts from."""
        first_layer, *upper_layers = (list(module.parameters()) for module in self.encoder)
        states, hidden, cell = padded_lstm(self.source(sources.tokens), sources.ids, sources.lengths, first_layer)
        layers = [(hidden, cell)]
        for weights in upper_layers:
            inputs = dropout(states, self.dropout, self.training).flatten(0, 1)
            ids = torch.arange(len(inputs), device=inputs.device).view_as(sources.ids)
            states, hidden, cell = padded_lstm(inputs, ids, sources.lengths, weights)
            layers.append((hidden, cell))
        return Decoder(self, states, sources.lengths), DecoderState(torch.zeros_like(hidden), layers)

    def _word_gates(self, words: Tensor) -> Tensor:
        """The share of the first layer's gates that does not depend on the decoder's state: (words, 4 * hidden)."""
        _, bias = self.decoder[0].parameters()
        return F.linear(self.target(words), self.word_gates.weight, bias)

    def loss(self, batch: TranslationBatch[Tensor]) -> Tensor:
        """The cross-entropy, summed over each target's words and its end, and averaged over the targets."""
        decoder, state = self.encode(batch.sources)
        all_word_gates = self._word_gates(torch.cat(batch.inputs))
        outputs = []
        for word_gates in all_word_gates.split([len(words) for words in batch.inputs]):
            if len(word_gates) < len(state.output):
                state = state.select(slice(len(word_gates)))
            state = decoder.step(word_gates, state)
            outputs.append(state.output)
        logits = self.output(torch.cat(outputs).index_select(0, batch.scored))
        return summed_cross_entropy(logits, batch.labels, ignore_index=PAD) / len(batch.sources.lengths)

    def search(self, sources: Ragged, beam: int, max_words: int) -> Tensor:
        """The likeliest target that a beam search finds for each source, with no length penalty.

        The result is (sources, max_words), filled up with PAD.
        """
        device = self.output.weight.device
        decoder, state = self.encode(send(self._prepare_sources(sources), device))
        found = torch.full((len(sources), max_words), PAD, device=device)
        searched = torch.arange(len(sources), device=device)  # The sources that are still in the batch.
        # Each source has `beam` hypotheses, best first. Only the first is alive at the start.
        state = state.select(searched.repeat_interleave(beam))
        scores = F.pad(torch.zeros(len(sources), 1, device=device), (0, beam - 1), value=-torch.inf)
        words = torch.full((len(sources) * beam, 1), START, device=device)
        for length in range(1, max_words + 1):
            state = decoder.step(self._word_gates(words[:, -1]), state, beam)
            scores, parents, next_words = self._extend(scores, words[:, -1], state.output)
            words = torch.cat([words[parents], next_words[:, None]], dim=1)
            found[searched, :length] = words[::beam, 1:]

            # Scores only fall, so nothing can overtake a leader that has ended.
            is_done = _has_ended(next_words[::beam])
            if is_done.all():
                break
            # Sources that are done leave half a batch at a time, because each new shape costs a compilation.
            if 2 * is_done.sum() >= len(searched):
                kept = is_done.int().argsort(stable=True)[: len(searched) // 2]
                rows = (kept[:, None] * beam + torch.arange(beam, device=device)).flatten()
                searched, scores, words, parents = searched[kept], scores[kept], words[rows], parents[rows]
                decoder.keep(kept)
            state = state.select(parents)
        return found.masked_fill(found == STOP, PAD)

    def _extend(self, scores: Tensor, last_words: Tensor, outputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The next beams: their scores of (sources, beam), and the parent's row and the new word of each hypothesis."""
        count, beam = scores.shape
        # PAD, UNKNOWN and START are never written. They are the ids below STOP.
        options = min(beam, self.output.out_features - STOP)
        log_probabilities, words = likeliest(self.output(outputs), options, first_word=STOP)  # (hypotheses, options)
        # A hypothesis that has ended can only add padding, at no cost, so it stays in the beam with its score.
        ended = _has_ended(last_words)
        words[ended] = PAD
        log_probabilities[ended] = -torch.inf
        log_probabilities[ended, 0] = 0
        scores, chosen = (scores.view(-1, 1) + log_probabilities).view(count, -1).topk(beam)
        chosen = (chosen + torch.arange(count, device=scores.device)[:, None] * beam * options).flatten()
        return scores, chosen // options, words.flatten()[chosen]


def _has_ended(last_words: Tensor) -> Tensor:
    return (last_words == STOP) | (last_words == PAD)


class Decoder:
    """The decoder's steps over one batch of sources."""

    def __init__(self, model: Seq2Seq, source_states: Tensor, lengths: Tensor) -> None:
        """`source_states` is (sources, steps, hidden), with padding after each source's length."""
        self._dropout = model.dropout
        self._training = model.training
        self._layers = []
        for linear in model.decoder:
            weight, bias = linear.parameters()
            self._layers.append((ReusedMatrix(weight.T), bias))
        self._query = ReusedMatrix(model.query.weight.T)
        self._combine = ReusedMatrix(model.combine.weight.T)
        self._source_states = source_states
        self._lengths = lengths
        self._attention = Attention(source_states, lengths)

    def keep(self, sources: Tensor) -> None:
        """Go on with only these of the sources, in this order."""
        self._source_states = self._source_states[sources]
        self._lengths = self._lengths[sources]
        self._attention = Attention(self._source_states, self._lengths)

    def step(self, word_gates: Tensor, state: DecoderState, beam: int = 1) -> DecoderState:
        """Read one more word. The rows are those of the first sources, each of which has `beam` rows together."""
        inputs = state.output
        layers = []
        for layer, (hidden, cell) in enumerate(state.layers):
            weight, bias = self._layers[layer]
            if layer == 0:
                fixed_gates = word_gates
            else:
                fixed_gates = bias.expand_as(word_gates)
                inputs = dropout(inputs, self._dropout, self._training)
            hidden, cell = lstm_step(fixed_gates, weight(torch.cat([inputs, hidden], dim=1)), cell)
            layers.append((hidden, cell))
            inputs = hidden
        context = self._attention(self._query(hidden).unflatten(0, (-1, beam))).flatten(0, 1)
        output = self._combine(torch.cat([context, hidden], dim=1)).tanh()
        return DecoderState(dropout(output, self._dropout, self._training), layers)
