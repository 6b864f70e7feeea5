"""From the two largest sizes to all of MEDLINE."""

from math import log
from typing import NamedTuple

from conf.settings import Settings
from jobs.demo.skewed import ABSTRACT_WORDS, KINDS, TITLE_WORDS, WITH_ABSTRACT
from tests.benchmarks.scale.settings import SETTINGS

ARTICLES, WORDS, DRUGS, DISEASES, LABELS, CORES = 40_000_000, 150, 10_000, 5_000, 110_000, 64
PACNN = ("features.legs", "export.pacnn", "train.pacnn", "score.pacnn")
ASSUMED = (
    f"{ARTICLES:,} articles of {WORDS} words, with SemMedDB's 130 million predications and those of their "
    f"indexing; {DRUGS:,} drugs, {DISEASES:,} diseases and {LABELS:,} labels; default settings but for "
    "`graph.min_papers: 2`, and no early stopping. Each step's work goes on growing as the same power of the "
    "articles as between the two largest sizes, and its tasks keep their speed"
)


class Projected(NamedTuple):
    growth: float
    core_hours: float
    shuffle: float
    stored: float


def _wider(labels):
    """What the generated world holds fixed, and MEDLINE has more of."""
    default, used = Settings(), Settings(**SETTINGS)
    text = WORDS / (TITLE_WORDS + WITH_ABSTRACT * ABSTRACT_WORDS)
    drugs, diseases = DRUGS / KINDS["drug"].concepts, DISEASES / KINDS["disease"].concepts
    targets, labelled = default.features.max_targets / used.features.max_targets, LABELS / labels

    def epochs(model):
        return getattr(default, model).epochs / getattr(used, model).epochs

    return {
        **dict.fromkeys(("ingest", "mentions", "corpus", "cooccur"), text),
        **dict.fromkeys(("features.legs", "export.pacnn", "score.pacnn"), drugs * targets),
        **dict.fromkeys(
            ("features.choose", "export.ranker", "export.direction", "evaluate.direction"), labelled
        ),
        **dict.fromkeys(("score.ranker", "score.shortlist"), drugs * diseases),
        **dict.fromkeys(
            ("score.direction", "score.hypotheses", "score.evidence", "evaluate.ranking"), diseases
        ),
        **{f"train.{model}": labelled * epochs(model) for model in ("pacnn", "ranker", "direction")},
        "embed.train": text * epochs("embed"),
    }


def _further(smaller, largest):
    """How many times the step between these two sizes fits between the largest and all of MEDLINE."""
    return log(ARTICLES / largest["articles"]) / log(largest["articles"] / smaller["articles"])


def network(smaller, largest):
    """The links of the ranker's network, and the memory of a worker, which holds them all."""
    (few, before), (many, after) = (
        (size["rows"]["network_links"], size["steps"]["features.choose"]["worker_memory"] / size["cores"])
        for size in (smaller, largest)
    )
    links = many * (many / few) ** _further(smaller, largest)
    return links, after + (after - before) * (links - many) / (many - few)


def project(smaller, largest):
    """`Projected` by step."""
    wider, found = _wider(largest["rows"]["labels"]), {}
    further = _further(smaller, largest)
    for name, step in largest["steps"].items():
        if before := smaller["steps"].get(name):
            work = "tokens" if "tokens" in step else "work"
            growth, swelling = (
                max(1, step[figure] / max(before[figure], 1)) ** further * wider.get(name, 1)
                for figure in (work, "stored")
            )
            trained = step.get("loop_seconds", step["seconds"]) * largest["cores"] * step[work] / step["work"]
            seconds = trained if step["trains"] else step["task_seconds"]
            stored = step["stored"] * (1 if step["trains"] else swelling)
            found[name] = Projected(growth, seconds * growth / 3600, step["shuffle"] * growth, stored)
    return found
