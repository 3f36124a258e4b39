"""Say how long a verdict will take, before its long parts start."""

import time
from collections.abc import Sequence

import numpy as np
import pandas as pd

from codevecs.analysis.results import Results
from codevecs.judging.shipped import seconds_of_runs, seconds_of_step
from codevecs.planning.plan import Plan
from codevecs.recipes.encoder import EncodeTexts
from codevecs.results.store import Result
from codevecs.runtime.machine import Machine
from codevecs.schedule.estimate import duration

# An encoder is timed on this many batches, from the shortest texts to the longest, each of about so many characters.
_BATCHES = 8
_CHARACTERS = 2000
# With more CPU time than this, an encoder wants a GPU.
_LONG_SECONDS = 30 * 60


def cost_of_runs(plan: Plan, runs: Sequence[Result], shipped: Results | None, processes: int) -> str:
    """`runs` are those that are not finished. The times are those that the shipped scores took to make."""
    if not runs:
        return "All runs are finished already."
    by_row = seconds_of_runs(shipped) if shipped else {}
    rows = [plan.cell_of[run].row for run in runs]
    if not {row.dataset for row in rows} <= {name.partition("@")[0] for name in by_row}:
        return f"There are {len(runs):,} runs to make. On a few thousand examples, each takes under a second."
    steps = {step for row in rows for step in (plan.dataset(row), plan.encoding(row)) if not step.stored()}
    seconds = sum(by_row.get(row.name, 0) for row in rows) + sum(seconds_of_step(step.name) for step in steps)
    return f"The runs take roughly {duration(seconds / processes)}, besides any download and any encoder's own time."


def cost_of_encoder(title: str, outputs: Sequence[Result], machine: Machine) -> str:
    """Time the encoder on a sample of the texts of `outputs`, whose datasets must be ready."""
    recipes = [result.recipe for result in outputs if isinstance(result.recipe, EncodeTexts)]
    texts = pd.concat([recipe.texts() for recipe in recipes])["text"]
    encoder, inputs = recipes[0].encoder.create(), recipes[0].inputs_on(machine)
    # The first call loads the model.
    encoder.encode([texts.iloc[0]], False, inputs)
    if encoder.facts(inputs).get("device") == "cuda":
        return f"{title} reads {len(texts):,} texts on the GPU."
    seconds = 0.0
    for part in np.array_split(np.array(sorted(texts, key=len), object), min(_BATCHES, len(texts))):
        # Texts of one length need no padding, as in the real batches.
        middle = len(part) // 2
        batch = part[middle : middle + _CHARACTERS // (len(part[middle]) + 1) + 1].tolist()
        began = time.perf_counter()
        encoder.encode(batch, False, inputs)
        seconds += (time.perf_counter() - began) * len(part) / len(batch)
    sentence = f"{title} takes roughly {duration(seconds)} to read {len(texts):,} texts on this CPU."
    if seconds * machine.threads > _LONG_SECONDS:
        sentence += " A model of this size wants a GPU. Without one, choose fewer texts with --datasets."
    return sentence
