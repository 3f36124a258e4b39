"""Beam search for the copy attention model, over a batch of methods at once.

A method may copy its own rare subtokens, but those of the whole dataset would make the output far too wide. So the
search numbers subtokens by column: first the vocabulary, and then, for each method, the rare subtokens of its body.
"""

from typing import Generic, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from codevecs.models.copy_attention import Attention, BodyBatch, CopyAttention, NameDecoder
from codevecs.ragged import Ragged, ranges
from codevecs.symbols import PAD, START, STOP
from codevecs.training.batches import Array, send


class _SearchBatch(NamedTuple, Generic[Array]):
    bodies: BodyBatch[Array]
    copyable: Array  # (blocks, BLOCK): 1 where the subtoken may be copied
    columns: Array  # (blocks, BLOCK): the column of each subtoken
    column_ids: Array  # (methods, columns): the id that each column stands for


def _prepare(model: CopyAttention, bodies: Ragged, copyable: np.ndarray) -> _SearchBatch[np.ndarray]:
    batch = model.prepare_bodies(bodies)
    is_rare = batch.ids >= model.vocabulary_size
    rare_blocks, _ = np.nonzero(is_rare)
    occurrences = np.column_stack([batch.owners[rare_blocks], batch.ids[is_rare]])
    distinct, index_of = np.unique(occurrences, axis=0, return_inverse=True)
    rare_methods, rare_ids = distinct.T
    rare_counts = np.bincount(rare_methods, minlength=len(bodies))
    rare_columns = ranges(np.full(len(bodies), model.vocabulary_size), rare_counts)

    columns = batch.ids.copy()
    columns[is_rare] = rare_columns[index_of]
    column_ids = np.tile(np.arange(model.vocabulary_size + rare_counts.max()), (len(bodies), 1))
    column_ids[rare_methods, rare_columns] = rare_ids
    return _SearchBatch(batch, copyable[batch.ids], columns, column_ids)


def _rows_of(alive: Tensor) -> Tensor:
    """The row of each living hypothesis in a tensor that has only those: (methods, beam)."""
    return alive.flatten().cumsum(0).view(alive.shape) - 1


def _next_subtoken(model: CopyAttention, batch: _SearchBatch[Tensor], attention: Attention, alive: Tensor) -> Tensor:
    """The probability of each column, whether it is generated or copied: (living hypotheses, columns)."""
    width = batch.column_ids.shape[1]
    generating = (-attention.copy_logit[alive]).sigmoid()
    probabilities = model.generate(attention.attended[alive]).exp_().mul_(generating[:, None])
    probabilities = F.pad(probabilities, (0, width - model.vocabulary_size))

    block, hypothesis = alive[batch.bodies.owners].nonzero().T
    method = batch.bodies.owners[block]
    copying = attention.copy_logit.sigmoid()[method, hypothesis]
    copied = attention.copy_weights[block, hypothesis] * copying[:, None] * batch.copyable[block]
    elements = _rows_of(alive)[method, hypothesis][:, None] * width + batch.columns[block]
    probabilities.view(-1).index_add_(0, elements.flatten(), copied.flatten())
    return probabilities


class _Beam(NamedTuple):
    """The unfinished hypotheses of each method."""

    names: Tensor  # (methods, beam, length + 1): START, and then the columns so far
    scores: Tensor  # (methods, beam): log-probabilities
    state: Tensor  # (methods, beam, hidden)


def _end(beam: _Beam, alive: Tensor, probabilities: Tensor) -> tuple[Tensor, Tensor]:
    """The best name of each method that ends at this step, and its score."""
    scores = torch.full_like(beam.scores, -torch.inf)
    scores[alive] = beam.scores[alive] + probabilities[:, STOP].log()
    best_scores, best = scores.max(dim=1)
    return beam.names[torch.arange(len(best), device=best.device), best, 1:], best_scores


def _extend(beam: _Beam, alive: Tensor, probabilities: Tensor, size: int) -> _Beam:
    """The `size` best hypotheses of each method that are one subtoken longer. This overwrites `probabilities`."""
    probabilities[:, [PAD, START, STOP]] = 0
    last_columns = beam.names[alive][:, -1:]
    probabilities.scatter_(1, last_columns, 0)
    options = min(size, probabilities.shape[1])
    top_probabilities, top_columns = probabilities.topk(options)

    candidates = beam.scores.new_full((*alive.shape, options), -torch.inf)
    candidates[alive] = beam.scores[alive][:, None] + top_probabilities.log()
    candidates = candidates.flatten(1)
    scores, chosen = candidates.topk(min(size, candidates.shape[1]))
    methods = torch.arange(len(chosen), device=chosen.device)[:, None]
    parents = chosen // options
    columns = top_columns[_rows_of(alive)[methods, parents], chosen % options]
    names = torch.cat([beam.names[methods, parents], columns[:, :, None]], dim=2)
    return _Beam(names, scores, beam.state[methods, parents])


def search(model: CopyAttention, bodies: Ragged, copyable: np.ndarray, beam_size: int, max_words: int) -> Tensor:
    """The likeliest name that the beam finds for each body: (methods, max_words), filled up with PAD.

    A name is not empty and has no subtoken twice in a row. `copyable` says for each id whether it may be copied.
    """
    count = len(bodies)
    device = model.initial_state.device
    batch = send(_prepare(model, bodies, copyable), device)
    decoder = NameDecoder(model, batch.bodies, count)
    beam = _Beam(
        names=torch.full((count, 1, 1), START, device=device),
        scores=torch.zeros(count, 1, device=device),
        state=model.initial_state.expand(count, 1, -1),
    )
    best_names = torch.full((count, max_words), PAD, device=device)
    best_scores = torch.full((count,), -torch.inf, device=device)
    for length in range(max_words + 1):
        # Scores only fall, so a hypothesis that is behind a finished name is dropped.
        alive = beam.scores > best_scores[:, None]
        if not alive.any():
            break
        beam = beam._replace(state=decoder.advance(beam.state, model.embed(beam.names[:, :, -1])))
        attention = decoder.attend(beam.state, len(batch.bodies.ids))
        probabilities = _next_subtoken(model, batch, attention, alive)
        if length > 0:
            names, scores = _end(beam, alive, probabilities)
            better = scores > best_scores
            best_names[better, :length] = names[better]
            best_scores = torch.maximum(scores, best_scores)
        beam = _extend(beam, alive, probabilities, beam_size)
    return batch.column_ids.gather(1, best_names)
