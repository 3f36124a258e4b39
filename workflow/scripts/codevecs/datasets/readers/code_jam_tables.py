"""Google Code Jam as Petrik and Chuda (2021) collected it: a CSV for each year, with a row for each submitted file."""

from codevecs.datasets.authors import author_dataset
from codevecs.datasets.dataset import Dataset, Files, Options
from codevecs.io.tables import parse_separated
from codevecs.languages.files import decode

_COLUMNS = ["username", "task", "full_path", "flines"]


def read(files: Files, options: Options) -> Dataset:
    """One Java file for each author and problem: that of the last solution, and the longest if it has several.

    Solutions to a problem's small and large inputs are often one program, which could be on both sides of the split.
    """
    last: dict[tuple[str, str], tuple[tuple[str, int], str, str]] = {}
    for path in sorted(files["folder"].rglob("gcj*.csv")):
        # Submitted files are in any encoding, and some hold NUL bytes.
        table = parse_separated(path, decode(path.read_bytes()).replace("\0", ""), _COLUMNS)
        java = table[table["full_path"].str.lower().str.endswith(".java")].reindex(
            columns=[*_COLUMNS, "solution"], fill_value=""
        )
        for user, task, name, code, solution in java.itertuples(index=False):
            key = user, f"{path.name}/{task}"
            entry = (solution, len(code)), "/".join([*key, name]), code
            last[key] = max(last.get(key, entry), entry)
    return author_dataset(last, files["folder"], options)
