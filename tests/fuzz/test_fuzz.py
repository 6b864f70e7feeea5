import pytest

from spark_lib.sources.registry import KINDS
from tests.fuzz.cases import case, outcome
from tests.fuzz.seeds import seeds, zipped
from tests.sources.nlm_files import article, article_set


def test_every_kind_has_seeds_that_load(tmp_path):
    assert {kind for kind, _ in seeds()} == set(KINDS)
    for kind, data in seeds():
        assert outcome(kind, data, tmp_path / "file") in ("rows", "rejects"), (kind, data)


def test_damaged_files_give_rows_rejects_or_a_clear_error(tmp_path):
    outcomes = {outcome(*case(number), tmp_path / "file") for number in range(150)}
    assert outcomes >= {"rows", "rejects", "refused"}


def test_a_long_run_of_spaces_is_one_reject(tmp_path):
    """A pattern that backtracked over it would not end."""
    assert outcome("mesh", b"a;C01.1\n" * 9 + b" " * 1_000_000 + b"x\n", tmp_path / "file") == "rejects"


EDGES, CLAIMS = b"source,relation,target", b"PMID,PREDICATE,SUBJECT_CUI,OBJECT_CUI"


@pytest.mark.parametrize(
    ("kind", "header", "spare", "rows", "expected"),
    [
        ("edges", EDGES, 16_381, b"a,binds,c\n", "rows"),
        ("edges", EDGES, 16_382, b"a,binds,c\n", "refused"),
        ("edges", EDGES, 1000, b"a,binds,c\n" * 30_000, "refused"),
        ("edges", EDGES, 1000, b'a,binds,c,"' + b"line\n" * 30_000 + b'"\n', "rows"),
        ("semmeddb", CLAIMS, 996, b"1,ISA,C0000001,C0000002\n", "rejects"),
        ("semmeddb", CLAIMS, 1001, b"1,ISA,C0000001,C0000002\n", "refused"),
    ],
    ids=["as wide as Excel", "wider", "short rows", "one long cell", "wide export", "too wide an export"],
)
def test_the_limits_on_a_wide_header(tmp_path, kind, header, spare, rows, expected):
    assert outcome(kind, header + b"," * spare + b"\n" + rows, tmp_path / "file") == expected


@pytest.mark.parametrize(("field", "value"), [(8, 1), (10, 9)], ids=["password", "deflate64"])
def test_a_zip_that_python_cannot_open_is_refused(tmp_path, field, value):
    data = bytearray(zipped("source,relation,target\na,b,c\n"))
    data[data.index(b"PK\1\2") + field] = value
    assert outcome("edges", data, tmp_path / "file") == "refused"


def test_a_reference_to_half_a_character_is_refused(tmp_path):
    assert outcome("medline", article_set(article(title="&#xD800;")).encode(), tmp_path / "file") == "refused"
