"""CoSQA as a local task of MTEB: `python mteb_search.py FOLDER MODEL OUT`.

MODEL is a model's folder, or a text file of word vectors. This runs in an environment of its own, which has MTEB.
"""

import json
import sys
from pathlib import Path
from typing import Any

import mteb
from datasets import Dataset
from mteb.abstasks.retrieval import AbsTaskRetrieval
from mteb.abstasks.task_metadata import TaskMetadata
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Pooling, WordEmbeddings
from sentence_transformers.sentence_transformer.modules.tokenizer import WhitespaceTokenizer


class LocalCoSqa(AbsTaskRetrieval):
    metadata = TaskMetadata(
        name="LocalCoSqa",
        description="CoSQA's test queries, from local files.",
        dataset={"path": "local", "revision": "local"},
        type="Retrieval",
        category="t2t",
        eval_splits=["test"],
        eval_langs=["eng-Latn"],
        main_score="ndcg_at_10",
    )

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.functions = json.loads((folder / "code_idx_map.txt").read_bytes())
        self.asked = json.loads((folder / "cosqa-retrieval-test-500.json").read_bytes())

    def load_data(self, *arguments: Any, **options: Any) -> None:
        split = {
            "corpus": Dataset.from_list([{"id": str(key), "text": code} for code, key in self.functions.items()]),
            "queries": Dataset.from_list([{"id": query["idx"], "text": query["doc"]} for query in self.asked]),
            "relevant_docs": {query["idx"]: {str(query["retrieval_idx"]): 1} for query in self.asked},
            "top_ranked": None,
        }
        self.dataset = {"default": {"test": split}}
        self.data_loaded = True


def load_model(path: Path) -> SentenceTransformer:
    if path.is_dir():
        return SentenceTransformer(str(path), device="cpu")
    words = WordEmbeddings.from_text_file(str(path), tokenizer=WhitespaceTokenizer(do_lower_case=True))
    return SentenceTransformer(modules=[words, Pooling(words.get_embedding_dimension())], device="cpu")


def main() -> None:
    folder, model, out = map(Path, sys.argv[1:])
    task = LocalCoSqa(folder)
    (result,) = mteb.evaluate(load_model(model), [task], cache=None, show_progress_bar=False).task_results
    figures = {"ndcg": 100 * result.get_score(), "queries": len(task.asked), "documents": len(task.functions)}
    out.write_text(json.dumps(figures))


if __name__ == "__main__":
    main()
