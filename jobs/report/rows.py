"""The rows behind some diseases' lists. Each big table is read once for them all."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any

import pyarrow as pa

from spark_lib.query import explanation
from spark_lib.query.database import Database
from spark_lib.query.prose import NEGLIGIBLE
from spark_lib.query.years import PAPER_YEARS

Row = dict[str, Any]
NOVEL = 3  # a well-studied disease's first drugs are all known, so its best novel ones are added
FAVOURING, AGAINST, CITED = 3, 2, 3

_LISTS = f"""
    SELECT * FROM hypotheses WHERE disease_id IN (SELECT unnest($ids)) AND excluded IS NULL
    QUALIFY row_number() OVER (PARTITION BY disease_id ORDER BY rank) <= $top
        OR status = 'novel' AND row_number() OVER (PARTITION BY disease_id, status ORDER BY rank) <= {NOVEL}
    ORDER BY disease_id, rank
"""
_ROUTES = (
    "FROM evidence SEMI JOIN listed USING (disease_id, drug_id) WHERE disease_id IN (SELECT unnest($ids))"
)
_SERIES = """
    WITH yearly AS (
        SELECT a, b, year, papers FROM cooccurrences SEMI JOIN pairs USING (a, b)
        ANTI JOIN known USING (a, b)
        UNION ALL SELECT a, b, unnest(by_year, recursive := true) FROM known
    )
    SELECT a, b, list(year ORDER BY year) AS years, list(papers ORDER BY year) AS counts
    FROM yearly WHERE year <= coalesce($until, year) GROUP BY a, b
"""
_KNOWN = """
    SELECT least(drug_id, disease_id) AS a, greatest(drug_id, disease_id) AS b, by_year
    FROM known_pairs SEMI JOIN listed USING (disease_id, drug_id)
"""
_DIRECT = f"""
    WITH linked AS (SELECT drug_id, disease_id FROM listed WHERE papers > 0),
    named AS MATERIALIZED (
        SELECT DISTINCT pmid, concept_id FROM mentions
        WHERE concept_id IN (SELECT drug_id FROM linked UNION SELECT disease_id FROM linked)
    ),
    naming AS (
        SELECT x.concept_id AS drug_id, y.concept_id AS disease_id, pmid, NULL AS sentence
        FROM named x JOIN (FROM named SEMI JOIN linked ON concept_id = disease_id) y USING (pmid)
        UNION ALL SELECT subject_id, object_id, pmid, sentence FROM predications
        UNION ALL SELECT object_id, subject_id, pmid, sentence FROM predications
        UNION ALL
        FROM (SELECT drug_id, disease_id, unnest(pmids) AS pmid, NULL FROM labels WHERE label = 'treats')
        ANTI JOIN (SELECT pmid FROM articles WHERE retracted) USING (pmid)
    )
    SELECT drug_id, disease_id, pmid, any_value(year) AS year, min(sentence) AS sentence
    FROM naming SEMI JOIN listed USING (drug_id, disease_id) LEFT JOIN {PAPER_YEARS} USING (pmid)
    WHERE pmid IS NOT NULL AND ($until IS NULL OR year <= $until) GROUP BY drug_id, disease_id, pmid
    QUALIFY {CITED} >= row_number() OVER (
        PARTITION BY drug_id, disease_id ORDER BY any_value(year) DESC, pmid DESC
    )
    ORDER BY year DESC, pmid DESC
"""
_CONCEPTS = "SELECT id, name, kind, synonyms FROM concepts SEMI JOIN wanted ON id = key"
_ARTICLES = "SELECT pmid, title, publication_types FROM articles SEMI JOIN wanted ON pmid = key"


@dataclass(frozen=True)
class Rows:
    lists: dict[str, list[Row]]
    """By disease. Each hypothesis has `routes`, the pair's own papers as `cited`, and `pairs` to chart."""
    series: dict[tuple[str, str], Row]
    concepts: dict[str, Row]
    articles: dict[int, Row]


def rows_of(database: Database, ids: list[str], top: int, work_out: bool) -> Rows:
    until, register = database.lake.manifest.settings.get("cutoff_year"), database.connection.register
    register("listed", listed := database.table(_LISTS, ids=ids, top=top))
    lists, drugs = defaultdict(list), listed.to_pylist()
    routes, cited = _by_pair(database.table(_ROUTES, ids=ids)), _by_pair(database.table(_DIRECT, until=until))
    unstored = [drug for drug in drugs if not routes[drug["drug_id"], drug["disease_id"]]]
    if unstored and work_out:
        routes |= _worked_out(database, unstored)
    for drug in drugs:
        pair = drug["drug_id"], drug["disease_id"]
        drug |= {"routes": _strongest(routes[pair]), "cited": cited[pair]}
        drug["pairs"] = [
            pair,
            *(link for route in drug["routes"][:1] for link in pairwise(route["concepts"])),
        ]
        lists[drug["disease_id"]].append(drug)

    def looked_up(query: str, keys: Iterable[Any], kind: pa.DataType) -> dict[Any, Row]:
        register("wanted", pa.table({"key": pa.array(set(keys), kind)}))
        return {next(iter(row.values())): row for row in database.table(query).to_pylist()}

    pairs = [{"a": min(pair), "b": max(pair)} for drug in drugs for pair in drug["pairs"]]
    register("pairs", pa.Table.from_pylist(pairs, pa.schema({"a": pa.string(), "b": pa.string()})))
    register("known", database.table(_KNOWN))
    return Rows(
        lists,
        {(row["a"], row["b"]): row for row in database.table(_SERIES, until=until).to_pylist()},
        looked_up(_CONCEPTS, [*ids, *_concepts(drugs)], pa.string()),
        looked_up(_ARTICLES, _pmids(drugs), pa.int64()),
    )


def _by_pair(rows: pa.Table) -> dict[tuple[str, str], list[Row]]:
    grouped = defaultdict(list)
    for row in rows.to_pylist():
        grouped[row["drug_id"], row["disease_id"]].append(row)
    return grouped


def _worked_out(database: Database, drugs: list[Row]) -> dict[tuple[str, str], list[Row]]:
    """The routes of hypotheses that lie too far down for `evidence` to hold them."""
    from jobs.runtime.ranker import ranker_of

    ranker, settings = ranker_of(database.lake)(), explanation.evidence_settings(database)
    explained = pa.concat_tables(
        ranker.explain(disease, [drug["drug_id"] for drug in own], settings.paths, settings.routes)
        for disease, own in groupby(drugs, itemgetter("disease_id"))
    )
    return _by_pair(explanation.cited(database, explained, settings.papers))


def _strongest(routes: list[Row]) -> list[Row]:
    """The best routes of the path types that add most, then of those that take most away.

    If all are negligible, one is kept: a candidate with none reads as if the file had left them out.
    """
    types = defaultdict(list)
    routes = sorted(routes, key=lambda route: (-abs(route["contribution"]), route["place"]))
    for route in routes:
        types[route["path_contribution"], route["path"]].append(route)
    favouring = sorted((key for key in types if key[0] >= NEGLIGIBLE), reverse=True)[:FAVOURING]
    against = sorted(key for key in types if key[0] <= -NEGLIGIBLE)[:AGAINST]
    shown = [route for key in favouring for route in types[key][:2]] + [types[key][0] for key in against]
    return shown or routes[:1]


def _concepts(drugs: list[Row]) -> Iterator[str]:
    for drug in drugs:
        yield from (drug["drug_id"], drug["relative_id"])
        yield from (concept for route in drug["routes"] for concept in route["concepts"])


def _pmids(drugs: list[Row]) -> Iterator[int]:
    for drug in drugs:
        hops = (hop for route in drug["routes"] for hop in route["hops"])
        citations = drug["cited"] + [paper for hop in hops for paper in hop["cited"] + hop["denied_by"]]
        yield from (paper["pmid"] for paper in citations)
