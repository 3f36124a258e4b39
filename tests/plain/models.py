"""Each network as a textbook would write it. They borrow the fast model's parameters, so gradients can be compared."""

import numpy as np
import torch
from torch import nn
from torch.func import functional_call
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence

from codevecs.symbols import PAD, START, STOP, UNKNOWN


def ids(values):
    return torch.tensor(np.asarray(values), dtype=torch.int64)


def textcnn(model, programs):
    lengths = ids(programs.lengths)
    vectors = model.embedding(ids(programs.padded())).transpose(1, 2)
    past_end = torch.arange(vectors.shape[2]) >= lengths[:, None, None]
    pooled = []
    for taps, bias in zip(model.taps.split(list(model.widths)), model.bias.split(model.filters), strict=True):
        maps = F.relu(F.conv1d(F.pad(vectors, (0, len(taps) - 1)), taps.permute(1, 2, 0), bias))
        pooled.append(maps.masked_fill(past_end, 0).max(dim=2).values)
    return model.output(torch.cat(pooled, dim=1))


def _packed(embedding, programs):
    return pack_sequence([embedding(ids(programs[row])) for row in range(len(programs))], enforce_sorted=False)


def _as_layer(lstm, layer, suffix=""):
    return {name.replace("l0", f"l{layer}{suffix}"): value for name, value in lstm.named_parameters()}


def author_lstm(model, programs):
    parameters = {}
    for layer, (forwards, backwards) in enumerate(zip(model.forwards, model.backwards, strict=True)):
        parameters |= _as_layer(forwards, layer) | _as_layer(backwards, layer, "_reverse")
    lstm = nn.LSTM(
        model.embedding.embedding_dim, model.forwards[0].hidden_size, len(model.forwards), bidirectional=True
    )
    packed, _ = functional_call(lstm, parameters, (_packed(model.embedding, programs),))
    states, lengths = pad_packed_sequence(packed, padding_value=-torch.inf)
    last = states[lengths - 1, torch.arange(len(lengths))]
    return model.output(model.norm(last if model.pooling == "last" else states.max(dim=0).values))


def astnn(model, first, second):
    def statement(number):
        labels, sizes, vectors = model.arrays["nodes"][number], model.arrays["sizes"][number], []

        def visit(node):
            vector, child = model.project(model.embedding.weight[labels[node]]), node + 1
            while child < node + sizes[node]:
                vector, child = vector + visit(child), child + sizes[child]
            vectors.append(vector)
            return vector

        visit(0)
        return torch.stack(vectors).max(dim=0).values

    def program(number):
        states, _ = model.gru(torch.stack([statement(one) for one in model.arrays["programs"][number]]))
        return states.max(dim=0).values

    distances = [(program(one) - program(other)).abs() for one, other in zip(first, second, strict=True)]
    return model.output(torch.stack(distances))[:, 0]


class Translator:
    """One source at a time, with PyTorch's own stacked LSTM as encoder and as decoder."""

    def __init__(self, model, source):
        self.model = model
        dim, hidden, layers = model.source.embedding_dim, model.hidden, len(model.encoder)
        encoder = {key: value for n, lstm in enumerate(model.encoder) for key, value in _as_layer(lstm, n).items()}
        self.memory, state = functional_call(nn.LSTM(dim, hidden, layers), encoder, (model.source(ids(source)),))
        self.start = torch.zeros(hidden), state
        self.decoder = nn.LSTM(dim + hidden, hidden, layers)
        self.parameters = {}
        for n, linear in enumerate(model.decoder):
            below, own = linear.weight.chunk(2, dim=1)
            self.parameters |= {
                f"weight_ih_l{n}": below if n else torch.cat([model.word_gates.weight, below], dim=1),
                f"weight_hh_l{n}": own,
                f"bias_ih_l{n}": linear.bias,
                f"bias_hh_l{n}": torch.zeros(4 * hidden),
            }

    def step(self, word, carried):
        fed, state = carried
        given = torch.cat([self.model.target.weight[word], fed])[None]
        (top,), state = functional_call(self.decoder, self.parameters, (given, state))
        context = (self.memory @ self.model.query(top)).softmax(dim=0) @ self.memory
        fed = torch.tanh(self.model.combine(torch.cat([context, top])))
        return self.model.output(fed).log_softmax(dim=0), (fed, state)

    def loss(self, target):
        total, carried = 0, self.start
        for given, wanted in zip([START, *target], [*target, STOP], strict=True):
            log_probabilities, carried = self.step(given, carried)
            total = total - log_probabilities[wanted]
        return total

    def search(self, width, max_words):
        beam = [(0.0, [START], self.start)]
        for _ in range(max_words):
            options = []
            for score, words, carried in beam:
                if words[-1] == STOP:
                    options.append((score, words, carried))
                    continue
                log_probabilities, after = self.step(words[-1], carried)
                allowed = [word for word in range(len(log_probabilities)) if word not in (PAD, UNKNOWN, START)]
                options += [(score + log_probabilities[word].item(), [*words, word], after) for word in allowed]
            beam = sorted(options, key=lambda option: -option[0])[:width]
        return [word for word in beam[0][1][1:] if word != STOP]
