"""`hazardlab simulate`: run a study, keeping each replicate, and report its rates."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_cache_path
from tqdm import tqdm

from hazardlab.core.datasets.actg175 import load_actg175
from hazardlab.core.errors import InputError
from hazardlab.core.studies.simulation.log import ReplicateLog, log_name
from hazardlab.core.studies.simulation.rates import COLUMN_NAMES, SelectionRates, selection_rates
from hazardlab.core.studies.simulation.running import run_replicates
from hazardlab.core.studies.simulation.study import Replicate, Study, true_coefficients


def run(arguments: argparse.Namespace) -> None:
    simulate(
        Study(arguments.model, arguments.seed, arguments.repeats),
        arguments.replicates,
        jobs=arguments.jobs or -1,
        scheduler=arguments.scheduler,
        out=arguments.out,
    )


def simulate(
    study: Study, count: int, *, jobs: int, scheduler: str | None, out: Path | None
) -> None:
    """The record of replicates stays beside `out`. With no `out`, it is kept only until the end."""
    if out and out.is_dir():
        raise InputError(f"{out} is a folder. Give --out the name of a file.")
    folder = out.parent if out else user_cache_path("hazardlab")
    folder.mkdir(parents=True, exist_ok=True)
    log = ReplicateLog.open(folder / log_name(out.stem if out else "unfinished", study), study)

    missing = [index for index in range(count) if index not in log.replicates]
    if len(missing) < count:
        print(f"Resuming: {count - len(missing)} replicates are in {log.path}.", file=sys.stderr)
    try:
        if missing:
            arriving = run_replicates(study, missing, jobs=jobs, scheduler=scheduler)
            bar = tqdm(arriving, study.model, count, initial=count - len(missing), unit="replicate")
            for replicate in bar:
                log.add(replicate)
    except KeyboardInterrupt:
        kept = len(log.first(count))
        print(f"\nStopped with {kept} of {count} kept. The same command resumes.", file=sys.stderr)
        raise

    replicates = log.first(count)
    rates = selection_rates(replicates)
    if out:
        table = rates.rate.rename(index=lambda name: name.lower().replace("+", "_"))
        table = table.reset_index(names="covariate")
        table.insert(0, "study", study.model)
        table.to_csv(out, index=False, float_format="%.3f", lineterminator="\n")
    print(_report(study, replicates, rates), flush=True)
    if not out and len(log.replicates) == count:
        log.path.unlink(missing_ok=True)


def _report(study: Study, replicates: Sequence[Replicate], rates: SelectionRates) -> str:
    x = load_actg175().covariates
    censored = 1 - sum(each.events for each in replicates) / len(replicates) / len(x)
    table = rates.rate.map("{:.3f}".format) + rates.se.map(" ({:.3f})".format)
    table = table.where(rates.rate.notna(), "failed").rename(columns=COLUMN_NAMES)
    table.insert(0, "Per SD", (true_coefficients() * x.std()).round(3))
    failures = [
        f"{COLUMN_NAMES[method]} failed in {times} of {len(replicates)}, which its rates "
        f"leave out: {reason}"
        for (method, reason), times in rates.failures.items()
    ]
    return "\n".join(
        [
            f"{study.model}: {len(replicates)} replicates, seed {study.seed}, {study.repeats} "
            f"cross-validation{'s' * (study.repeats > 1)} each, {censored:.0%} censored.",
            "The share of replicates that select each covariate, with its Monte Carlo SE.\n",
            table.to_string(col_space=dict.fromkeys(COLUMN_NAMES.values(), 15)),
            "",
            *(failures or ["No method failed in any replicate."]),
        ]
    )
