"""Scores, intervals, tables and figures from a study's stored results. Nothing here is particular to one paper."""
