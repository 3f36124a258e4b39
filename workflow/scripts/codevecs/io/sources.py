"""An entry of the config's `sources`, which says where some files come from."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from codevecs.config.settings import Settings

# Each pair is a setting, and another that it cannot do without.
_NEEDS = (("git", "commit"), ("commit", "git"), ("paths", "git"), ("sha256", "url"), ("sha1", "url"))


class SourceConfig(Settings):
    """Files that a study reads. Give exactly one of `git`, `url`, `path` and `generated`."""

    # Git would take an address that starts with a dash for one of its options.
    git: Annotated[str, Field(pattern="^[^-]")] | None = None
    """The address of a git repository."""
    commit: Annotated[str, Field(pattern="^[0-9a-f]{40}$")] | None = None
    """With `git`, the full hash of the commit to download."""
    paths: Annotated[list[str], Field(min_length=1)] | None = None
    """With `git`, sparse-checkout patterns for the files to download. All files if left out."""
    url: Annotated[str, Field(pattern="^https?://")] | None = None
    """The address of one file."""
    sha256: Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$")] | None = None
    """With `url`, the SHA-256 checksum that the file must have."""
    sha1: Annotated[str, Field(pattern="^[0-9a-fA-F]{40}$")] | None = None
    """With `url`, the SHA-1 checksum that the file must have."""
    unpack: bool = False
    """Replace each zip, tar or 7z archive of the download by its files."""
    path: str | None = None
    """A folder or file on this machine."""
    generated: int | None = None
    """The seed of the sample's generator."""

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        self.require_one_of("git", "url", "path", "generated")
        for name, needed in _NEEDS:
            if getattr(self, name) is not None and getattr(self, needed) is None:
                raise ValueError(f"`{name}` needs `{needed}` as well.")
        return self
