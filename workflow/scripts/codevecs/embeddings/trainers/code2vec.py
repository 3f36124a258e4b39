"""Turn Java methods into code2vec's examples, train its network to name them, and score its predictions."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple

import numpy as np
from torch import Tensor
from torch.nn import functional as F

from codevecs.embeddings.triples import LEFT, PATH, RIGHT, Triples, commonest_first, load_methods, load_triples
from codevecs.languages.subtokens import split_name
from codevecs.languages.tree import METHOD_NAME
from codevecs.models.path_attention import ContextBatch, PathAttention
from codevecs.ragged import offsets_of, ranges
from codevecs.training.backend import Backend
from codevecs.training.batches import Array, send, shuffled_batches
from codevecs.training.loop import Objective, Trainer, infer
from codevecs.training.settings import TrainingPlan

# Two ids come before those of the vocabulary's tokens, and likewise before those of its paths.
UNKNOWN = 0
MASKED_NAME = 1
RESERVED_IDS = 2

# A method's name, as its subtokens.
Name = tuple[str, ...]

# A run of letters ends at anything that is not a letter, and after a capital that no ASCII letter follows.
_END_OF_LETTERS = re.compile(r"[\W\d_]+|(?<=[A-Z])(?![A-Za-z])")


def name_subtokens(name: str) -> Name:
    """The subtokens of a name's letters: `parseHTTP_url2` is parse, http, url. A name without letters stays whole."""
    return split_name(_END_OF_LETTERS.sub(" ", name)) or (name.lower(),)


def subtoken_f1(predicted: Sequence[Name], actual: Sequence[Name]) -> float:
    """The F1 of the predicted subtokens, micro-averaged over the names, in 0..100."""
    correct = sum((Counter(guess) & Counter(name)).total() for guess, name in zip(predicted, actual, strict=True))
    return 200 * correct / (sum(map(len, predicted)) + sum(map(len, actual)))


@dataclass(frozen=True)
class JavaMethods:
    """The methods of some projects, without constructors and without those that have no body or no path."""

    triples: Triples
    names: list[Name]
    starts: np.ndarray  # (methods,): the row of each method's first triple
    counts: np.ndarray  # (methods,): the number of its triples


def read_methods(projects: list[Path]) -> JavaMethods:
    triples = load_triples(projects, "paths-*")
    methods = load_methods(projects).query("regular and paths > 0")
    names = [name_subtokens(name) for name in methods["name"]]
    return JavaMethods(triples, names, methods["start"].to_numpy(), methods["paths"].to_numpy())


class Vocabulary(NamedTuple):
    """What the network knows, each with the commonest first."""

    tokens: list[str]
    paths: list[str]
    names: list[Name]


def build_vocabulary(methods: JavaMethods, max_paths: int, max_names: int) -> Vocabulary:
    tokens = list(methods.triples.tokens)
    paths = list(methods.triples.paths)
    return Vocabulary(
        tokens=[tokens[row] for row in commonest_first(methods.triples.token_counts())],
        paths=[paths[row] for row in commonest_first(methods.triples.path_counts())[:max_paths]],
        names=[name for name, _ in Counter(methods.names).most_common(max_names)],
    )


class Contexts(NamedTuple):
    ids: np.ndarray  # (contexts, 3): the left token, the path and the right token, by the vocabulary's ids
    counts: np.ndarray  # (methods,): how many of them each method has


class ContextSampler:
    """Draws methods' contexts. Where a context has the method's declared name, which is the answer, that is masked."""

    def __init__(self, methods: JavaMethods, vocabulary: Vocabulary, max_contexts: int, seed: int) -> None:
        self.methods = methods
        self._max_contexts = max_contexts
        self._seed = seed
        # These four are indexed by the ids that `methods.triples` has for its tokens and paths.
        paths = methods.triples.paths
        self._token_ids = _renumber(methods.triples.tokens, vocabulary.tokens)
        self._path_ids = _renumber(paths, vocabulary.paths)
        self._starts_at_name = np.array([path.startswith(f"{METHOD_NAME}↑") for path in paths])
        self._ends_at_name = np.array([path.endswith(f" {METHOD_NAME}↓") for path in paths])

    def draw(self, examples: np.ndarray) -> Contexts:
        """Draw for the methods with these numbers. The batch seeds the draw, which therefore differs between epochs."""
        rng = np.random.default_rng([self._seed, *examples])
        available = self.methods.counts[examples]
        rows = ranges(self.methods.starts[examples], available)
        # Sorting by a method's place in the batch plus a random fraction shuffles each method's rows among themselves.
        method_of_row = np.repeat(np.arange(len(examples)), available)
        shuffled = rows[np.argsort(method_of_row + rng.random(len(rows)))]
        counts = np.minimum(available, self._max_contexts)
        triples = self.methods.triples.ids[shuffled[ranges(offsets_of(available)[:-1], counts)]]

        paths = triples[:, PATH]
        left = np.where(self._starts_at_name[paths], MASKED_NAME, self._token_ids[triples[:, LEFT]])
        right = np.where(self._ends_at_name[paths], MASKED_NAME, self._token_ids[triples[:, RIGHT]])
        return Contexts(np.column_stack([left, self._path_ids[paths], right]), counts)


def _renumber(texts: dict[str, int], vocabulary: list[str]) -> np.ndarray:
    """The id that each of these tokens or paths has in a vocabulary."""
    ids = {text: number for number, text in enumerate(vocabulary, RESERVED_IDS)}
    return np.array([ids.get(text, UNKNOWN) for text in texts])


class TrainingBatch(NamedTuple, Generic[Array]):
    labels: Array  # (methods,): the number of each method's name
    contexts: ContextBatch[Array]


class History(NamedTuple):
    losses: list[float]  # Each epoch's mean loss.
    examples: int  # The number of methods that were trained on.


class NamePredictor:
    """code2vec's network with its vocabulary: it learns from methods, and predicts their names."""

    def __init__(self, vocabulary: Vocabulary, backend: Backend, *, dim: int, dropout: float, batch_size: int) -> None:
        self._vocabulary = vocabulary
        self._backend = backend
        self._batch_size = batch_size
        self._model = PathAttention(
            token_count=RESERVED_IDS + len(vocabulary.tokens),
            path_count=RESERVED_IDS + len(vocabulary.paths),
            name_count=len(vocabulary.names),
            dim=dim,
            dropout_rate=dropout,
        ).to(backend.device)

    def token_vectors(self) -> np.ndarray:
        """A copy of the row of each of the vocabulary's tokens: (tokens, dim)."""
        return self._model.token_vectors()[RESERVED_IDS:]

    def _prepare(self, sampler: ContextSampler, examples: np.ndarray) -> ContextBatch[np.ndarray]:
        contexts = sampler.draw(examples)
        return self._model.prepare(contexts.ids, contexts.counts)

    def fit(self, sampler: ContextSampler, plan: TrainingPlan, seed: int) -> History:
        """Train on those of the sampler's methods whose names are in the vocabulary."""
        label_of = {name: label for label, name in enumerate(self._vocabulary.names)}
        labels = np.array([label_of.get(name, -1) for name in sampler.methods.names])
        examples = np.flatnonzero(labels >= 0)

        def prepare(batch: np.ndarray) -> TrainingBatch[np.ndarray]:
            return TrainingBatch(labels[batch], self._prepare(sampler, batch))

        def loss(batch: TrainingBatch[Tensor]) -> Tensor:
            return F.cross_entropy(self._model(batch.contexts), batch.labels)

        objective = Objective(lambda rng: shuffled_batches(examples, self._batch_size, None, rng), prepare, loss)
        history = Trainer(self._model, objective, plan, self._backend).fit(seed)
        return History([epoch["loss"] for epoch in history], len(examples))

    def predict(self, sampler: ContextSampler) -> list[Name]:
        """The likeliest name of each of the sampler's methods."""

        def likeliest_labels(batch: np.ndarray) -> Tensor:
            return self._model(send(self._prepare(sampler, batch), self._backend.device)).argmax(dim=1)

        examples = np.arange(len(sampler.methods.names))
        labels = infer(likeliest_labels, examples, self._batch_size, self._backend)
        return [self._vocabulary.names[label] for label in labels.tolist()]
