"""The whole analysis of large files: its seconds, and the command's and the page's peak memory.

With --first-results, it times only the page's wait for the conclusion and its table.
"""

import argparse
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Page, sync_playwright
from threadpoolctl import threadpool_limits

from hazardlab.core.analysis import Analysis
from hazardlab.core.reading import Choices, prepare, read_table
from hazardlab.tests.browser.harness import choose, find_chromium, serve, settle, streamlit_command
from hazardlab.tests.locations import ROOT

from .classroom import megabytes
from .fits import seconds, simulated

PARTS = ("Reading", "KM, Cox", "Selection", "Command", "Its MB", "Page MB")
WAITS = ("Preview", "First results", "All results", "New horizon")
MAX_ROWS = 200_000
GROUP = "Symptom"
TIMEOUT = 3_600_000  # ms

_READING_THE_PAGE = 3  # seconds before the last choice
_IN_A_TABLE = """text => [...document.querySelectorAll('.hl-table')]
    .some(table => table.textContent.includes(text))"""

# A process starts with its parent's peak, so a small one runs the command and reports on it.
_PEAK_OF_COMMAND = """
import resource, subprocess, sys
command = [sys.executable, "-c", "from hazardlab import cli; cli.main()", *sys.argv[1:]]
subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6)
"""


def _named(columns: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame({f"x{i}": column for i, column in enumerate(columns)})


def like_the_trial(people: int, *, noise: int = 0) -> pd.DataFrame:
    """`noise` adds so many covariates of random digits."""
    data = simulated(people)
    digits = _named(np.random.default_rng(0).integers(10, size=(noise, people)))
    return pd.concat([data.covariates, digits], axis=1).assign(time=data.time, event=data.event * 1)


def _followed(
    x: pd.DataFrame, log_ratio: np.ndarray, events: float, power: np.ndarray | float = 2 / 3
) -> pd.DataFrame:
    """With a group, and Weibull times that end when this share of people have had their event."""
    rng = np.random.default_rng(1)
    times = (rng.exponential(size=len(x)) * np.exp(-log_ratio)) ** power
    end, group = np.quantile(times, events), {GROUP: rng.integers(2, size=len(x))}
    return x.assign(**group, time=np.minimum(times, end), event=(times <= end) * 1)


def digits(
    people: int, *, events: float = 0.98, effects: int = 10, drifting: int = 0
) -> pd.DataFrame:
    """Of 99 covariates of one digit, so many have an effect, and so many one that changes."""
    x = np.random.default_rng(0).integers(10, size=(99, people))
    z = (x - x.mean()) / x.std()
    log_ratio = 0.6 * z[:effects].sum(axis=0) / np.sqrt(effects)
    return _followed(_named(x), log_ratio, events, 2 / 3 * np.exp(0.1 * z[:drifting].sum(axis=0)))


def rounded(people: int) -> pd.DataFrame:
    table = digits(people)
    return table.assign(time=np.ceil(20 * table["time"] / table["time"].max()))


def categories(people: int, *sizes: int) -> pd.DataFrame:
    """Each level has its own effect. One has no events."""
    rng = np.random.default_rng(0)
    codes = np.array([rng.integers(size, size=people) for size in sizes])
    log_ratio = rng.normal(0, 0.3, max(sizes))[codes].sum(axis=0) - 30 * (codes[0] == 7)
    return _followed("level " + _named(codes).astype(str), log_ratio, 0.96)


FILES: dict[str, Callable[[], pd.DataFrame]] = {
    "2000": partial(like_the_trial, 2000),
    "20000": partial(like_the_trial, 20_000),
    "200000": partial(like_the_trial, MAX_ROWS),
    # The rest are at both limits.
    "wide": partial(like_the_trial, MAX_ROWS, noise=84),
    "digits": partial(digits, MAX_ROWS),
    "few-events": partial(digits, MAX_ROWS, events=0.001),
    "rounded": partial(rounded, MAX_ROWS),
    "one-category": partial(categories, MAX_ROWS, 100),
    "two-categories": partial(categories, MAX_ROWS, 51, 50),
    "all-matter": partial(digits, MAX_ROWS, effects=99),
    "drifting": partial(digits, MAX_ROWS, drifting=30),
}


def parts_seconds(path: Path, names: list[str]) -> list[float]:
    choices = Choices("time", "event", group=GROUP, covariates=names)

    def read() -> Analysis:
        return Analysis(prepare(read_table(path.read_bytes(), path.name), choices))

    analysis = read()
    return [
        seconds(read, 1),
        seconds(lambda: (analysis.summaries(analysis.default_horizon), analysis.ph_test), 1),
        seconds(lambda: analysis.selection, 1),
    ]


def command_cost(path: Path, names: list[str]) -> tuple[float, float]:
    """Its seconds and its peak MB."""
    options = ["--time", "time", "--event", "event", "--group", GROUP]
    options += ["--covariates", ",".join(names), "--report", str(path.with_suffix(".html"))]
    began = time.perf_counter()
    peak = subprocess.check_output(
        [sys.executable, "-c", _PEAK_OF_COMMAND, "analyse", path, *options], cwd=ROOT
    )
    return time.perf_counter() - began, float(peak)


def choose_covariates(page: Page, names: list[str]) -> None:
    """A hundred clicks would take minutes, so those with an x are chosen by one search."""
    matches = [name for name in names if "x" in name.lower()]
    if len(matches) > 1:
        page.get_by_role("combobox", name="Covariates").press_sequentially("x")
        page.get_by_role("option", name=f"Select {len(matches)} matches").click()
        page.locator("h1").click(force=True)
        names = [name for name in names if name not in matches]
    choose(page, "Covariates", *names)


def use_the_page(page: Page, path: Path, names: list[str]) -> None:
    """Upload, choose, wait and take the report. Then leave out a covariate, and wait again."""
    page.locator("input[type=file]").set_input_files(path)
    choose_covariates(page, names)
    choose(page, "Group", GROUP)
    choose(page, "Time", "time")
    choose(page, "Event", "event")
    page.get_by_role("button", name="Run the selection").click()
    page.get_by_role("table", name="Selected covariates").wait_for()
    with page.expect_download():
        page.get_by_role("button", name="Download the report").click()
    settle(page)
    page.get_by_role("combobox", name="Covariates").press("Backspace")
    page.get_by_role("button", name="Run the selection").click()
    page.get_by_text("Running the elastic net").wait_for()
    settle(page)


def page_megabytes(path: Path, names: list[str]) -> float:
    """The peak of a new server and its workers together, looked at every 50 ms."""
    with serve(streamlit_command()) as url, sync_playwright() as playwright:
        server = next(each for each in psutil.Process().children() if "streamlit" in each.cmdline())
        seen, done = [megabytes(server)], threading.Event()

        def watch() -> None:
            while not done.wait(0.05):
                seen.append(megabytes(server))

        chromium = find_chromium(playwright.chromium.executable_path)
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(TIMEOUT)
        page.goto(f"{url}/your-data")
        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            use_the_page(page, path, names)
        finally:
            done.set()
            watcher.join()
    return max(seen)


def _seconds_until(page: Page, text: str, act: Callable[[], object]) -> float:
    """From the action until the text is in the table of what to report, and has been drawn."""
    began = time.perf_counter()
    act()
    page.wait_for_function(_IN_A_TABLE, arg=text)
    page.evaluate("() => new Promise(requestAnimationFrame)")
    return time.perf_counter() - began


def _wait_until_idle() -> None:
    """A new server and its workers fill their caches for a while, which a visitor seldom meets."""
    server = next(each for each in psutil.Process().children() if "streamlit" in each.cmdline())
    before = -1.0
    while (now := sum(p.cpu_times().user for p in (server, *server.children()))) > before + 0.05:
        before = now
        time.sleep(1)


def waits(page: Page, path: Path, names: list[str]) -> list[float]:
    """The seconds of each of `WAITS`. The clock starts again at the last choice, of the event."""
    upload = page.locator("input[type=file]")
    settled = partial(page.wait_for_selector, "[data-test-script-state=notRunning]")
    upload.wait_for(state="attached")
    _wait_until_idle()
    preview = _seconds_until(page, "The first rows of", lambda: upload.set_input_files(path))
    choose_covariates(page, names)
    choose(page, "Group", GROUP)
    choose(page, "Time", "time")
    page.get_by_role("combobox", name="Event").click()
    page.keyboard.type("event")
    time.sleep(_READING_THE_PAGE)
    settled()
    began, option = time.perf_counter(), page.get_by_role("option", name="event", exact=True)
    first = _seconds_until(page, "MaxCombo test", option.click)
    page.get_by_role("button", name="Download the report").wait_for()
    settle(page)
    everything = time.perf_counter() - began
    box = page.get_by_role("spinbutton", name="Horizon")
    horizon = f"{0.7 * float(box.input_value()):.3g}"
    box.fill(horizon)
    moved = _seconds_until(page, f"Risk by time {float(horizon):g}", lambda: box.press("Enter"))
    settle(page)
    return [preview, first, everything, moved]


def first_results(files: list[str], runs: int) -> None:
    """Each run has a new server, so that nothing is left from the one before."""
    print(f"Median seconds of {runs} runs")
    print(f"{'File':16}" + "".join(f"{name:>16}" for name in WAITS))
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        chromium = find_chromium(playwright.chromium.executable_path)
        browser, path = playwright.chromium.launch(executable_path=chromium), Path(folder) / "a.csv"
        for file in files:
            names, measured = written(file, path), []
            for _ in range(runs):
                with serve(streamlit_command()) as url, browser.new_page() as page:
                    page.set_default_timeout(TIMEOUT)
                    page.goto(f"{url}/your-data")
                    measured.append(waits(page, path, names))
            cells = "".join(f"{each:16.2f}" for each in np.median(measured, axis=0))
            print(f"{file:16}{cells}", flush=True)


def written(file: str, path: Path) -> list[str]:
    """Returns the covariates, other than the group."""
    table = FILES[file]()
    table.to_csv(path, index=False, float_format="%.10g")
    return list(table.columns.drop(["time", "event", GROUP]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", nargs="+", choices=FILES)
    parser.add_argument("--first-results", action="store_true")
    parser.add_argument("--runs", type=int, default=3, help="of --first-results")
    arguments = parser.parse_args()
    if arguments.first_results:
        first_results(arguments.files or ["2000", "200000"], arguments.runs)
        return
    files = arguments.files or list(FILES)
    threadpool_limits(1)
    print(f"{'File':16}" + "".join(f"{name:>10}" for name in PARTS))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for file in files:
            names = written(file, path)
            whole, peak = command_cost(path, names)
            cells = "".join(f"{each:10.2f}" for each in [*parts_seconds(path, names), whole])
            print(f"{file:16}{cells}{peak:10.0f}{page_megabytes(path, names):10.0f}", flush=True)


if __name__ == "__main__":
    main()
