"""Make a dataset from a Java project in which each method's name is to find its body."""

import numpy as np
import pandas as pd

from codevecs.config.encoding import UTF_8
from codevecs.config.settings import Limit, Source
from codevecs.datasets.dataset import Dataset, LeftOut
from codevecs.datasets.program_files import FileEncoding
from codevecs.datasets.project import java_trees, project_files
from codevecs.datasets.rankings import search_dataset
from codevecs.datasets.reader import Files, Reader
from codevecs.datasets.readers.method_names import named_methods
from codevecs.datasets.splits import SplitSeed
from codevecs.datasets.stripping import without_name
from codevecs.languages.grammars import JAVA_MEMBER


class MethodBodies(Reader):
    """The bodies of a Java project's methods, without their signatures and with their own names masked."""

    for_task = "name_search"

    project: Source
    """The project's source, as a folder or an archive. Its tests and generated stubs are left out."""
    seed: SplitSeed = 1
    methods: Limit = 0
    """The number of methods that are drawn. 0 takes all."""
    encoding: FileEncoding = UTF_8

    def read(self, files: Files) -> Dataset:
        left_out: LeftOut = []
        rows = []
        for file, tree in java_trees(project_files(files["project"], self.encoding, left_out), left_out):
            for method, name, body in named_methods(tree.root):
                key = f"{file}:{method.start_byte}"
                if method.has_error:
                    left_out.append((key, "the method has a syntax error"))
                elif any(not statement.is_extra for statement in body.named_children):
                    rows.append((key, without_name((body.text or b"").decode(), name), name, file))
        methods = pd.DataFrame(rows, columns=["id", "code", "label", "group"], dtype=str).assign(language=JAVA_MEMBER)
        drawn = methods.sample(frac=1, random_state=np.random.default_rng(self.seed)).iloc[: self.methods or None]
        return search_dataset(drawn, self.seed, {"methods": len(methods)}, left_out)
