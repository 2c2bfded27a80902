"""`ruleset validate`: beside `ruleset run`, on a spec that grows, and on input past the limits."""

from collections.abc import Iterator
from multiprocessing import Process
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.inputs import past_limits, pompeii_times, workbooks_past_limits
from benchmarks.measure import RULESET, Cost, Result, cost, side_by_side

SIZES = (1, 5, 10)


def results() -> Iterator[Result]:
    for name in ("pompeii", "sunset"):
        spec = f"specs/{name}.yaml"
        commands = [RULESET, "validate", spec], [RULESET, "run", spec, "--seed", "1"]
        ratio, measured, _ = side_by_side(*commands, 9)
        yield Result(f"validate / run, {name}", measured, "at most 5x", ratio <= 5)
    with TemporaryDirectory() as name:
        yield from _growth(Path(name))
        yield from _refusals(Path(name))


def _growth(folder: Path) -> Iterator[Result]:
    rounds: dict[int, list[Cost]] = {size: [] for size in SIZES}
    for size in SIZES * 3:
        (folder / "large.yaml").write_text(pompeii_times(size), "utf-8")
        rounds[size].append(cost([RULESET, "validate", "large.yaml"], folder))
    for index, what in enumerate(("time", "memory")):
        one, five, ten = (median(run[index] for run in rounds[size]) for size in SIZES)
        measured = f"{five / one:.1f}x, {ten / one:.1f}x"
        met = five <= 5 * one and ten <= 10 * one
        yield Result(f"validate 5 and 10 Pompeiis / 1, {what}", measured, "at most 5x, 10x", met)


def _write_workbook(name: str, path: Path) -> None:
    path.write_bytes(workbooks_past_limits()[name][1]())


def _refusals(folder: Path) -> Iterator[Result]:
    project = folder / "project"
    (project / ".git").mkdir(parents=True)
    (project / "link.yaml").symlink_to(folder / "large.yaml")
    specs = past_limits()
    for number, (name, (file, _)) in enumerate(workbooks_past_limits().items()):
        # A command reports its parent's peak memory if that is larger, so a child makes the file.
        writer = Process(target=_write_workbook, args=(name, project / f"{number}-{file}"))
        writer.start()
        writer.join()
        listed = f"list: {number}-{file}"
        specs[name] = "extends: starter\ncomponents: {items: {card: {" + listed + "}}}"
    for name, text in specs.items():
        (project / "bad.yaml").write_text(text, "utf-8")
        runs = [cost([RULESET, "validate", "bad.yaml"], project, status=1) for _ in range(3)]
        seconds, megabytes = median(run.seconds for run in runs), max(run.megabytes for run in runs)
        measured, met = f"{seconds:.2f} s, {megabytes:.0f} MB", seconds <= 2 and megabytes <= 200
        yield Result(f"refusing {name}", measured, "2 s, 200 MB", met)
