"""The sample of training treatments, and of rivals to them, on which the ranker's paths are chosen."""

from typing import NamedTuple

import numpy as np

from spark_lib.kernels.network import Hop, Network
from spark_lib.lake.graph_tables import KNOWN_TREATS

TREATS = Hop("drug", KNOWN_TREATS, "disease")
TREATMENTS, DISEASES, RIVALS = 2000, 300, 4


class Sample(NamedTuple):
    drug: np.ndarray
    disease: np.ndarray
    fold: np.ndarray
    treats: np.ndarray
    popularity: np.ndarray
    """Orthonormal columns that span the label degrees of the two ends."""

    def unexplained(self, columns: np.ndarray) -> np.ndarray:
        return columns - self.popularity @ (self.popularity.T @ columns)


def sample(network: Network, seed: int) -> Sample:
    """Treatments from as few folds as give enough, each with popular and with random drugs of its fold."""
    random, known = np.random.default_rng(seed), network.links[TREATS]
    parts, count = [], 0
    for fold in range(network.folds):
        drug, disease = np.unique(np.array(known[:2])[:, known.hidden_in == fold], axis=1)
        chosen = np.flatnonzero(np.isin(disease, random.permutation(np.unique(disease))[:DISEASES]))
        chosen = random.permutation(chosen)[: TREATMENTS - count]
        count += len(chosen)
        degrees = [np.diff(network.matrix(TREATS, fold, "damped", back).indptr) for back in (False, True)]
        for group in np.unique(network.groups["drug"][drug[chosen]]):
            own, pool = (
                chosen[network.groups["drug"][drug[chosen]] == group],
                network.candidates("drug", group),
            )
            odds = 1 + degrees[0][pool] / max(degrees[0][pool].mean(), 1e-9)
            drugs = np.append(drug[own], random.choice(pool, len(own) * RIVALS, p=odds / odds.sum()))
            diseases = np.tile(disease[own], RIVALS + 1)
            width = len(network.ids["disease"])
            treats = np.isin(drugs * width + diseases, drug.astype(np.int64) * width + disease)
            folds = np.full(len(drugs), fold)
            parts.append([drugs, diseases, folds, treats, degrees[0][drugs], degrees[1][diseases]])
    drug, disease, folds, treats, *degrees = np.concatenate(parts, axis=1)
    basis, _ = np.linalg.qr(np.column_stack([np.ones(len(drug)), *np.log1p(degrees)]))
    return Sample(drug, disease, folds, treats.astype(np.float32), basis.astype(np.float32))
