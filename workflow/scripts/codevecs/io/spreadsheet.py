"""Keep users' text as text in the CSV files that they open."""

_FORMULA_STARTS = ("=", "+", "-", "@")


def as_text(cell: str) -> str:
    """Put an apostrophe before text that starts like a formula, so that a spreadsheet does not run it."""
    return f"'{cell}" if _needs_apostrophe(cell) else cell


def from_text(cell: str) -> str:
    """Undo `as_text`."""
    return cell.removeprefix("'") if _needs_apostrophe(cell) else cell


def _needs_apostrophe(cell: str) -> bool:
    """Text such as `'='` gets one too, or it could not be told from text that was given one."""
    return cell.lstrip("'").startswith(_FORMULA_STARTS)
