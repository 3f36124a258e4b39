"""The input embeddings of a pre-trained encoder, such as CodeBERT. No code from the model's repository is run."""

from pathlib import Path
from typing import Any

import numpy as np
from transformers import AutoModel, AutoTokenizer

from codevecs.embeddings.method import Embedding, Inputs, Settings
from codevecs.errors import InputError
from codevecs.results.records import REVISION
from codevecs.vectors.spelling import TOKENIZER


def _load(kind: Any, inputs: Inputs, settings: Settings, **options: Any) -> Any:
    model = str(inputs.files.get("folder") or settings["model"])
    try:
        return kind.from_pretrained(model, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        raise InputError(
            f"The model {model} could not be loaded: {error}\nSet `model` to a local copy, or `skip` this embedding."
        ) from error


def input_embeddings(inputs: Inputs, settings: Settings) -> tuple[np.ndarray, dict[str, Any]]:
    model, loading = _load(AutoModel, inputs, settings, output_loading_info=True)
    weight = model.get_input_embeddings().weight
    if any(parameter is weight and name in loading["missing_keys"] for name, parameter in model.named_parameters()):
        raise InputError(f"The checkpoint {model.name_or_path} holds no input embeddings; they would be random.")
    noted = Path(model.name_or_path, REVISION)
    revision = noted.read_text() if noted.is_file() else getattr(model.config, "_commit_hash", None)
    return weight.detach().float().numpy(), {"revision": revision}


def build(inputs: Inputs, settings: Settings) -> Embedding:
    matrix, facts = input_embeddings(inputs, settings)
    tokenizer = _load(AutoTokenizer, inputs, settings).backend_tokenizer
    keys = [tokenizer.id_to_token(row) or f"<unused{row}>" for row in range(len(matrix))]
    return Embedding(keys, matrix, facts, lambda folder: tokenizer.save(str(folder / TOKENIZER)))
