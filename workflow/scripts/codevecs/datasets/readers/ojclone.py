"""Read ASTNN's OJClone pairs."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from codevecs.config.encoding import UTF_8
from codevecs.config.settings import Source
from codevecs.datasets.class_programs import distinct_programs
from codevecs.datasets.dataset import Dataset, LeftOut
from codevecs.datasets.pairs import PairReader, pair_dataset, split_pairs
from codevecs.datasets.pickled_tables import read_pairs, read_programs
from codevecs.datasets.reader import Files
from codevecs.errors import InputError
from codevecs.ragged import offsets_of


class OJClone(PairReader):
    """ASTNN's OJClone pairs, over its own `programs` or laid over those of POJ-104 in `folder`.

    In the second case the pairs' ids fall in blocks, one for each class. Within its block, an id stands for one of the
    class's programs, in the order of their names.
    """

    programs: Source | None = None
    """ASTNN's programs.pkl."""
    folder: Source | None = None
    """Holds a folder of programs for each class, named 1, 2 and so on."""
    blocks: Annotated[list[int], Field(min_length=1)] | None = None
    """The first id of each class. `folder` needs it."""

    @model_validator(mode="after")
    def _has_programs(self) -> Self:
        self.require_one_of("folder", "programs")
        if self.folder is not None and self.blocks is None:
            raise ValueError("`folder` needs `blocks`, the first id of each class.")
        return self

    def read(self, files: Files) -> Dataset:
        pairs = read_pairs(files["pairs"])
        code: Mapping[Any, str]
        left_out: LeftOut = []
        if "programs" in files:
            code = read_programs(files["programs"])
            lacking = {*pairs["id1"], *pairs["id2"]} - code.keys()
            if lacking:
                raise InputError(
                    f"{files['programs']} lacks {len(lacking)} of the pairs' programs, such as {min(lacking)}."
                )
        else:
            pairs, code = self._lay_over_classes(pairs, files, left_out)
        facts = {"pairs_listed": len(pairs), "clones": int(pairs["label"].sum())}
        dataset = replace(pair_dataset(pairs, code, "cpp", facts), left_out=left_out)
        return split_pairs(dataset, self.split_by, self.seed)

    def _lay_over_classes(
        self, pairs: pd.DataFrame, files: Files, left_out: LeftOut
    ) -> tuple[pd.DataFrame, dict[str, str]]:
        """The pairs with the names of programs in place of their ids, and the code under each name."""
        first_ids = np.array(self.blocks)
        folders = [files["folder"] / str(number) for number in range(1, len(first_ids) + 1)]
        classes = [distinct_programs(folder, "cpp", UTF_8, left_out) for folder in folders]

        ids = pairs[["id1", "id2"]].to_numpy()  # (pairs, 2)
        blocks = np.searchsorted(first_ids, ids, side="right") - 1  # (pairs, 2)
        is_within_block = blocks[:, 0] == blocks[:, 1]
        if (blocks < 0).any() or (is_within_block != pairs["label"]).any():
            raise InputError(f"`blocks` does not fit {files['pairs']}: the clones must be the pairs within one block.")

        # A block may have more ids than its class has programs, and then starts again from the first program.
        class_sizes = np.array([len(programs) for programs in classes])
        places = (ids - first_ids[blocks]) % class_sizes[blocks]
        code = {name: text for programs in classes for name, text in programs.items()}
        names = np.array(list(code))[offsets_of(class_sizes)[blocks] + places]  # (pairs, 2)
        return pairs.assign(id1=names[:, 0], id2=names[:, 1]), code
