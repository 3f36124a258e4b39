"""Pair titles with names. Tables hold only the titles of rows and columns, and records only their names."""

import re
from collections.abc import Iterable, Sequence


def merge_orders(orders: Iterable[Sequence[str]]) -> list[str]:
    """One order of all the names. Where two orders disagree, the earlier one wins."""
    merged: list[str] = []
    for order in orders:
        # Going backwards puts each new name just before the one that follows it in its own order.
        position = len(merged)
        for name in reversed(order):
            if name in merged:
                position = merged.index(name)
            else:
                merged.insert(position, name)
    return merged


def spelt_alike(title: str, name: str) -> bool:
    """Whether the two differ only in case and punctuation, as `Ant 1.5->1.6` and `ant-1.5-1.6` do."""
    return re.sub(r"[\W_]", "", title.casefold()) == re.sub(r"[\W_]", "", name.casefold())


def match(candidates: Sequence[Sequence[str]], order: Sequence[str]) -> list[str | None]:
    """Choose a different name for each title of a table, from that title's candidates.

    A table shows its names in the config's order, of which `order` is the known part. A title that can still be
    either of two names gets None, because a missing title does less harm than a wrong one.
    """
    remaining = [list(names) for names in candidates]
    while True:
        narrowed = _without_taken(remaining)
        # Each title comes after the one before it, and before the one after it.
        narrowed = _in_order(narrowed, order)
        narrowed = _in_order(narrowed[::-1], order[::-1])[::-1]
        if narrowed == remaining:
            return [names[0] if len(names) == 1 else None for names in remaining]
        remaining = narrowed


def _without_taken(candidates: list[list[str]]) -> list[list[str]]:
    """A name that is one title's only candidate cannot be another's."""
    owners = {names[0]: title for title, names in enumerate(candidates) if len(names) == 1}
    return [[name for name in names if owners.get(name, title) == title] for title, names in enumerate(candidates)]


def _in_order(candidates: list[list[str]], order: Sequence[str]) -> list[list[str]]:
    """Drop each candidate that comes too early to follow any candidate of the titles before it."""
    positions = {name: position for position, name in enumerate(order)}
    earliest = 0
    narrowed = []
    for names in candidates:
        # If none is late enough, the table is from a config with another order, and the order says nothing.
        late_enough = [name for name in names if positions.get(name, earliest) >= earliest] or names
        if late_enough and all(name in positions for name in late_enough):
            earliest = min(positions[name] for name in late_enough) + 1
        narrowed.append(late_enough)
    return narrowed
