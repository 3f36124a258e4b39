"""The sample's sources for the tasks in which nothing is trained, in the formats of IdBench, CoSQA and POJ-104."""

import json
from itertools import combinations, product
from pathlib import Path
from random import Random

from codevecs.sample.programs import COUNTERS, NOUNS, RECIPES, VARIABLES, function, python_function

_PROGRAMS_PER_PROBLEM = 4


def probe_files(rng: Random) -> dict[Path, str]:
    """The text of each file, by its path."""
    return {Path("names.csv"): _rated_names(rng), **_python_search(rng), **_problems(rng)}


def _rated_names(rng: Random) -> str:
    """Two names are rated as alike if programs use them in the same way."""
    role_of = {name: role for role, names in enumerate((NOUNS, VARIABLES, COUNTERS)) for name in names}
    lines = ["id1,id2,similarity"]
    for first, second in rng.sample(list(combinations(role_of, 2)), 100):
        rating = rng.uniform(0.6, 1) if role_of[first] == role_of[second] else rng.uniform(0, 0.4)
        lines.append(f"{first},{second},{rating:.2f}")
    return "\n".join(lines) + "\n"


def _python_search(rng: Random) -> dict[Path, str]:
    numbers = {}
    queries = []
    for number, (recipe, noun) in enumerate(product(RECIPES, NOUNS)):
        numbers[python_function(recipe, noun, rng.choice(VARIABLES))] = number
        queries.append({"idx": f"query-{number}", "doc": f"python {recipe.verb} the {noun}", "retrieval_idx": number})
    rng.shuffle(queries)
    contents = {
        "code_idx_map.txt": numbers,
        "cosqa-retrieval-dev-500.json": queries[:12],
        "cosqa-retrieval-test-500.json": queries[12:],
    }
    return {Path("search", name): json.dumps(content) for name, content in contents.items()}


def _problems(rng: Random) -> dict[Path, str]:
    """A folder of C programs for each problem, which is one recipe for one array."""
    return {
        Path("problems", f"{recipe.verb}-{noun}", f"{number}.cpp"): function(rng, recipe, noun)
        for recipe, noun, number in product(RECIPES, NOUNS[:3], range(_PROGRAMS_PER_PROBLEM))
    }
