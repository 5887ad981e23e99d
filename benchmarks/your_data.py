"""`hazardlab analyse` on files of growing size: seconds for each part, and the whole command."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from core.analysis import Analysis
from core.reading import Choices, prepare, read_table

from .fits import seconds, simulated

PARTS = ("Reading", "KM, Cox", "Selection", "Command", "Peak MB")


def report(people: int, folder: Path, *, noise: int = 0) -> None:
    """`noise` adds so many covariates of random digits."""
    data, path = simulated(people), folder / "table.csv"
    digits = np.random.default_rng(0).integers(10, size=(noise, people))
    covariates = data.covariates.assign(**{f"x{i}": column for i, column in enumerate(digits)})
    table = covariates.assign(time=data.time, event=data.event * 1)
    table.to_csv(path, index=False, float_format="%.10g")
    names = list(covariates.columns)
    choices = Choices("time", "event", group="Symptom", covariates=names)

    def read() -> Analysis:
        return Analysis(prepare(read_table(path.read_bytes(), path.name), choices))

    options = ["--time", "time", "--event", "event", "--group", "Symptom"]
    options += ["--covariates", ",".join(names), "--report", str(folder / "report.html")]
    began = time.perf_counter()
    command = subprocess.Popen(
        [Path(sys.executable).with_name("hazardlab"), "analyse", path, *options],
        stdout=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(command.pid, 0)
    whole, analysis = time.perf_counter() - began, read()
    assert status == 0
    parts = [
        seconds(read, 1),
        seconds(lambda: (analysis.differences, analysis.log_rank, analysis.drift), 1),
        seconds(lambda: analysis.selection, 1),
    ]
    cells = "".join(f"{each:10.2f}" for each in [*parts, whole])
    print(
        f"{people:8,}{len(names):8}{cells}{usage.ru_maxrss / 1024:10.0f}",
        flush=True,
    )


def main() -> None:
    import lifelines  # noqa: F401  so that the first size does not pay for the import

    threadpool_limits(1)
    print(f"{'Rows':>8}{'Columns':>8}" + "".join(f"{name:>10}" for name in PARTS))
    with tempfile.TemporaryDirectory() as folder:
        for people in (2000, 20_000, 200_000):
            report(people, Path(folder))
        report(200_000, Path(folder), noise=84)  # at both limits


if __name__ == "__main__":
    main()
