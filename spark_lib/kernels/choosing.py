"""Choose the ranker's paths from the searches' shortlists."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from spark_lib.kernels.network import Network, name_of, path_of
from spark_lib.kernels.path_search import Found, named
from spark_lib.kernels.sampling import Sample, sample
from spark_lib.lake.graph_tables import INVERSE, KNOWN_TREATS
from spark_lib.lake.network_tables import KNOWN_INDUCES, RANKER_PATHS

LABELLED = {way + relation for way in ("", INVERSE) for relation in (KNOWN_TREATS, KNOWN_INDUCES)}
TREATMENTS_A_PATH, MIN_PATHS = 30, 12
"""Few labels support few paths: more would only add noise."""
SIGNIFICANT = 3.0**2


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
        one._asdict() | named(one.path) | {"path_id": at, "path": name_of(one.path), "weight": weights[at]}
        for at, one in enumerate(kept)
    ]
    return pa.Table.from_pylist(rows, RANKER_PATHS.schema)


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
