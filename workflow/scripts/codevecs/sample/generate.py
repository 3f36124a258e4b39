"""The sample study's sources: each real dataset's format, filled with programs that hold a learnable signal.

The files follow from the order of the random draws, so moving a draw changes the sample's scores.
"""

import json
import shutil
import zipfile
from pathlib import Path
from random import Random
from typing import NamedTuple

from codevecs.sample.astnn_pairs import write_pairs
from codevecs.sample.probe import probe_files
from codevecs.sample.programs import NOUNS, RECIPES, VARIABLES, any_function, function, java_class, python_function

_LOGGING_PROJECTS = ("airavata", "camel", "cloudstack", "directory-server", "hadoop")
_RELEASES = {
    "ant": ("1.5", "1.6", "1.7"),
    "camel": ("1.2", "1.4", "1.6"),
    "jedit": ("3.2", "4.0", "4.1"),
    "log4j": ("1.0", "1.1"),
    "lucene": ("2.0", "2.2", "2.4"),
    "poi": ("1.5", "2.5", "3.0"),
    "xalan": ("2.4", "2.5"),
}
# A project's first release is a zip, its second a tar, and any third a folder.
_RELEASE_FORMATS = ("zip", "gztar", None)

# A method with the risky statement tends to log, and one with the safe statement does not. `%s` takes the call.
_RISKY = "try { connect(limit); } catch (Exception error) { %s }"
_SAFE = "check(limit); %s"
_LOGGING_CALLS = ('LOG.warn("failed");', 'if (LOG.isDebugEnabled()) { LOG.debug("size " + size); }')
# A class with these statements tends to have bugs.
_CARELESS = "cache = release(cache); cache = unlock(cache);"
_LABEL_NOISE = 0.05  # The share of labels that the code does not explain.
_PROGRAMS_PER_RECIPE = 40


class _Pair(NamedTuple):
    first_id: int
    second_id: int
    clone_type: int  # It is 0 if the programs are not clones.


def generate(out: Path, seed: int) -> None:
    """Write every source of the sample study into a folder of its own below `out`."""
    # This imports torch and transformers, which are slow to load.
    from codevecs.sample.checkpoints import write_checkpoints

    # Each source has its own generator, so that a change to one leaves the others as they are.
    _write_corpus(out / "corpus", Random(seed))
    _write_comments(out / "comments", Random(seed))
    _write_authorship(out / "authorship", Random(seed))
    _write_programs(out / "programs", Random(seed))
    _write_logging(out / "logging", Random(seed))
    _write_defects(out / "defects", Random(seed))
    _write_naming(out / "naming", Random(seed))
    for path, text in probe_files(Random(seed)).items():
        _write(out / "probe" / path, text)
    corpus = [path.read_text() for path in sorted(out.glob("corpus/*/*.java"))]
    write_checkpoints(out / "models", corpus, seed)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")


def _write_class(folder: Path, number: int, members: list[str]) -> str:
    """Write the class `Unit<number>`, and return its code."""
    code = java_class(f"Unit{number}", *members)
    _write(folder / f"Unit{number}.java", code)
    return code


def _with_noise(label: bool, rng: Random) -> bool:
    return not label if rng.random() < _LABEL_NOISE else label


def _write_corpus(out: Path, rng: Random) -> None:
    """Three Java projects, which use the datasets' statements so that the embeddings know their tokens."""
    extras = ("", _RISKY % "", _SAFE % "", _CARELESS, "check(cache);")
    # A field and a method that the others use, so that there are reference and call triples.
    shared_members = "private int cache;\nvoid check(int limit) { cache = limit; }\n"
    for project in ("alpha", "beta", "held-out"):
        for number in range(30):
            methods = [any_function(rng, extra=rng.choice(extras)) for _ in range(6)]
            _write_class(out / project, number, [shared_members, *methods])


def _write_comments(out: Path, rng: Random) -> None:
    """Methods and their comments, as DeepCom's JSON Lines."""
    lines = []
    for _ in range(300):
        recipe = rng.choice(RECIPES)
        noun = rng.choice(NOUNS[:2])
        example = {"code": function(rng, recipe, noun), "nl": recipe.comment.format(noun=noun)}
        lines.append(json.dumps(example) + "\n")
    _write(out / "pairs.json", "".join(lines))


def _write_authorship(out: Path, rng: Random) -> None:
    """Solutions that are named as Google Code Jam's are. Each author has their own names for variables."""
    for author in range(len(VARIABLES)):
        for problem in range(9):
            name = f"coder_{author}_{1:016x}_{rng.getrandbits(40):016x}_{problem:016x}.java"
            _write(out / name, java_class("Solution", any_function(rng, style=author)))


def _program_id(recipe_index: int, number: int) -> int:
    return 1000 * recipe_index + number


def _draw_pairs(rng: Random, clone_types: int) -> list[_Pair]:
    """Programs of one recipe are clones, of a type that is drawn at random."""
    pairs = []
    for _ in range(400):
        first_recipe = rng.randrange(len(RECIPES))
        second_recipe = first_recipe if rng.random() < 0.3 else rng.randrange(len(RECIPES))
        first_number, second_number = rng.sample(range(_PROGRAMS_PER_RECIPE), 2)
        clone_type = rng.randint(1, clone_types)
        if first_recipe != second_recipe:
            clone_type = 0
        first_id = _program_id(first_recipe, first_number)
        second_id = _program_id(second_recipe, second_number)
        pairs.append(_Pair(first_id, second_id, clone_type))
    return pairs


def _write_programs(out: Path, rng: Random) -> None:
    """POJ's C programs in a folder for each class, BigCloneBench's Java functions, and clone pairs of both."""
    zipped_functions = []
    for recipe_index, recipe in enumerate(RECIPES):
        for number in range(_PROGRAMS_PER_RECIPE):
            _write(out / "poj" / str(recipe_index + 1) / f"{number}.cpp", function(rng, recipe))
            program_id = _program_id(recipe_index, number)
            code = function(rng, recipe)
            # BigCloneBench's reader takes functions in two forms, so every fourth is in the zipped listing.
            if number % 4 == 0:
                zipped_functions.append(f"FUNCTION_ID:\t{program_id}\n{code}")
            else:
                _write(out / "bcb" / f"{program_id}.java", java_class("Wrapper", code))
    with zipfile.ZipFile(out / "functions.zip", "w") as archive:
        archive.writestr("functions.txt", "".join(zipped_functions))
    write_pairs(out / "bcb_pair_ids.pkl", _draw_pairs(rng, clone_types=5))
    write_pairs(out / "oj_clone_ids.pkl", _draw_pairs(rng, clone_types=1))


def _write_logging(out: Path, rng: Random) -> None:
    """Java projects in which some methods log."""
    logger = "private static final Log LOG = LogFactory.getLog();\n"
    for project in _LOGGING_PROJECTS:
        for number in range(50):
            methods = [_method_that_may_log(rng) for _ in range(5)]
            _write_class(out / project, number, [logger, *methods])


def _method_that_may_log(rng: Random) -> str:
    is_risky = rng.random() < 0.4
    call = rng.choice(_LOGGING_CALLS) if _with_noise(is_risky, rng) else ""
    statement = _RISKY if is_risky else _SAFE
    return any_function(rng, extra=statement % call)


def _write_defects(out: Path, rng: Random) -> None:
    """The code of each release, and beside it a PROMISE table of its classes' bugs."""
    for project, versions in _RELEASES.items():
        for version, archive_format in zip(versions, _RELEASE_FORMATS, strict=False):
            release = out / f"{project}-{version}"
            rows = [_write_class_with_bugs(release, number, rng) for number in range(60)]
            _write(out / f"{release.name}.csv", "\r\n".join(["name,wmc,loc,bug", *rows]))
            if archive_format:
                shutil.make_archive(str(release), archive_format, release)
                shutil.rmtree(release)


def _write_class_with_bugs(release: Path, number: int, rng: Random) -> str:
    """Write one class of a release, and return its row of the table."""
    is_careless = rng.random() < 0.35
    method_count = rng.randint(1, 3)
    methods = [any_function(rng, extra=_CARELESS if is_careless else "") for _ in range(method_count)]
    code = _write_class(release / "src" / "org" / "sample", number, methods)
    bugs = rng.randint(1, 3)
    if not _with_noise(is_careless, rng):
        bugs = 0
    return f"org.sample.Unit{number},{method_count},{len(code.splitlines())},{bugs}"


def _write_naming(out: Path, rng: Random) -> None:
    """Two projects, and corpora of C, Python and English that use their words. The Java corpus is the study's own."""
    for project in ("north", "south"):
        for number in range(60):
            _write_class(out / project, number, [any_function(rng) for _ in range(5)])
    sentences = []
    for number in range(40):
        _write(out / "c" / f"unit{number}.c", "".join(any_function(rng) for _ in range(4)))
        python_functions = []
        for _ in range(25):
            recipe = rng.choice(RECIPES)
            noun = rng.choice(NOUNS)
            result = rng.choice(VARIABLES)
            python_functions.append(python_function(recipe, noun, result))
            comment = recipe.comment.format(noun=noun).removesuffix(".")
            sentences.append(f"{comment} , for the {result} .\n")
        _write(out / "python" / f"unit{number}.py", "".join(python_functions))
    _write(out / "english.txt", "".join(sentences))
