"""Small functions that are valid as Java and as C. What one does shows in its name, its body and its comment."""

from dataclasses import dataclass
from random import Random

NOUNS = ("orders", "users", "prices", "scores", "events", "tickets", "weights", "levels")
VARIABLES = ("result", "total", "answer", "value", "best", "found", "acc", "out", "ret", "res", "tmp", "cur")
COUNTERS = ("i", "j", "k", "n", "index", "pos", "step", "at", "row", "idx", "p", "q")
# Statements that say nothing about what a function does.
_FILLERS = ("size = size + 0;", "limit = limit * 1;", "if (size < 0) { return 0; }", "limit = limit - 0;")


@dataclass(frozen=True)
class Recipe:
    """One thing that a function can do to an array."""

    verb: str  # The first word of the function's name.
    comment: str  # A template with the field `{noun}`.
    step: str  # The loop's body, as a template with the fields `{item}` and `{result}`.


RECIPES = (
    Recipe("sum", "Adds up all of the {noun}.", "{result} += {item};"),
    Recipe("count", "Counts the {noun} above a limit.", "if ({item} > limit) {{ {result}++; }}"),
    Recipe("largest", "Returns the largest of the {noun}.", "{result} = max({result}, {item});"),
    Recipe("find", "Looks for a match among the {noun}.", "if ({item} == limit) {{ {result} = 1; break; }}"),
    Recipe("clear", "Sets each of the {noun} to zero.", "reset({item}); continue;"),
    Recipe("shrink", "Halves the {noun} until they fit.", "while ({item} > limit) {{ {item} /= 2; }}"),
)


def function(rng: Random, recipe: Recipe, noun: str = "", style: int | None = None, extra: str = "") -> str:
    """A function that applies a recipe to the array `noun`, whose name is drawn at random if it is not given.

    An author's `style` fixes the names of the variables. `extra` is one more statement, which follows the loop.
    """
    noun = noun or rng.choice(NOUNS)
    if style is None:
        result = rng.choice(VARIABLES)
        counter = rng.choice(COUNTERS)
    else:
        result = VARIABLES[style]
        counter = COUNTERS[style]
    lines = [
        f"int {result} = {rng.randrange(1000)};",
        *rng.sample(_FILLERS, rng.randrange(2)),
        f"for (int {counter} = 0; {counter} < size; {counter}++) {{",
        "    " + recipe.step.format(item=f"{noun}[{counter}]", result=result),
        "}",
        extra,
        f"return {result};",
    ]
    body = "".join(f"    {line}\n" for line in lines if line)
    return f"int {recipe.verb}{noun.title()}(int {noun}[], int size, int limit) {{\n{body}}}\n"


def any_function(rng: Random, style: int | None = None, extra: str = "") -> str:
    """A function of a recipe that is drawn at random."""
    return function(rng, rng.choice(RECIPES), style=style, extra=extra)


def python_function(recipe: Recipe, noun: str, result: str) -> str:
    return (
        f"def {recipe.verb}_{noun}({noun}, limit):\n    {result} = {recipe.verb}({noun}, limit)\n    return {result}\n"
    )


def java_class(name: str, *members: str) -> str:
    return f"public class {name} {{\n{''.join(members)}}}\n"
