"""What a job has cost. Snakemake's own benchmarks would measure only the process that waits for the job's fork."""

import re
import resource
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

# The unit of the peak memory that the system reports, in megabytes.
_MEMORY_UNIT = 2**-20 if sys.platform == "darwin" else 2**-10


def _usages() -> list[resource.struct_rusage]:
    return [resource.getrusage(whose) for whose in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]


def cpu_seconds() -> float:
    """Of all of this process's threads, and of its children that have ended."""
    return sum(usage.ru_utime + usage.ru_stime for usage in _usages())


@contextmanager
def measured(log: str) -> Iterator[None]:
    """Write the job's seconds, peak megabytes and CPU seconds to `benchmarks/`, under the name that its log has."""
    began = time.perf_counter()
    yield
    seconds = time.perf_counter() - began
    figures = {
        "s": f"{seconds:.2f}",
        "h:m:s": str(timedelta(seconds=int(seconds))),
        "max_rss": f"{max(usage.ru_maxrss for usage in _usages()) * _MEMORY_UNIT:.2f}",
        "cpu_time": f"{cpu_seconds():.2f}",
    }
    # A study, a dataset or a column may itself be called `logs`. The study's name is the second part of the path.
    folder, name = re.split(r"(?<!^results)/logs/", log, maxsplit=1)
    path = Path(folder, "benchmarks", name).with_suffix(".tsv")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\t".join(figures) + "\n" + "\t".join(figures.values()) + "\n")
