"""A table that is written reads back equal, and a damaged one is read rightly or refused."""

import json
import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from codevecs.errors import InputError
from codevecs.io.tables import read_table
from examples import CLEAN, save_table, write

COLUMNS = ["code", "label"]
# These formats have a checksum, so no damage can pass for another table.
CHECKED = ["t.csv.gz", "t.tsv.bz2", "t.jsonl.xz", "t.json.gz", "t.csv.zip", "t.xlsx"]
NAMES = ["t.csv", "t.tsv", "t.jsonl", "t.json", "t.parquet", *CHECKED]

pieces = st.sampled_from([*"\"',;\t|\n\\ {}[]=é倉😀\u2028", "NA", "None", "1.0", "007", "true", "code"])
# CSV cells are stripped and blank rows are skipped, so a cell starts and ends with something visible.
cells = st.lists(pieces, max_size=6).map(lambda parts: f"<{''.join(parts)}>") | st.sampled_from(["NA", "1.0", "007"])
tables = st.lists(st.tuples(cells, cells), min_size=1, max_size=4).map(lambda rows: pd.DataFrame(rows, columns=COLUMNS))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


@pytest.mark.parametrize("name", NAMES)
@given(table=tables)
def test_a_written_table_reads_back_equal(folder, name, table):
    assert read_table(save_table(table, folder / name), COLUMNS).to_numpy().tolist() == table.to_numpy().tolist()


@pytest.mark.parametrize("name", NAMES)
@given(share=st.floats(0, 1, exclude_max=True), patch=st.binary(min_size=1, max_size=3), cut=st.booleans())
def test_a_damaged_table_is_read_rightly_or_refused(folder, name, share, patch, cut):
    expected = CLEAN[COLUMNS].astype(str).to_numpy().tolist()
    path = save_table(CLEAN[COLUMNS], folder / name)
    whole = path.read_bytes()
    place = int(share * len(whole))
    path.write_bytes(whole[:place] if cut else whole[:place] + patch + whole[place + len(patch) :])
    try:
        found = read_table(path, COLUMNS, optional=[]).to_numpy().tolist()
    except InputError as error:
        assert name in str(error)
        return
    if name in CHECKED:
        assert found == expected
    elif cut:
        # Text that is cut between two rows, or within the last cell, is a whole table of fewer rows.
        assert found[:-1] == expected[: len(found)][:-1]
    elif name != "t.parquet":
        # Other characters make another table, but only in the rows that were touched.
        assert sum(row not in found for row in expected) <= 2


def test_values_of_any_type_become_the_same_text(tmp_path):
    table = pd.DataFrame({"code": ["\ufefff();\r\ng(é);".encode()], "label": [3.0], "id": [2**60], "extra": [{"a": 1}]})
    found = read_table(save_table(table, tmp_path / "t.parquet"), COLUMNS, optional=["id"])
    assert found.to_numpy().tolist() == [["f();\ng(é);", "3", str(2**60)]]


def test_half_a_surrogate_pair_is_replaced(tmp_path):
    write(tmp_path, {"t.jsonl": json.dumps({"code": "f('\ud800');", "label": 1})})
    assert read_table(tmp_path / "t.jsonl", COLUMNS)["code"].tolist() == ["f('?');"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_a_table_in_a_named_encoding(tmp_path, encoding):
    write(tmp_path, {"t.csv": "code,label\né,1\n".encode(encoding)})
    assert read_table(tmp_path / "t.csv", COLUMNS, encoding=encoding).to_numpy().tolist() == [["é", "1"]]


def test_a_workbook_with_notes_a_title_and_escapes(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        pd.DataFrame({"About": ["Our data"]}).to_excel(book, sheet_name="Notes")
        rows = pd.DataFrame({"Code": ["f();_x000D_\ng();", None, "h();"], "Label": [1, None, "NA"]})
        rows.to_excel(book, sheet_name="Data", startrow=2, startcol=1, index=False)
    found = read_table(tmp_path / "t.xlsx", COLUMNS, optional=[])
    assert list(found.itertuples(name=None)) == [(4, "f();\ng();", "1"), (6, "h();", "NA")]


def test_two_sheets_or_two_members_are_refused(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book, zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        for name in ("train", "test"):
            CLEAN.to_excel(book, sheet_name=name)
            archive.writestr(f"{name}.csv", CLEAN.to_csv())
    with pytest.raises(InputError, match="in the sheets 'train', 'test'"):
        read_table(tmp_path / "t.xlsx", COLUMNS)
    with pytest.raises(InputError, match="Unpack it"):
        read_table(tmp_path / "t.zip", COLUMNS)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.json", '[{"code": "a", "label": 1}, 2]', "row 2: each row must be a JSON object"),
        ("t.json", '[{"code": "a",\n "label": 1}', "not one whole JSON array.*line 2"),
        ("t.json", '{"code": {"0": "a"}, "label": {"0": 1}}', "line 1: `code` is {'0': 'a'}: it should be text"),
        ("t.jsonl", '{"code": "a", "label": [0, 1]}', "`label` is .0, 1.: it should be text"),
        pytest.param("t.json", "[" * 100_000, "not one whole JSON array", id="deep"),
        ("t.xls", "", r"a \.xls file is not read"),
        ("t.xlsx", pd.DataFrame({"code": ["x" * 32_767], "label": [1]}), "row 2: `code` was cut at Excel's limit"),
    ],
)
def test_what_is_no_table_is_named(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read_table(write(tmp_path, {name: content}) / name, COLUMNS)
