"""The copy attention model as its authors describe it. It borrows the fast model's parameters."""

import math

import torch
from torch.nn import functional as F

from codevecs.symbols import PAD, START, STOP, UNKNOWN
from plain.models import ids


class Namer:
    """The copy convolutional attention model on one method."""

    def __init__(self, model, body):
        self.model = model
        self.body = ids(body)
        self.size = len(model.output_bias)
        padding = model.first_kernel.shape[2] + model.second_kernel.shape[2] + model.head_kernel.shape[1] - 3
        left = padding // 2
        vectors = self.drop(self.embed(F.pad(self.body, (left, padding - left), value=PAD)))
        inner = F.leaky_relu(F.conv1d(vectors.T, self.drop(model.first_kernel), model.first_bias), 0.1)
        self.features = F.conv1d(inner, self.drop(model.second_kernel), model.second_bias)
        self.vectors = vectors[left : left + len(body)]
        self.heads = self.drop(model.head_kernel).transpose(1, 2)
        self.weight_ih = self.drop(model.gru_weight_ih)
        self.weight_hh = self.drop(model.gru_weight_hh)

    def drop(self, values):
        return F.dropout(values, self.model.dropout, self.model.training)

    def embed(self, tokens):
        return self.model.embedding(torch.where(tokens < self.size, tokens, UNKNOWN))

    def step(self, state, given):
        """The next state, the attended vector, the log of q, kappa, and the logit of lambda."""
        from_input = (given @ self.weight_ih + self.model.gru_bias).chunk(3)
        from_state = (state @ self.weight_hh).chunk(3)
        reset, update = (from_input[0] + from_state[0]).sigmoid(), (from_input[1] + from_state[1]).sigmoid()
        state = (1 - update) * state + update * torch.tanh(from_input[2] + reset * from_state[2])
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
        state, given, total = self.model.initial_state, self.embed(ids(START)), 0
        for true in [*name, STOP]:
            state, attended, log_q, kappa, gate = self.step(state, given)
            said = F.logsigmoid(-gate) + (log_q[true] if true < self.size else log_q[UNKNOWN] - 10)
            if (places := self.body == true).any():
                said = torch.logaddexp(said, F.logsigmoid(gate) + (kappa[places].sum() + 1e-7).log())
            total = total - said
            given = attended if feeds_itself else self.embed(ids(true))
        return total / (len(name) + 1)

    def search(self, copyable, width, max_words):
        beam, finished = [(0.0, [START], self.model.initial_state)], []
        for length in range(max_words + 1):
            options = []
            for score, words, state in beam:
                state, _, log_q, kappa, gate = self.step(state, self.embed(ids(words[-1])))
                chances = dict(enumerate(((1 - gate.sigmoid()) * log_q.exp()).tolist()))
                for token, share in zip(self.body.tolist(), (gate.sigmoid() * kappa).tolist(), strict=True):
                    chances[token] = chances.get(token, 0) + share * copyable[token]
                if length > 0:
                    finished.append((score + math.log(chances[STOP]), words[1:]))
                allowed = [word for word in chances if word not in (PAD, START, STOP, words[-1]) and chances[word]]
                options += [(score + math.log(chances[word]), [*words, word], state) for word in allowed]
            beam = sorted(options, key=lambda option: -option[0])[:width]
        return max(finished)[1]
