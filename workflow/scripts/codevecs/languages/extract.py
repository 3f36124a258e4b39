"""Extract one project's textual and structural context, a shard at a time."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from codevecs.config.encoding import UTF_8
from codevecs.errors import InputError
from codevecs.io.spreadsheet import as_text
from codevecs.languages.files import Problem, SourceFile, count_files, source_files
from codevecs.languages.limits import Limits
from codevecs.languages.output import PROBLEMS, TOKENS, staged_output
from codevecs.languages.shards import Shard, extract_shard, write_links
from codevecs.runtime.progress import progress

# A shard is full once its files hold this much code.
SHARD_CHARACTERS = 2_000_000


@dataclass
class Summary:
    """The counts of what an extraction read and wrote."""

    files: int = 0
    tokens: int = 0
    triples: int = 0
    problems: int = 0  # The files that have a syntax error or were skipped.

    def add(self, shard: Shard) -> None:
        self.files += shard.files
        self.tokens += shard.tokens
        self.triples += shard.triples


def extract(source: Path, out: Path, limits: Limits, jobs: int = 1, encoding: str = UTF_8) -> Summary:
    """Write the tokens, triples, methods and problems of the Java project `source` into the folder `out`.

    An earlier extraction there is replaced, but only on success. If any other file would be replaced or deleted, an
    InputError is raised before the work starts. `jobs` is the number of processes.
    """
    with staged_output(out) as staging:
        return _extract_into(staging, source, limits, jobs, encoding)


def _extract_into(folder: Path, source: Path, limits: Limits, jobs: int, encoding: str) -> Summary:
    summary = Summary()
    project_methods: set[str] = set()
    shard_count = 0
    problems: list[Problem] = []
    not_text: list[Problem] = []
    files = source_files(source, encoding=encoding, skipped=not_text)
    with (
        (folder / TOKENS).open("w", encoding="utf-8", newline="\n") as tokens_file,
        progress(count_files(source), "files") as bar,
    ):
        for shard in _extract_shards(files, folder, limits, jobs):
            tokens_file.writelines(shard.lines)
            problems += shard.problems
            project_methods |= shard.method_names
            summary.add(shard)
            shard_count += 1
            bar.update(shard.files)
    problems += not_text
    summary.files += len(not_text)
    summary.problems = len(problems)
    if not summary.tokens:
        example = f" {problems[0].file}: {problems[0].reason}." if problems else ""
        raise InputError(
            f"{source} holds no Java code: {summary.files} .java files, {summary.problems} of them unusable.{example}"
        )
    _write_problems(problems, folder / PROBLEMS)
    for number in range(shard_count):
        summary.triples += write_links(number, folder, project_methods)
    return summary


def _write_problems(problems: list[Problem], path: Path) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(Problem._fields)
        writer.writerows((as_text(name), reason) for name, reason in problems)


def _extract_shards(project: Iterable[SourceFile], folder: Path, limits: Limits, jobs: int) -> Iterator[Shard]:
    """Extract each shard, and yield them in order."""
    if jobs == 1:
        for number, files in enumerate(_files_by_shard(project)):
            yield extract_shard(number, files, folder, limits)
        return
    with ProcessPoolExecutor(jobs) as pool:
        # `pool.map` would read the whole project at once. This queue keeps only a few shards in memory.
        running: deque[Future[Shard]] = deque()
        for number, files in enumerate(_files_by_shard(project)):
            running.append(pool.submit(extract_shard, number, files, folder, limits))
            if len(running) > 2 * jobs:
                yield running.popleft().result()
        for future in running:
            yield future.result()


def _files_by_shard(project: Iterable[SourceFile]) -> Iterator[list[SourceFile]]:
    files = []
    characters = 0
    for file in project:
        files.append(file)
        characters += len(file.text)
        if characters >= SHARD_CHARACTERS:
            yield files
            files = []
            characters = 0
    if files:
        yield files
