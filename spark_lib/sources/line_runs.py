"""Big line-based files as Arrow columns, a numbered run of lines at a time."""

import codecs
import io
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spark_lib.kernels.ragged import spread
from spark_lib.lake.source_tables import REJECTS
from spark_lib.sources.contract import BadFile, Rows, count_lines, rows, runs
from spark_lib.sources.nlm_columns import numbers
from spark_lib.sources.tabular.cells import flags

RUN_BYTES = 4 << 20
MAX_PAIRS = 5_000_000  # in one batch; real ones hold under 200,000


class Run(NamedTuple):
    first: int
    """Number of its first line or record, from 1."""
    size: int
    """How many lines or records it holds."""
    data: bytes


def line_runs(stream: io.BufferedIOBase, first: int = 1, ends: Sequence[bytes] = (b"\n",)) -> Iterator[Run]:
    """Runs of whole lines, each of which ends with a newline."""
    for index, data in enumerate(runs(stream, ends, RUN_BYTES)):
        data = data if index else data.removeprefix(codecs.BOM_UTF8)
        data = data.replace(b"\r", b"\n") if b"\r" in ends else data
        data = data if data.endswith(b"\n") else data + b"\n"
        size = count_lines(data)
        yield Run(first, size, data)
        first += size


def positions(batch: Sequence[Run]) -> np.ndarray:
    return np.concatenate([np.arange(run.first, run.first + run.size) for run in batch])


def utf8(data: bytes, encoding: str = "utf-8") -> bytes:
    """`data` as valid UTF-8 without NULs."""
    return (data if data.isascii() else data.decode(encoding, "replace").encode()).replace(b"\0", b" ")


def split_lines(text: bytes) -> pa.Array:
    """The lines of valid UTF-8, without their ends."""
    offsets = np.append(0, np.flatnonzero(np.frombuffer(text, np.uint8) == 10) + 1).astype(np.int32)
    lines = pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(text))
    return pc.ascii_rtrim(lines, "\r\n")


class Fields:
    """Unquoted texts split at a separator. A field that a text lacks is null."""

    def __init__(self, texts: pa.Array, separator: str, max_splits: int | None = None) -> None:
        parts = pc.split_pattern(texts, separator, max_splits=max_splits)
        offsets = parts.offsets.to_numpy()
        self._values, self._starts, self.counts = parts.values, offsets[:-1], np.diff(offsets)

    def __getitem__(self, index: int) -> pa.Array:
        return self._values.take(pa.array(self._starts + index, mask=self.counts <= index))


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return flags(pc.match_substring_regex(texts, pattern))


def extract(texts: pa.Array, pattern: str) -> pa.Array:
    """The pattern's group `it`; null where it does not match."""
    return pc.struct_field(pc.extract_regex(texts, pattern), "it")


def integers(texts: pa.Array) -> pa.Array:
    """Whole numbers; null for any other text."""
    return numbers(texts, 18)


def joined(*columns: pa.Array | str, separator: str = "\t") -> pa.Array:
    return pc.binary_join_element_wise(*columns, separator, null_handling="replace")


def pairs(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For rows with so many things on each side: each pair's row, and its number on the left and right."""
    if (left * right).sum() > MAX_PAIRS:
        raise BadFile(f"has composite ids that multiply to more than {MAX_PAIRS:,} relations in a few MB")
    row, pair = spread(left * right)
    on_left, on_right = np.divmod(pair, right[row])
    return row, on_left, on_right


def refused(position: np.ndarray, raw: pa.Array, faults: Mapping[str, np.ndarray]) -> Iterator[Rows]:
    """Rejects, each with the first reason whose mask marks it."""
    marks = np.array(list(faults.values()))
    if len(bad := np.flatnonzero(marks.any(axis=0))):
        reason = pa.array(list(faults)).take(marks[:, bad].argmax(axis=0))
        yield rows(REJECTS, {"position": position[bad], "reason": reason, "raw": raw.take(bad)})
