"""Small functions that are valid as Java and as C. What one does shows in its name, its body and its comment."""

from dataclasses import dataclass
from random import Random

NOUNS = ("orders", "users", "prices", "scores", "events", "tickets", "weights", "levels")
VARIABLES = ("result", "total", "answer", "value", "best", "found", "acc", "out", "ret", "res", "tmp", "cur")
COUNTERS = ("i", "j", "k", "n", "index", "pos", "step", "at", "row", "idx", "p", "q")
_FILLERS = ("size = size + 0;", "limit = limit * 1;", "if (size < 0) { return 0; }", "limit = limit - 0;")


@dataclass(frozen=True)
class Recipe:
    verb: str
    comment: str
    step: str  # the loop's body, over `{item}` and `{result}`


RECIPES = (
    Recipe("sum", "Adds up all of the {noun}.", "{result} += {item};"),
    Recipe("count", "Counts the {noun} above a limit.", "if ({item} > limit) {{ {result}++; }}"),
    Recipe("largest", "Returns the largest of the {noun}.", "{result} = max({result}, {item});"),
    Recipe("find", "Looks for a match among the {noun}.", "if ({item} == limit) {{ {result} = 1; break; }}"),
    Recipe("clear", "Sets each of the {noun} to zero.", "reset({item}); continue;"),
    Recipe("shrink", "Halves the {noun} until they fit.", "while ({item} > limit) {{ {item} /= 2; }}"),
)


def function(rng: Random, recipe: Recipe, noun: str = "", style: int | None = None, extra: str = "") -> str:
    """An author's `style` fixes the names of the variables. `extra` is one more statement."""
    noun = noun or rng.choice(NOUNS)
    result, counter = (rng.choice(names) if style is None else names[style] for names in (VARIABLES, COUNTERS))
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
    return function(rng, rng.choice(RECIPES), style=style, extra=extra)


def python_function(recipe: Recipe, noun: str, result: str) -> str:
    return (
        f"def {recipe.verb}_{noun}({noun}, limit):\n    {result} = {recipe.verb}({noun}, limit)\n    return {result}\n"
    )


def java_class(name: str, *members: str) -> str:
    return f"public class {name} {{\n{''.join(members)}}}\n"
