"""The second paper's two networks as their authors describe them. They borrow the fast models' parameters."""

import math

import numpy as np
import torch
from torch.nn import functional as F

from codevecs.datasets.encoded import PAD, START, STOP, UNKNOWN
from plain.models import ids


class Namer:
    """The copy convolutional attention model on one method."""

    def __init__(self, model, body):
        self.model, self.body, self.size = model, ids(body), len(model.output_bias)
        left = model.reach // 2
        vectors = self.drop(self.embed(F.pad(self.body, (left, model.reach - left), value=PAD)))
        inner = F.leaky_relu(F.conv1d(vectors.T, self.drop(model.first), model.first_bias), 0.1)
        self.features = F.conv1d(inner, self.drop(model.second), model.second_bias)
        self.vectors, self.heads = vectors[left : left + len(body)], self.drop(model.heads).transpose(1, 2)
        self.outer, self.own = self.drop(model.gru_input), self.drop(model.gru_own)

    def drop(self, values):
        return F.dropout(values, self.model.rate, self.model.training)

    def embed(self, tokens):
        return self.model.embedding(torch.where(tokens < self.size, tokens, UNKNOWN))

    def step(self, state, given):
        """The next state, the attended vector, the log of q, kappa, and the logit of lambda."""
        outer, own = (given @ self.outer + self.model.gru_bias).chunk(3), (state @ self.own).chunk(3)
        reset, update = (outer[0] + own[0]).sigmoid(), (outer[1] + own[1]).sigmoid()
        state = (1 - update) * state + update * torch.tanh(outer[2] + reset * own[2])
        gated = self.features * F.leaky_relu(state, 0.01)[:, None]
        attention, copy, gate = F.conv1d(gated / gated.norm(), self.heads, self.model.head_bias)
        attended = attention.softmax(dim=0) @ self.vectors
        logits = (self.model.embedding.weight @ attended + self.model.output_bias)[1:]
        return (
            state,
            attended,
            F.pad(logits.log_softmax(dim=0), (1, 0), value=-math.inf),
            copy.softmax(dim=0),
            gate.max(),
        )

    def loss(self, name, feeds_itself=False):
        state, given, total = self.model.start, self.embed(ids(START)), 0
        for true in [*name, STOP]:
            state, attended, log_q, kappa, gate = self.step(state, given)
            said = F.logsigmoid(-gate) + (log_q[true] if true < self.size else log_q[UNKNOWN] - 10)
            if (places := self.body == true).any():
                said = torch.logaddexp(said, F.logsigmoid(gate) + (kappa[places].sum() + 1e-7).log())
            total, given = total - said, attended if feeds_itself else self.embed(ids(true))
        return total / (len(name) + 1)

    def search(self, copyable, width, max_words):
        beam, finished = [(0.0, [START], self.model.start)], []
        for length in range(max_words + 1):
            options = []
            for score, words, state in beam:
                state, _, log_q, kappa, gate = self.step(state, self.embed(ids(words[-1])))
                chances = dict(enumerate(((1 - gate.sigmoid()) * log_q.exp()).tolist()))
                for token, share in zip(self.body.tolist(), (gate.sigmoid() * kappa).tolist(), strict=True):
                    chances[token] = chances.get(token, 0) + share * copyable[token]
                finished += [(score + math.log(chances[STOP]), words[1:])] * (length > 0)
                allowed = [word for word in chances if word not in (PAD, START, STOP, words[-1]) and chances[word]]
                options += [(score + math.log(chances[word]), [*words, word], state) for word in allowed]
            beam = sorted(options, key=lambda option: -option[0])[:width]
        return max(finished)[1]


def language_model(model, tokens):
    """Without dropout: the last layer's states, and the log-probability of every word after each token."""
    states = model.embedding(ids(tokens))
    for layer in model.layers:
        states, _ = layer(states)
    logits, first = states @ model.embedding.weight.T + model.bias, model.bounds[1]
    head = torch.cat([logits[..., :first], states @ model.block_vectors.T + model.block_bias], dim=-1).log_softmax(-1)
    tails = logits.split(np.diff(model.bounds).tolist(), dim=-1)[1:]
    parts = [head[..., first + n, None] + tail.log_softmax(-1) for n, tail in enumerate(tails)]
    return states, torch.cat([head[..., :first], *parts], dim=-1)
