"""Run an encoder over a dataset's texts. The store keeps its outputs for every run that needs them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from codevecs.datasets.dataset import WORDS
from codevecs.datasets.encoded import load_arrays
from codevecs.datasets.views.texts import texts_of
from codevecs.embeddings.encoder import TextEncoder, checked_outputs
from codevecs.embeddings.method import Inputs
from codevecs.results.recipe import Configured, Input, Recipe
from codevecs.runtime.machine import Machine

OUTPUTS = "outputs.npy"


@dataclass(frozen=True)
class EncodeTexts(Recipe):
    kind = "outputs"

    encoder: Configured[TextEncoder]
    files: dict[str, Input]
    programs: Input
    arrays: Input

    def texts(self) -> pd.DataFrame:
        """Each program's `text`, and whether it `is_query`."""
        languages = pd.read_parquet(self.programs.path, columns=["language"])["language"]
        return pd.DataFrame({"text": texts_of(load_arrays(self.arrays.path)), "is_query": languages == WORDS})

    def inputs_on(self, machine: Machine) -> Inputs:
        return Inputs({name: file.path for name, file in self.files.items()}, machine=machine)

    def compute(self, out: Path, machine: Machine) -> dict[str, Any]:
        encoder = self.encoder.create()
        inputs = self.inputs_on(machine)
        texts = self.texts()
        parts = []
        for is_query, of_kind in texts.groupby("is_query")["text"]:
            numbers, distinct = pd.factorize(of_kind)
            vectors = checked_outputs(encoder.encode(distinct.tolist(), is_query, inputs), len(distinct))
            parts.append(pd.DataFrame(vectors[numbers], of_kind.index))
        outputs = checked_outputs(pd.concat(parts).sort_index().to_numpy(), len(texts))
        np.save(out / OUTPUTS, outputs)
        return {"texts": len(texts), "dim": outputs.shape[1], **encoder.facts(inputs)}
