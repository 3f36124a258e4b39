"""What the methods that import a pre-trained encoder share. No code from a model's repository is ever run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import model_validator

from codevecs.config.settings import ModelName, Settings, Source
from codevecs.embeddings.method import Inputs, Method
from codevecs.errors import InputError
from codevecs.io.models import LFS_POINTER_START, REVISION, refuse_lfs_pointer


class InputEmbeddings(NamedTuple):
    vectors: np.ndarray  # (vocabulary, width)
    revision: str | None  # The commit of the model's repository, where that is known.


class HuggingFaceModel(Settings):
    """The settings that name a model in Hugging Face's format."""

    model: ModelName | None = None
    """A Hugging Face id or a local folder. Give either this or `folder`."""
    folder: Source | None = None
    """A source that holds the model."""
    revision: str | None = None
    """The commit, tag or branch of `model` on Hugging Face. Without it, the newest at the time of the download."""

    @model_validator(mode="after")
    def _names_one_model(self) -> Self:
        self.require_one_of("model", "folder")
        if self.revision is not None and self.model is None:
            raise ValueError("`revision` needs `model`. Pin a `folder` in its source.")
        return self

    def location(self, inputs: Inputs) -> str:
        """The workflow downloads a model beforehand. From the Python API, an id has no folder and is loaded by name."""
        return str(inputs.files.get("folder") or inputs.files.get("model") or self.model)

    def downloaded_revision(self, inputs: Inputs) -> str | None:
        """The workflow notes the commit in the folder that it downloads to."""
        note = Path(self.location(inputs), REVISION)
        return note.read_text() if note.is_file() else None

    @contextmanager
    def explaining_failures(self, inputs: Inputs) -> Iterator[None]:
        """Load the model inside this."""
        location = self.location(inputs)
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # Each of the libraries that read a model's files has errors of its own.
            if Path(location).is_dir():
                _refuse_incomplete_folder(Path(location))
            reason = " ".join(str(error).split())
            raise InputError(
                f"The model {location} could not be loaded: {reason}\n"
                "Set `model` to a whole local copy, or `skip` this embedding."
            ) from error


class HuggingFaceMethod(HuggingFaceModel, Method):
    """A method that takes the input embeddings of such a model."""

    def load(self, auto_class: Any, inputs: Inputs, **options: object) -> Any:
        """Load the model or its tokeniser, with a class such as `AutoModel`."""
        with self.explaining_failures(inputs):
            location = self.location(inputs)
            return auto_class.from_pretrained(location, revision=self.revision, trust_remote_code=False, **options)

    def input_embeddings(self, inputs: Inputs) -> InputEmbeddings:
        from transformers import AutoModel

        model, loading_info = self.load(AutoModel, inputs, output_loading_info=True)
        try:
            weight = model.get_input_embeddings().weight
        except (NotImplementedError, AttributeError) as error:
            raise InputError(
                f"The model {model.name_or_path}, a {type(model).__name__}, has no table of token vectors."
            ) from error
        # A parameter that the checkpoint lacks is initialised at random, with no more than a warning.
        missing = [parameter for name, parameter in model.named_parameters() if name in loading_info["missing_keys"]]
        if any(parameter is weight for parameter in missing):
            raise InputError(f"The checkpoint {model.name_or_path} holds no input embeddings; they would be random.")
        # A model that was loaded by its id knows its own commit.
        revision = self.downloaded_revision(inputs) or getattr(model.config, "_commit_hash", None)
        return InputEmbeddings(weight.detach().float().numpy(), revision)


def _refuse_incomplete_folder(folder: Path) -> None:
    """Name the two common reasons why a folder does not load, which the libraries' own errors hide."""
    if not (folder / "config.json").is_file():
        raise InputError(f"{folder} has no config.json, so it is not a Hugging Face model. Give a vector file by name.")
    for path in sorted(folder.iterdir()):
        if path.is_file():
            with path.open("rb") as file:
                refuse_lfs_pointer(path, file.read(len(LFS_POINTER_START)))


def require_tokenizer(tokenizer: Any, location: str) -> None:
    """Without its files, transformers makes up a tokeniser that has only special tokens and a mark or two."""
    entries = tokenizer.get_vocab().keys() - tokenizer.get_added_vocab().keys()
    if not any(entry.isalnum() for entry in entries):
        raise InputError(
            f"The model {location} has no tokeniser. "
            "Save the one that it was trained with in the same folder, with `tokenizer.save_pretrained`."
        )
