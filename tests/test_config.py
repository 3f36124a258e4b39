"""A config becomes a checked study, and the generated schemas and settings page describe it."""

import subprocess
import sys
import tomllib

import pytest
import yaml
from jsonschema import Draft202012Validator

from codevecs.datasets.reader import READERS
from codevecs.embeddings.method import METHODS
from codevecs.errors import InputError
from codevecs.io.home import HOME
from codevecs.planning.config import inherit
from codevecs.planning.describe import describe
from codevecs.planning.loading import load_studies, load_study
from codevecs.results.code import code_of
from codevecs.tasks.task import TASKS
from studies import environment, plan_of
from write_settings import generated_files

QUICK = yaml.safe_load((HOME / "config" / "quick.yaml").read_text())


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"seed": [1]}, "config: 'seed' is unknown. Did you mean 'seeds'?"),
        ({"tasks": ["clones"]}, "config.tasks: ['clones'] should be a mapping"),
        ({"extends": "quick", "tasks": {"clones": 3}}, "config.tasks.clones: 3 should be"),
        ({"tasks": {"clone": {}}}, "config.tasks: 'clone' is unknown. Did you mean 'clones'?"),
        ({"tasks": {"clones": {"epoch": 1}}}, "config.tasks.clones: 'epoch' is unknown. Did you mean 'epochs'?"),
        ({"tasks": {"clones": {"encoding": {"min": 1}}}}, "config.tasks.clones.encoding: 'min' is unknown."),
        ({"tasks": {"clones": {"epochs": 0}}}, "config.tasks.clones.epochs: 0 should be greater than or equal to 1."),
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
        ({"naming": {"datasets": {"x": {"reader": "javadoc", "project": "sample"}}}}, "of the task comments"),
        ({"tasks": {"naming": {"epochs": 1}}}, "belong in config.naming.settings"),
        ({"tasks": {"clones": {"epochs": True}}}, "config.tasks.clones: `epochs` is true, and should be a number."),
        ({"seeds": [1, 1]}, "config.seeds: 1 is listed twice."),
        ({"embeddings": {"a/b": {"method": "glove"}}}, "config.embeddings.a/b: 'a/b' should start with a letter"),
        ({"embeddings": {"control_x": {"method": "glove"}}}, "the name 'control_x' is reserved."),
        ({"embeddings": {"x": {"title": "X"}}}, "config.embeddings.x: 'method' is required."),
        ({"embeddings": {"x": {"method": "nowhere:X"}}}, "nowhere:X cannot be imported: No module named 'nowhere'"),
        ({"embeddings": {"x": {"method": "pathlib:Path"}}}, "must be a subclass of Method that defines build."),
        ({"controls": {"ids": ["logging"]}}, "config.controls.ids: 'logging' is unknown. Choose from: clones."),
        ({"protocols": {"orignal": {}}}, "config.protocols.orignal: 'orignal' is unknown. Did you mean 'original'?"),
        ({"protocols": {"tuned": {"task_settings": {"clone": {}}}}}, "tuned.task_settings: 'clone' is unknown."),
        (
            {"protocols": {"tuned": {"task_settings": {"defects": {"epochs": 1}}}}},
            "config.protocols.tuned.task_settings.defects: 'epochs' is unknown.",
        ),
        ({"extends": "quik"}, "config.extends: 'quik' must be"),
    ],
)
def test_a_mistake_is_named(config, message):
    with pytest.raises(InputError) as caught:
        load_studies(config)
    assert message in str(caught.value)


def test_a_protocols_task_settings_change_only_its_own_rows_of_that_task():
    changes = {"classification": {"epochs": 7, "encoding": {"min_count": 4}}}
    before, after = (
        load_study({"extends": "quick", "protocols": {"tuned": tuned}}).rows
        for tuned in ({}, {"task_settings": changes})
    )
    changed = [name for name in before if before[name].task != after[name].task]
    assert changed == ["oj@tuned", "oj@tuned-100", "oj@tuned-1000"]
    task = after["oj@tuned"].task
    assert (task.epochs, task.encoding.min_count) == (7, 4)
    assert task.encoding.max_tokens == before["oj"].task.encoding.max_tokens


def test_a_configs_own_task_settings_outrank_those_of_its_parents_protocol():
    rows = load_study({"extends": "quick", "tasks": {"clones": {"epochs": 40}, "comments": {"hidden": 8}}}).rows
    assert rows["bcb"].task.epochs == rows["bcb@tuned"].task.epochs == 40
    assert (rows["github"].task.epochs, rows["github@tuned"].task.epochs) == (11, 15)


def test_the_sample_does_not_leak_into_a_real_study():
    study = load_study(QUICK)
    assert "sample" not in study.config.sources
    assert study.columns["word2vec"].method.dim == 128
    assert study.rows["oj"].task.filters == 100


def test_a_study_can_extend_another(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "here" / "codexglue").mkdir(parents=True)
    study = load_study({"extends": "quick", "study": "mine", "sources": {"poj104": {"path": "here"}}, "seeds": [1, 2]})
    assert (study.name, study.rows) == ("mine", load_study(QUICK | {"seeds": [1, 2]}).rows)
    assert study.config.sources["poj104"].model_dump(exclude_unset=True) == {"path": "here"}


@pytest.mark.parametrize(("config", "columns"), [({}, 10), (QUICK, 11), ({"skip": ["glove"], "seeds": [1, 2]}, 18)])
def test_the_grid_is_22_datasets_by_the_columns(config, columns):
    manifest = describe(plan_of(config))
    shown = [name for name, column in manifest.columns.items() if column.tables]
    assert sum(run.embedding in shown and not manifest.rows[run.row].variant for run in manifest.runs) == 22 * columns


@pytest.mark.parametrize(
    ("registry", "name", "needed", "unrelated"),
    [
        (TASKS, "clones", "models.astnn", "models.seq2seq"),
        (TASKS, "defects", "tasks.learners.linear", "training.loop"),
        (METHODS, "glove", "embeddings.trainers.glove", "embeddings.methods.word2vec"),
        (READERS, "promise", "io.tables", "datasets.readers.deepcom"),
    ],
)
def test_a_components_code_is_what_it_imports_early_or_late(registry, name, needed, unrelated):
    modules = dict(code_of(registry.find(name).__module__).checksums)
    assert f"codevecs.{needed}" in modules
    assert f"codevecs.{unrelated}" not in modules
    assert "codevecs.runtime.progress" not in modules


def test_planning_imports_no_slow_library(tmp_path):
    script = "import sys; from codevecs.schedule.schedule import Schedule; Schedule({}, set); print(*sys.modules)"
    env = environment(HOME / "workflow/scripts")
    imported = set(subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=env, text=True).split())
    assert "codevecs.tasks.comments" in imported
    assert not imported & {"torch", "gensim", "numba", "sklearn", "scipy", "transformers", "matplotlib"}


def test_the_schemas_and_the_settings_page_are_the_generated_ones():
    stale = [path.name for path, text in generated_files().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "Run `make settings`."
    assert "|  |\n" not in (HOME / "docs/settings.md").read_text(encoding="utf-8"), "A setting has no description."


@pytest.mark.parametrize("name", ["sample", "quick", "paper"])
def test_the_bundled_configs_fit_the_schema(name):
    validator = Draft202012Validator(yaml.safe_load((HOME / "workflow/schemas/config.schema.yaml").read_text()))
    validator.validate(inherit({"extends": name}))
    assert not validator.is_valid(inherit({"extends": name, "seed": 1}))


def test_the_wheel_lists_every_package():
    packages = [path.parent for path in (HOME / "workflow/scripts").rglob("__init__.py")]
    names = {".".join(package.relative_to(HOME / "workflow/scripts").parts) for package in packages}
    assert names <= set(tomllib.loads((HOME / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"])


def test_numbers_that_arrive_as_text():
    study = load_study(
        {"seeds": ["1", "2"], "tasks": {"defects": {"scale": "True"}, "clones": {"learning_rate": "1e-3"}}}
    )
    assert study.config.seeds == [1, 2]
    assert (study.rows["ant-1.5-1.6"].task.scale, study.rows["bcb"].task.learning_rate) == (True, 0.001)


def test_the_conda_environment_has_the_pinned_versions():
    packages = yaml.safe_load((HOME / "envs" / "codevecs.yaml").read_text())["dependencies"][-1]["pip"]
    assert set(packages) <= set((HOME / "envs" / "requirements.txt").read_text().split())


def test_projects_whose_names_differ_only_in_odd_characters_stay_apart(tmp_path):
    projects = [tmp_path / name for name in ("倉庫", "会計", "a b", "a+b")]
    for project in projects:
        project.mkdir()
    plan = plan_of({"corpus": {"projects": list(map(str, projects))}})
    assert len({plan.project(str(project)).name for project in projects}) == 4
