"""Beam search for the copy attention model, over a batch of methods at once."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from codevecs.datasets.encoded import PAD, START, STOP
from codevecs.ragged import Ragged, ranges
from codevecs.models.copy_attention import CopyAttention, Reader
from codevecs.training.devices import send


def _columns(ids: np.ndarray, owner: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Each method's rare subtokens get columns after the vocabulary's. Gives each place's column, and their ids."""
    rare, columns = ids >= size, ids.copy()
    pairs, place = np.unique(np.column_stack([owner[np.nonzero(rare)[0]], ids[rare]]), axis=0, return_inverse=True)
    counts = np.bincount(pairs[:, 0], minlength=owner[-1] + 1)
    own = size + ranges(np.zeros_like(counts), counts)
    columns[rare] = own[place]
    meanings = np.tile(np.arange(size + counts.max()), (len(counts), 1))
    meanings[pairs[:, 0], own] = pairs[:, 1]
    return columns, meanings


def search(model: CopyAttention, bodies: Ragged, copyable: np.ndarray, beam: int, max_words: int) -> Tensor:
    """The likeliest name that the beam finds for each body, padded to `max_words`.

    A name is not empty and has no subtoken twice in a row. Only the ids that are `copyable` can be copied.
    """
    count, size, (ids, owner, *lanes) = len(bodies), len(model.output_bias), model.lay_out(bodies)
    columns, meanings, allowed, *laid = send(
        [*_columns(ids, owner, size), copyable[ids], ids, owner, *lanes], model.start
    )
    reader, width, device = Reader(model, count, *laid), meanings.shape[1], model.start.device
    methods = torch.arange(count, device=device)[:, None]
    state, scores = model.start.expand(count, 1, -1), torch.zeros(count, 1, device=device)
    names = torch.full((count, 1, 1), START, device=device)
    best, best_scores = names.new_zeros(count, max_words), torch.full((count,), -torch.inf, device=device)
    for length in range(max_words + 1):
        # Scores only fall, so a hypothesis behind a finished name is dropped.
        alive = scores > best_scores[:, None]
        if not alive.any():
            break
        state = reader.advance(state, model.embed(names[:, :, -1]))
        attended, shares, gate = reader.look(state, len(ids))
        chances = model.log_vocabulary(attended[alive]).exp_().mul_((-gate[alive]).sigmoid()[:, None])
        chances, row_of = F.pad(chances, (0, width - size)), alive.flatten().cumsum(0).view(alive.shape) - 1
        block, hypothesis = alive[reader.owner].nonzero().T
        place = reader.owner[block], hypothesis
        copies = shares[block, hypothesis] * gate.sigmoid()[place][:, None] * allowed[block]
        chances.view(-1).index_add_(0, (row_of[place][:, None] * width + columns[block]).flatten(), copies.flatten())
        if length:
            ended, which = (
                scores.masked_scatter(alive, scores[alive] + chances[:, STOP].log())
                .masked_fill(~alive, -torch.inf)
                .max(dim=1)
            )
            better = ended > best_scores
            best[better, :length], best_scores = names[better, which[better], 1:], torch.maximum(ended, best_scores)
        chances[:, [PAD, START, STOP]] = 0
        top, words = chances.scatter_(1, names[alive][:, -1:], 0).topk(min(beam, width))
        options = scores.new_full((*alive.shape, top.shape[1]), -torch.inf)
        options[alive] = scores[alive][:, None] + top.log()
        scores, chosen = options.flatten(1).topk(min(beam, options[0].numel()))
        parents = chosen // top.shape[1]
        word = words[row_of[methods, parents], chosen % top.shape[1]]
        state, names = state[methods, parents], torch.cat([names[methods, parents], word[:, :, None]], dim=2)
    return meanings.gather(1, best)
