"""Extract one project's textual and structural context, a shard at a time."""

import csv
import json
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq

from codevecs.errors import InputError
from codevecs.io.spreadsheet import as_text
from codevecs.runtime.progress import progress
from codevecs.languages.files import LINE_TOKENS, count_files, source_files
from codevecs.languages.members import methods
from codevecs.languages.tree import parse
from codevecs.languages.triples import Limits, named_triples, path_triples

SHARD_CHARACTERS = 2_000_000
_METHODS = pa.schema([("file", pa.string()), ("name", pa.string()), ("regular", pa.bool_()), ("paths", pa.int64())])

Files = list[tuple[str, str]]


@dataclass
class Summary:
    files: int = 0
    tokens: int = 0
    triples: int = 0
    problems: int = 0


@dataclass(frozen=True)
class _Shard:
    files: int
    lines: list[str]
    tokens: int
    triples: int
    defined: set[str]
    problems: list[tuple[str, str]]


def extract(source: Path, out: Path, limits: Limits, jobs: int = 1) -> Summary:
    """Write the context of `source` into `out`. An earlier extraction there is replaced only on success."""
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out, prefix=".partial-") as name:
        work = Path(name)
        summary = _extract(source, work, limits, jobs)
        for pattern in ("triples/paths-*.parquet", "triples/links-*.parquet", "methods/paths-*.parquet"):
            for stale in out.glob(pattern):
                stale.unlink()
        for file in [path for path in work.rglob("*") if path.is_file()]:
            target = out / file.relative_to(work)
            target.parent.mkdir(exist_ok=True)
            file.replace(target)
    return summary


def _extract(source: Path, work: Path, limits: Limits, jobs: int) -> Summary:
    for folder in ("triples", "methods"):
        (work / folder).mkdir()
    summary, defined = Summary(), set()
    with (
        (work / "tokens.txt").open("w", encoding="utf-8", newline="\n") as tokens,
        (work / "problems.csv").open("w", encoding="utf-8", errors="replace", newline="") as problems_file,
        progress(count_files(source), "files") as bar,
    ):
        problems = csv.writer(problems_file)
        problems.writerow(["file", "reason"])
        for shard in _run_shards(source, work, limits, jobs):
            tokens.writelines(shard.lines)
            problems.writerows(shard.problems)
            defined |= shard.defined
            bar.update(shard.files)
            summary.files += shard.files
            summary.tokens += shard.tokens
            summary.triples += shard.triples
            summary.problems += len(shard.problems)
    if not summary.tokens:
        raise InputError(
            f"{source} holds no Java code: {summary.files} .java files, {summary.problems} of them unusable."
        )
    # Whether a callee belongs to the project is known only now that every shard has been read.
    for pending in sorted(work.glob("links-*.json")):
        calls, references = json.loads(pending.read_text())
        own_calls = [call for call in calls if call[1] in defined]
        links = pa.concat_tables([named_triples("call", own_calls), named_triples("reference", references)])
        pq.write_table(links, work / "triples" / f"{pending.stem}.parquet")
        summary.triples += len(links)
        pending.unlink()
    return summary


def _batches(source: Path) -> Iterator[Files]:
    batch: Files = []
    size = 0
    for file in source_files(source):
        batch.append(file)
        size += len(file[1])
        if size >= SHARD_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _run_shards(source: Path, work: Path, limits: Limits, jobs: int) -> Iterator[_Shard]:
    """Results in order, with only a few shards in memory at once."""
    shards = enumerate(_batches(source))
    if jobs == 1:
        yield from (_shard(number, files, work, limits) for number, files in shards)
        return
    with ProcessPoolExecutor(jobs) as pool:
        running: deque[Future[_Shard]] = deque()
        for number, files in shards:
            running.append(pool.submit(_shard, number, files, work, limits))
            if len(running) > 2 * jobs:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def _shard(number: int, files: Files, work: Path, limits: Limits) -> _Shard:
    names = [name.encode(errors="replace").decode() for name, _ in files]
    trees = [parse(code) for _, code in files]
    members = [methods(tree) for tree in trees]
    flat = [(name, method) for name, found in zip(names, members, strict=True) for method in found]

    paths, counts = path_triples(list(zip(trees, members, strict=True)), limits)
    pq.write_table(paths, work / "triples" / f"paths-{number:05}.parquet", write_statistics=False)
    listing = [
        [name for name, _ in flat],
        [method.name for _, method in flat],
        [method.has_body and not method.is_constructor for _, method in flat],
        counts,
    ]
    pq.write_table(pa.table(listing, _METHODS), work / "methods" / f"paths-{number:05}.parquet")
    calls = [(method.name, callee) for _, method in flat for callee in method.callees]
    references = [(method.name, field) for _, method in flat for field in method.fields]
    (work / f"links-{number:05}.json").write_text(json.dumps([calls, references]))

    texts = [tree.tokens() for tree in trees]
    return _Shard(
        files=len(files),
        lines=[" ".join(text[i : i + LINE_TOKENS]) + "\n" for text in texts for i in range(0, len(text), LINE_TOKENS)],
        tokens=sum(map(len, texts)),
        triples=len(paths),
        defined={method.name for _, method in flat if not method.is_constructor},
        problems=[(as_text(name), tree.problem) for name, tree in zip(names, trees, strict=True) if tree.problem],
    )
