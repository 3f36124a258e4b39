"""The copy convolutional attention model of Allamanis, Peng and Sutton (2016), over a batch of methods at once.

Two convolutions turn a method's body into features. At each step of the name, a GRU's state scales those features, and
a third convolution with three heads reads them. The heads give attention over the body, from which a subtoken is
generated; a second attention, for copying a subtoken of the body; and the gate that chooses between the two.

The bodies lie end to end, each followed by enough padding for the convolutions, in blocks that belong to one method.
Attention is then a small product for each block and a sum over each method's blocks, so little work goes on padding.
An id past the vocabulary is a rare subtoken: it is read as <unk>, and can only be copied.
"""

from collections.abc import Sequence
from typing import Generic, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.ragged import Ragged, offsets_of, ranges
from codevecs.symbols import PAD, START, STOP, UNKNOWN
from codevecs.training.batches import Array
from codevecs.training.convolution import convolve
from codevecs.training.devices import padded_size
from codevecs.training.layers import SparseEmbedding, autocast_dtype, dropout, no_autocast
from codevecs.training.reused import ReusedMatrix

BLOCK = 16  # The number of positions in a block.
LANE = 32  # A lane is this many methods, which share one dropout mask on the weights of the two wide convolutions.
_ATTENTION, _COPY, _GATE = range(3)  # The heads.
_RARE_PENALTY = -10.0  # This is added to the log-probability of generating <unk> in place of a rare subtoken.
_IMPOSSIBLE = -1000.0  # The log-probability of copying a subtoken that the body does not have.


class BodyBatch(NamedTuple, Generic[Array]):
    ids: Array  # (blocks, BLOCK)
    owners: Array  # (blocks,): the method that each block belongs to
    # An empty (positions, 0) for each lane. Its shape gives the lane's length without a wait for the device.
    lanes: list[Array]


class NamingBatch(NamedTuple, Generic[Array]):
    """Methods with their longest names first, so that each step concerns the first methods and the first blocks."""

    bodies: BodyBatch[Array]
    names: Array  # (methods, steps): each name's subtokens, then STOP, then PAD
    active: Array  # (steps, 2): how many methods take part in each step, and how many blocks those have
    unsort: Array  # (methods,): the order that puts the methods back as they were given


class Attention(NamedTuple):
    """What the three heads make of the bodies at one step."""

    attended: Tensor  # (methods, beam, dim): the mean of the body's vectors, weighted by attention
    copy_weights: Tensor  # (blocks, beam, BLOCK): the probability of each position, if a subtoken is copied
    copy_logit: Tensor  # (methods, beam): the logit of copying, and not generating


class _Step(NamedTuple):
    """What the loss needs from one step, with a row for each method that takes part in it."""

    method: Tensor
    label: Tensor
    attended: Tensor
    copy_logit: Tensor
    label_in_body: Tensor  # (methods, 2): the copy weight of the label's occurrences, and their number


def _normal(deviation: float, *shape: int) -> nn.Parameter:
    return nn.Parameter(deviation * torch.randn(shape))


class CopyAttention(nn.Module):
    def __init__(
        self,
        vectors: np.ndarray,
        name_counts: np.ndarray,
        filters: Sequence[int],
        widths: Sequence[int],
        dropout: float,
    ) -> None:
        """`name_counts` is how often each entry of the vocabulary occurs in the training names."""
        super().__init__()
        self.vocabulary_size, dim = vectors.shape
        first_filters, hidden = filters
        first_width, second_width, self.head_width = widths
        self.dropout = dropout
        # The three convolutions together need this much padding round a body to give an output for each position.
        padding = sum(width - 1 for width in widths)
        self.left_padding = padding // 2
        self.right_padding = padding - self.left_padding

        self.embedding = SparseEmbedding.from_pretrained(torch.tensor(vectors), freeze=False)
        self.first_kernel = _normal(10**-3.68, first_filters, dim, first_width)
        self.first_bias = _normal(10**-3.68, first_filters)
        self.second_kernel = _normal(1e-4, hidden, first_filters, second_width)
        self.second_bias = _normal(1e-4, hidden)
        head_deviations = torch.tensor([1e-4, 1e-4, 10**-0.5])
        self.head_kernel = nn.Parameter(torch.randn(3, self.head_width, hidden) * head_deviations[:, None, None])
        self.head_bias = nn.Parameter(torch.randn(3) * head_deviations)
        self.gru_weight_ih = _normal(0.1, dim, 3 * hidden)
        self.gru_weight_hh = _normal(0.1, hidden, 3 * hidden)
        self.gru_bias = _normal(1e-4, 3 * hidden)
        self.initial_state = _normal(1e-4, hidden)
        smoothed_frequencies = (name_counts + 10 / self.vocabulary_size) / (name_counts.sum() + 20)
        self.output_bias = nn.Parameter(torch.tensor(np.log(smoothed_frequencies), dtype=torch.float32))

    def prepare_bodies(self, bodies: Ragged) -> BodyBatch[np.ndarray]:
        padded_lengths = bodies.lengths + max(self.right_padding, self.head_width)
        block_counts = (padded_lengths + BLOCK - 1) // BLOCK
        offsets = offsets_of(block_counts) * BLOCK
        line = np.zeros(offsets[-1], np.int64)
        line[ranges(offsets[:-1], bodies.lengths)] = bodies.values
        lane_offsets = np.append(offsets[:-1:LANE], offsets[-1])
        return BodyBatch(
            ids=line.reshape(-1, BLOCK),
            owners=np.repeat(np.arange(len(bodies)), block_counts),
            lanes=[np.empty((length, 0), np.int64) for length in np.diff(lane_offsets)],
        )

    def prepare(self, bodies: Ragged, names: Ragged) -> NamingBatch[np.ndarray]:
        longest_first = np.argsort(-names.lengths, kind="stable")
        names = names.take(longest_first)
        padded_names = names.padded(names.lengths.max() + 1)
        padded_names[np.arange(len(names)), names.lengths] = STOP
        body_batch = self.prepare_bodies(bodies.take(longest_first))
        active_methods = (padded_names != PAD).sum(axis=0)
        active_blocks = np.searchsorted(body_batch.owners, active_methods)
        active = np.column_stack([active_methods, active_blocks])
        return NamingBatch(body_batch, padded_names, active, np.argsort(longest_first))

    def embed(self, ids: Tensor) -> Tensor:
        return self.embedding(ids.masked_fill(ids >= self.vocabulary_size, UNKNOWN))

    def read_lane(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """The vector and the features of each position of one lane: (positions, dim) and (positions, hidden)."""
        filler = padded_size(len(ids), 512, ids) - len(ids)
        padded = F.pad(ids, (self.left_padding, self.right_padding + filler))
        vectors = dropout(self.embed(padded).to(autocast_dtype(self.initial_state)), self.dropout, self.training)
        features = F.leaky_relu(self._convolve(vectors, self.first_kernel, vectors.dtype) + self.first_bias, 0.1)
        own_vectors = vectors[self.left_padding : self.left_padding + len(ids)]
        features = self._convolve(features, self.second_kernel, vectors.dtype) + self.second_bias
        return own_vectors, features[: len(ids)]

    def _convolve(self, inputs: Tensor, kernel: Tensor, dtype: torch.dtype) -> Tensor:
        with no_autocast(inputs):
            kernel = dropout(kernel, self.dropout, self.training)
            return convolve(inputs.to(dtype), kernel.to(dtype))

    def generate(self, attended: Tensor) -> Tensor:
        """The log-probability of generating each entry: (rows, vocabulary). The output layer is the embedding."""
        rows = len(attended)
        bias = F.pad(self.output_bias[1:], (1, 0), value=-torch.inf)  # Entry 0 is PAD, which is never generated.
        filler = padded_size(rows, 64, bias) - rows
        logits = F.linear(F.pad(attended, (0, 0, 0, filler)), self.embedding.weight)
        return (logits[:rows] + bias).log_softmax(dim=1)

    def forward(self, batch: NamingBatch[Tensor]) -> Tensor:
        """Each method's loss: the mean negative log-probability of its name's subtokens and of their end."""
        # The steps are joined into one, so that a single product with the vocabulary serves them all.
        steps = _Step(*(torch.cat(field) for field in zip(*self._run_steps(batch), strict=True)))
        is_rare = steps.label >= self.vocabulary_size
        generated = self.generate(steps.attended).gather(1, steps.label.masked_fill(is_rare, UNKNOWN)[:, None])[:, 0]
        copy_weight = steps.label_in_body[:, 0]
        can_be_copied = steps.label_in_body[:, 1] > 0
        by_copying = torch.where(
            can_be_copied, F.logsigmoid(steps.copy_logit) + (copy_weight + 1e-7).log(), _IMPOSSIBLE
        )
        by_generating = F.logsigmoid(-steps.copy_logit) + generated + torch.where(is_rare, _RARE_PENALTY, 0.0)
        losses = -torch.logaddexp(by_copying, by_generating)
        totals = losses.new_zeros(len(batch.names)).index_add(0, steps.method, losses)
        return (totals / (batch.names != PAD).sum(dim=1))[batch.unsort]

    def _run_steps(self, batch: NamingBatch[Tensor]) -> list[_Step]:
        """Run the decoder along the true names."""
        count = len(batch.names)
        device = batch.names.device
        decoder = NameDecoder(self, batch.bodies, count)
        # In training, some methods' GRUs are fed what the model attended to, in place of the true subtoken.
        feeding_rate = self.dropout if self.training else 0
        feeds_itself = torch.rand(count, 1, 1, device=device) < feeding_rate
        state = self.initial_state.expand(count, 1, -1)
        inputs = self.embed(torch.full_like(batch.names[:, :1], START))
        label_vectors = self.embed(batch.names.T).unbind()
        steps = []
        for step, (methods, blocks) in enumerate(batch.active.tolist()):
            labels = batch.names[:methods, step]
            state = decoder.advance(state[:methods], inputs[:methods])
            attention = decoder.attend(state, blocks)
            is_label = batch.bodies.ids[:blocks] == labels[batch.bodies.owners[:blocks], None]
            label_in_block = torch.stack([attention.copy_weights[:, 0] * is_label, is_label], dim=1).sum(dim=2)
            steps.append(
                _Step(
                    method=torch.arange(methods, device=device),
                    label=labels,
                    label_in_body=decoder.sum_by_method(label_in_block, methods),
                    attended=attention.attended[:, 0],
                    copy_logit=attention.copy_logit[:, 0],
                )
            )
            inputs = torch.where(feeds_itself[:methods], attention.attended, label_vectors[step][:methods, None])
        return steps


class NameDecoder:
    """The decoder's steps over one batch of bodies, which it convolves once. A state is (methods, beam, hidden)."""

    def __init__(self, model: CopyAttention, bodies: BodyBatch[Tensor], methods: int) -> None:
        self._model = model
        self._owners = bodies.owners
        ids = bodies.ids.flatten()
        lanes = [model.read_lane(lane) for lane in ids.split([len(lane) for lane in bodies.lanes])]
        vectors = torch.cat([lane_vectors for lane_vectors, _ in lanes]).float()  # (positions, dim)
        features = torch.cat([lane_features for _, lane_features in lanes]).float()  # (positions, hidden)

        # The heads read a little past the end of a body, and the features' norm covers all that they read.
        in_body = ids != PAD
        shifts = range(model.head_width)
        is_read = torch.stack([in_body.roll(shift) for shift in shifts]).any(dim=0)
        block_squares = (features.square() * is_read[:, None]).unflatten(0, bodies.ids.shape).sum(dim=1)
        self._feature_squares = self.sum_by_method(block_squares, methods)  # (methods, hidden)
        self._attention_mask = torch.where(in_body, 0.0, -torch.inf).view(-1, 1, 1, BLOCK)
        windows = torch.cat([features.roll(-shift, 0) for shift in shifts], dim=1)  # (positions, width * hidden)

        def for_each_method(weight: Tensor) -> Tensor:
            """A copy of the weight for each method, with a dropout mask of its own that lasts for all steps."""
            return dropout(weight.expand(methods, *weight.shape), model.dropout, model.training)

        self._head_kernels = for_each_method(model.head_kernel)
        gru_weight_ih = for_each_method(model.gru_weight_ih)
        gru_weight_hh = for_each_method(model.gru_weight_hh)
        with no_autocast(features):
            self._windows = ReusedMatrix(windows.unflatten(0, bodies.ids.shape).mT)
            self._vectors = ReusedMatrix(vectors.unflatten(0, bodies.ids.shape))
            self._gru_weight_ih = ReusedMatrix(gru_weight_ih)
            self._gru_weight_hh = ReusedMatrix(gru_weight_hh)

    def sum_by_method(self, values: Tensor, methods: int) -> Tensor:
        """Add up the rows of each method's blocks. `values` has a row for each block of the first methods."""
        return values.new_zeros(methods, *values.shape[1:]).index_add(0, self._owners[: len(values)], values)

    def advance(self, state: Tensor, inputs: Tensor) -> Tensor:
        """One step of the GRU. `inputs` is (methods, beam, dim)."""
        input_reset, input_update, input_new = (self._gru_weight_ih(inputs) + self._model.gru_bias).chunk(3, dim=2)
        state_reset, state_update, state_new = self._gru_weight_hh(state).chunk(3, dim=2)
        reset_gate = (input_reset + state_reset).sigmoid()
        update_gate = (input_update + state_update).sigmoid()
        new_gate = torch.addcmul(input_new, reset_gate, state_new).tanh()
        return torch.lerp(state, new_gate, update_gate)

    def attend(self, state: Tensor, blocks: int) -> Attention:
        """Apply the heads to the bodies of the state's methods, which are the first `blocks` blocks."""
        methods = len(state)
        owners = self._owners[:blocks]
        logits = self._head_logits(state, owners)
        block_maxima = logits.amax(dim=3)
        maxima = block_maxima.new_full((methods, *block_maxima.shape[1:]), -torch.inf)  # (methods, beam, heads)
        maxima = maxima.scatter_reduce(0, owners[:, None, None].expand_as(block_maxima), block_maxima, "amax")
        # The two attention heads take a softmax over all the blocks of a method. The gate is its head's maximum.
        weights = (logits - maxima.detach().index_select(0, owners)[..., None])[:, :, :_GATE].exp()
        weights = weights / self.sum_by_method(weights.sum(dim=3, keepdim=True), methods).index_select(0, owners)
        attended = self.sum_by_method(self._vectors(weights[:, :, _ATTENTION].contiguous()), methods)
        return Attention(attended, weights[:, :, _COPY], maxima[:, :, _GATE])

    def _head_logits(self, state: Tensor, owners: Tensor) -> Tensor:
        """The third convolution: (blocks, beam, heads, BLOCK).

        The model scales each channel of the features by the state, and divides the result by its norm. Scaling the
        small kernel in their place gives the same logits with far less work.
        """
        methods = len(state)
        scale = F.leaky_relu(state, 0.01)
        squared_norm = (scale.square() * self._feature_squares[:methods, None]).sum(dim=2, keepdim=True)
        scale = scale / squared_norm.clamp(min=1e-36).sqrt()
        kernels = self._head_kernels[:methods, None] * scale[:, :, None, None]  # (methods, beam, heads, width, hidden)
        kernels = kernels.flatten(3).flatten(1, 2)
        logits = self._windows(kernels.index_select(0, owners)).unflatten(1, (-1, 3))
        return logits + (self._attention_mask[: len(owners)] + self._model.head_bias[:, None])
