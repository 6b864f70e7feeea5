"""The contract of every reader: `read(file: InputFile) -> Iterator[Rows]`, in bounded memory."""

import io
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, BinaryIO, NamedTuple, TypeVar, cast

import fsspec
import numpy as np
import pyarrow as pa
from isal import igzip, isal_zlib

from conf.errors import LitrxError
from conf.sources import Source
from spark_lib.lake.schema import Table
from spark_lib.lake.source_tables import REJECTS

T = TypeVar("T")

MAX_RECORD_BYTES = 64 << 20
MAX_EXPANSION = 200  # real inputs inflate 5 to 30 times
RUN_BYTES = 1 << 20
# What reading a truncated or damaged file raises. ISA-L's stubs do not call its error a class.
UNREADABLE: tuple[type[Exception], ...] = (EOFError, OSError, zlib.error, cast(Any, isal_zlib.error))


class BadFile(LitrxError):
    """The file as a whole cannot be loaded. Ingest puts the file's name before the message."""


class Rows(NamedTuple):
    table: Table
    data: pa.Table


def rows(table: Table, columns: Mapping[str, Any]) -> Rows:
    """A batch of `table` from lists or Arrow arrays of one length. Columns left out are null."""
    if unknown := columns.keys() - set(table.columns):
        raise KeyError(f"{table.name} has no column {sorted(unknown)}")
    size = len(next(iter(columns.values())))
    arrays = [_array(columns.get(column.name), column.type, size) for column in table.schema]
    return Rows(table, pa.Table.from_arrays(arrays, names=table.columns))


def _array(values: Any, kind: pa.DataType, size: int) -> pa.Array | pa.ChunkedArray:
    if values is None:
        return pa.nulls(size, kind)
    return values.cast(kind) if isinstance(values, pa.Array | pa.ChunkedArray) else pa.array(values, kind)


def rejects(bad: Sequence[tuple[int, str, str]]) -> Rows:
    """A batch of rejects from (position, reason, raw text)."""
    names = ("position", "reason", "raw")
    return rows(REJECTS, {name: [row[i] for row in bad] for i, name in enumerate(names)})


class _Inflated(io.RawIOBase):
    """Gzip that stops once it has grown out of all proportion to the bytes read."""

    def __init__(self, packed: BinaryIO) -> None:
        self._packed, self._stream, self._size = packed, igzip.open(packed, "rb"), 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._stream.readinto(buffer)
        self._size += count
        if self._size > max(2 * MAX_RECORD_BYTES, MAX_EXPANSION * self._packed.tell()):
            raise BadFile(f"inflates more than {MAX_EXPANSION} times, which no real input does")
        return count


@dataclass
class InputFile:
    """One file, or one of several tasks' share of it."""

    path: str
    source: Source
    part: int = 0
    parts: int = 1
    notes: list[str] = field(default_factory=list)
    """What the summary should tell the user, such as ignored columns."""

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        """The file's bytes, inflated if they are gzip."""
        filesystem, path = fsspec.url_to_fs(self.path)
        with filesystem.open(path, "rb") as stream:
            gzipped = stream.read(2) == b"\x1f\x8b"
            stream.seek(0)
            yield io.BufferedReader(cast(io.RawIOBase, _Inflated(stream) if gzipped else stream), 1 << 16)

    def head(self, size: int = 1 << 16) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def share(self, pieces: Iterable[T]) -> Iterator[T]:
        """This task's pieces. Every task inflates a big file, which is cheap, and parses only its share."""
        return islice(pieces, self.part, None, self.parts)


def runs(stream: io.BufferedIOBase, ends: Sequence[bytes], size: int = RUN_BYTES) -> Iterator[bytes]:
    """Cut a stream into runs of whole records, each closed by one of `ends`; the last run is the rest."""
    rest = b""
    while block := stream.read(max(size, len(rest))):
        rest += block
        cut = 0
        for end in ends:
            if (at := rest.rfind(end, cut)) >= 0:
                cut = at + len(end)
        if cut:
            yield rest[:cut]
            rest = rest[cut:]
        elif len(rest) > MAX_RECORD_BYTES:
            raise BadFile(f"has a record of more than {MAX_RECORD_BYTES >> 20} MB")
    if rest:
        yield rest


Reader = Callable[[InputFile], Iterator[Rows]]


def count_lines(data: bytes, newline: bytes = b"\n") -> int:
    """Several times as quick as `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(newline)))
