"""Load the sources that are new or have changed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePosixPath

import pyarrow as pa

from conf.errors import LitrxError
from conf.loading import absolute
from conf.settings import Settings
from conf.sources import Source
from jobs.runtime.entry import main
from jobs.runtime.job import Job
from jobs.runtime.records import recorded
from spark_lib.ingest.listing import Files, Found, check_numbering, find, marked, still_wanted
from spark_lib.lake.run_tables import FILES
from spark_lib.query.sources import held_files


def run(job: Job) -> None:
    sources = job.settings.sources + _fetched(job.settings)
    found, held = find(sources), held_files(job.lake)
    if not found and not held:
        raise LitrxError("The lake is empty, and no config names any `sources`.")
    check_numbering(found, held)
    known = {(row["path"], row["stamp"]) for row in held}
    unread = [file for file in found if (file.path, file.stamp) not in known]
    kept = still_wanted(held, found, absolute(job.settings.fetch.folder) if job.settings.fetches else None)
    if unread or len(kept) < len(held):
        with recorded(job):
            _record(job, marked(_load(job, unread, held, kept), held, found))
    elif _private(remarked := marked(held, held, found)) != _private(held):
        with recorded(job):
            _record(job, remarked)
    elif found:
        job.say("up to date")
    others = {row["source"] for row in kept} - {file.name for file in found}
    if others and len(sources) > 1:  # a config, from which a source may have been struck
        job.say(f"the lake also holds {', '.join(sorted(others))}; `litrx remove` takes a source out")


def remove(job: Job, names: Collection[str]) -> None:
    held = held_files(job.lake)
    sources = sorted({row["source"] for row in held})
    if unknown := set(names) - set(sources):
        raise LitrxError(f"No source {', '.join(unknown)}. The lake holds: {', '.join(sources) or 'none'}.")
    with recorded(job):
        _record(job, _load(job, [], held, [row for row in held if row["source"] not in names]))


def _private(files: Files) -> list[bool]:
    return [bool(row["private"]) for row in files]


def _record(job: Job, files: Files) -> None:
    job.lake.write_arrow(FILES, pa.Table.from_pylist(list(files), FILES.schema))


def _fetched(settings: Settings) -> list[Source]:
    if not settings.fetches:
        return []
    from jobs.download import local_sources

    return local_sources(settings.fetch)


def _load(job: Job, unread: Sequence[Found], held: Files, kept: Files) -> Files:
    """Read the new files, take out those not kept, and return what the lake then holds."""
    from spark_lib.ingest import articles, loading

    job.incoming_bytes = sum(file.size for file in unread)
    context = job.spark.sparkContext
    identified = list(zip(loading.identify(context, unread) if unread else [], unread, strict=True))
    loaded = {row["file_id"]: row for row in held}
    new = {file_id: file for file_id, file in identified if file_id not in loaded}
    results = loading.parse_all(context, job.lake, new)
    loaded |= {file_id: loading.file_row(file, results[file_id]) for file_id, file in new.items()}
    # A copy of a loaded file gets a row of its own, and shares the first one's data.
    files = [*kept, *(loaded[key] | {"path": file.path, "stamp": file.stamp} for key, file in identified)]
    dropped = loaded.keys() - {row["file_id"] for row in files}
    loading.commit(job.lake, results.values(), dropped)
    articles.refresh(job.spark, job.lake, held, files)
    _summarise(job, new, {key: (loading.counts(result), result.notes) for key, result in results.items()})
    for name, count in Counter(loaded[file_id]["source"] for file_id in dropped).items():
        job.say(f"{name}: took out the rows of {count} earlier file(s)")
    return files


def _summarise(
    job: Job, files: Mapping[int, Found], results: Mapping[int, tuple[Counter[str], list[str]]]
) -> None:
    for name in dict.fromkeys(file.name for file in files.values()):
        own = [key for key, file in files.items() if file.name == name]
        rows = sum((results[key][0] for key in own), Counter[str]())
        rows.setdefault("rejects", 0)
        job.say(f"{name}: {len(own)} file(s), " + ", ".join(f"{n:,} {table}" for table, n in rows.items()))
        notes = defaultdict(list)
        for key in own:
            for note in results[key][1]:
                notes[note].append(PurePosixPath(files[key].path).name)
        for note, (first, *more) in notes.items():
            job.say(f"  {first}{f' and {len(more)} more' if more else ''}: {note}")


if __name__ == "__main__":
    main("ingest")
