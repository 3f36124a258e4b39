"""Where the workflow's own files are, in a checkout and in an installed package."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# The folder that holds workflow/, config/ and profiles/. A wheel carries them inside the package.
HOME = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[2]
