"""Download a source, check it, and unpack it."""

import hashlib
import http.client
import os
import shutil
import subprocess
import time
import urllib.parse
import urllib.request
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from codevecs.errors import InputError
from codevecs.io.archives import unpack_all
from codevecs.runtime.progress import progress
from codevecs.results.records import REVISION

Source = Mapping[str, Any]
PAUSES = (2.0, 10.0)  # seconds before each further attempt
_TIMEOUT = 120  # seconds of silence
_FAULTS = (OSError, http.client.HTTPException, subprocess.CalledProcessError)


def download(name: str, source: Source, out: Path) -> dict[str, str]:
    """Gives the commit or the checksums of what arrived."""
    kind = next(kind for kind in _GETTERS if kind in source)
    for pause in (*PAUSES, None):
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir(parents=True)
        try:
            found = _GETTERS[kind](source, out)
            break
        except _FAULTS as error:
            reason = error.stderr.strip() if isinstance(error, subprocess.CalledProcessError) else error
            if pause is None:
                own = "`model` to its folder" if kind == "model" else f"`sources: {{{name}: {{path: FOLDER}}}}`"
                raise InputError(
                    f"The source {name} could not be downloaded from {source[kind]}: {reason}\n"
                    f"To use your own copy{', unpacked' * source.get('unpack', False)}, set {own}; "
                    "to go without, `skip` what needs it."
                ) from error
            print(f"{reason}\nTrying again in {pause:g} s.", flush=True)
            time.sleep(pause)
    if source.get("unpack"):
        unpack_all(out)
    return found


def _checkout(source: Source, out: Path) -> dict[str, str]:
    """Only the wanted files of one commit. The commit is the checksum."""
    stalled = {"GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": str(_TIMEOUT)}
    for command in (
        ["init"],
        ["remote", "add", "origin", source["git"]],
        ["sparse-checkout", "set", "--no-cone", "--", *source.get("paths", ["/*"])],
        ["fetch", "--depth", "1", "--filter=blob:none", "origin", source["commit"]],
        # A link could lead a reader out of the download, so it arrives as a plain file.
        ["-c", "core.autocrlf=false", "-c", "core.symlinks=false", "checkout", "FETCH_HEAD"],
    ):
        environment = stalled | os.environ | {"GIT_TERMINAL_PROMPT": "0"}
        subprocess.run(["git", *command], cwd=out, env=environment, check=True, capture_output=True, text=True)
    shutil.rmtree(out / ".git")
    return {"commit": source["commit"]}


def _file(source: Source, out: Path) -> dict[str, str]:
    path = out / PurePosixPath(urllib.parse.urlparse(source["url"]).path).name
    hashes = {kind: hashlib.new(kind) for kind in ("sha256", "sha1")}
    with urllib.request.urlopen(source["url"], timeout=_TIMEOUT) as response, path.open("wb") as file:
        size = int(response.headers.get("Content-Length", 0))
        with progress(size >> 20 or None, "MiB") as bar:
            while block := response.read(2**20):
                file.write(block)
                for one in hashes.values():
                    one.update(block)
                bar.update()
        if file.tell() < size:
            raise OSError(f"it ended after {file.tell()} of {size} bytes.")
    found = {kind: one.hexdigest() for kind, one in hashes.items()}
    for kind, value in found.items():
        if source.get(kind, value).lower() != value:
            raise OSError(f"its {kind} is {value}, and should be {source[kind]}.")
    return found


def _model(source: Source, out: Path) -> dict[str, str]:
    """Its configuration, its tokeniser and one form of its weights. None of its code."""
    from huggingface_hub import snapshot_download

    for weights in ("model*.safetensors", "pytorch_model*.bin"):
        try:
            folder = Path(snapshot_download(source["model"], allow_patterns=["*.json", "*.txt", "*.model", weights]))
        except Exception as error:  # the hub's client has several unrelated kinds
            raise OSError(error) from error
        if any(folder.glob(weights)):
            break
    shutil.copytree(folder, out, dirs_exist_ok=True)
    (out / REVISION).write_text(folder.name)
    return {"commit": folder.name}


_GETTERS = {"git": _checkout, "url": _file, "model": _model}
