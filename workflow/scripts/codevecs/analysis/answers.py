"""The sentences that open a report. Each function takes the lines of verdicts.csv of one protocol."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from codevecs.analysis.table import bound, number
from codevecs.analysis.verdict_lines import BASELINE_TITLES, Titles, headline, is_beyond_chance, of_tasks, on_all_labels
from codevecs.analysis.verdicts import HELPS, HURTS, OVERALL, UNDECIDED
from codevecs.results.manifest import BASELINE, TFIDF

NO_VERDICTS = "Scores alone do not show whether an embedding helps: for that, run again with the target “verdicts”."
_NOTHING_JUDGED = "No pre-trained embedding was judged."
_MOST_NAMED = 3


def listed(names: Sequence[str]) -> str:
    """Such as `A, B and C`."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def _judged(lines: pd.DataFrame, titles: Titles) -> pd.DataFrame:
    return lines[~lines["embedding"].isin(titles.meaningless)]


def _best(lines: pd.DataFrame) -> Any:
    return max(lines.itertuples(), key=lambda line: line.gain)


def _lead(line: Any) -> str:
    """Such as `1.5 points ahead (95% interval -0.2 to +3.2)`."""
    lead = f"{number(abs(line.gain)).text} points {'ahead' if line.gain >= 0 else 'behind'}"
    if math.isnan(line.low):
        return f"{lead} (too few runs or examples for an interval)"
    lead += f" (95% interval {bound(line.low)} to {bound(line.high)})"
    # Only a failure to learn leaves a gain undecided whose interval excludes zero.
    has_failed = line.verdict == UNDECIDED and not line.low <= 0 <= line.high
    return f"{lead}, but both sides failed to learn" if has_failed else lead


def _in_sentence(name: str, titles: Titles) -> str:
    """A task's title is no proper name, so it loses its capital within a sentence."""
    title = titles.dataset(name)
    return title[0].lower() + title[1:] if name.startswith("(") and title[1:].islower() else title


def answer(lines: pd.DataFrame, titles: Titles) -> list[str]:
    """Up to three sentences: the embeddings against random vectors, against TF-IDF, and where they help."""
    lines = _judged(lines, titles)
    if lines.empty:
        return [_NOTHING_JUDGED]
    pooled = headline(lines)
    widest = pooled["dataset"].iloc[0]
    tasks = of_tasks(pooled)["dataset"].nunique()
    scope = f"Averaged over {tasks} tasks" if widest == OVERALL else f"On {_in_sentence(widest, titles)}"
    # An embedding that ran on only some datasets has a mean of other things than the rest.
    is_partial = (pooled["dataset"] == OVERALL) & pooled["flags"].str.startswith("only ")
    comparable = pooled[(pooled["dataset"] == widest) & ~is_partial]
    if comparable.empty:
        comparable, scope = pooled[is_partial], "Averaged over the tasks that each ran on"
    against = dict(list(comparable.groupby("baseline")))
    sentences = []
    if BASELINE in against:
        sentences.append(f"{scope}, {_outcome(against[BASELINE], titles)}.")
    if TFIDF in against:
        # The baselines that each embedding beats.
        beaten = comparable[comparable["verdict"] == HELPS].groupby("embedding")["baseline"].agg(set)
        caveat = ", though such a lead may come from the model alone" if {TFIDF} in list(beaten) else ""
        sentences.append(f"{_outcome(against[TFIDF], titles, starts_sentence=True)}{caveat}.")
    where = _where(lines, titles)
    return [*sentences, where] if where else sentences


def _outcome(lines: pd.DataFrame, titles: Titles, starts_sentence: bool = False) -> str:
    """How the embeddings fare against one baseline, on one task or overall."""
    baseline = BASELINE_TITLES[lines["baseline"].iloc[0]]
    winners = lines[lines["verdict"] == HELPS]
    best = _best(lines if winners.empty else winners)
    name = titles.embedding(best.embedding)
    if len(lines) == 1:
        verb = {HELPS: "beats", HURTS: "loses to"}.get(best.verdict, "is not shown to beat")
        return f"{name} {verb} {baseline}: it is {_lead(best)}"

    if len(winners) == 1:
        clause = f"one of the {len(lines)} embeddings beats {baseline}: {name} is {_lead(best)}"
    elif len(winners) > 1:
        clause = f"{len(winners)} of the {len(lines)} embeddings beat {baseline}: the best, {name}, is {_lead(best)}"
    elif (lines["verdict"] == HURTS).all():
        clause = f"every embedding loses to {baseline}: the best, {name}, is {_lead(best)}"
    else:
        clause = f"no embedding is shown to beat {baseline}: the best, {name}, is {_lead(best)}"
    if not winners.empty and not is_beyond_chance(lines)[winners.index].any():
        clause += ", which may be chance among so many"
    return clause[0].upper() + clause[1:] if starts_sentence else clause


def _where(lines: pd.DataFrame, titles: Titles) -> str:
    """The tasks on which some embedding beats random vectors. It is "" if the first sentence has said it all."""
    tasks = of_tasks(lines[lines["baseline"] == BASELINE])
    if tasks["dataset"].nunique() <= 1 and len(tasks) == len(on_all_labels(tasks)):
        return ""
    is_whole = tasks.index.isin(on_all_labels(tasks).index)
    is_gain = is_beyond_chance(tasks) & (tasks["verdict"] == HELPS)
    always = list(tasks[is_gain & is_whole]["dataset"].unique())
    with_few = [task for task in tasks[is_gain]["dataset"].unique() if task not in always]
    if not always and not with_few:
        labels = "" if is_whole.all() else ", even with few labels"
        return f"No task shows a clear gain over random vectors{labels}."
    places = []
    if always:
        places.append(f"on {listed([_in_sentence(task, titles) for task in always])}")
    if with_few:
        places.append(f"on {listed([_in_sentence(task, titles) for task in with_few])} when labels are few")
    return f"Some embedding clearly beats random vectors {', and '.join(places)}."


class Advice(NamedTuple):
    """What to use for one task."""

    task: str
    # The title of the embedding to use, or "" if none is shown to be worth it.
    embedding: str
    reason: str


def recommendation(lines: pd.DataFrame, titles: Titles) -> tuple[list[str], list[Advice]]:
    """The sentences that say which embedding to use, if any, and the advice for each task that they sum up."""
    tasks = of_tasks(on_all_labels(_judged(lines, titles)))
    if tasks.empty:
        return [_NOTHING_JUDGED], []
    advice = []
    tasks_of: dict[str, list[str]] = {}
    for task, own in tasks.groupby("dataset", sort=False):
        advice.append(Advice(titles.dataset(task), *_choice(own, titles)))
        tasks_of.setdefault(advice[-1].embedding, []).append(_in_sentence(task, titles))
    without = tasks_of.pop("", [])
    if tasks_of:
        uses = listed([f"{embedding} for {listed(own)}" for embedding, own in tasks_of.items()])
        rest = [f"For {listed(without)}, no embedding is shown to be worth it."] if without else []
        return [f"Use {uses}.", *rest], advice

    against_tfidf = tasks[tasks["baseline"] == TFIDF]
    if against_tfidf.empty:
        return ["No embedding clearly beats random vectors on this data."], advice
    if (against_tfidf["verdict"] == HELPS).any():
        return ["No embedding clearly beats both TF-IDF and random vectors on this data."], advice
    return ["No embedding is shown to beat TF-IDF on this data."], advice


def _choice(lines: pd.DataFrame, titles: Titles) -> tuple[str, str]:
    """The embedding to use for one task, or "", and why. It has to beat every baseline, and by more than chance."""
    rival = TFIDF if TFIDF in set(lines["baseline"]) else BASELINE
    against = lines[lines["baseline"] == rival]
    helps = lines["verdict"] == HELPS
    winners = against[helps.groupby(lines["embedding"]).transform("all")[against.index]]
    clear = winners[is_beyond_chance(lines).groupby(lines["embedding"]).transform("all")[winners.index]]

    best = _best(next(found for found in (clear, winners, against) if not found.empty))
    name, baseline = titles.embedding(best.embedding), BASELINE_TITLES[rival]
    if not clear.empty:
        reason = f"{name} beats {'random vectors and ' if rival == TFIDF else ''}{baseline}."
        reason += f" Against {baseline}, it is {_lead(best)}."
        others = [titles.embedding(other) for other in clear["embedding"] if other != best.embedding]
        if others:
            named = listed(others) if len(others) <= _MOST_NAMED else f"{len(others)} others"
            reason += f" {named} would serve too, and may be as good."
        return name, reason

    standing = f"{name if len(against) == 1 else f'the best embedding, {name},'} is {_lead(best)}"
    if not winners.empty:
        return "", f"Against {baseline}, {standing}, which may be chance among {len(against)}."
    if (against["verdict"] == HELPS).any():
        return "", f"Against TF-IDF, {standing}. But the model is not shown to do worse with random vectors."
    if (against["verdict"] == HURTS).all():
        return "", f"Use {baseline}: {standing}."
    return "", f"Against {baseline}, {standing}."
