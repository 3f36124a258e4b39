import pytest
import yaml

from codevecs.errors import InputError
from codevecs.study import schema
from codevecs.planning.loading import load_study
from codevecs.results.hashes import code_hash
from codevecs.io.home import HOME
from codevecs.planning.plan import Plan

QUICK = yaml.safe_load((HOME / "config" / "quick.yaml").read_text())


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"seed": [1]}, "config: 'seed' is unknown. Did you mean 'seeds'?"),
        ({"tasks": {"clone": {}}}, "config.tasks: 'clone' is unknown. Did you mean 'clones'?"),
        ({"tasks": {"clones": {"epoch": 1}}}, "config.tasks.clones: 'epoch' is unknown. Did you mean 'epochs'?"),
        ({"tasks": {"clones": {"encoding": {"min": 1}}}}, "config.tasks.clones.encoding: 'min' is unknown."),
        ({"tasks": {"clones": {"epochs": 0}}}, "config.tasks.clones.epochs: 0 is less than the minimum of 1."),
        ({"embeddings": {"glove": {"negative": 5}}}, "config.embeddings.glove: 'negative' is unknown."),
        ({"embeddings": {"x": {"method": "glov"}}}, "config.embeddings.x.method: 'glov' is unknown."),
        ({"embeddings": {"x": {"method": "transformer"}}}, "config.embeddings.x: give exactly one of model, folder."),
        ({"embeddings": {"word2vec": {"start_from": "none"}}}, "config.embeddings.word2vec.start_from: 'none'"),
        ({"embeddings": {"code2vec": {"held_out": "sample/corpus/beta"}}}, "so it is not held out"),
        ({"datasets": {"oj": {"folder": "poj/x"}}}, "config.datasets.oj.folder: poj/x does not exist."),
        ({"corpus": {"projects": ["."]}}, "Run from a folder outside it."),
        ({"only": ["ant"]}, "config.only: 'ant' is unknown."),
        ({"datasets": {"oj": {"folder": "sample/../x"}}}, "must stay inside its source"),
        ({"variants": {"v": {"task": "defects", "settings": {"scal": 1}}}}, "config.variants.v.settings: 'scal'"),
        ({"sources": {"x": {}}}, "config.sources.x: give exactly one of git, url, path, generated."),
        ({"skip": ["codebrt"]}, "config.skip: 'codebrt' is unknown. Did you mean 'codebert'?"),
        ({"extends": "sample", "study": "reference"}, "config.study: the name 'reference' is reserved."),
        ({"embeddings": {"word2vec": {"start_from": "shuffled"}}}, "these start from each other"),
        ({"resources": {"coments": {}}}, "config.resources: 'coments' is unknown. Did you mean 'comments'?"),
        ({"naming": {"settings": {"epoch": 1}}}, "config.naming.settings: 'epoch' is unknown."),
        ({"naming": {"embeddings": {"c": {"corpus": "cc"}}}}, "config.naming.embeddings.c.corpus: 'cc' is unknown."),
        ({"datasets": {"x": {"reader": "method_names", "project": "sample"}}}, "belongs in config.naming.datasets"),
        ({"extends": "quik"}, "config.extends: 'quik' must be"),
    ],
)
def test_a_mistake_is_named(config, message):
    with pytest.raises(InputError) as caught:
        load_study(config)
    assert message in str(caught.value)


def test_the_sample_does_not_leak_into_a_real_study():
    study = load_study(QUICK)
    assert "sample" not in study.sources
    assert study.columns["word2vec"].settings["dim"] == 128
    assert study.rows["oj"].settings["filters"] == 100


def test_a_study_can_extend_another(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "here" / "codexglue").mkdir(parents=True)
    study = load_study({"extends": "quick", "study": "mine", "sources": {"poj104": {"path": "here"}}, "seeds": [1, 2]})
    assert (study.name, study.sources["poj104"], study.rows) == ("mine", {"path": "here"}, load_study(QUICK).rows)


@pytest.mark.parametrize(("config", "columns"), [({}, 10), (QUICK, 9), ({"skip": ["glove"], "seeds": [1, 2]}, 18)])
def test_the_grid_is_22_datasets_by_the_columns(config, columns):
    study = load_study(config)
    shown = [name for name, column in study.columns.items() if column.tables]
    assert sum(cell.embedding in shown and not cell.row.variant for cell in Plan(study).cells()) == 22 * columns


@pytest.mark.parametrize(
    ("registry", "package"), [("tasks", "tasks"), ("methods", "embeddings"), ("readers", "datasets.readers")]
)
def test_each_registry_entry_has_its_own_module(registry, package):
    names = schema.kinds(registry).keys() - {"random"}
    assert len({code_hash(f"{package}.{name}") for name in names}) == len(names)


def test_numbers_that_arrive_as_text():
    study = load_study(
        {"seeds": ["1", "2"], "tasks": {"defects": {"scale": "True"}, "clones": {"learning_rate": "1e-3"}}}
    )
    assert study.seeds == [1, 2]
    assert (study.rows["ant-1.5-1.6"].settings["scale"], study.rows["bcb"].settings["learning_rate"]) == (True, 0.001)


def test_the_conda_environment_has_the_pinned_versions():
    packages = yaml.safe_load((HOME / "envs" / "codevecs.yaml").read_text())["dependencies"][-1]["pip"]
    assert set(packages) <= set((HOME / "envs" / "requirements.txt").read_text().split())


def test_projects_whose_names_differ_only_in_odd_characters_stay_apart(tmp_path):
    projects = [tmp_path / name for name in ("倉庫", "会計", "a b", "a+b")]
    for project in projects:
        project.mkdir()
    assert len(set(Plan(load_study({"corpus": {"projects": list(map(str, projects))}})).corpus())) == 4
