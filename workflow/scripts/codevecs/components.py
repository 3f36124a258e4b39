"""All that your own embedding method, reader, task, metric or protocol needs to import."""

from codevecs.config.settings import EmbeddingName, ModelName, Project, Source
from codevecs.datasets.dataset import Dataset
from codevecs.datasets.reader import Files, Reader
from codevecs.datasets.splits import Shares, split_groups
from codevecs.datasets.views.bag import Bag
from codevecs.datasets.views.tokens import Tokens
from codevecs.embeddings.encoder import TextEncoder
from codevecs.embeddings.method import Embedding, Inputs, Method
from codevecs.errors import InputError
from codevecs.metrics.metric import Metric
from codevecs.protocols.protocol import Protocol, RandomTable, starting_vectors
from codevecs.tasks.task import Outcome, Task, Trial

__all__ = [
    "Bag",
    "Dataset",
    "Embedding",
    "EmbeddingName",
    "Files",
    "InputError",
    "Inputs",
    "Method",
    "Metric",
    "ModelName",
    "Outcome",
    "Project",
    "Protocol",
    "RandomTable",
    "Reader",
    "Shares",
    "Source",
    "Task",
    "TextEncoder",
    "Tokens",
    "Trial",
    "split_groups",
    "starting_vectors",
]
