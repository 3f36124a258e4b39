"""Each paper's tables, figures and report, in a folder of its own."""
