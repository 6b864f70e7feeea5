"""SemMedDB's PREDICATION, CITATIONS, GENERIC_CONCEPT and SENTENCE tables, as dumps or exports."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from spark_lib.lake.source_tables import SOURCE_CONCEPTS, SOURCE_SENTENCES, SOURCE_YEARS
from spark_lib.sources.contract import BadFile, InputFile, Rows, rows
from spark_lib.sources.line_runs import extract, line_runs
from spark_lib.sources.semmeddb.cells import Cells
from spark_lib.sources.semmeddb.layouts import KNOWN, Layout, find_layout, line_end
from spark_lib.sources.semmeddb.predications import COLUMNS, ID, Findings, curies
from spark_lib.sources.tabular.cells import counts, flags, years

MAX_COLUMNS = 1000  # a row is checked by a pattern, and Arrow's can repeat no further


def recognises(head: bytes) -> bool:
    return find_layout(head) is not None


def read(file: InputFile) -> Iterator[Rows]:
    head = file.head()
    layout = find_layout(head)
    if layout is None:
        raise BadFile(
            "is not SemMedDB's PREDICATION, CITATIONS, GENERIC_CONCEPT or SENTENCE table as CSV; "
            "an export must be UTF-8, with SemMedDB's column names in its header, "
            "such as PREDICATE, SUBJECT_CUI and OBJECT_CUI"
        )
    if len(layout.columns) > MAX_COLUMNS:
        raise BadFile(f"has more than {MAX_COLUMNS:,} columns. Delete those that are not SemMedDB's")
    if layout.table not in _TABLES:
        file.notes.append(f"skipped: {layout.table} holds nothing that litrx uses")
        return
    if ignored := [name for name in layout.columns if name and name not in KNOWN]:
        file.notes.append(f"ignored columns: {', '.join(ignored)}")
    wanted, convert = _TABLES[layout.table]
    with file.open() as stream:
        end = line_end(head)
        stream.read(sum(len(line) + 1 for line in head.split(end)[: layout.header_line]))
        for run in file.share(line_runs(stream, layout.header_line + 1, [end])):
            yield from convert(Cells(run, layout, wanted), layout)


def _years(cells: Cells) -> pa.Array:
    """The year in the date of publication. PYEAR, documented as a date of completion, comes second."""
    return pc.coalesce(years(cells["dp"]), years(cells["pyear"]))


def _predications(cells: Cells, layout: Layout) -> Iterator[Rows]:
    findings, pmid = Findings({name: cells[name] for name in COLUMNS}), counts(cells["pmid"])
    bad_pmid = flags(pmid.is_null()) & ("pmid" in layout.columns)
    yield from cells.rejects({"bad PMID": bad_pmid, **findings.faults})
    sentence_id = counts(cells["sentence_id"])
    more = (
        {"sentence": cells["sentence"], "year": _years(cells)} if layout.header_line else {}
    )  # exports only
    yield from findings.rows(~bad_pmid, pmid=pmid, sentence_id=sentence_id, **more)


def _citations(cells: Cells, layout: Layout) -> Iterator[Rows]:
    pmid, year = counts(cells["pmid"]), _years(cells)
    yield from cells.rejects({"bad PMID": flags(pmid.is_null()), "no year": flags(year.is_null())})
    keep = pc.and_(pmid.is_valid(), year.is_valid())
    yield rows(SOURCE_YEARS, {"pmid": pmid.filter(keep), "year": year.filter(keep)})


def _generic_concepts(cells: Cells, layout: Layout) -> Iterator[Rows]:
    cui = extract(cells["cui"], rf"^\s*(?P<it>{ID})\s*$")  # the real list holds genes too
    yield from cells.rejects({"bad CUI": flags(cui.is_null())})
    ids = curies(cui.drop_null())
    names = pc.utf8_trim_whitespace(cells["preferred_name"].filter(cui.is_valid()))
    yield rows(SOURCE_CONCEPTS, {"id": ids, "name": names, "generic": pa.repeat(True, len(ids))})


def _sentences(cells: Cells, layout: Layout) -> Iterator[Rows]:
    ids = counts(cells["sentence_id"])
    yield from cells.rejects({"bad sentence id": flags(ids.is_null())})
    texts = cells["sentence"].filter(ids.is_valid())
    yield rows(SOURCE_SENTENCES, {"sentence_id": ids.drop_null(), "sentence": texts})


_TABLES = {
    "PREDICATION": ((*COLUMNS, "pmid", "sentence_id", "sentence", "dp", "pyear"), _predications),
    "CITATIONS": (("pmid", "dp", "pyear"), _citations),
    "GENERIC_CONCEPT": (("cui", "preferred_name"), _generic_concepts),
    "SENTENCE": (("sentence_id", "sentence"), _sentences),
}
