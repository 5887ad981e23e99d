"""The server's three queues. No kind of job waits behind a slower kind."""

import os
import sys

from .pool import Pool


def _workers() -> int:
    given = os.environ.get("HAZARDLAB_WORKERS", "1")
    if not (given.isdecimal() and 1 <= int(given) <= 64):
        sys.exit(f"HAZARDLAB_WORKERS must be a whole number from 1 to 64, not {given!r}.")
    return int(given)


QUICK = Pool(_workers(), linger=60)  # a refit of the trial, or a small file
STUDIES = Pool(_workers(), linger=20)
LARGE_FILES = Pool(_workers(), linger=20)  # long enough to choose the next column
