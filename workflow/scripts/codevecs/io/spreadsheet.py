"""Keep users' text as text in the CSV files that they open."""


def as_text(cell: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if cell.startswith(tuple("=+-@")) else cell
