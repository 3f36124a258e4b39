"""What each kind of job computes. These modules are part of their results' keys, so they hold nothing else."""
