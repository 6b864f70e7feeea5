"""Choose the ranker's paths, on a sample of training treatments and rivals to them.

Each last hop is searched on its own, so that searches run side by side. Their shortlists then compete.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from conf.ranker import Paths
from spark_lib.kernels.network import Hop, Network, Path, name_of, path_of
from spark_lib.lake.graph_tables import INVERSE, KNOWN_TREATS
from spark_lib.lake.network_tables import KNOWN_INDUCES, RANKER_PATHS
from spark_lib.lake.schema import REAL, TEXTS

TREATS = Hop("drug", KNOWN_TREATS, "disease")
LABELLED = {way + relation for way in ("", INVERSE) for relation in (KNOWN_TREATS, KNOWN_INDUCES)}
TREATMENTS, DISEASES, RIVALS = 2000, 300, 4
LAST_HOPS = 32
"""Those that most of the sample's diseases have."""
BEAM = 8
"""Endings that grow by a further hop."""
TREATMENTS_A_PATH, MIN_PATHS = 30, 12
"""Few labels support few paths: more would only add noise."""
SIGNIFICANT = 3.0**2
SHORTLISTED = pa.schema(
    {"kinds": TEXTS, "relations": TEXTS, "merit": REAL, "support": REAL, "scale": REAL, "values": pa.binary()}
)


class Sample(NamedTuple):
    drug: np.ndarray
    disease: np.ndarray
    fold: np.ndarray
    treats: np.ndarray
    popularity: np.ndarray
    """Orthonormal columns that span the label degrees of the two ends."""

    def unexplained(self, columns: np.ndarray) -> np.ndarray:
        return columns - self.popularity @ (self.popularity.T @ columns)


class FirstHops(NamedTuple):
    row: np.ndarray
    """A link's pair, with one hop's pairs after another's."""
    at: np.ndarray
    """Its far end and the pair's disease, as a place in a flat (nodes, diseases)."""
    weight: np.ndarray


class Found(NamedTuple):
    path: Path
    merit: float
    support: float
    scale: float
    values: np.ndarray


def searched(network: Network, share: slice, settings: Paths, seed: int) -> Iterator[pa.RecordBatch]:
    """The shortlists of a share of the last hops."""
    if TREATS in network.links and (network.links[TREATS].hidden_in >= 0).any():
        pairs = sample(network, seed)
        for last in last_hops(network, pairs)[share]:
            rows = [
                one._asdict() | _named(one.path) | {"values": one.values.astype(np.float32).tobytes()}
                for one in shortlist(network, pairs, last, settings)
            ]
            yield pa.RecordBatch.from_pylist(rows, SHORTLISTED)


def chosen(shortlists: pa.Table, network: Network, budget: int, seed: int) -> pa.Table:
    """The rows of `ranker_paths`."""
    found = [
        Found(path_of(kinds, relations), merit, support, scale, np.frombuffer(values, np.float32))
        for kinds, relations, merit, support, scale, values in map(dict.values, shortlists.to_pylist())
    ]
    pairs = sample(network, seed)
    affordable = max(MIN_PATHS, int(pairs.treats.sum()) // TREATMENTS_A_PATH)
    kept, weights = select(found, pairs, min(budget, affordable))
    rows = [
        one._asdict() | _named(one.path) | {"path_id": at, "path": name_of(one.path), "weight": weights[at]}
        for at, one in enumerate(kept)
    ]
    return pa.Table.from_pylist(rows, RANKER_PATHS.schema)


def _named(path: Path) -> dict[str, list[str]]:
    return {"kinds": [path[0].src, *(hop.dst for hop in path)], "relations": [hop.relation for hop in path]}


def squashed(counts: np.ndarray, scale: np.ndarray | float) -> np.ndarray:
    return np.log1p(counts / scale)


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


def last_hops(network: Network, pairs: Sample) -> list[Hop]:
    hops = [hop for hop in network.links if hop.dst == "disease"]
    return sorted(hops, key=lambda hop: -np.isin(pairs.disease, network.links[hop].dst).sum())[:LAST_HOPS]


def shortlist(network: Network, pairs: Sample, last: Hop, settings: Paths) -> list[Found]:
    """The paths with this last hop that best tell treatments from rivals, beyond what popularity tells."""
    folds = [(fold, np.flatnonzero(pairs.fold == fold)) for fold in np.unique(pairs.fold).tolist()]
    diseases = [np.unique(pairs.disease[own], return_inverse=True) for _, own in folds]
    target, treats = pairs.unexplained(pairs.treats), pairs.treats > 0

    @cache
    def starts(kind: str) -> tuple[list[Hop], list[FirstHops]]:
        """The first hops to this kind and, for each fold, their links from its pairs' drugs."""
        hops, firsts = [hop for hop in network.links if (hop.src, hop.dst) == ("drug", kind)], []
        for (fold, own), (ids, column) in zip(folds, diseases, strict=True) if hops else ():
            links = sparse.vstack(
                [network.matrix(hop, fold, "damped")[pairs.drug[own]] for hop in hops]
            ).tocoo()
            row, node = links.row.astype(np.intp), links.col.astype(np.intp)
            firsts.append(FirstHops(row, node * len(ids) + column[row % len(own)], links.data))
        return hops, firsts

    def closed(ending: Path, reached: list[np.ndarray]) -> Iterator[Found]:
        hops, firsts = starts(ending[0].src)
        counts = np.zeros((len(hops), len(pairs.drug)), np.float32)
        for (_, own), first, ends in zip(folds, firsts, reached, strict=False):
            products = first.weight * ends.take(first.at)
            counts[:, own] = np.bincount(first.row, products, len(hops) * len(own)).reshape(len(hops), -1)
        joined = (counts[:, treats] > 0).sum(axis=1)
        for at in np.flatnonzero(joined > settings.min_support * treats.sum()):
            scale = counts[at][counts[at] > 0].mean()
            rest = pairs.unexplained(values := squashed(counts[at], scale))
            merit = abs(rest @ target) / (np.linalg.norm(rest) + 1e-6)
            yield Found((hops[at], *ending), merit, joined[at] / treats.sum(), scale, values)

    def grown(hop: Hop, reached: list[np.ndarray]) -> list[np.ndarray]:
        return [network.matrix(hop, f, "damped") @ ends for (f, _), ends in zip(folds, reached, strict=True)]

    def reach(ending: Path) -> list[np.ndarray]:
        """For each fold, (nodes, diseases). Dense, since hubs fill it within two hops."""
        if len(ending) > 1:
            return grown(ending[0], reach(ending[1:]))
        backs = (network.matrix(last, fold, "damped", backwards=True) for fold, _ in folds)
        return [back[ids].T.toarray(order="C") for back, (ids, _) in zip(backs, diseases, strict=True)]

    frontier: list[Path] = [(last,)]
    best = list(closed((last,), reach((last,))))
    for _ in range(3, settings.max_length + 1):
        longer: list[Found] = []
        for ending in frontier:
            reached = reach(ending)
            for hop in (hop for hop in network.links if hop.dst == ending[0].src and starts(hop.src)[0]):
                longer += closed((hop, *ending), grown(hop, reached))
                longer = sorted(longer, key=lambda found: -found.merit)[: settings.budget]
        best += longer
        frontier = list(dict.fromkeys(found.path[1:] for found in longer))[:BEAM]
    return sorted(best, key=lambda found: (len(found.path) > 2, -found.merit))[: 2 * settings.budget]


def select(found: Sequence[Found], pairs: Sample, budget: int) -> tuple[list[Found], np.ndarray]:
    """Forward selection by least squares, and the chosen paths' weights.

    The first quarter go through no label, since a new drug or disease has nothing else. When no path adds
    more than chance would, the rest of the budget goes to those that are best on their own.
    """
    found = sorted(found, key=lambda one: (len(one.path), one.path))
    columns = pairs.unexplained(np.array([one.values for one in found]).T).T
    rest, target = columns.copy(), pairs.unexplained(pairs.treats)
    unlabelled = np.array([not any(hop.relation in LABELLED for hop in one.path) for one in found])
    whole, chosen = np.einsum("ij,ij->i", rest, rest), list[int]()
    for turn in range(budget):
        left = np.einsum("ij,ij->i", rest, rest)
        new = left > 1e-3 * whole + 1e-6
        if not new.any():
            break
        gains = np.where(new, (rest @ target) ** 2 / left.clip(min=1e-9), -1)
        useful = gains > SIGNIFICANT * target.var()
        if turn < budget // 4 and (useful & unlabelled).any():
            gains[~unlabelled] = -1
        elif not useful.any():
            gains = np.where(new, [one.merit for one in found], -1)
        chosen.append(int(np.argmax(gains >= gains.max() * (1 - 1e-4))))  # of twins, the shortest
        direction = rest[chosen[-1]] / np.sqrt(left[chosen[-1]])
        rest -= np.outer(rest @ direction, direction)
    # In a tiny graph no path may tell the sample apart, and the shortest is still better than no ranking.
    chosen = chosen or [0]
    kept = columns[chosen]
    return [found[at] for at in chosen], np.linalg.solve(kept @ kept.T + np.eye(len(kept)), kept @ target)
