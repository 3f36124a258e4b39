"""Where the files that a study names are: in a download, or on this machine."""

from pathlib import Path

from codevecs.results.hashes import code_hash, digest, folder_hash
from codevecs.planning.study import Job, Study, local_path, project_name


class Locations:
    def __init__(self, study: Study) -> None:
        self._study = study
        models = (column.settings.get("model") for column in study.columns.values())
        self._models = {model: f"model+{project_name(model)}" for model in models if model and not Path(model).is_dir()}
        self.sources = study.sources | {name: {"model": model} for model, name in self._models.items()}

    def _folder(self, name: str) -> str:
        """Studies share a download only if they pin the same thing."""
        return f"resources/{name}-{digest(self.sources[name])}"

    def download(self, name: str) -> Job:
        source = self.sources[name]
        return Job(params={"source": source, "code": code_hash("sample.generate") if "generated" in source else ""})

    def reading(self, wanted: dict[str, str], model: str | None = None) -> Job:
        """Params give each path. A download is also an input; a local path is watched through its hash."""
        roots, paths, local = set(), {}, {}
        for key, reference in wanted.items():
            if path := local_path(self._study, reference):
                paths[key], local[key] = str(path), folder_hash(path)
            else:
                name, _, inner = reference.partition("/")
                roots.add(self._folder(name))
                paths[key] = str(Path(self._folder(name), inner))
        if model in self._models:
            paths["folder"] = self._folder(self._models[model])
            roots.add(paths["folder"])
        elif model:
            local["model"] = folder_hash(Path(model))
        return Job({"sources": sorted(roots)}, {"files": paths, "local": local})
