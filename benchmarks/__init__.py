"""`make bench`: each stage beside its baseline, on real data. docs/performance.md has the figures."""
