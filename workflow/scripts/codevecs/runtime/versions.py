"""Which libraries a job ran with."""

import platform
import sys

_LIBRARIES = ("numpy", "scipy", "pandas", "torch", "sklearn", "gensim", "numba", "transformers", "sacrebleu")


def versions() -> dict[str, str]:
    """The versions of Python and of the numerical libraries that this process has imported."""
    used = {name: str(sys.modules[name].__version__) for name in _LIBRARIES if name in sys.modules}
    return {"python": platform.python_version(), **used}
