"""The figures as Markdown."""

from tests.benchmarks.scale import projection
from tests.benchmarks.scale.verdict import GB, MB

_UNITS = ((1e9, " G"), (1e6, " M"), (1e3, " k"), (1, ""))


def table(title, header, rows):
    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _short(number):
    size, letter = next((unit for unit in _UNITS if number >= unit[0]), _UNITS[-1])
    return f"{number / size:,.{1 if size < number < 10 * size else 0}f}{letter}"


def _overview(sizes):
    def row(size):
        steps = size["steps"].values()
        counts = (f"{size['rows'][name]:,}" for name in ("articles", "predications", "edges", "paths"))
        peaks = (f"{max(step[name] for step in steps) / GB:.1f}" for name in ("memory", "disk"))
        return [*counts, str(len(steps)), f"{sum(step['seconds'] for step in steps):.0f}", *peaks]

    header = [
        "Articles",
        "Predications",
        "Edges",
        "PACNN's paths",
        "Steps",
        "Seconds",
        "Memory, GB",
        "Disk, GB",
    ]
    return table(f"Sizes, on {sizes[-1]['cores']} cores", header, map(row, sizes))


def _by_step(title, sizes, columns, trains):
    """A cell holds the figure at each size."""

    def cell(name, show):
        return " / ".join(show(size["steps"][name]) if name in size["steps"] else "-" for size in sizes)

    steps = {name: step for size in sizes for name, step in size["steps"].items() if step["trains"] == trains}
    rows = (
        [f"`{name}`", *(cell(name, show) for show in columns.values()), step["unit"]]
        for name, step in steps.items()
    )
    articles = " / ".join(_short(size["articles"]) for size in sizes)
    return table(f"{title}, at {articles} articles", ["Step", *columns, "Unit"], rows)


def _scaled(figure, unit, digits=0):
    return lambda step: "-" if step[figure] is None else f"{step[figure] / unit:.{digits}f}"


def _projected(smaller, largest):
    steps, measured = projection.project(smaller, largest), largest["steps"]
    rows = (
        [
            f"`{name}`",
            f"{s.growth:,.0f}",
            f"{s.core_hours:.1f}",
            f"{s.shuffle / GB:.0f}",
            f"{s.stored / GB:.0f}",
        ]
        for name, s in steps.items()
    )
    header = ["Step", "Times the work", "Core-hours", "Shuffle, GB", "Stored, GB"]

    def totals(names):
        training, spark = (
            sum(steps[name].core_hours for name in names if measured[name]["trains"] == trains)
            for trains in (True, False)
        )
        stored, shuffle = (
            sum(steps[name].stored for name in names),
            max(steps[name].shuffle for name in names),
        )
        return [
            f"{spark:,.0f}",
            f"{spark / cores:.1f}",
            f"{training:,.0f}",
            f"{stored / GB:,.0f}",
            f"{shuffle / GB:,.0f}",
        ]

    cores, ranker = projection.CORES, [name for name in steps if name not in projection.PACNN]
    sums = [["All steps", *totals(steps)], ["With `pacnn.enabled: false`", *totals(ranker)]]
    summed = [
        "Run", "Spark, core-hours", f"Hours on {cores} busy cores", "Training on CPUs, core-hours",
        "Lake, GB", "Largest shuffle, GB",
    ]  # fmt: skip
    links, worker = projection.network(smaller, largest)
    return (
        f"{table('Projection to all of MEDLINE (not measured)', header, rows)}\n"
        f"{table('The projection in sum', summed, sums)}\n"
        f"The ranker's network would have {links / 1e6:,.0f} million links, and each of its Python workers "
        f"would need {worker / GB:.0f} GB.\n\nAssumed: {projection.ASSUMED}.\n"
    )


def markdown(sizes):
    seconds, work = {"Seconds": _scaled("seconds", 1)}, {"Work": lambda step: _short(step["work"])}
    memory = {"Memory, GB": _scaled("memory", GB, 1)}
    spark = {
        "Driver's Python, MB": _scaled("driver_memory", MB), "Fetched, MB": _scaled("fetched", MB),
        "Shuffle, MB": _scaled("shuffle", MB), "Skew": _scaled("skew", 1, 1),
    }  # fmt: skip
    speed = {"Work a second": lambda step: _short(step["work"] / step.get("loop_seconds", step["seconds"]))}
    return "\n".join([
        _overview(sizes),
        _by_step("Spark steps", sizes, seconds | memory | spark | work, trains=False),
        _by_step("Training", sizes, seconds | memory | speed | work, trains=True),
        *([_projected(*sizes[-2:])] if sizes[1:] else []),
    ])  # fmt: skip
