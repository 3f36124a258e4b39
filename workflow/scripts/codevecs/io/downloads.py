"""Download a source or a model, check it, and unpack it."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlparse

import pooch
from tqdm.utils import CallbackIOWrapper

from codevecs.errors import InputError
from codevecs.io.archives import unpack_all
from codevecs.io.models import REVISION
from codevecs.io.sources import SourceConfig
from codevecs.runtime.progress import progress, set_total

PAUSES = (2.0, 10.0)  # The seconds to wait before each further attempt.
_TIMEOUT = 120  # An attempt fails after this many seconds of silence.
_FIRST_TIMEOUT = 10  # Or after this many, if the server has not answered at all.
_MEBIBYTE = 2**20
_MODEL_FILES = ("*.json", "*.txt", "*.model")  # A model's configuration and its tokeniser.
_WEIGHT_FILES = ("model*.safetensors", "pytorch_model*.bin")  # In order of preference.

# What identifies a download in its record: its `commit`, or its `sha256` and `sha1`.
Facts = dict[str, str]


def download(name: str, source: SourceConfig, out: Path) -> Facts:
    """Download a `git` or `url` source into the folder `out`, replacing whatever is there."""
    fetch = _fetch_commit if source.git else _fetch_file
    try:
        facts = _with_retries(lambda: fetch(source, out), out)
    except OSError as error:
        copy = "your own copy, unpacked" if source.unpack else "your own copy"
        raise InputError(
            f"The source {name} could not be downloaded from {source.git or source.url}: {error}\n"
            f"To use {copy}, set `sources: {{{name}: {{path: FOLDER}}}}`; to go without, `skip` what needs it."
        ) from error
    if source.unpack:
        unpack_all(out)
    return facts


def download_model(model_id: str, out: Path, revision: str | None = None) -> Facts:
    """Download a Hugging Face model, at `revision` if one is given, into `out`, replacing whatever is there."""
    try:
        return _with_retries(lambda: _fetch_model(model_id, revision, out), out)
    except OSError as error:
        raise InputError(
            f"The model {model_id} could not be downloaded: {error}\n"
            "To use your own copy, set `model` to its folder; to go without, `skip` what needs it."
        ) from error


def _with_retries(fetch: Callable[[], Facts], out: Path) -> Facts:
    """Call `fetch` until it raises no OSError, or the attempts run out. Each starts from an empty folder."""

    def attempt() -> Facts:
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir(parents=True)
        return fetch()

    for pause in PAUSES:
        try:
            return attempt()
        except OSError as error:
            print(f"{error}\nTrying again in {pause:g} s.", flush=True)
            time.sleep(pause)
    return attempt()


def _fetch_commit(source: SourceConfig, out: Path) -> Facts:
    """Fetch only the wanted files of one commit. Git checks them against the commit's hash."""
    assert source.git and source.commit
    _git(out, "init")
    _git(out, "remote", "add", "origin", source.git)
    _git(out, "sparse-checkout", "set", "--no-cone", "--", *(source.paths or ["/*"]))
    _git(out, "fetch", "--depth", "1", "--filter=blob:none", "origin", source.commit)
    # A link could lead a reader out of the download, so it arrives as a plain file.
    _git(out, "-c", "core.autocrlf=false", "-c", "core.symlinks=false", "checkout", "FETCH_HEAD")
    shutil.rmtree(out / ".git")
    return {"commit": source.commit}


def _git(folder: Path, *arguments: str) -> None:
    """Run git so that it never waits for a password, and gives up on a transfer that has stalled."""
    timeout = {"GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": str(_TIMEOUT)}
    environment = timeout | os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    done = subprocess.run(["git", *arguments], cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode != 0:
        raise OSError(done.stderr.strip())


def _fetch_file(source: SourceConfig, out: Path) -> Facts:
    """Fetch one file, under the name that it has in its URL, and compare it with the checksums that are given."""
    assert source.url
    path = out / PurePosixPath(urlparse(source.url).path).name
    _save_url(source.url, path)
    checksums = {}
    for algorithm, expected in {"sha256": source.sha256, "sha1": source.sha1}.items():
        actual = pooch.file_hash(str(path), algorithm)
        if expected is not None and expected.lower() != actual:
            raise OSError(f"its {algorithm} is {actual}, and should be {expected}.")
        checksums[algorithm] = actual
    return checksums


def _save_url(url: str, path: Path) -> None:
    with path.open("wb") as file, progress(None, "MiB") as bar:

        def on_response(response: Any, **_: object) -> None:
            set_total(bar, int(response.headers.get("Content-Length", 0)) // _MEBIBYTE or None)
            # A file that is shorter than the server announced must raise an error.
            response.raw.enforce_content_length = True
            # Some servers label a .tar.gz as gzip-encoded. Decoding it would change the file and its checksums.
            response.raw.headers.discard("Content-Encoding")

        def on_write(_: int) -> None:
            bar.update(file.tell() // _MEBIBYTE - bar.n)

        downloader = pooch.HTTPDownloader(
            chunk_size=_MEBIBYTE,
            timeout=(_FIRST_TIMEOUT, _TIMEOUT),
            headers={"Accept-Encoding": "identity"},
            hooks={"response": on_response},
        )
        downloader(url, CallbackIOWrapper(on_write, file, "write"), pooch=None)


def _fetch_model(model_id: str, revision: str | None, out: Path) -> Facts:
    """Fetch a model's configuration, its tokeniser and one form of its weights, but none of its code."""
    from huggingface_hub import model_info, snapshot_download

    # `snapshot_download` would wait for a silent hub without end. Without the hub, a copy in its local cache will do.
    hub_error = None
    try:
        model_info(model_id, revision=revision, timeout=_FIRST_TIMEOUT)
    except Exception as error:  # The hub's client raises errors of several unrelated kinds.
        hub_error = error
    for weights in _WEIGHT_FILES:
        # A sentence-transformers model keeps its further layers in folders such as `2_Dense`.
        patterns = [*_MODEL_FILES, weights, *(f"[0-9]_*/{layer}" for layer in _WEIGHT_FILES)]
        try:
            found = snapshot_download(
                model_id, revision=revision, allow_patterns=patterns, local_files_only=bool(hub_error)
            )
        except Exception as error:
            raise OSError(hub_error or error) from error
        snapshot = Path(found)
        if any(snapshot.glob(weights)):
            break
    if hub_error and not any(snapshot.glob(weights)):
        raise OSError(hub_error)
    shutil.copytree(snapshot, out, dirs_exist_ok=True)
    # The hub's cache names each snapshot's folder after its commit.
    (out / REVISION).write_text(snapshot.name)
    return {"commit": snapshot.name}
