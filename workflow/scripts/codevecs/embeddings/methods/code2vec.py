"""code2vec (Alon et al. 2019): attention over a method's paths predicts its name. The token table is the embedding."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.embeddings.method import Embedding, Inputs, Settings, require_corpus
from codevecs.embeddings.triples import LEFT, PATH, RIGHT, Triples, load_methods, load_triples
from codevecs.ragged import offsets_of, ranges
from codevecs.languages.tree import METHOD_NAME
from codevecs.training import loop, runtime
from codevecs.training.devices import Arrays, padded_size, send
from codevecs.training.layers import Table, dropout
from codevecs.training.maxima import best_places

OTHER, MASKED = 0, 1  # rows of the token table; OTHER is also a row of the path table
_RESERVED = 2


def subtokens(name: str) -> tuple[str, ...]:
    return tuple(part.lower() for part in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+", name)) or (name.lower(),)


def subtoken_f1(predicted: Sequence[tuple[str, ...]], actual: Sequence[tuple[str, ...]]) -> float:
    """Micro-averaged, in 0..100."""
    shared = sum((Counter(one) & Counter(other)).total() for one, other in zip(predicted, actual, strict=True))
    return 200 * shared / (sum(map(len, predicted)) + sum(map(len, actual)))


class PathAttention(nn.Module):
    def __init__(self, tokens: int, paths: int, names: int, dim: int, rate: float) -> None:
        super().__init__()
        self.tokens, self.rate = tokens, rate
        # One table holds the tokens and then the paths, so that one look-up gives a context already concatenated.
        self.table = Table(tokens + paths, dim)
        self.combine = nn.Linear(3 * dim, 3 * dim, bias=False)
        self.attention = nn.Linear(3 * dim, 1, bias=False)
        self.names = nn.Linear(3 * dim, names, bias=False)
        nn.init.uniform_(self.table.weight, -math.sqrt(3 / dim), math.sqrt(3 / dim))
        nn.init.uniform_(self.names.weight, -math.sqrt(1 / dim), math.sqrt(1 / dim))
        nn.init.xavier_uniform_(self.combine.weight)
        nn.init.xavier_uniform_(self.attention.weight)

    def prepare(self, contexts: np.ndarray, counts: np.ndarray) -> Arrays:
        """`contexts` holds `counts[0]` rows of the first method, and so on. Padding is a method of its own."""
        filler = padded_size(len(contexts) + 1, 256, self.table.weight) - len(contexts)
        ids = np.pad(contexts + np.array([0, self.tokens, 0]), ((0, filler), (0, 0)))
        return ids, offsets_of(counts), np.repeat(np.arange(len(counts) + 1), [*counts, filler])

    def forward(self, ids: Tensor, starts: Tensor, owner: Tensor) -> Tensor:
        """Logits of each method's name."""
        hidden = self.combine(dropout(self.table(ids).flatten(1), self.rate, self.training)).tanh()
        scores, rows = self.attention(hidden), torch.arange(len(ids), device=ids.device)
        shares = (scores.float() - scores.detach().gather(0, best_places(scores, rows[:, None], starts))[owner]).exp()
        sums = shares.new_zeros(len(starts), 1).index_add(0, owner, shares)
        pooled = F.embedding_bag(rows, hidden.float(), starts, mode="sum", per_sample_weights=shares[:, 0]) / sums
        return self.names(pooled[:-1])


class Methods:
    """The methods of some projects that have a body, with their declared names masked."""

    def __init__(self, projects: list[Path]) -> None:
        self.triples: Triples = load_triples(projects, "paths-*")
        listed = load_methods(projects).query("regular and paths > 0")
        self.names = [subtokens(name) for name in listed["name"]]
        self.starts, self.counts = listed["start"].to_numpy(), listed["paths"].to_numpy()
        self._name_at = {
            LEFT: np.array([path.startswith(f"{METHOD_NAME}↑") for path in self.triples.paths]),
            RIGHT: np.array([path.endswith(f" {METHOD_NAME}↓") for path in self.triples.paths]),
        }

    def use(self, tokens: Sequence[str], paths: Sequence[str]) -> None:
        """Number contexts by these vocabularies."""
        token_rows = {token: row for row, token in enumerate(tokens, _RESERVED)}
        path_rows = {path: row for row, path in enumerate(paths, _RESERVED)}
        self._token_rows = np.array([token_rows.get(token, OTHER) for token in self.triples.tokens])
        self._path_rows = np.array([path_rows.get(path, OTHER) for path in self.triples.paths])

    def contexts(self, methods: np.ndarray, most: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """The draw depends on the batch, and so differs between epochs."""
        counts, rng = self.counts[methods], np.random.default_rng([seed, *methods])
        rows = ranges(self.starts[methods], counts)
        shuffled = rows[np.argsort(np.repeat(np.arange(len(methods)), counts) + rng.random(len(rows)))]
        drawn = self.triples.ids[shuffled[ranges(offsets_of(counts)[:-1], np.minimum(counts, most))]]
        left, right = (
            np.where(self._name_at[end][drawn[:, PATH]], MASKED, self._token_rows[drawn[:, end]])
            for end in (LEFT, RIGHT)
        )
        return np.column_stack([left, self._path_rows[drawn[:, PATH]], right]), np.minimum(counts, most)


def _commonest(index: dict[str, int], counts: np.ndarray) -> list[str]:
    keys = list(index)
    return [keys[row] for row in np.argsort(-counts, kind="stable")]


def build(inputs: Inputs, settings: Settings) -> Embedding:
    run, draw = runtime.start(inputs.machine, settings["seed"]), (settings["contexts"], settings["seed"])
    corpus, held_out = Methods(inputs.projects), Methods([inputs.files["held_out"]])
    require_corpus(int(corpus.counts.sum()), "paths in methods")
    token_counts, path_counts = corpus.triples.counts()
    tokens = _commonest(corpus.triples.tokens, token_counts)
    paths = _commonest(corpus.triples.paths, path_counts)[: settings["max_paths"]]
    names = [name for name, _ in Counter(corpus.names).most_common(settings["max_names"])]
    classes = {name: row for row, name in enumerate(names)}
    labels = np.array([classes.get(name, -1) for name in corpus.names])
    for methods in (corpus, held_out):
        methods.use(tokens, paths)
    sizes = len(tokens) + _RESERVED, len(paths) + _RESERVED, len(names)
    model = PathAttention(*sizes, settings["dim"], settings["dropout"]).to(run.device)
    rows = model.table.weight.detach()[_RESERVED : sizes[0]]
    start = rows.to("cpu", copy=True)

    def prepare(batch: np.ndarray) -> Arrays:
        return labels[batch], *model.prepare(*corpus.contexts(batch, *draw))

    def loss(wanted: Tensor, *given: Tensor) -> Tensor:
        return F.cross_entropy(model(*given), wanted)

    def predict(batch: np.ndarray) -> Tensor:
        return model(*send(model.prepare(*held_out.contexts(batch, *draw)), rows)).argmax(dim=1)

    examples = np.flatnonzero(labels >= 0)
    objective = loop.Objective(partial(loop.batches, examples, settings["batch_size"], None), prepare, loss)
    history = loop.Trainer(model, objective, settings, run).fit(settings["seed"])
    guesses = loop.infer(predict, np.arange(len(held_out.names)), settings["batch_size"], run).tolist()
    facts = {
        "losses": [epoch["loss"] for epoch in history],
        "methods": len(examples),
        "held_out_f1": subtoken_f1([names[guess] for guess in guesses], held_out.names),
        "commonest_name_f1": subtoken_f1(names[:1] * len(guesses), held_out.names),
        **run.facts(),
    }
    # A token that no step saw still has its random start, and must not count as covered.
    kept = np.flatnonzero((rows.cpu() != start).any(dim=1))
    return Embedding([tokens[row] for row in kept], rows.cpu().numpy()[kept], facts)
