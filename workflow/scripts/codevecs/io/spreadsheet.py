"""Keep users' text as text in the CSV files that they open."""

_FORMULA_STARTS = ("=", "+", "-", "@")


def as_text(cell: str) -> str:
    """Put an apostrophe before text that starts like a formula, so that a spreadsheet does not run it."""
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell
