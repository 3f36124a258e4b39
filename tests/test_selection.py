"""A choice among a study's datasets and embeddings."""

import pytest

from codevecs.errors import InputError
from codevecs.planning.describe import describe
from codevecs.planning.loading import load_studies, load_study
from codevecs.planning.selection import study_config
from studies import plan_of


def keys_of(config):
    return {run.path: run.key for run in describe(plan_of(config)).runs}


@pytest.fixture(scope="module")
def whole():
    return keys_of({"extends": "sample"})


@pytest.mark.parametrize(
    ("datasets", "embeddings"),
    [(["oj", "gcj"], []), ([], ["shuffled", "code2vec"]), (["ant-1.5-1.6"], ["structexvec"])],
)
def test_a_selection_has_the_whole_studys_runs_of_what_is_chosen(whole, datasets, embeddings):
    def is_chosen(path):
        _, row, column, _ = path.split("/")
        is_baseline = column == "none" or column.startswith("control_")
        if datasets and row.partition("@")[0] not in datasets:
            return False
        return not embeddings or column in embeddings or is_baseline

    part = keys_of(study_config("sample", datasets, embeddings))
    assert part.items() <= whole.items()
    assert all(map(is_chosen, part))
    # A variant that has none of the chosen embeddings goes altogether.
    rows = {path.split("/")[1] for path in part}
    left_out = {path for path in whole if is_chosen(path)} - part.keys()
    assert all("/none/" in path and "@" in path and path.split("/")[1] not in rows for path in left_out)


def test_each_selection_has_one_folder_of_its_own():
    def name(*chosen):
        (study,) = load_studies(study_config("quick", *chosen))
        return study.name

    assert name(["oj", "gcj"]) == name(["gcj", "oj", "gcj"])
    assert len({"quick", name(["oj"]), name(["oj", "gcj"]), name(["oj"], ["glove"])}) == 4
    assert load_study(study_config("quick")).name == "quick"


def test_a_column_that_the_changes_add_can_be_chosen():
    study = load_study(study_config("quick", ["oj"], ["wide"], {"embeddings": {"wide": {"method": "glove"}}}))
    assert list(study.columns) == ["none", "wide"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["quik"], "--study: 'quik' is unknown. Did you mean 'quick'"),
        (["quick", ["hadop"]], "--datasets: 'hadop' is unknown. Did you mean 'hadoop'"),
        (["quick", [], ["GloVe"]], "--embeddings: 'GloVe' is unknown"),
        (["quick", ["oj"], [], {"only": ["gcj"]}], "--datasets: 'oj' is unknown"),
        (["quick", [], ["glove"], {"skip": ["glove"]}], "has 'glove' under `skip`"),
        (["quick", [], [], {"extends": "paper"}], "both name a study"),
    ],
)
def test_a_wrong_name_is_explained(arguments, message):
    with pytest.raises(InputError, match=message):
        study_config(*arguments)
