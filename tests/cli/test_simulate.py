"""`hazardlab simulate`, as it is run from a shell."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import LocalCluster

from hazardlab.core import ReplicateLog
from hazardlab.core.studies.simulation import published_log
from hazardlab.tests.locations import REFERENCE

COMMAND = [Path(sys.executable).with_name("hazardlab"), "simulate", "weibull"]
RECORD = "rates.weibull-seed0-repeats1.jsonl"


def simulate(folder, *options):
    env = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache")}
    return subprocess.run(
        [*COMMAND, *options],
        cwd=folder,
        env=env,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


def recorded(folder, count):
    return ReplicateLog.read(folder / RECORD).first(count)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_results_depend_on_the_seed_and_not_on_the_workers(tmp_path, jobs):
    result = simulate(tmp_path, "--replicates", "4", "--jobs", jobs, "--out", "rates.csv")
    assert "4/4" in result.stderr
    assert "× Time" in result.stdout
    assert "No method failed" in result.stdout
    assert recorded(tmp_path, 4) == published_log("weibull").first(4)

    ours = (tmp_path / "rates.csv").read_text().splitlines()
    in_r = (REFERENCE / "simulation-in-r.csv").read_text().splitlines()
    assert ours[0] == in_r[0]
    assert [line.split(",")[:2] for line in ours] == [line.split(",")[:2] for line in in_r[:17]]
    assert ours[15].startswith("weibull,cd40,1.000,1.000,1.000,1.000,")


def test_another_seed_differs_and_leaves_nothing_behind(tmp_path):
    first, second = (
        simulate(tmp_path, "--replicates", "2", "--seed", s, "--jobs", "1") for s in "01"
    )
    assert first.stdout.splitlines()[3:] != second.stdout.splitlines()[3:]
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_an_interrupted_run_resumes(tmp_path):
    options = ["--replicates", "16", "--jobs", "2", "--out", "rates.csv"]
    run = subprocess.Popen(
        [*COMMAND, *options], cwd=tmp_path, stderr=subprocess.PIPE, text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )  # fmt: skip
    record = tmp_path / RECORD
    while run.poll() is None and not (record.exists() and record.read_text().count("\n") > 3):
        time.sleep(0.02)
    os.killpg(run.pid, signal.SIGINT)  # as Ctrl-C does: the workers get it too
    _, message = run.communicate(timeout=60)
    assert run.returncode == 130
    assert "The same command resumes" in message
    assert "Traceback" not in message

    kept = record.read_text()
    assert "Resuming" in simulate(tmp_path, *options).stderr
    assert record.read_text().startswith(kept)
    assert record.read_text().count("\n") == 17
    assert recorded(tmp_path, 16) == published_log("weibull").first(16)


def test_a_dask_cluster_gives_the_same_results(tmp_path):
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **local) as cluster:
        options = ["--replicates", "6", "--scheduler", cluster.scheduler_address]
        result = simulate(tmp_path, *options, "--out", "rates.csv")
        tasks = sum(
            prefix.state_counts["memory"] for prefix in cluster.scheduler.task_prefixes.values()
        )
    assert result.returncode == 0, result.stderr
    assert tasks >= 6
    assert recorded(tmp_path, 6) == published_log("weibull").first(6)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--replicates", "0"], "'0' is not a count"),
        (["--out", "."], "is a folder"),
        (["--scheduler", "nonsense://"], "No Dask scheduler answers at 'nonsense://'"),
    ],
)
def test_bad_options_get_one_line(tmp_path, options, message):
    result = simulate(tmp_path, *options)
    assert result.returncode > 0
    assert message in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr
