"""What goes into the report's file, and where it may be written."""

import json
import re
import shutil

import pyarrow as pa
import pytest

from conf.errors import LitrxError
from spark_lib.lake.run_tables import FILES
from spark_lib.lake.writer import opened
from tests.lakes import litrx
from tests.report.lakes import concepts, file, hop, hypothesis, publish, route


def written(lake, out, *options):
    assert litrx("report", "--lake", lake, "--out", out, *options) == f"{out}\n"
    return out.read_text()


def data(html):
    return json.loads(re.search(r'application/json">(.*?)</script>', html, re.DOTALL)[1])


def held(html):
    return [data(html)["concepts"][disease[0]][0] for disease in data(html)["diseases"]]


def test_it_states_its_trust_and_sources_and_gives_away_no_path(small, tmp_path):
    html = written(small, tmp_path / "new folder/report.html")
    assert html.count("medical advice") == 1
    for text in (
        "Not clearly better than popularity",
        "38.23%",
        "0.432",
        "81%",
        "pubmed26n0001",
        "ctdbase.org",
    ):
        assert text in html
    assert html.count('class="verdict') == 1
    assert re.search(r"PACNN has\s+hits_at_10 0.568", html)
    assert "own sources: &lt;/script&gt;" in html
    for secret in ("hunter2", "bucket", "someone", "secret-project", str(small), str(tmp_path), "<img"):
        assert secret not in html


def test_private_sources_need_the_flag(small, tmp_path):
    lake = publish(shutil.copytree(small, tmp_path / "lake"), files=[file("screen", "edges", private=True)])
    with pytest.raises(LitrxError, match=r"private.*screen.*--include-private"):
        written(lake, tmp_path / "report.html")
    assert [path.name for path in tmp_path.iterdir()] == ["lake"]
    assert "the private sources screen" in written(lake, tmp_path / "report.html", "--include-private")


def test_a_mark_holds_although_its_run_failed(small, tmp_path):
    lake = shutil.copytree(small, tmp_path / "lake")
    with opened(str(lake)) as held, held.transaction():
        held.write_arrow(FILES, pa.Table.from_pylist([file("ctd", "ctd", private=True)], FILES.schema))
    with pytest.raises(LitrxError, match="are private"):
        written(lake, tmp_path / "report.html")


def test_only_a_report_is_overwritten(small, tmp_path):
    out = tmp_path / "report.html"
    written(small, out)
    assert held(written(small, out, "--disease", "ITCH", "--disease", "orphan")) == ["itch", "orphan"]
    out.write_text("<!DOCTYPE html><p>My notes on the litrx report")
    for target in (out, tmp_path):
        with pytest.raises(LitrxError, match="is not a litrx report"):
            written(small, target)
    assert out.read_text().endswith("My notes on the litrx report")
    with pytest.raises(LitrxError, match="Cannot write"):
        written(small, out / "below.html")


def test_its_size_is_bounded_and_it_says_what_it_lacks(tmp_path):
    diseases = [f"ill {number:03}" for number in range(150)]
    lake = publish(
        tmp_path / "lake",
        concepts=concepts(disease=diseases),
        hypotheses=[hypothesis(disease, "zinc", 1) for disease in diseases],
        vertices=[{"id": disease, "in_degree": n, "out_degree": 0} for n, disease in enumerate(diseases)],
        evidence=[
            route(
                "zinc",
                "gene",
                ill,
                [hop("zinc", "binds", "gene"), hop("gene", "drives", ill, n, sentence="é" * 9999)],
            )
            for n, ill in enumerate(diseases)
        ],
    )
    out = tmp_path / "report.html"
    html = written(lake, out, "--max-mb", 0.15)
    count = len(held(html))
    assert 140_000 < out.stat().st_size <= 150_000
    assert held(html) == diseases[::-1][:count]
    assert f"holds {count} of the 150 diseases" in html
    assert len(data(html)["left_out"]) == 150 - count > 0
    with pytest.raises(LitrxError, match="Raise --max-mb"):
        written(lake, out, "--max-mb", 0.01)


def test_a_negligible_path_is_shown_only_if_there_is_no_other(tmp_path):
    added = {"zinc": [0.5, -0.002], "iron": [0.001, -0.003]}
    lake = publish(
        tmp_path / "lake",
        concepts=concepts(disease=["itch"], drug=added),
        hypotheses=[hypothesis("itch", "zinc", 1), hypothesis("itch", "iron", 2)],
        evidence=[
            route(drug, "gene", "itch", [hop(drug, verb, "gene"), hop("gene", "drives", "itch")], part)
            for drug, parts in added.items()
            for verb, part in zip(("binds", "blocks"), parts, strict=True)
        ],
    )
    [(_, _, drugs)] = data(written(lake, tmp_path / "report.html"))["diseases"]
    assert [(drug[10], [path[0] for path in drug[11]]) for drug in drugs] == [(-3, [0.5]), (-3, [-0.003])]


def test_a_lake_with_no_hypotheses_gives_no_report(tmp_path):
    with pytest.raises(LitrxError, match="no hypotheses"):
        written(publish(tmp_path / "lake"), tmp_path / "report.html")


def test_the_demos_report_has_paths_even_below_the_stored_evidence(demo):
    html = (demo / "report.html").read_text()
    assert 'class="alert">The lake has changed' not in html
    drugs = [drug for *_, listed in data(html)["diseases"] for drug in listed]
    deep = [drug for drug in drugs if drug[1] > 10]
    assert deep
    assert {drug[3] for drug in deep} == {"novel"}
    assert all(drug[11] for drug in drugs)
