"""The sample study's sources: each real dataset's format, filled with programs that hold a learnable signal."""

import json
import shutil
import zipfile
from pathlib import Path
from random import Random

from codevecs.sample.astnn_pairs import write_pairs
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
_RISKY, _SAFE = "try { connect(limit); } catch (Exception error) { %s }", "check(limit); %s"
_CARELESS = "cache = release(cache); cache = unlock(cache);"
_NOISE = 0.05  # the share of labels that the code does not explain
_CLASS_SIZE = 40


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")


def _corpus(out: Path, rng: Random) -> None:
    extras = ("", _RISKY % "", _SAFE % "", _CARELESS, "check(cache);")
    for project in ("alpha", "beta", "held-out"):
        for number in range(30):
            members = [any_function(rng, extra=rng.choice(extras)) for _ in range(6)]
            helper = "private int cache;\nvoid check(int limit) { cache = limit; }\n"
            _write(out / project / f"Unit{number}.java", java_class(f"Unit{number}", helper, *members))


def _comments(out: Path, rng: Random) -> None:
    lines = []
    for _ in range(300):
        recipe, noun = rng.choice(RECIPES), rng.choice(NOUNS[:2])
        lines.append(json.dumps({"code": function(rng, recipe, noun), "nl": recipe.comment.format(noun=noun)}) + "\n")
    _write(out / "pairs.json", "".join(lines))


def _authorship(out: Path, rng: Random) -> None:
    for author in range(len(VARIABLES)):
        for problem in range(9):
            name = f"coder_{author}_{1:016x}_{rng.getrandbits(40):016x}_{problem:016x}.java"
            _write(out / name, java_class("Solution", any_function(rng, style=author)))


def _pairs(rng: Random, types: int) -> list[tuple[int, int, int]]:
    """Id `1000 k + i` is program `i` of recipe `k`. Programs of one recipe are clones."""
    pairs = []
    for _ in range(400):
        first = rng.randrange(len(RECIPES))
        second = first if rng.random() < 0.3 else rng.randrange(len(RECIPES))
        one, other = rng.sample(range(_CLASS_SIZE), 2)
        pairs.append((1000 * first + one, 1000 * second + other, rng.randint(1, types) * (first == second)))
    return pairs


def _programs(out: Path, rng: Random) -> None:
    listed = []
    for kind, recipe in enumerate(RECIPES):
        for number in range(_CLASS_SIZE):
            _write(out / "poj" / str(kind + 1) / f"{number}.cpp", function(rng, recipe))
            key, code = 1000 * kind + number, function(rng, recipe)
            if number % 4:
                _write(out / "bcb" / f"{key}.java", java_class("Wrapper", code))
            else:
                listed.append(f"FUNCTION_ID:\t{key}\n{code}")
    with zipfile.ZipFile(out / "functions.zip", "w") as archive:
        archive.writestr("functions.txt", "".join(listed))
    write_pairs(out / "bcb_pair_ids.pkl", _pairs(rng, types=5))
    write_pairs(out / "oj_clone_ids.pkl", _pairs(rng, types=1))


def _logging(out: Path, rng: Random) -> None:
    calls = ('LOG.warn("failed");', 'if (LOG.isDebugEnabled()) { LOG.debug("size " + size); }')
    for project in _LOGGING_PROJECTS:
        for number in range(50):
            members = ["private static final Log LOG = LogFactory.getLog();\n"]
            for _ in range(5):
                risky = rng.random() < 0.4
                call = rng.choice(calls) if risky != (rng.random() < _NOISE) else ""
                members.append(any_function(rng, extra=(_RISKY if risky else _SAFE) % call))
            _write(out / project / f"Unit{number}.java", java_class(f"Unit{number}", *members))


def _defects(out: Path, rng: Random) -> None:
    """A project's first release is a zip, its second a tar, and any third a folder."""
    for project, versions in _RELEASES.items():
        for version, form in zip(versions, ("zip", "gztar", None), strict=False):
            release, rows = out / f"{project}-{version}", ["name,wmc,loc,bug"]
            for number in range(60):
                careless, count = rng.random() < 0.35, rng.randint(1, 3)
                code = java_class(
                    f"Unit{number}", *(any_function(rng, extra=_CARELESS * careless) for _ in range(count))
                )
                _write(release / "src" / "org" / "sample" / f"Unit{number}.java", code)
                bugs = rng.randint(1, 3) * (careless != (rng.random() < _NOISE))
                rows.append(f"org.sample.Unit{number},{count},{len(code.splitlines())},{bugs}")
            _write(out / f"{project}-{version}.csv", "\r\n".join(rows))
            if form:
                shutil.make_archive(str(release), form, release)
                shutil.rmtree(release)


def _naming(out: Path, rng: Random) -> None:
    """Two projects, and a text in each language that uses their words. The Java corpus is the study's own."""
    for project in ("north", "south"):
        for number in range(60):
            members = [any_function(rng) for _ in range(5)]
            _write(out / project / f"Unit{number}.java", java_class(f"Unit{number}", *members))
    sentences = []
    for number in range(40):
        _write(out / "c" / f"unit{number}.c", "".join(any_function(rng) for _ in range(4)))
        kinds = [(rng.choice(RECIPES), rng.choice(NOUNS), rng.choice(VARIABLES)) for _ in range(25)]
        _write(out / "python" / f"unit{number}.py", "".join(python_function(*kind) for kind in kinds))
        sentences += [
            f"{recipe.comment.format(noun=noun)[:-1]} , for the {result} .\n" for recipe, noun, result in kinds
        ]
    _write(out / "english.txt", "".join(sentences))


def generate(out: Path, seed: int) -> None:
    from codevecs.sample.checkpoints import write_checkpoints

    for make in (_corpus, _comments, _authorship, _programs, _logging, _defects, _naming):
        make(out / make.__name__.lstrip("_"), Random(seed))
    write_checkpoints(out / "models", [path.read_text() for path in sorted(out.glob("corpus/*/*.java"))], seed)
