"""Source files in other encodings, behind links and in damaged archives are read rightly, listed or refused."""

import io
import tarfile
import zipfile

import pandas as pd
import py7zr
import pytest
from typer.testing import CliRunner

from codevecs.cli import app
from codevecs.errors import InputError
from codevecs.io.archives import unpack_all
from codevecs.languages.corpora import documents
from codevecs.languages.extract import extract
from codevecs.languages.files import decode, source_files
from codevecs.languages.limits import Limits
from codevecs.planning.loading import load_study
from codevecs.results.hashes import content_hash
from codevecs.runtime.machine import Machine
from studies import plan_of

# In Shift JIS, the second byte of 表 is a backslash.
CODE = 'class Sign {\n  void show() { put("表"); put("no tokens"); }\n}\n'
TOKENS = "class sign void show put put\n"
FILES = {f"src/A{number}.java": f"class A{number} {{}}" for number in range(3)}


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32", "shift_jis", "gbk", "UTF8"])
def test_a_file_is_read_in_the_encoding_given(tmp_path, encoding):
    path = tmp_path / "Sign.java"
    path.write_bytes(CODE.replace("\n", "\r\n").encode(encoding))
    assert decode(path.read_bytes(), encoding) == CODE
    done = CliRunner().invoke(app, ["extract", str(path), f"--out={tmp_path}", "--jobs=1", f"--encoding={encoding}"])
    assert done.exit_code == 0
    assert (tmp_path / "tokens.txt").read_text() == TOKENS
    for language in ("java", "text"):
        (tmp_path / "Clean.java").write_text(CODE, encoding="utf-8")
        assert list(documents(language, [path], encoding=encoding)) == list(
            documents(language, [tmp_path / "Clean.java"])
        )


@pytest.mark.parametrize(
    ("saved", "read", "reason"), [("utf-16", "utf-8", "NUL bytes"), ("utf-8", "utf-16", "not utf-16")]
)
def test_a_file_in_another_encoding_is_skipped_and_listed(tmp_path, saved, read, reason):
    (tmp_path / "Other.java").write_bytes("class Other {}".encode(saved))
    with pytest.raises(InputError, match=f"holds no Java code.*Other.java: skipped: .*{reason}"):
        extract(tmp_path, tmp_path / "out", Limits(), encoding=read)
    with pytest.raises(InputError, match=f"Other.java is not {read} text"):
        list(documents("text", [tmp_path / "Other.java"], encoding=read))

    (tmp_path / "Sign.java").write_bytes(CODE.encode(read))
    summary = extract(tmp_path, tmp_path / "out", Limits(), encoding=read)
    assert (summary.files, summary.problems) == (2, 1)
    assert (tmp_path / "out" / "tokens.txt").read_text() == TOKENS
    skipped = []
    assert len(list(documents("java", [tmp_path], encoding=read, skipped=skipped))) == 1
    assert [problem.file for problem in skipped] == ["Other.java"]
    assert pd.read_csv(tmp_path / "out" / "problems.csv").to_numpy().tolist() == [list(skipped[0])]


def test_a_syntax_error_among_undecoded_bytes_points_to_the_encoding(tmp_path):
    (tmp_path / "Sign.java").write_bytes(CODE.encode("shift_jis"))
    extract(tmp_path, tmp_path, Limits())
    assert "check `encoding`" in (tmp_path / "problems.csv").read_text()


@pytest.mark.parametrize("encoding", ["utf-9", "base64", "locale", ""])
def test_an_unknown_encoding_is_refused(tmp_path, encoding):
    with pytest.raises(InputError, match="is not an encoding"):
        extract(tmp_path, tmp_path / "out", Limits(), encoding=encoding)
    with pytest.raises(InputError, match=r"config\.corpus\.encoding: .* is not an encoding"):
        load_study({"corpus": {"encoding": encoding}})
    with pytest.raises(InputError, match=r"corpora\.c\.encoding: .* is not an encoding"):
        load_study({"naming": {"corpora": {"c": {"encoding": encoding}}}})


def test_each_corpus_of_a_study_is_read_in_its_own_encoding(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for encoding in ("utf-16", "shift_jis"):
        (tmp_path / f"{encoding}.java").write_bytes(CODE.encode(encoding))
    named = {"language": "java", "projects": ["shift_jis.java"], "encoding": "shift_jis"}
    config = {"corpus": {"projects": ["utf-16.java"], "encoding": "utf-16"}, "corpora": {"mine": named}}
    plan = plan_of(config)
    for project in ("utf-16.java", "shift_jis.java"):
        plan.project(project).recipe.compute(tmp_path, Machine())
        assert (tmp_path / "project" / "tokens.txt").read_text() == TOKENS
    plan._whole_corpus("mine").recipe.compute(tmp_path, Machine())
    assert (tmp_path / "text.txt").read_text().count("put ( %string% ) ;") == 2


def test_linked_folders_are_read_once_and_circles_end(tmp_path):
    project, library = tmp_path / "project", tmp_path / "library"
    for path in (project / "own" / "A.java", library / "B.java", tmp_path / "Outside.java"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("class A {}")
    links = {"alias": "own", "lib": library, "lib2": library, "up": "..", "self": "self", "gone": "nowhere"}
    for name, target in links.items():
        (project / name).symlink_to(target)
    (library / "back").symlink_to(project)
    assert [file.name for file in source_files(project)] == ["lib/B.java", "own/A.java"]
    before = content_hash(project)
    (library / "B.java").write_text("class B {}")
    assert content_hash(project) != before


def pack(path, password=None):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in FILES.items():
                archive.writestr(name, text)
    elif path.suffix == ".7z":
        with py7zr.SevenZipFile(path, "w", password=password) as archive:
            for name, text in FILES.items():
                archive.writestr(text, name)
    else:
        with tarfile.open(path, "w:" + path.suffix[1:].removesuffix("tar")) as archive:
            for name, text in FILES.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(text)
                archive.addfile(entry, io.BytesIO(text.encode()))
    return path.read_bytes()


def is_refused(path, content):
    """Whatever is not refused has to give the files that were packed."""
    path.write_bytes(content)
    try:
        assert dict(source_files(path)) == FILES
    except InputError as error:
        assert path.name in str(error)
        return True
    return False


@pytest.mark.parametrize("suffix", ["tar", "tar.gz", "tar.bz2", "tar.xz", "zip", "7z"])
def test_an_archive_that_is_cut_short_is_refused(tmp_path, suffix):
    path = tmp_path / f"all.{suffix}"
    whole = pack(path)
    assert not is_refused(path, whole)
    # Each file of a plain tar is a header and a block, and only zeros follow them.
    sizes = range(0, 2 * len(FILES) * tarfile.BLOCKSIZE + 1, 128) if suffix == "tar" else range(len(whole))
    assert all(is_refused(path, whole[:size]) for size in sizes)


@pytest.mark.parametrize("suffix", ["tar.gz", "tar.bz2", "tar.xz", "7z"])
def test_an_archive_with_a_wrong_byte_is_refused_or_read_rightly(tmp_path, suffix):
    path = tmp_path / f"all.{suffix}"
    whole = pack(path)
    changed = [whole[:place] + bytes([byte ^ 0x55]) + whole[place + 1 :] for place, byte in enumerate(whole)]
    assert sum(is_refused(path, content) for content in changed) > 0.8 * len(whole)


def test_a_tar_with_a_broken_header_is_refused(tmp_path):
    whole = pack(tmp_path / "all.tar")
    assert is_refused(tmp_path / "all.tar", whole.replace(b"A1.java", b"B1.java"))


@pytest.mark.parametrize(
    ("suffix", "field", "value", "reason"),
    [("7z", None, None, "encrypted"), ("zip", 8, 1, "encrypted"), ("zip", 10, 9, "compression method")],
)
def test_an_archive_that_cannot_be_opened_is_refused_with_the_reason(tmp_path, suffix, field, value, reason):
    path = tmp_path / f"all.{suffix}"
    content = bytearray(pack(path, password="word"))
    if field:
        # Python cannot write such a zip, so the flags or the method of the index's first entry are set by hand.
        content[content.index(b"PK\x01\x02") + field] = value
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"all.{suffix} cannot be read: .*{reason}"):
        list(source_files(path))
    with pytest.raises(InputError, match=f"all.{suffix} cannot be unpacked: .*{reason}"):
        unpack_all(tmp_path)
