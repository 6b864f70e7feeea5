"""TTD's text files as lines of an id, a tag and up to three values.

Most files start each line with the id. The newer drug-disease file starts with the tag, and gives the id
once, on the first line of its block.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from spark_lib.sources.contract import RUN_BYTES, InputFile, Rows, count_lines, rejects, runs
from spark_lib.sources.tabular import cells

ID_TAGS = ["TTDDRUID", "TARGETID", "DRUG__ID"]
_DATA = re.compile(rb"^(?:\S+\t)?(?:TTDDRUID|TARGETID|DRUG__ID)\t[DT]\w{5}\b", re.MULTILINE)


def is_tagged(head: bytes) -> bool:
    return bool(_DATA.search(head)) or (
        b"Therapeutic Target" in head[:300] and b"Abbreviations" in head and bool(_preamble(head))
    )


def _preamble(head: bytes) -> bytes:
    """All up to the second ruled line; its legend uses the same tags as the data."""
    first = _DATA.search(head)
    rules = list(re.finditer(rb"(?m)^[-_]{10,}.*\n", head[: first.start() if first else None]))
    return head[: rules[1].end()] if len(rules) > 1 else b""


def _among(codes: np.ndarray, tags: Sequence[str]) -> np.ndarray:
    """A tag has eight letters, so it can be compared as one number."""
    return np.logical_or.reduce([codes == tag for tag in np.frombuffer("".join(tags).encode(), np.uint64)])


@dataclass(frozen=True)
class Lines:
    """Lines as numbers of the fields of a run, so that only the fields that are used are ever copied."""

    fields: pa.Array
    """Field `n` is at `2 n`; the tabs and line ends lie between."""
    first: np.ndarray
    last: np.ndarray
    id_at: np.ndarray
    """-1 if the line has no id."""
    tag_at: np.ndarray
    tags: np.ndarray
    """0 if the line has no tag."""
    positions: np.ndarray

    def __len__(self) -> int:
        return len(self.first)

    def where(self, mask: np.ndarray) -> "Lines":
        chosen = slice(None) if mask.all() else np.flatnonzero(mask)
        columns = (self.first, self.last, self.id_at, self.tag_at, self.tags, self.positions)
        return Lines(self.fields, *(column[chosen] for column in columns))

    def tagged(self, *tags: str) -> "Lines":
        return self.where(_among(self.tags, tags))

    def ids(self) -> pa.Array:
        return cells.prefixed("TTD", cells.text(self.fields.take(2 * self.id_at)))

    def value(self, number: int = 0) -> pa.Array:
        at = self.tag_at + 1 + number
        return cells.text(self.fields.take(pa.array(2 * at, mask=at > self.last)))

    def rejected(self, mask: np.ndarray, reason: str) -> Rows:
        bad = self.where(mask)
        spans = zip(bad.positions.tolist(), bad.first, bad.last, strict=True)
        found = [
            (at, reason, "".join(self.fields[2 * a : 2 * b + 1].to_pylist()).strip()) for at, a, b in spans
        ]
        return rejects([row for row in found if row[2]])


def _split(run: bytes, position: int) -> Lines:
    text = np.frombuffer(run + bytes(8), np.uint8)
    marks = np.flatnonzero(text - np.uint8(ord("\t")) < 2)  # tabs and line feeds
    bounds = np.zeros(2 * len(marks) + 1, np.int32)
    bounds[1::2], bounds[2::2] = marks - (text[marks - 1] == ord("\r")), marks + 1
    fields = pa.StringArray.from_buffers(2 * len(marks), pa.py_buffer(bounds), pa.py_buffer(run))
    starts, sizes = bounds[:-1:2], bounds[1::2] - bounds[:-1:2]
    last = np.flatnonzero(text[marks] == ord("\n"))
    first = np.concatenate([[0], last[:-1] + 1])

    tag_first = sizes[first] == 8  # ids have six characters, or many more for a combination
    tag_at = np.where(tag_first, first, np.minimum(first + 1, last))
    eights = np.ndarray(len(run), np.uint64, text, strides=(1,))
    tags = np.where(sizes[tag_at] == 8, eights[starts[tag_at]], 0)
    # A block whose first line has lost its id must not add to the block before it.
    opens = _among(tags, ID_TAGS)
    opener = np.maximum.accumulate(np.where(opens, np.arange(len(first)), 0))
    block_id = np.where(opens & (tag_at < last), tag_at + 1, -1)[opener]
    id_at = np.where(tag_first, block_id, first)
    lines = Lines(
        fields,
        first,
        last,
        np.where(sizes[id_at] > 0, id_at, -1),
        tag_at,
        tags,
        position + np.arange(len(first)),
    )
    return lines.where(starts[last] + sizes[last] - starts[first] > last - first)


def tagged_lines(file: InputFile) -> Iterator[Lines]:
    """Every line that has more than tabs. Each run starts with the line that opened the block under way."""
    preamble = _preamble(file.head())
    position, opener = preamble.count(b"\n"), b"\n"
    with file.open() as stream:
        stream.read(len(preamble))
        for run in runs(stream, [b"\n"], 2 * RUN_BYTES):
            run = run if run.isascii() else run.decode("utf-8-sig", "replace").encode()
            run = opener + run + b"\n" * (not run.endswith(b"\n"))
            lines = _split(run, position)
            if len(opens := lines.tagged(*ID_TAGS).tag_at):
                opener = "".join(lines.fields[2 * opens[-1] : 2 * opens[-1] + 3].to_pylist()).encode()
                opener = opener.partition(b"\n")[0] + b"\n"
            yield lines.where(lines.positions > position)
            position += count_lines(run) - 1
