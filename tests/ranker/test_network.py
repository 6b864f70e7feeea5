import pytest

from conf.errors import LitrxError
from conf.settings import Settings
from jobs.runtime.ranker import check_fit
from spark_lib.cutoffs import up_to
from spark_lib.lake.graph_tables import CONCEPTS
from spark_lib.lake.ranking_tables import CANDIDATES
from spark_lib.lake.reader import Lake
from spark_lib.lake.text_tables import COOCCURRENCES, EMBEDDINGS
from spark_lib.ranking import network
from tests.lakes import frame, query, tuples


def test_the_taxonomy_gives_parents_grandparents_and_atc_subgroups(spark):
    concepts = [
        {"id": "root", "tree_numbers": ["D01"]},
        {"id": "class", "tree_numbers": ["D01.1"]},
        {"id": "old", "tree_numbers": ["D01.1.7"], "atc": ["C09AA01"]},
        {"id": "new", "mapped_to": ["old"], "atc": ["C09AA05", "C09AA06"]},
        {"id": "far", "atc": ["C09CA01"]},
        {"id": "unused", "tree_numbers": ["D01.2"], "atc": ["C09AA02"]},
    ]
    members = spark.createDataFrame([("new",), ("old",), ("far",)], "id string")
    links = network.taxonomy(frame(spark, CONCEPTS, concepts), members)
    assert tuples(links, "src", "relation", "dst") == [
        ("class", "is_a", "root"), ("new", "is_a", "old"), ("new", "shares_atc", "old"),
        ("old", "is_a", "class"), ("old", "shares_atc", "new"),
    ]  # fmt: skip


def test_co_mentions_are_the_strongest_of_either_end_up_to_the_cut_off(spark):
    counts = [("a", "b", 1990, 3), ("a", "b", 1991, 2), ("a", "c", 1990, 4), ("b", "c", 1990, 2),
              ("b", "c", 2005, 9), ("c", "d", 1990, 1), ("c", "d", None, 9)]  # fmt: skip
    rows = frame(spark, COOCCURRENCES, [dict(zip(COOCCURRENCES.columns, row, strict=True)) for row in counts])
    links = network.strongest(network.co_mentioned(up_to(rows, 2000)), 1)
    assert tuples(links, "src", "dst", "papers") == [
        ("a", "b", 5),
        ("a", "c", 4),
        ("b", "a", 5),
        ("c", "a", 4),
    ]


def test_vectors_link_only_candidates_of_one_role(spark):
    vectors = {"a": [9, 1], "b": [8, 2], "c": [1, 9], "d": [2, 9], "ill": [9, 1], "word": [9, 1]}
    embeddings = frame(spark, EMBEDDINGS, [{"token": token, "vector": row} for token, row in vectors.items()])
    roles = [{"id": name, "role": "drug"} for name in "abcd"] + [{"id": "ill", "role": "disease"}]
    links = network.resembling(embeddings, frame(spark, CANDIDATES, roles), 1)
    assert tuples(links, "src", "dst") == [("a", "b"), ("b", "a"), ("c", "d"), ("d", "c")]


def test_no_link_joins_a_held_out_pair_and_every_other_pair_s_is_hidden_in_its_fold(demo):
    links = """
        FROM network_links l
        JOIN network_nodes a ON (a.kind, a.number) = (src_kind, src)
        JOIN network_nodes b ON (b.kind, b.number) = (dst_kind, dst)
        LEFT JOIN labels ON [drug_id, disease_id] IN ([a.id, b.id], [b.id, a.id])
        WHERE [src_kind, dst_kind] IN (['drug', 'disease'], ['disease', 'drug'])"""
    found = query(demo, f"SELECT DISTINCT split, hidden_in = (a.fold_group + b.fold_group) % 15 {links}")
    assert set(found) == {("train", True), (None, True)}


def test_a_ranker_is_refused_on_other_features_or_another_split(demo):
    lake = Lake(str(demo))
    check_fit(lake, Settings())
    for changed, reason in (
        ({"paths": {"damping": 0.5}}, "paths.damping=0.4, not 0.5"),
        ({"seed": 1}, "seed=0"),
    ):
        with pytest.raises(LitrxError, match=reason):
            check_fit(lake, Settings(**changed))
