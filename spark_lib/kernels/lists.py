"""The ranker's examples: for one disease, its known treatments and a sample of their hardest rivals."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple
from zlib import crc32

import numpy as np
import pyarrow as pa
from scipy import sparse

from spark_lib.kernels.long_paths import Features
from spark_lib.kernels.path_search import squashed
from spark_lib.kernels.sampling import TREATS

TREATMENTS_A_LIST = 16
MIN_RIVALS, VALIDATION_RIVALS = 32, 256
RIVALS_IN_ALL = 32_000
"""With few treatments, each gets more rivals, up to about this many together."""
SCHEMA = pa.schema({
    "split": pa.string(), "disease_id": pa.string(), "part": pa.int32(), "treats": pa.list_(pa.bool_()),
    "stands_for": pa.list_(pa.float32()), "features": pa.binary(),
})  # fmt: skip


class Recipe(NamedTuple):
    scales: np.ndarray
    weights: np.ndarray
    """Of the linear model that says which rivals are hard."""
    validation: pa.Table
    """The validation treatments."""
    negatives: int
    seed: int
    least: int = RIVALS_IN_ALL


def lists(features: Features, diseases: np.ndarray, recipe: Recipe) -> Iterator[pa.RecordBatch]:
    """A rival `stands_for` the inverse of its chance of being drawn, so that sums estimate all drugs'.

    Held-out treatments are rivals like any other pair: leaving them out would tell the model who they are.
    """
    network, drugs = features.network, features.network.candidates("drug")
    vectors = np.empty((features.width, len(drugs), len(diseases)), np.float32)
    hardness = np.empty(vectors.shape[1:], np.float32)
    for own, block in features.by_fold(drugs, diseases):
        counts = squashed(block[: len(features.paths)], recipe.scales[:, None, None])
        vectors[:, own], hardness[own] = block, np.einsum("p,pij->ij", recipe.weights, counts)

    def marked(drug: np.ndarray, disease: np.ndarray) -> sparse.csr_array:
        shape, known = (len(network.ids["drug"]), len(network.ids["disease"])), (drug >= 0) & (disease >= 0)
        return sparse.csr_array((np.ones(known.sum()), (drug[known], disease[known])), shape)[drugs]

    taught = marked(*network.links[TREATS][:2])
    held = marked(*(network.numbers(role, recipe.validation[f"{role}_id"]) for role in ("drug", "disease")))
    popular, (taught, held) = taught.sum(axis=1), (m[:, diseases].toarray() > 0 for m in (taught, held))
    rows, negatives = [], max(recipe.negatives, recipe.least // max(1, int(popular.sum())))
    for at, name in enumerate(network.ids["disease"].take(diseases).to_pylist()):
        random = np.random.default_rng([recipe.seed, crc32(name.encode())])
        treatments = random.permutation(np.flatnonzero(taught[:, at]))
        parts = np.array_split(treatments, max(1, ceil(len(treatments) / TREATMENTS_A_LIST)))
        wanted = [("train", own, max(MIN_RIVALS, negatives * len(own)), taught[:, at]) for own in parts]
        if held[:, at].any():
            wanted.append(
                ("validation", np.flatnonzero(held[:, at]), VALIDATION_RIVALS, (taught | held)[:, at])
            )
        for part, (split, own, size, barred) in enumerate(wanted):
            pool = np.flatnonzero(~barred)
            chances = _chances(hardness[pool, at], popular[pool], size)
            drawn = random.random(len(pool)) < chances
            members = np.append(own, pool[drawn])
            stands_for = 1 / chances[drawn] / (len(parts) if split == "train" else 1)
            rows.append({
                "split": split, "disease_id": name, "part": part,
                "treats": np.arange(len(members)) < len(own),
                "stands_for": np.append(np.ones(len(own)), stands_for).astype(np.float32),
                "features": vectors[:, members, at].T.tobytes(),
            })  # fmt: skip
    yield pa.RecordBatch.from_pylist(rows, SCHEMA)


def _chances(hardness: np.ndarray, popular: np.ndarray, size: int) -> np.ndarray:
    """Half of the draws favour what the linear model ranks high, and a quarter favour popular drugs."""
    if len(hardness) <= size:
        return np.ones(len(hardness))
    place = np.empty(len(hardness))
    place[np.argsort(-hardness, kind="stable")] = np.arange(len(hardness))
    odds = (1 / (place + 10), popular + 1e-9, np.ones(len(hardness)))
    return (size * np.array([0.5, 0.25, 0.25]) @ [one / one.sum() for one in odds]).clip(max=1)
