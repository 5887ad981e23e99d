"""A class on one server, while two more visitors give it heavy work. All of it is on loopback."""

import argparse
import random
import threading
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from hazardlab.tests.browser.harness import (
    LESSON_PATHS,
    choose,
    find_chromium,
    serve,
    streamlit_command,
)

from .fits import simulated
from .visitor import Visitor

ARRIVING = 20  # seconds over which the class opens the link
PAUSE = (2, 5)  # seconds between one visitor's moves
MOVES_A_LESSON = 8
UPLOAD_ROWS = 200_000
AFTERWARDS = 150  # seconds: Streamlit keeps a session for two minutes, in case its visitor returns


@dataclass
class Record:
    commits: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    page_changes: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def attend(url: str, seat: int, fold_open: bool, until: float, record: Record) -> None:
    chance, visitor = random.Random(seat), Visitor(url, seat, fold_open=fold_open)
    try:
        time.sleep(chance.uniform(0, ARRIVING))
        visitor.arrive(path := chance.choice(LESSON_PATHS))
        while time.monotonic() < until:
            time.sleep(chance.uniform(*PAUSE))
            record.commits[path].append(visitor.move_a_slider())
            if chance.random() < 1 / MOVES_A_LESSON:
                began = time.perf_counter()
                visitor.open_lesson(path := chance.choice(LESSON_PATHS))
                record.page_changes.append(time.perf_counter() - began)
        visitor.leave()
    except Exception as error:
        record.errors.append(repr(error))


def start_study(page: Page, url: str) -> None:
    page.goto(f"{url}/simulation?model=lognormal&people=2139&replicates=200")
    page.get_by_role("button", name="Run the study").click()


def upload_large_file(page: Page, url: str) -> None:
    """And make every choice but the event, which would start the analysis."""
    data = simulated(UPLOAD_ROWS)
    text = data.covariates.assign(time=data.time, event=data.event * 1).to_csv(index=False)
    page.goto(f"{url}/your-data")
    page.locator("input[type=file]").set_input_files(
        {"name": "large.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )
    choose(page, "Covariates", *data.covariates.columns)
    choose(page, "Group", "Symptom")
    choose(page, "Time", "time")


def start_upload(page: Page, url: str) -> None:
    upload_large_file(page, url)
    choose(page, "Event", "event")


def megabytes(server: psutil.Process) -> float:
    """Resident memory in all. The libraries that workers share with the server count once."""
    total = server.memory_info().rss
    for worker in server.children():
        with suppress(psutil.NoSuchProcess):
            memory = worker.memory_info()
            total += memory.rss - memory.shared
    return total / 1e6


def run(browser: Browser, url: str, options: argparse.Namespace) -> None:
    server = next(each for each in psutil.Process().children() if "streamlit" in each.cmdline())
    time.sleep(20)  # start-up's work in the background
    memory, record = [megabytes(server)], Record()
    heavy = [browser.new_page() for _ in range(2)]
    for i, page in enumerate(heavy):
        page.set_default_timeout(120_000)
        (start_upload if i < options.uploads else start_study)(page, url)

    until = time.monotonic() + options.seconds
    seats = [
        threading.Thread(target=attend, args=(url, i, i % options.fold_every == 0, until, record))
        for i in range(options.visitors)
    ]
    for seat in seats:
        seat.start()
    while any(seat.is_alive() for seat in seats):
        memory.append(megabytes(server))
        heavy[0].wait_for_timeout(200)
    for page in heavy:
        record.errors += page.get_by_test_id("stException").all_inner_texts()
        status = page.get_by_test_id("stText").or_(page.get_by_test_id("stProgress"))
        print("A heavy visitor, at the end:", *status.all_inner_texts() or ["finished"])
        page.close()

    print(f"{options.visitors} visitors, errors: {record.errors}")
    print(f"{'':16}{'count':>7}{'median':>8}{'95%':>8}{'most':>8} ms")
    everything = [each for times in record.commits.values() for each in times]
    rows = {f"/{path}": times for path, times in record.commits.items()}
    for name, times in (
        rows | {"All commits": everything, "Page changes": record.page_changes}
    ).items():
        cells = "".join(f"{ms:8.0f}" for ms in 1000 * np.quantile(times, [0.5, 0.95, 1]))
        print(f"{name:16}{len(times):7}{cells}", flush=True)
    time.sleep(options.afterwards)
    print(f"MB: {memory[0]:.0f} before, {max(memory):.0f} at most, {megabytes(server):.0f} after")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=60)
    parser.add_argument("--seconds", type=int, default=100)
    parser.add_argument("--uploads", type=int, default=1, help="of the two; the rest run a study")
    parser.add_argument("--fold-every", type=int, default=3, help="one in so many has a fold open")
    parser.add_argument("--afterwards", type=int, default=AFTERWARDS, help="seconds to wait")
    options = parser.parse_args()
    with serve(streamlit_command()) as url, sync_playwright() as playwright:
        chromium = find_chromium(playwright.chromium.executable_path)
        run(playwright.chromium.launch(executable_path=chromium), url, options)


if __name__ == "__main__":
    main()
