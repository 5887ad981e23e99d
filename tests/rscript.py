"""Runs R scripts as a reader would, and reads the numbers that they print."""

import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import pytest

# R takes a second to load `survival`, so one process runs many scripts. Each starts in its own
# folder, with no variable, option or attached package left by the one before.
_DRIVER = r"""
local({
  usual <- search()
  for (folder in commandArgs(trailingOnly = TRUE)) {
    setwd(folder)
    before <- options(width = 250, digits = 7)
    note <- function(name, condition) {
      cat(gsub("\\s+", " ", conditionMessage(condition)), "\n", file = name, append = TRUE)
    }
    pdf(NULL)
    sink(".printed")
    tryCatch(
      withCallingHandlers(
        source("script.R", print.eval = TRUE, encoding = "UTF-8"),
        warning = function(each) {
          note(".warnings", each)
          invokeRestart("muffleWarning")
        }
      ),
      error = function(each) note(".error", each)
    )
    sink()
    graphics.off()
    options(before)
    rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
    for (name in setdiff(search(), usual)) detach(name, character.only = TRUE)
  }
})
"""
_NUMBER = r"(?:[-+]?(?:\d+\.?\d*(?:e[-+]?\d+)?|Inf|inf)|NaN|nan|NA)"
_ROW = re.compile(rf"(?P<label>.*?)(?P<numbers>(?:(?:^|\s+){_NUMBER})+)")


@dataclass(frozen=True)
class Script:
    text: str
    files: dict[str, str | bytes] = field(default_factory=dict)  # put in its working folder


@dataclass(frozen=True)
class Output:
    printed: str
    warnings: list[str]

    @property
    def numbers(self):
        return labelled_numbers(self.printed)


def labelled_numbers(printed):
    """The numbers that end each line, under the words before them.

    It reads `cat("label:", x, "\\n")` and the rows of a printed matrix. A label that ends in a
    number needs the colon. A label that comes again gains the further numbers. NA is read as NaN.
    """
    found = {}
    for line in printed.splitlines():
        head, colon, tail = line.rstrip().rpartition(": ")
        if row := _ROW.fullmatch(tail):
            label = f"{head}{colon}{row['label']}".strip().removesuffix(":")
            numbers = row["numbers"].replace("NA", "nan").split()
            found.setdefault(label, []).extend(map(float, numbers))
    return found


def require_r():
    """Without R a test is skipped, or fails if CI is set."""
    if shutil.which("Rscript") is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("R SCRIPTS DID NOT RUN: put Rscript on PATH, with the package survival.")


def run_r(*scripts):
    """An `Output` for each `Script`. An error in any of them fails the test."""
    require_r()
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(i)) for i in range(len(scripts))]
        for folder, script in zip(folders, scripts, strict=True):
            folder.mkdir()
            for name, content in {**script.files, "script.R": script.text}.items():
                (folder / name).write_bytes(
                    content.encode() if isinstance(content, str) else content
                )
        (driver := Path(scratch, "driver.R")).write_text(_DRIVER)
        ran = subprocess.run(
            ["Rscript", "--vanilla", driver, *folders],
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, "LC_ALL": "C.UTF-8"},
            check=False,
        )
        assert ran.returncode == 0, ran.stderr
        return [_output(*each) for each in zip(folders, scripts, strict=True)]


def _output(folder, script):
    printed, warnings, error = (
        path.read_text(encoding="utf-8") if (path := folder / name).exists() else ""
        for name in (".printed", ".warnings", ".error")
    )
    assert not error, f"R stopped: {error}\n{script.text}\n\nIt had printed:\n{printed}"
    return Output(printed, warnings.splitlines())
