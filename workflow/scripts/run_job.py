"""Every rule's script. The rule's parameter `job` says what to do."""

import sys
from typing import TYPE_CHECKING

from codevecs.runtime.launch import launch

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

# Extraction's worker processes may import this file again.
if __name__ == "__main__":
    try:
        launch(snakemake.params.job, snakemake.log[0], snakemake.threads, bool(snakemake.resources.get("gpu_slots")))
    except KeyboardInterrupt:
        # Ctrl-C reaches every job, and each would print a traceback.
        sys.exit(1)
