"""Downloads, from a repository and a server that the tests set up, and the unpacking of archives."""

import hashlib
import io
import subprocess
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import py7zr
import pytest

from codevecs.errors import InputError
from codevecs.study import sources
from codevecs.io.archives import unpack_all
from codevecs.io.downloads import download

BODY = b"public class A {}" * 100


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(sources, "PAUSES", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def serve():
    """Gives a source whose server answers each request with the next (status, body)."""
    answers = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = answers.pop(0)
            self.send_response(status)
            self.send_header("Content-Length", str(len(BODY)))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield lambda *given: answers.extend(given) or {"url": f"http://127.0.0.1:{server.server_port}/data/A.java?x=1"}
        server.shutdown()


def test_a_download_is_tried_again_and_its_checksum_recorded(serve, tmp_path):
    found = download("demo", serve((503, b""), (200, BODY[:50]), (200, BODY)), tmp_path)
    assert (tmp_path / "A.java").read_bytes() == BODY
    assert found["sha256"] == hashlib.sha256(BODY).hexdigest()


@pytest.mark.parametrize("kind", ["sha1", "sha256"])
def test_a_wrong_checksum_names_the_source_and_the_ways_round_it(serve, tmp_path, kind):
    checksum = {kind: hashlib.new(kind, BODY).hexdigest().upper()}
    download("demo", serve((200, BODY)) | checksum, tmp_path)
    with pytest.raises(InputError, match=rf"(?s)source demo .* its {kind} is .*demo: {{path: FOLDER}}.*`skip`"):
        download("demo", serve(*[(200, BODY.upper())] * 3) | checksum, tmp_path)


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
    download("demo", source, tmp_path / "out")
    assert {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()} == {"A.java": b"old", "B.java": BODY}
    with pytest.raises(InputError, match="The source demo could not be downloaded"):
        download("demo", source | {"commit": "1" * 40}, tmp_path / "other")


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
def test_an_archive_becomes_its_plain_files_or_is_called_damaged(tmp_path, suffix):
    whole = archive(tmp_path / f"data.{suffix}", "src/A.java").read_bytes()
    unpack_all(tmp_path)
    assert [path.relative_to(tmp_path).as_posix() for path in sorted(tmp_path.rglob("*"))] == ["src", "src/A.java"]
    assert (tmp_path / "src/A.java").read_bytes() == BODY
    (tmp_path / f"data.{suffix}").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(InputError, match=f"data.{suffix} is damaged"):
        unpack_all(tmp_path)


@pytest.mark.parametrize("suffix", ["zip", "tar.gz"])
@pytest.mark.parametrize("name", ["../A.java", "src/../../A.java", "{}/A.java"])
def test_a_member_outside_the_folder_is_refused(tmp_path, suffix, name):
    archive(tmp_path / "inner" / f"data.{suffix}", name.format(tmp_path))
    with pytest.raises(InputError, match="outside its folder"):
        unpack_all(tmp_path / "inner")
    assert not list(tmp_path.rglob("A.java"))
