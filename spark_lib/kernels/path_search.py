"""Shortlist paths for the ranker. Each last hop is searched on its own, so that searches run side by side."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from conf.ranker import Paths
from spark_lib.kernels.network import Hop, Network, Path
from spark_lib.kernels.sampling import TREATS, Sample, sample
from spark_lib.lake.schema import REAL, TEXTS

LAST_HOPS = 32
"""Those that most of the sample's diseases have."""
BEAM = 8
"""Endings that grow by a further hop."""
SHORTLISTED = pa.schema(
    {"kinds": TEXTS, "relations": TEXTS, "merit": REAL, "support": REAL, "scale": REAL, "values": pa.binary()}
)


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
                one._asdict() | named(one.path) | {"values": one.values.astype(np.float32).tobytes()}
                for one in shortlist(network, pairs, last, settings)
            ]
            yield pa.RecordBatch.from_pylist(rows, SHORTLISTED)


def named(path: Path) -> dict[str, list[str]]:
    return {"kinds": [path[0].src, *(hop.dst for hop in path)], "relations": [hop.relation for hop in path]}


def squashed(counts: np.ndarray, scale: np.ndarray | float) -> np.ndarray:
    return np.log1p(counts / scale)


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
