"""Which libraries a job ran with."""

import platform
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version

# Each library's module, and the distribution that installs it.
_LIBRARIES = {
    **{name: name for name in ("numpy", "scipy", "pandas", "torch", "gensim", "numba", "transformers", "sacrebleu")},
    "sklearn": "scikit-learn",
}


@cache
def versions() -> dict[str, str]:
    """The versions of Python and of the numerical libraries that are installed.

    What a job has imported would not do, because a fork also has whatever the jobs before it needed.
    """
    found = {"python": platform.python_version()}
    for name, distribution in _LIBRARIES.items():
        with suppress(PackageNotFoundError):
            found[name] = version(distribution)
    return found
