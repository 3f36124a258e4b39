"""The copy convolutional attention model of Allamanis, Peng and Sutton (2016), over a batch of methods at once.

The bodies lie end to end, each followed by enough padding for the convolutions, in blocks that belong to one method.
Attention is then a small product for each block and a sum over each method's blocks, so little work goes on padding.
An id past the vocabulary is a rare subtoken: it is read as <unk>, and can only be copied.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.datasets.encoded import PAD, START, STOP, UNKNOWN
from codevecs.ragged import Ragged, offsets_of, ranges
from codevecs.training.devices import Arrays, padded_size
from codevecs.training.layers import Table, dropout, exact, working_type
from codevecs.training.reused import Reused

BLOCK = 16
LANE = 32  # methods that share one dropout mask on the weights of the two wide convolutions
ATTENTION, COPY, GATE = range(3)
_RARE_PENALTY, _IMPOSSIBLE = -10.0, -1000.0  # in log space


def _normal(deviation: float, *shape: int) -> nn.Parameter:
    return nn.Parameter(deviation * torch.randn(shape))


class CopyAttention(nn.Module):
    def __init__(self, rows: np.ndarray, name_counts: np.ndarray, settings: Mapping[str, Any]) -> None:
        """`name_counts` is how often each entry of the vocabulary occurs in the training names."""
        super().__init__()
        (size, dim), (inner, hidden), widths = rows.shape, settings["filters"], settings["widths"]
        self.rate, self.reach = settings["dropout"], sum(widths) - 3
        self.embedding = Table.from_pretrained(torch.tensor(rows), freeze=False)
        self.first, self.first_bias = _normal(10**-3.68, inner, dim, widths[0]), _normal(10**-3.68, inner)
        self.second, self.second_bias = _normal(1e-4, hidden, inner, widths[1]), _normal(1e-4, hidden)
        scales = torch.tensor([1e-4, 1e-4, 10**-0.5])
        self.heads = nn.Parameter(torch.randn(3, widths[2], hidden) * scales[:, None, None])
        self.head_bias = nn.Parameter(torch.randn(3) * scales)
        self.gru_input, self.gru_own = _normal(0.1, dim, 3 * hidden), _normal(0.1, hidden, 3 * hidden)
        self.gru_bias, self.start = _normal(1e-4, 3 * hidden), _normal(1e-4, hidden)
        prior = np.log((name_counts + 10 / size) / (name_counts.sum() + 20))
        self.output_bias = nn.Parameter(torch.tensor(prior, dtype=torch.float32))

    def lay_out(self, bodies: Ragged) -> Arrays:
        """The ids in blocks, each block's method, and an empty array as long as each lane."""
        blocks = -(-(bodies.lengths + max(self.reach - self.reach // 2, self.heads.shape[1])) // BLOCK)
        starts = offsets_of(blocks) * BLOCK
        line = np.zeros(starts[-1], np.int64)
        line[ranges(starts[:-1], bodies.lengths)] = bodies.values
        lanes = np.diff(starts[[*range(0, len(bodies), LANE), len(bodies)]])
        owner = np.repeat(np.arange(len(bodies)), blocks)
        return line.reshape(-1, BLOCK), owner, *(np.empty((size, 0), np.int64) for size in lanes)

    def prepare(self, bodies: Ragged, names: Ragged) -> Arrays:
        """The longest names come first, so that each step concerns the first methods and the first blocks."""
        order = np.argsort(-names.lengths, kind="stable")
        lengths, wanted = names.lengths[order], names.take(order).padded(names.lengths.max() + 1)
        wanted[np.arange(len(order)), lengths] = STOP
        blocks, owner, *lanes = self.lay_out(bodies.take(order))
        methods = (wanted != PAD).sum(axis=0)
        return np.argsort(order), wanted, np.stack([methods, np.searchsorted(owner, methods)]), blocks, owner, *lanes

    def embed(self, ids: Tensor) -> Tensor:
        return self.embedding(ids.masked_fill(ids >= len(self.output_bias), UNKNOWN))

    def convolve(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """The vectors of one lane, and its features."""
        left, room = self.reach // 2, padded_size(len(ids), 512, self.start) - len(ids)
        vectors = self.embed(F.pad(ids, (left, self.reach - left + room))).to(working_type(self.start))
        vectors = dropout(vectors, self.rate, self.training)

        def layer(values: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
            with exact(values):
                kernel = dropout(weight, self.rate, self.training)
                return _Convolution.apply(values.to(vectors.dtype), kernel.to(vectors.dtype)) + bias

        inner = F.leaky_relu(layer(vectors, self.first, self.first_bias), 0.1)
        return vectors[left : left + len(ids)], layer(inner, self.second, self.second_bias)[: len(ids)]

    def log_vocabulary(self, attended: Tensor) -> Tensor:
        """The log-probability of each entry. The output layer is the embedding."""
        size, bias = len(attended), F.pad(self.output_bias[1:], (1, 0), value=-torch.inf)
        logits = F.linear(F.pad(attended, (0, 0, 0, padded_size(size, 64, bias) - size)), self.embedding.weight)
        return (logits[:size] + bias).log_softmax(dim=1)

    def forward(self, order: Tensor, wanted: Tensor, active: Tensor, *bodies: Tensor) -> Tensor:
        """Each method's loss: the mean, over its name's subtokens and their end, of the negative log-probability."""
        reader = Reader(self, len(wanted), *bodies)
        # Now and then, a method's GRU is fed what the model attended to, in place of the true subtoken.
        feeds_itself = torch.rand(len(wanted), 1, 1, device=wanted.device) < self.rate * self.training
        state, given = self.start.expand(len(wanted), 1, -1), self.embed(torch.full_like(wanted[:, :1], START))
        steps = []
        for true, vectors, (methods, blocks) in zip(wanted.T, self.embed(wanted.T), active.T.tolist(), strict=True):
            state = reader.advance(state[:methods], given[:methods])
            attended, shares, gate = reader.look(state, blocks)
            matches = reader.ids[:blocks] == true[reader.owner[:blocks], None]
            found = reader.total(torch.stack([shares[:, 0] * matches, matches], dim=1).sum(dim=2), methods)
            steps.append((attended[:, 0], gate[:, 0], found, true[:methods], torch.arange(methods, device=true.device)))
            given = torch.where(feeds_itself[:methods], attended, vectors[:methods, None])
        attended, gate, found, true, method = map(torch.cat, zip(*steps, strict=True))
        rare = true >= len(self.output_bias)
        said = self.log_vocabulary(attended).gather(1, true.masked_fill(rare, UNKNOWN)[:, None])[:, 0]
        copied = torch.where(found[:, 1] > 0, F.logsigmoid(gate) + (found[:, 0] + 1e-7).log(), _IMPOSSIBLE)
        losses = -torch.logaddexp(copied, F.logsigmoid(-gate) + said + _RARE_PENALTY * rare)
        return (losses.new_zeros(len(wanted)).index_add(0, method, losses) / (wanted != PAD).sum(dim=1))[order]


class Reader:
    """One batch of bodies, convolved once and then attended to at each step. A state is (methods, beam, hidden)."""

    def __init__(self, model: CopyAttention, methods: int, ids: Tensor, owner: Tensor, *lanes: Tensor) -> None:
        self.model, self.ids, self.owner = model, ids, owner
        parts = map(model.convolve, ids.flatten().split(list(map(len, lanes))))
        vectors, features = (torch.cat(part).float() for part in zip(*parts, strict=True))
        width, inside = model.heads.shape[1], ids.flatten() != PAD
        # The last convolution reads a little past the end of a body, and the norm covers all that it reads.
        read = torch.stack([inside.roll(shift) for shift in range(width)]).any(dim=0)
        self._squares = self.total((features.square() * read[:, None]).unflatten(0, ids.shape).sum(dim=1), methods)
        self._outside = torch.where(inside, 0.0, -torch.inf).view(-1, 1, 1, BLOCK)
        windows = torch.cat([features.roll(-shift, 0) for shift in range(width)], dim=1)
        self._heads, gru_input, gru_own = (
            dropout(weight.expand(methods, *weight.shape), model.rate, model.training)
            for weight in (model.heads, model.gru_input, model.gru_own)
        )
        with exact(features):
            self._windows, self._vectors = (
                Reused(windows.unflatten(0, ids.shape).mT),
                Reused(vectors.unflatten(0, ids.shape)),
            )
            self._gru_input, self._gru_own = Reused(gru_input), Reused(gru_own)

    def total(self, values: Tensor, methods: int) -> Tensor:
        """The sum over each method's blocks."""
        return values.new_zeros(methods, *values.shape[1:]).index_add(0, self.owner[: len(values)], values)

    def advance(self, state: Tensor, given: Tensor) -> Tensor:
        outer, own = (
            (self._gru_input(given) + self.model.gru_bias).chunk(3, dim=2),
            self._gru_own(state).chunk(3, dim=2),
        )
        reset, update = (outer[0] + own[0]).sigmoid(), (outer[1] + own[1]).sigmoid()
        return torch.lerp(state, torch.addcmul(outer[2], reset, own[2]).tanh(), update)

    def look(self, state: Tensor, blocks: int) -> tuple[Tensor, Tensor, Tensor]:
        """The attended vector, the copy attention of each place of each block, and the logit of copying."""
        methods, owner, scale = len(state), self.owner[:blocks], F.leaky_relu(state, 0.01)
        # The state scales the channels and the norm scales all, so both go into the small weights, not the features.
        squares = (scale.square() * self._squares[:methods, None]).sum(dim=2, keepdim=True)
        scale = scale / squares.clamp(min=1e-36).sqrt()
        weights = (self._heads[:methods, None] * scale[:, :, None, None]).flatten(3).flatten(1, 2)
        logits = self._windows(weights.index_select(0, owner)).unflatten(1, (-1, 3))
        logits = logits + (self._outside[:blocks] + self.model.head_bias[:, None])
        highs = logits.amax(dim=3)
        top = highs.new_full((methods, *highs.shape[1:]), -torch.inf)
        top = top.scatter_reduce(0, owner[:, None, None].expand_as(highs), highs, "amax")
        shares = (logits - top.detach().index_select(0, owner)[..., None])[:, :, :GATE].exp()
        shares = shares / self.total(shares.sum(dim=3, keepdim=True), methods).index_select(0, owner)
        attended = self.total(self._vectors(shares[:, :, ATTENTION].contiguous()), methods)
        return attended, shares[:, :, COPY], top[:, :, GATE]


class _Convolution(torch.autograd.Function):
    """Of (places, channels). The backward pass is two products; for so few filters, the library's is far slower."""

    @staticmethod
    def forward(ctx: Any, values: Tensor, kernel: Tensor) -> Tensor:
        ctx.save_for_backward(values, kernel)
        # As an image of one row with its channels last, which is how it already lies in memory.
        return F.conv2d(values[None, None].permute(0, 3, 1, 2), kernel[:, :, None]).permute(0, 2, 3, 1).flatten(0, 2)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        values, kernel = ctx.saved_tensors
        filters, channels, width = kernel.shape
        # For each place, the gradients of all the outputs that read it.
        readers = (
            F.pad(gradient, (0, 0, width - 1, width - 1)).flatten().unfold(0, width * filters, filters).contiguous()
        )
        of_kernel = (readers.T @ values).view(width, filters, channels).flip(0).permute(1, 2, 0)
        return readers @ kernel.permute(2, 0, 1).flip(0).flatten(0, 1), of_kernel
