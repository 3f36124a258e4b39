"""Inputs that could give a wrong score in silence: labels, clone pairs, languages and metrics."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from codevecs.api import score_cell
from codevecs.datasets.reader import READERS, read_dataset
from codevecs.errors import InputError
from codevecs.languages.tree import parse
from codevecs.metrics.metric import METRICS
from codevecs.recipes.dataset import LEFT_OUT, ReadDataset
from codevecs.results.recipe import Configured
from codevecs.runtime.machine import Machine
from examples import CLEAN, as_table, read, same_examples, save_table, write


def labels_read(tmp_path, labels, task, **options):
    table = pd.DataFrame({"code": CLEAN["code"][: len(labels)], "label": labels})
    return read(save_table(table, tmp_path / "t.csv"), task, **options).examples["label"].tolist()


@pytest.mark.parametrize(
    ("labels", "task", "positive", "expected"),
    [
        (["1", "1.0", "0", "0.0"], "defects", 1, [1, 1, 0, 0]),
        (["1", "1.0", "2", "0.0"], "defects", "1.00", [1, 1, 0, 0]),
        (["1", "1.0", "1.10", "1.1"], "classification", None, ["1", "1", "1.10", "1.1"]),
        (["yes", "Yes", "no"], "logging", True, [1, 1, 0]),
        (["Zo\u00eb", "Zoe\u0308"], "authorship", None, ["Zo\u00eb", "Zo\u00eb"]),
        (["blob", "none"], "defects", "Blob", [1, 0]),
    ],
)
def test_spellings_of_one_label(tmp_path, labels, task, positive, expected):
    assert labels_read(tmp_path, labels, task, positive=positive) == expected


@pytest.mark.parametrize("missing", ["NA", "nan", "NULL", "#N/A", "#DIV/0!", "?", " "])
@pytest.mark.parametrize(
    ("labels", "task", "positive"),
    [(["1", "0"], "defects", 1), (["buggy", "clean"], "defects", "buggy"), (["1", "2"], "classification", None)],
)
def test_a_missing_label_is_refused(tmp_path, labels, task, positive, missing):
    with pytest.raises(InputError, match=r"line 8: `label` is .* Fill it in"):
        labels_read(tmp_path, [*labels, missing], task, positive=positive)


def test_a_positive_that_matches_nothing_names_the_labels(tmp_path):
    with pytest.raises(InputError, match="`positive` is 'bug', and the labels are 'buggy', 'clean'"):
        labels_read(tmp_path, ["buggy", "buggy", "clean"], "defects", positive="bug")


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("/** Gets the size. */", "gets the size ."),
        ("/**\n * <p>Gets the {@code size}\n * @return it.\n */", "gets the size"),
        ("/* Gets the size */", "gets the size"),
        ("// Gets the\n// size. More.", "gets the size ."),
        ("# Gets the size", "gets the size"),
        ('"""Gets the size\n\n    :return: it"""', "gets the size"),
        ("True if a < b and c > d", "true if a < b and c > d"),
        ("True if a<b and c>d", "true if a < b and c > d"),
        ('A <a href="x">List<T></a><br/> of <B>x</B> &amp; y', "a list < t > of x & y"),
    ],
)
def test_a_comment_loses_only_its_markup(tmp_path, comment, expected):
    assert labels_read(tmp_path, [comment], "comments") == [expected]


@pytest.mark.parametrize(
    "comment",
    [
        "Return all exons\n\n    They are sorted.",
        "Return all exons\r\n \r\n    They are sorted.",
        "Return all\n    exons\n    Args:\n        build: The genome.",
        "Return all exons\n    >>> exons()",
        '"""\n\n    Return all exons\n\n    Returns\n    -------\n    A list.\n    """',
        "-----\n\nReturn all exons\n\nThey are sorted.",
        "/**\n * Return all exons\n *\n * They are sorted.\n */",
    ],
)
def test_a_summary_without_a_full_stop_ends_with_its_paragraph(tmp_path, comment):
    assert labels_read(tmp_path, [comment], "comments") == ["return all exons"]


def test_a_comment_without_words_is_listed(tmp_path):
    path = save_table(CLEAN[:3].assign(label=["Gets it.", "<p>", "Sets it."]), tmp_path / "t.jsonl")
    assert read(path, "comments").left_out == [(f"{path}, line 2", "its comment has no words")]


@pytest.mark.parametrize(
    ("test_labels", "message"),
    [([4, 5, 4, 0], "3 of the 4 test examples .* training lacks.*'4', '5'"), ([1] * 4, "All 4 test .* the label '1'")],
)
def test_a_test_set_that_no_score_could_describe(tmp_path, test_labels, message):
    path = save_table(CLEAN.assign(label=[*CLEAN["label"][:16], *test_labels]), tmp_path / "t.csv")
    with pytest.raises(InputError, match=message):
        read_dataset("mine", READERS.create("examples", {"task": "classification", "path": "x"}), {"path": path})


def operator_pairs():
    rows = [(f"int f{n % 30}() {{ a + b; }}", f"int f{n // 7}() {{ a {'+-'[n % 2]} b; }}", n % 2) for n in range(200)]
    return pd.DataFrame(rows, columns=["code", "other_code", "label"])


def splits_per_function(dataset):
    pairs = as_table(dataset).melt("split", ["code", "other_code"])
    return pairs.groupby(pairs["value"].str.extract(r"(f\d+)")[0])["split"].nunique()


def test_a_pair_keeps_its_own_texts_and_its_own_split(tmp_path):
    pairs = operator_pairs().assign(split=["test", "train"] * 100)
    assert same_examples(read(save_table(pairs, tmp_path / "t.csv"), "clones"), pairs)


@pytest.mark.parametrize("has_groups", [False, True])
def test_no_function_is_on_two_sides_and_dropped_pairs_are_listed(tmp_path, has_groups):
    pairs = operator_pairs()
    if has_groups:
        pairs["group"] = pairs.index // 10
    dataset = read(save_table(pairs, tmp_path / "t.csv"), "clones")
    assert splits_per_function(dataset).max() == 1
    listed = [what.removeprefix("pair ") for what, _ in dataset.left_out]
    assert sorted(map(int, [*dataset.examples["id"], *listed])) == list(range(1, 201))


def test_pairs_of_one_group_are_split_and_resampled_together(tmp_path):
    pairs = operator_pairs().assign(group=np.arange(200) // 10)
    examples = read(save_table(pairs, tmp_path / "t.csv"), "clones", split_by="pair").examples
    assert examples.filter(like="group").astype(int).equals(pairs[["group"]])
    assert (examples.groupby("group")["split"].nunique().max(), examples["split"].nunique()) == (1, 3)


PROGRAMS = {
    "java": [
        "public List<T> copy(final T item) throws IOException { return new ArrayList<>(item); }",
        "import java.util.*;\nclass A { A() { super(); } }",
        "public Box ( int [ ] a ) throws E { this . a = a ; }",
    ],
    "c": [
        "static int size(struct list *l) { return l->n; }",
        "static av_cold int init(Context *c) { int n = c->size * 2; return start(c, n); }",
        "int sum(struct list *l) { int n = 0; list_for_each(p, l) { n += p->size + p->more; } return n; }",
    ],
    "cpp": ["#include <vector>\nusing namespace std;\nint main() { std::cout << 1; }"],
    "python": [
        "def size(self):\n    return len(self.items)",
        "    @property\n    def size(self):\n        return len(self.items)",
        "def size ( self ) : n = 0 for item in self : n += 1 return n",
    ],
}


def programs_table(tmp_path, code):
    return save_table(pd.DataFrame({"code": [code] * 2, "label": [0, 1]}), tmp_path / "t.csv")


@pytest.mark.parametrize(("language", "code"), [(name, code) for name in PROGRAMS for code in PROGRAMS[name]])
def test_code_is_taken_in_its_own_language_and_refused_in_another(tmp_path, language, code):
    path = programs_table(tmp_path, code)
    assert read(path, language=language).programs["code"].tolist() == [code.strip()] * 2
    other = "python" if language == "java" else "java"
    with pytest.raises(InputError, match="100% of the programs do not parse"):
        read(path, language=other)


@pytest.mark.parametrize(("language", "other"), [("python", "java"), ("c", "java"), ("java", "cpp")])
def test_the_likely_language_is_named(tmp_path, language, other):
    with pytest.raises(InputError, match=f"set `language: {language}`"):
        read(programs_table(tmp_path, PROGRAMS[language][0]), language=other)
    write(tmp_path, {f"poj/{label}/1.txt": PROGRAMS[language][0] for label in "ab"})
    with pytest.raises(InputError, match=f"set `language: {language}`"):
        READERS.create("class_folders", {"folder": "x", "language": other}).read({"folder": tmp_path / "poj"})


@pytest.mark.parametrize("language", PROGRAMS)
@pytest.mark.parametrize("text", ["src/a/Main.java", "main.py", "10234", "Returns the size"])
def test_text_that_is_no_program_is_refused(tmp_path, language, text):
    with pytest.raises(InputError, match="hold no program"):
        read(programs_table(tmp_path, text), language=language)


def test_an_unknown_language_is_refused(tmp_path):
    with pytest.raises(InputError, match="'rust' should be 'java', 'c', 'cpp' or 'python'"):
        read(tmp_path, language="rust")


def test_macro_f1_is_scikit_learns():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"label": rng.choice(list("abcd"), 60), "prediction": rng.choice(list("bcde"), 60)})
    expected = f1_score(frame["label"], frame["prediction"], average="macro")
    assert METRICS.create("macro_f1").score(frame) == pytest.approx(100 * expected)


@pytest.mark.parametrize("metric", ["accuracy", "codevecs.metrics.accuracy:Accuracy"])
def test_a_cell_has_its_datasets_metric_and_counts(tmp_path, metric):
    broken = CLEAN[:1].assign(code="int f( {")
    write(tmp_path, {"all.csv": pd.concat([CLEAN, broken]), "README.md": ""})
    cell = score_cell({"reader": "examples", "task": "defects", "path": tmp_path, "metric": metric})
    right = cell.predictions["label"] == cell.predictions["prediction"]
    assert (cell.metric, cell.score) == (metric, 100 * right.mean())
    counts = [cell.record[key] for key in ("left_out", "programs", "problems")]
    assert counts == [{"it is not one of the dataset's tables": 1}, 21, 1]


@pytest.mark.parametrize(
    ("task", "metric", "message"),
    [
        ("defects", "bleu", "this task predicts classes"),
        ("comments", "accuracy", "this task predicts sequences of words. Choose from: bleu, name_f1"),
        ("classification", "f1", "is for the labels 0 and 1.* Choose from: accuracy, macro_f1"),
        ("clones", "type_weighted_f1", "needs each example's `clone_type`"),
        ("defects", "acuracy", "Did you mean 'accuracy'"),
    ],
)
def test_a_metric_that_does_not_fit_is_refused_before_any_reading(tmp_path, task, metric, message):
    with pytest.raises(InputError, match=rf"\.metric: .*{message}"):
        score_cell({"reader": "examples", "task": task, "path": tmp_path, "metric": metric})


def test_what_is_left_out_is_written_as_text(tmp_path):
    folder = write(tmp_path / "data", {"all.csv": CLEAN, "=1+1": "", "README.md": ""})
    reader = READERS.create("examples", {"task": "defects", "path": str(folder)})
    recipe = ReadDataset(Configured.of(reader), {"path": SimpleNamespace(path=folder)}, "mine")
    assert sum(recipe.compute(tmp_path, Machine())["left_out"].values()) == 2
    assert pd.read_csv(tmp_path / LEFT_OUT)["input"].tolist() == ["'=1+1", "README.md"]


@pytest.mark.parametrize("blank", ["\n", "  \n"])
def test_a_long_run_of_blank_lines_changes_no_token(tmp_path, blank):
    gap = blank * 100_000
    table = pd.DataFrame({"code": [f"int f() {{{gap}return size; }}"], "label": [f"/**{gap}Gets it.{gap}*/"]})
    dataset = read(save_table(table, tmp_path / "t.csv"), "comments")
    ((code, language),) = dataset.programs[["code", "language"]].to_numpy()
    assert parse(code, language).tokens() == ["int", "f", "return", "size"]
    assert dataset.examples["label"].tolist() == ["gets it ."]
