"""The default ranker and its network from a lake's files, on any executor and without Spark or torch."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from conf.errors import LitrxError
from conf.settings import Settings
from spark_lib.kernels.long_paths import Features
from spark_lib.kernels.network import Network, Path, name_of, path_of
from spark_lib.kernels.ranker import Ranker
from spark_lib.kernels.sampling import TREATS
from spark_lib.lake.network_tables import NETWORK_LINKS, NETWORK_NODES
from spark_lib.lake.reader import Lake
from training.ranker.model import Model


class Stored(NamedTuple):
    """Where a network lies. A process keeps the last one that it has read."""

    nodes: tuple[str, ...]
    links: tuple[str, ...]

    @classmethod
    def of(cls, lake: Lake) -> "Stored":
        return cls(tuple(lake.data_files(NETWORK_NODES)), tuple(lake.data_files(NETWORK_LINKS)))


@lru_cache(maxsize=1)
def features(stored: Stored, folds: int, damping: float, paths: tuple[Path, ...] = ()) -> Features:
    """Given no paths, the whole network is read."""
    relations = {hop.relation for path in paths for hop in (*path, TREATS)}
    return Features(Network.read(*stored, folds, damping, relations), paths)


def paths_in(rows: list[dict[str, Any]]) -> tuple[Path, ...]:
    return tuple(path_of(row["kinds"], row["relations"]) for row in rows)


def conditions(settings: Settings) -> dict[str, Any]:
    """Under other values, a ranker would meet other features, or be tested on what it was taught."""
    paths = settings.paths.model_dump(include={"folds", "damping"})
    split = settings.split.model_dump(mode="json", exclude={"folds"})
    groups = {
        "paths.": paths,
        "split.": split,
        "": {"seed": settings.seed, "cutoff_year": settings.cutoff_year},
    }
    return {prefix + name: value for prefix, values in groups.items() for name, value in values.items()}


def check_fit(lake: Lake, settings: Settings) -> None:
    trained = Model.load(lake.folder("train.ranker")).trained_for["conditions"]
    for name, value in conditions(settings).items():
        if trained.get(name, value) != value:
            raise LitrxError(
                f"The ranker was trained with {name}={trained[name]}, not {value}. Train it again."
            )


def ranker_of(lake: Lake) -> Callable[[], Ranker]:
    if "train.ranker" not in lake.manifest.steps:
        raise LitrxError(f"{lake.root} has no trained ranker. Run `litrx run`.")
    return partial(_loaded, Stored.of(lake), lake.folder("train.ranker"))


@lru_cache(maxsize=1)
def _loaded(stored: Stored, folder: str) -> Ranker:
    model = Model.load(folder)
    trained, paths = model.trained_for["conditions"], paths_in(model.trained_for["paths"])
    found = features(stored, trained["paths.folds"], trained["paths.damping"], paths)
    for path in paths:
        if any(hop not in found.network.links for hop in path):
            raise LitrxError(
                f"The ranker needs the path {name_of(path)}, which the graph lacks. Train it again."
            )
    return Ranker(found, model)
