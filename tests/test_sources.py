"""Downloads, from a repository and a server that the tests set up, and the unpacking of archives."""

import gzip
import hashlib
import io
import logging
import subprocess
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import huggingface_hub
import py7zr
import pytest

from codevecs.config.settings import parse
from codevecs.errors import InputError
from codevecs.io import downloads
from codevecs.io.archives import unpack_all
from codevecs.io.downloads import download, download_model
from codevecs.io.models import REVISION
from codevecs.io.sources import SourceConfig
from codevecs.languages.files import source_files
from codevecs.runtime.progress import ECHO, LOGGER

BODY = b"public class A {}" * 100


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(downloads, "PAUSES", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def serve():
    """Gives the URL of a server that answers each request with the next (status, body).

    It announces the size of BODY, unless `headers` say otherwise.
    """
    answers = []
    sent_headers = {"Content-Length": len(BODY)}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = answers.pop(0)
            self.send_response(status)
            for name, value in sent_headers.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def url_for(*given, headers=()):
        answers.extend(given)
        sent_headers.update(headers)
        return f"http://127.0.0.1:{server.server_port}/data/A.java?x=1"

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield url_for
        server.shutdown()


def test_a_download_is_tried_again_and_its_checksum_recorded(serve, tmp_path):
    found = download("demo", SourceConfig(url=serve((503, b""), (200, BODY[:50]), (200, BODY))), tmp_path)
    assert (tmp_path / "A.java").read_bytes() == BODY
    assert found == {"sha256": hashlib.sha256(BODY).hexdigest(), "sha1": hashlib.sha1(BODY).hexdigest()}


def test_a_download_that_is_always_cut_short_is_refused(serve, tmp_path):
    url = serve(*[(200, BODY[:50])] * 3)
    with pytest.raises(InputError, match=r"(?s)source demo could not be downloaded .* own copy, unpacked"):
        download("demo", SourceConfig(url=url, unpack=True), tmp_path)


def test_a_file_that_is_labelled_as_gzip_encoded_arrives_as_it_was_sent(serve, tmp_path):
    packed = gzip.compress(BODY)
    url = serve((200, packed), headers={"Content-Length": len(packed), "Content-Encoding": "gzip"})
    download("demo", SourceConfig(url=url), tmp_path)
    assert (tmp_path / "A.java").read_bytes() == packed


def test_a_download_shows_its_progress(serve, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv(ECHO, "1e-9")
    body = bytes(4 * 2**20)
    with caplog.at_level(logging.INFO, LOGGER.name):
        download("demo", SourceConfig(url=serve((200, body), headers={"Content-Length": len(body)})), tmp_path)
    assert "50% (2 of 4 MiB)" in caplog.text


@pytest.mark.parametrize("kind", ["sha1", "sha256"])
def test_a_wrong_checksum_names_the_source_and_the_ways_round_it(serve, tmp_path, kind):
    checksum = {kind: hashlib.new(kind, BODY).hexdigest().upper()}
    download("demo", SourceConfig(url=serve((200, BODY)), **checksum), tmp_path)
    with pytest.raises(InputError, match=rf"(?s)source demo .* its {kind} is .*demo: {{path: FOLDER}}.*`skip`"):
        download("demo", SourceConfig(url=serve(*[(200, BODY.upper())] * 3), **checksum), tmp_path)


def test_a_git_source_gives_the_pinned_commits_wanted_files(tmp_path):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=tmp_path, text=True).strip()

    git("init")
    for version in ("old", "new"):
        for name in ("A.java", "notes.txt"):
            (tmp_path / name).write_text(version)
        archive(tmp_path / "more.7z", "B.java")
        git("add", ".")
        git("commit", "-m", version)
    source = {
        "git": tmp_path.as_uri(),
        "commit": git("rev-parse", "HEAD~"),
        "paths": ["*.java", "*.7z"],
        "unpack": True,
    }
    assert download("demo", SourceConfig(**source), tmp_path / "out") == {"commit": source["commit"]}
    assert {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()} == {"A.java": b"old", "B.java": BODY}
    with pytest.raises(InputError, match="The source demo could not be downloaded"):
        download("demo", SourceConfig(**source | {"commit": "1" * 40}), tmp_path / "other")


def test_a_model_comes_with_its_commit_and_one_form_of_its_weights(tmp_path, monkeypatch):
    hub = tmp_path / "hub"
    snapshot = tmp_path / "abc123"
    hub.mkdir()
    snapshot.mkdir()
    for name in ("config.json", "pytorch_model.bin", "tf_model.h5", "modeling.py"):
        (hub / name).touch()

    def snapshot_download(model_id, revision, allow_patterns, local_files_only):
        if model_id != "lab/model":
            raise LookupError("no such model")
        for pattern in allow_patterns:
            for path in hub.glob(pattern):
                (snapshot / path.name).touch()
        return str(snapshot)

    monkeypatch.setattr(huggingface_hub, "model_info", lambda *arguments, **options: None)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    out = tmp_path / "out"
    assert download_model("lab/model", out) == {"commit": "abc123"}
    assert {path.name for path in out.iterdir()} == {"config.json", "pytorch_model.bin", REVISION}
    assert (out / REVISION).read_text() == "abc123"
    with pytest.raises(InputError, match=r"(?s)lab/other .* no such model.*set `model` to its folder"):
        download_model("lab/other", out)


def test_without_the_hub_a_cached_model_will_do_if_it_has_its_weights(tmp_path, monkeypatch):
    def model_info(model_id, revision, timeout):
        raise TimeoutError(f"no answer in {timeout} s")

    def snapshot_download(model_id, revision, allow_patterns, local_files_only):
        assert local_files_only
        return str(cached)

    cached = tmp_path / "abc123"
    cached.mkdir()
    monkeypatch.setattr(downloads, "PAUSES", ())
    monkeypatch.setattr(huggingface_hub, "model_info", model_info)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    with pytest.raises(InputError, match="no answer in 10 s"):
        download_model("lab/model", tmp_path / "out")
    (cached / "model.safetensors").touch()
    assert download_model("lab/model", tmp_path / "out") == {"commit": "abc123"}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({}, "give exactly one of git, url, path, generated"),
        ({"path": "here", "generated": 0}, "give exactly one of"),
        ({"git": "repository"}, "`git` needs `commit`"),
        ({"path": "here", "commit": "1" * 40}, "`commit` needs `git`"),
        ({"path": "here", "paths": ["*.java"]}, "`paths` needs `git`"),
        ({"path": "here", "sha1": "1" * 40}, "`sha1` needs `url`"),
        ({"git": "repository", "commit": "main"}, "commit: 'main' should match"),
        ({"git": "--option", "commit": "1" * 40}, "git: '--option' should match"),
        ({"url": "data.zip"}, "url: 'data.zip' should match"),
    ],
)
def test_a_faulty_source_is_refused(entry, message):
    with pytest.raises(InputError, match=message):
        parse(SourceConfig, entry, "config.sources.demo")


def archive(path, name):
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as file:
            file.writestr(name, BODY)
    elif path.suffix == ".7z":
        with py7zr.SevenZipFile(path, "w") as file:
            file.writestr(BODY, name)
    else:
        with tarfile.open(path, "w:" + path.suffix[1:]) as file:
            member, link = tarfile.TarInfo(name), tarfile.TarInfo("link")
            member.size, link.type, link.linkname = len(BODY), tarfile.SYMTYPE, ".."
            file.addfile(link)
            file.addfile(member, io.BytesIO(BODY))
    return path


@pytest.mark.parametrize("suffix", ["zip", "7z", "tar.gz", "tar.bz2"])
def test_an_archive_becomes_its_plain_files_or_is_refused(tmp_path, suffix):
    whole = archive(tmp_path / f"data.{suffix}", "src/A.java").read_bytes()
    unpack_all(tmp_path)
    assert [path.relative_to(tmp_path).as_posix() for path in sorted(tmp_path.rglob("*"))] == ["src", "src/A.java"]
    assert (tmp_path / "src/A.java").read_bytes() == BODY
    (tmp_path / f"data.{suffix}").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(InputError, match=f"data.{suffix} cannot be unpacked"):
        unpack_all(tmp_path)


@pytest.mark.parametrize("suffix", ["zip", "tar.gz"])
@pytest.mark.parametrize("name", ["../A.java", "src/../../A.java", "{}/A.java"])
def test_a_member_outside_the_folder_is_refused(tmp_path, suffix, name):
    archive(tmp_path / "inner" / f"data.{suffix}", name.format(tmp_path))
    with pytest.raises(InputError, match="outside its folder"):
        unpack_all(tmp_path / "inner")
    assert not list(tmp_path.rglob("A.java"))


def test_a_tar_is_read_in_its_own_order_and_other_archives_by_name(tmp_path):
    names = ["b.java", "notes.txt", "._a.java", "a.java"]
    with (
        tarfile.open(tmp_path / "all.tar", "w") as tar,
        zipfile.ZipFile(tmp_path / "all.zip", "w") as zipped,
        py7zr.SevenZipFile(tmp_path / "all.7z", "w") as seven_zipped,
    ):
        for name in names:
            (tmp_path / name).write_text(f"in {name}")
            tar.add(tmp_path / name, name)
            zipped.write(tmp_path / name, name)
            seven_zipped.write(tmp_path / name, name)
    by_name = [("a.java", "in a.java"), ("b.java", "in b.java")]
    assert list(source_files(tmp_path / "all.tar")) == by_name[::-1]
    for source in ("all.zip", "all.7z", "."):
        assert list(source_files(tmp_path / source)) == by_name
    with pytest.raises(InputError, match=r"notes\.txt is not a folder, a \.java file"):
        list(source_files(tmp_path / "notes.txt"))
