"""An LSTM encoder and decoder with Luong's general attention and input feeding, and its beam search."""

from typing import Generic, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.ragged import Ragged
from codevecs.symbols import PAD, START, STOP, UNKNOWN
from codevecs.training import devices
from codevecs.training.batches import Array, send
from codevecs.training.devices import padded_size, round_up
from codevecs.training.layers import autocast_dtype, dropout, embedding_layer, lstm, tanh
from codevecs.training.reused import ReusedMatrix

_INITIAL_RANGE = 0.1
_SATURATED = 1000.0  # At this input a gate is fully open, and at its negative fully shut.
_FLAG_COLUMNS = 8  # One input column would do to flag padding, but products are faster at aligned widths.


class SourceBatch(NamedTuple, Generic[Array]):
    tokens: Array  # (steps, sources)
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

        # The fused LSTM reports its cell state only after the padding. So the encoder has one more input, which flags
        # padding. Its fixed weights shut the input gate and open the forget gate, and the cell state passes unchanged.
        flag_weights = torch.zeros(4 * hidden, _FLAG_COLUMNS)
        input_gate, forget_gate, _, _ = flag_weights.chunk(4)
        input_gate[:, 0] = -_SATURATED
        forget_gate[:, 0] = _SATURATED
        self.flag_weights: Tensor
        self.register_buffer("flag_weights", flag_weights, persistent=False)

    def _prepare_sources(self, sources: Ragged) -> SourceBatch[np.ndarray]:
        steps = padded_size(sources.lengths.max(), 4, self.output.weight)
        return SourceBatch(sources.padded(steps).T, sources.lengths)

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
        filler = padded_size(len(scored), 64, beside) - len(scored)
        return TranslationBatch(
            sources=self._prepare_sources(sources.take(longest_first)),
            inputs=[row[:size] for row, size in zip(inputs, sizes, strict=True)],
            scored=np.pad(scored, (0, filler)),
            labels=np.pad(labels[scored], (0, filler), constant_values=PAD),
        )

    def encode(self, sources: SourceBatch[Tensor]) -> tuple["Decoder", DecoderState]:
        """A decoder that attends to these sources, and the state that it starts from."""
        steps, count = sources.tokens.shape
        device = sources.tokens.device
        is_padding = torch.arange(steps, device=device)[:, None] >= sources.lengths  # (steps, sources)
        last_positions = (sources.lengths - 1) * count + torch.arange(count, device=device)
        states = self.source(sources.tokens).to(autocast_dtype(self.output.weight))
        layers = []
        for layer, module in enumerate(self.encoder):
            if layer > 0:
                states = dropout(states, self.dropout, self.training)
            flags = is_padding[:, :, None].expand(-1, -1, _FLAG_COLUMNS).to(states.dtype)
            inputs = torch.cat([states, flags], dim=2)
            weight_ih, weight_hh, bias_ih, bias_hh = module.parameters()
            weights = [torch.cat([weight_ih, self.flag_weights], dim=1), weight_hh, bias_ih, bias_hh]
            states, _, last_cell = lstm(inputs, weights)
            last_hidden = states.flatten(0, 1).index_select(0, last_positions)
            layers.append((last_hidden.float(), last_cell[0].float()))
        decoder = Decoder(self, states.transpose(0, 1).contiguous(), is_padding.T)
        return decoder, DecoderState(torch.zeros(count, self.hidden, device=device), layers)

    def loss(self, batch: TranslationBatch[Tensor]) -> Tensor:
        """The cross-entropy, summed over each target's words and its end, and averaged over the targets."""
        decoder, state = self.encode(batch.sources)
        all_word_gates = self.word_gates(self.target(torch.cat(batch.inputs)))
        outputs = []
        for word_gates in all_word_gates.split([len(words) for words in batch.inputs]):
            if len(word_gates) < len(state.output):
                state = state.select(slice(len(word_gates)))
            state = decoder.step(word_gates, state)
            outputs.append(state.output)
        logits = self.output(torch.cat(outputs).index_select(0, batch.scored)).float()
        return F.cross_entropy(logits, batch.labels, ignore_index=PAD, reduction="sum") / len(batch.sources.lengths)

    def search(self, sources: Ragged, beam: int, max_words: int) -> Tensor:
        """The likeliest target that a beam search finds for each source, with no length penalty.

        The result is (sources, max_words), filled up with PAD.
        """
        count = len(sources)
        vocabulary_size = self.output.out_features
        device = self.output.weight.device
        decoder, state = self.encode(send(self._prepare_sources(sources), device))
        # Each source has `beam` rows, one for each hypothesis, best first. Only the first is alive at the start.
        state = state.select(torch.arange(count * beam, device=device) // beam)
        first_row = torch.arange(count, device=device)[:, None] * beam
        scores = torch.full((count, beam), -torch.inf, device=device)
        scores[:, 0] = 0
        words = torch.full((count * beam, 1), START, device=device)
        ended = torch.zeros(count * beam, dtype=torch.bool, device=device)
        for _ in range(max_words):
            state = decoder.step(self.word_gates(self.target(words[:, -1])), state, beam)
            log_probabilities = self._next_word(state, ended)
            scores, chosen = log_probabilities.add_(scores.view(-1, 1)).view(count, -1).topk(beam)
            parents = (first_row + chosen // vocabulary_size).flatten()
            next_words = (chosen % vocabulary_size).flatten()
            state = state.select(parents)
            words = torch.cat([words[parents], next_words[:, None]], dim=1)
            ended = ended[parents] | (next_words == STOP)
            # Scores only fall, so nothing can overtake a leader that has ended.
            if ended[::beam].all():
                break
        best = words[::beam, 1:]
        return F.pad(best.masked_fill(best == STOP, PAD), (0, max_words - best.shape[1]), value=PAD)

    def _next_word(self, state: DecoderState, ended: Tensor) -> Tensor:
        """The log-probability of each word that may extend each hypothesis: (hypotheses, vocabulary)."""
        log_probabilities = self.output(state.output).float().log_softmax(dim=1)
        log_probabilities[:, [PAD, UNKNOWN, START]] = -torch.inf
        # A hypothesis that has ended can only add padding, at no cost, so it stays in the beam with its score.
        log_probabilities[ended] = -torch.inf
        log_probabilities[ended, PAD] = 0
        return log_probabilities


class Decoder:
    """The decoder's steps over one batch of sources."""

    def __init__(self, model: Seq2Seq, source_states: Tensor, is_padding: Tensor) -> None:
        """`source_states` is (sources, steps, hidden), and `is_padding` is (sources, steps)."""
        self._dropout = model.dropout
        self._training = model.training
        self._layers = []
        for linear in model.decoder:
            weight, bias = linear.parameters()
            self._layers.append((ReusedMatrix(weight.T), bias))
        self._query = ReusedMatrix(model.query.weight.T)
        self._combine = ReusedMatrix(model.combine.weight.T)
        self._keys = ReusedMatrix(source_states.mT)
        self._values = ReusedMatrix(source_states)
        self._attention_mask = torch.where(is_padding[:, None], -torch.inf, 0.0)

    def step(self, word_gates: Tensor, state: DecoderState, beam: int = 1) -> DecoderState:
        """Read one more word. The rows are those of the first sources, each of which has `beam` rows together."""
        inputs = state.output
        layers = []
        for layer, (hidden, cell) in enumerate(state.layers):
            weight, bias = self._layers[layer]
            if layer > 0:
                inputs = dropout(inputs, self._dropout, self._training)
            gates = weight(torch.cat([inputs, hidden], dim=1)) + bias
            if layer == 0:
                gates = gates + word_gates
            input_gate, forget_gate, cell_gate, output_gate = gates.chunk(4, dim=1)
            cell = torch.addcmul(forget_gate.sigmoid() * cell, input_gate.sigmoid(), tanh(cell_gate))
            hidden = output_gate.sigmoid() * tanh(cell)
            layers.append((hidden, cell))
            inputs = hidden
        context = self._attend(hidden, beam)
        output = tanh(self._combine(torch.cat([context, hidden], dim=1)).float())
        return DecoderState(dropout(output, self._dropout, self._training), layers)

    def _attend(self, hidden: Tensor, beam: int) -> Tensor:
        """The context vector of each row: (rows, hidden)."""
        queries = self._query(hidden).unflatten(0, (-1, beam))  # (sources, beam, hidden)
        scores = self._keys(queries) + self._attention_mask[: len(queries)]  # (sources, beam, steps)
        return self._values(scores.softmax(dim=2)).flatten(0, 1)
