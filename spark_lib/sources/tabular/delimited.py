"""CSV and its kin, parsed by Arrow a run at a time."""

import csv
import re
from collections.abc import Iterator
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from spark_lib.sources.contract import BadFile, count_lines
from spark_lib.sources.tabular.grid import Grid, text_table
from spark_lib.sources.tabular.layout import HEADER_ROWS, Layout
from spark_lib.sources.tabular.quoting import Cutter

SEPARATORS = "\t,;|"
MAX_COLUMNS = 16_384  # as in Excel
MAX_MISSING_CELLS = 20_000_000  # in a run of about 2 MB
NOT_UTF8 = "is not UTF-8 text{}. Save it as UTF-8 (in Excel: CSV UTF-8, or .xlsx)"


class Dialect(NamedTuple):
    separator: str
    header: list[str]
    rows_above: int
    """The header and all before it."""
    bytes_above: int


def _cells(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:  # a cell past the csv module's limit of size
        return line.split(separator)


def find_dialect(head: bytes, layout: Layout) -> Dialect:
    """The separator and the line that give the best header. Titles, comments and `sep=;` lie above it."""
    raw = head.splitlines(keepends=True)[:HEADER_ROWS] or [b""]
    lines = [line.decode("utf-8-sig", "replace").rstrip("\r\n") for line in raw]
    tops = {mark: [_cells(line, mark) for line in lines] for mark in SEPARATORS if mark.encode() in head}
    tops = tops or {",": [_cells(line, ",") for line in lines]}
    found = {mark: layout.header_row(top) for mark, top in tops.items()}

    def merit(mark: str) -> tuple[object, ...]:
        # A header of one column shows no separator: take one that leaves the rows whole.
        score, at = found[mark]
        return score, -sum(len(row) > len(tops[mark][at]) for row in tops[mark][at:])

    separator = max(found, key=merit)
    at = found[separator][1]
    header, below = tops[separator][at], tops[separator][at + 1 : at + 3]
    if len(header) == 1 and any(len(row) > 1 for row in below):
        separator = "\t"
    elif (
        re.match(r'"', lines[at]) and below and all(len(row) == len(header) + 1 and row[-1] for row in below)
    ):
        header = ["", *header]  # R's write.table gives its row names no heading
    return Dialect(separator, header, at + 1, sum(map(len, raw[: at + 1])))


def delimited_grids(stream: IO[bytes], head: bytes, layout: Layout) -> Iterator[Grid]:
    if b"\0" in head:
        raise BadFile(NOT_UTF8.format(""))
    dialect = find_dialect(head, layout)
    if len(dialect.header) > MAX_COLUMNS:
        raise BadFile(f"has more than {MAX_COLUMNS:,} columns")
    yield Grid(text_table(dialect.header, []), np.arange(0))
    stream.read(dialect.bytes_above)
    cutter = Cutter(dialect.separator.encode(), b"\n" if b"\n" in head else b"\r", len(dialect.header))
    first = dialect.rows_above + 1
    for run in cutter.runs(stream):
        try:
            _check_utf8(run)
        except UnicodeDecodeError as error:
            row = first + run.count(cutter.newline, 0, error.start)
            raise BadFile(NOT_UTF8.format(f" (line {row})")) from None
        _check_filled(run, cutter.newline, len(dialect.header))
        grid, count = _parse(run, dialect, first)
        yield grid
        first += count


def _check_utf8(run: bytes) -> None:
    try:
        pa.StringArray.from_buffers(
            1, pa.py_buffer(np.array([0, len(run)], np.int32)), pa.py_buffer(run)
        ).validate(full=True)
    except pa.ArrowInvalid:
        run.decode()  # slower, but says where


def _check_filled(run: bytes, newline: bytes, width: int) -> None:
    """Every row is padded to the header's width, so short ones under a vast header would fill any memory."""

    def too_sparse(text: bytes) -> bool:
        return width * count_lines(text, newline) - len(run) > MAX_MISSING_CELLS

    if too_sparse(run) and too_sparse(re.sub(rb'"[^"]*"', b"", run)):  # a quoted line end starts no row
        raise BadFile(f"has a header of {width:,} columns over much shorter rows. Delete the unused columns")


def _parse(run: bytes, dialect: Dialect, first: int) -> tuple[Grid, int]:
    """A run's rows, and how many there were. Rows may lack their last cells or have empty ones to spare."""
    width, ragged = len(dialect.header), {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        ragged[first + row.number - 1] = row.text
        return "skip"

    names = [str(at) for at in range(width)]
    cells = arrow_csv.read_csv(
        pa.BufferReader(run),
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=len(run) + 1),
        arrow_csv.ParseOptions(
            delimiter=dialect.separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    count = len(cells) + len(ragged)
    positions = np.delete(np.arange(first, first + count), [at - first for at in ragged])
    mended, bad = {}, []
    for at, text in ragged.items():
        row = _cells(text, dialect.separator)
        if "".join(row[width:]).strip():
            bad.append((at, f"has {len(row)} cells, but the header has {width}", text))
        elif not re.match(r"#(\s|$)", text):
            mended[at] = row
    if mended:
        positions = np.concatenate([positions, list(mended)])
        order = np.argsort(positions)
        cells = pa.concat_tables([cells, text_table(names, list(mended.values()))]).take(order)
        positions = positions[order]
    return Grid(cells.rename_columns(dialect.header), positions, bad), count
