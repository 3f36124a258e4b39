"""What a case returns, and the CSV files that it goes into."""

import math
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from benchmarks.timing import Seconds


@dataclass(frozen=True)
class Check:
    """A figure on which the two sides must agree, or their speed means nothing."""

    name: str
    ours: float
    theirs: float
    # They agree if they differ by at most this share of the larger one, or by at most this margin.
    tolerance: float = 0
    margin: float = 0

    @property
    def agrees(self) -> bool:
        is_finite = math.isfinite(self.ours) and math.isfinite(self.theirs)
        return is_finite and math.isclose(self.ours, self.theirs, rel_tol=self.tolerance, abs_tol=self.margin)


@dataclass(frozen=True)
class Result:
    case: str
    baseline: str  # What the baseline is, and its number format.
    work: str  # What each side did in its time.
    seconds: Seconds
    checks: list[Check]
    # If the baseline is an outside program that the user has not named, the option that names it. The baseline's time
    # then means nothing, and there is nothing to check.
    missing_option: str | None = None

    @property
    def failed(self) -> bool:
        """A comparison without a check fails too."""
        if self.missing_option:
            return False
        return not self.checks or not all(check.agrees for check in self.checks)

    def __str__(self) -> str:
        ours = f"{self.case} ({self.work}): {self.seconds.ours:.3g} s"
        if self.missing_option:
            return f"{ours}, neither compared nor checked without {self.missing_option}"
        return f"{ours} against {self.seconds.baseline:.3g} s"


def save(results: list[Result]) -> None:
    """Write the times and the checks."""
    times = []
    checks = []
    for result in results:
        ours = result.seconds.ours
        baseline = math.nan if result.missing_option else result.seconds.baseline
        times.append((result.case, result.baseline, ours, baseline, baseline / ours))
        checks += [(result.case, check.name, check.ours, check.theirs) for check in result.checks]
    write_table(pd.DataFrame(times, columns=["case", "baseline", "ours_s", "baseline_s", "ratio"]), "benchmarks")
    write_table(pd.DataFrame(checks, columns=["case", "check", "ours", "theirs"]), "benchmark-checks")


def write_table(table: pd.DataFrame, name: str) -> None:
    """Write `results/<name>.csv`, and print it."""
    path = Path("results", f"{name}.csv")
    path.parent.mkdir(exist_ok=True)
    table.to_csv(path, index=False, float_format="%.4g")
    print(f"\n{path}\n{table.to_string(index=False, na_rep='', float_format='{:.4g}'.format)}")
