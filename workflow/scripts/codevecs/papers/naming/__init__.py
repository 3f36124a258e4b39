"""The tables, figures and report of the paper on method naming."""
