"""The runs of the protocol `frozen`. They differ only in where the texts' vectors come from."""

import hashlib
from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from codevecs.datasets.encoded import Encoded
from codevecs.protocols.frozen import Frozen
from codevecs.recipes.run import Run, open_table
from codevecs.results.hashes import digest
from codevecs.results.recipe import Configured, Input
from codevecs.tasks.task import Outcome, Trial
from codevecs.vectors.composition import split_and_compose

if TYPE_CHECKING:
    from codevecs.tasks.learners.linear import Features

Made = TypeVar("Made")
# That of the paper's embeddings.
_WIDTH_OF_NONE = 128


class _Prepared(NamedTuple):
    """What is the same for every seed and every number of labels."""

    forms: Mapping[str, "Features"]
    facts: dict[str, Any]


# What this process has made last of each kind, and the hash of what it was made from.
_kept: dict[str, tuple[str, Any]] = {}


def _made_once(kind: str, made_from: object, make: Callable[[], Made]) -> Made:
    """A run is so short that loading its dataset, or composing its vectors again, would be most of its time."""
    name = digest(made_from)
    if kind not in _kept or _kept[kind][0] != name:
        _kept[kind] = (name, make())
    return _kept[kind][1]


@dataclass(frozen=True)
class FrozenRun(Run):
    protocol: Configured[Frozen]

    @abstractmethod
    def prepare(self, trial: Trial) -> _Prepared:
        """Give each program its vector."""

    def _forms_of(self, vectors: np.ndarray, trial: Trial, coverage: dict[str, float] | None = None) -> _Prepared:
        forms = self.protocol.create().forms(vectors, trial.data, trial.metric)
        return _Prepared(forms, {"dim": vectors.shape[1], "coverage": coverage})

    def data(self) -> Encoded:
        return _made_once("data", self.arrays.identity, super().data)

    def outcome(self, trial: Trial) -> Outcome:
        contents = [one.sha256() for one in self.inputs.values()]
        forms, facts = _made_once("forms", [self.key_without("seed", "labels"), contents], lambda: self.prepare(trial))
        outcome = self.protocol.create().test(forms, trial)
        examples = _made_once("hash", self.arrays.identity, lambda: _hash_of_examples(trial.data))
        # Runs that agree in this had the same examples and were scored in the same way, on whichever machine.
        scoring = digest([examples, self.code.hash, self.protocol.identity, self.metric.identity])
        return Outcome(outcome.predictions, facts | outcome.facts | {"scoring": scoring})


def _hash_of_examples(data: Encoded) -> str:
    texts = data.arrays["texts"]
    examples = data.examples.filter(["id", "program", "other", "label", "split", "group"]).to_json(orient="values")
    return hashlib.sha256(texts.values.tobytes() + texts.offsets.tobytes() + examples.encode()).hexdigest()


@dataclass(frozen=True)
class FrozenTfIdf(FrozenRun):
    def prepare(self, trial: Trial) -> _Prepared:
        from codevecs.protocols.freezing.texts import tfidf_forms

        return _Prepared(tfidf_forms(trial.data), {})


@dataclass(frozen=True)
class FrozenTable(FrozenRun):
    """A token table or, if `draw` is not 0, that random table with its keys, its tokeniser and its width."""

    vectors: Input
    subwords: Input
    draw: int

    def prepare(self, trial: Trial) -> _Prepared:
        from codevecs.protocols.freezing.texts import random_rows, table_vectors

        table = open_table(self.vectors.path, self.subwords.path, self.vectors.sha256())
        made_from = [self.vectors.identity, self.vectors.sha256(), self.arrays.identity]
        terms, composition = _made_once("terms", made_from, lambda: split_and_compose(table, trial.data.vocabulary))
        if self.draw:
            composition = replace(composition, rows=random_rows(composition.keys, table.vectors.dim, self.draw))
        return self._forms_of(table_vectors(trial.data, terms, composition), trial, composition.coverage)


@dataclass(frozen=True)
class FrozenEncoder(FrozenRun):
    """An encoder's outputs or, if `draw` is not 0, that random table of subtokens with the encoder's width."""

    outputs: Input
    draw: int

    def prepare(self, trial: Trial) -> _Prepared:
        from codevecs.protocols.freezing.texts import random_subtoken_vectors

        vectors = np.load(self.outputs.path)
        if self.draw:
            vectors = random_subtoken_vectors(trial.data, vectors.shape[1], self.draw)
        return self._forms_of(vectors, trial)


@dataclass(frozen=True)
class FrozenRandom(FrozenRun):
    """One of the random tables of subtokens that are the column `none`."""

    draw: int

    def prepare(self, trial: Trial) -> _Prepared:
        from codevecs.protocols.freezing.texts import random_subtoken_vectors

        return self._forms_of(random_subtoken_vectors(trial.data, _WIDTH_OF_NONE, self.draw), trial)
