"""Download a pinned source."""

import os
import shutil
import subprocess
import urllib.parse
import urllib.request
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from codevecs.errors import InputError


def download(name: str, source: Mapping[str, Any], out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    try:
        if "git" in source:
            _checkout(source, out)
        else:
            urllib.request.urlretrieve(
                source["url"], out / PurePosixPath(urllib.parse.urlparse(source["url"]).path).name
            )
    except (OSError, subprocess.CalledProcessError) as error:
        reason = error.stderr.strip() if isinstance(error, subprocess.CalledProcessError) else error
        raise InputError(
            f"The source {name} could not be downloaded from {source.get('git') or source['url']}: {reason}\n"
            f"To use your own copy, set `sources: {{{name}: {{path: FOLDER}}}}`; to go without, `skip` what needs it."
        ) from error


def _checkout(source: Mapping[str, Any], out: Path) -> None:
    """Only the wanted files of one commit. The commit is the checksum."""
    for command in (
        ["init"],
        ["remote", "add", "origin", source["git"]],
        ["sparse-checkout", "set", "--no-cone", "--", *source.get("paths", ["/*"])],
        ["fetch", "--depth", "1", "--filter=blob:none", "origin", source["commit"]],
        ["-c", "core.autocrlf=false", "checkout", "FETCH_HEAD"],
    ):
        environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
        subprocess.run(["git", *command], cwd=out, env=environment, check=True, capture_output=True, text=True)
    shutil.rmtree(out / ".git")
