"""The flags of every subcommand."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hazardlab", description="An interactive course on why hazard ratios mislead."
    )
    parser.set_defaults(host=None, port=None)
    commands = parser.add_subparsers(title="commands", dest="command")
    count, seed = _whole("count", 1, 100_000), _whole("seed", 0, 2**32 - 1)

    serve = commands.add_parser("serve", help="serve the lessons (the default)")
    option = serve.add_argument
    option("--host", help="address to listen on (default: localhost, this machine only)")
    option("--port", type=_whole("port", 1, 65535), help="(default: the first free one from 8501)")

    reproduce = commands.add_parser(
        "reproduce",
        help="recompute the published figures, and compare",
        description="Recompute every published figure that needs no simulation, and print it "
        "beside the printed one. The exit status is 1 if any differs without a known reason.",
    )
    option = reproduce.add_argument
    option("--repeats", type=_whole("count", 1, 10_000), help="of cross-validation (default: 100)")
    option("--seed", type=seed, help="for the folds (default: 1)")

    simulate = commands.add_parser(
        "simulate",
        help="run one of the paper's simulation studies",
        description="Print how often each method selects each covariate. An interrupted run "
        "resumes when the same command is given again.",
    )
    option = simulate.add_argument
    option("model", choices=("weibull", "lognormal"), help="proportional hazards, or not")
    option("--replicates", type=count, default=500, metavar="N", help="(default: 500)")
    option("--seed", type=seed, default=0, metavar="S", help="(default: 0)")
    option(
        "--repeats",
        type=_whole("count", 1, 1000),
        default=1,
        metavar="R",
        help="cross-validations a replicate (default: 1)",
    )
    option("--out", type=Path, metavar="FILE.csv", help="also write the rates here")
    option = simulate.add_mutually_exclusive_group().add_argument
    option("--jobs", type=_whole("count", 1, 512), metavar="N", help="(default: one a core)")
    option("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    _add_analyse(commands.add_parser("analyse", help="run the course's analyses on your own file"))
    return parser


def _add_analyse(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("file", type=Path, metavar="FILE", help="CSV or other text, Excel, Stata, SPSS or SAS")
    option("--time", required=True, metavar="COL", help="a duration, or with --start an end date")
    option("--fill-time", metavar="COL", help="gives the time wherever --time has none")
    option("--start", metavar="COL", help="the date on which the clock starts")
    option("--entry", metavar="COL", help="when a row comes under observation, on --time’s clock")
    option("--id", metavar="COL", help="says which rows belong together: a person, or a litter")
    option("--event", required=True, metavar="COL")
    many: dict[str, Any] = {"action": "append", "default": []}
    option("--event-value", **many, metavar="V", help="(default: 1 or true, if that is safe)")
    option("--competing-value", **many, metavar="V", help="a status that rules the event out")
    option("--censored-value", **many, metavar="V", help="a status that only ends follow-up")
    option("--group", metavar="COL", help="compared by Kaplan–Meier, and a covariate too")
    option("--covariates", default="", metavar="A,B,…")
    option("--strata", **many, metavar="A,B,…", help="each level has its own baseline hazard")
    option("--categorical", **many, metavar="A,B,…", help="numbers that are categories")
    option("--reference", **many, metavar="COL=LEVEL", help="(default: the first with an event)")
    option(
        "--horizon",
        type=float,
        metavar="T",
        help="of risks and restricted means (default: a round time with enough still at risk)",
    )
    option(
        "--cuts",
        metavar="T1,T2,…",
        help="gives hazard ratios by period (default: at the median event time, if they change)",
    )
    option("--json", action="store_true", help="print JSON")
    option("--report", type=Path, metavar="OUT.html", help="also write a report that opens offline")

    about = "Each answers a question about the file, or overrules what was decided without one."
    option = parser.add_argument_group("reading the file", about).add_argument
    option("--sheet", metavar="NAME", help="of a workbook that has several")
    option("--header-row", type=_whole("row", 0, 1_100_000), metavar="N", help="0 if there is none")
    option("--missing", **many, metavar="[COL=]V", help="a code that means a missing value")
    option("--not-missing", **many, metavar="[COL=]V", help="a code that is a real value or level")
    option(
        "--spellings", **many, metavar="COL=merge|keep", help="levels or IDs that are nearly alike"
    )
    kinds = ("comments", "notes", "totals", "hidden", "duplicates")
    option("--use-rows", **many, choices=(*kinds, "same-id", "overlapping"), help="use these rows")
    option(
        "--skip-rows",
        **many,
        choices=(*kinds, "incomplete", "no-follow-up"),
        help="leave these rows out",
    )
    option("--start-means", choices=("subtract", "entry"), help="for a start that is a number")
    option(
        "--origin",
        choices=("own", "calendar", "zero"),
        help="time 0, for dated entries with no --start",
    )
    option("--dates", choices=("dmy", "mdy", "ymd", "ym", "none"), help="their order")
    year = _whole("year", 1800, 2100)
    option("--earliest-year", type=year, metavar="Y", help="of two digits (default: 1969)")
    option("--decimal", choices=("point", "comma"), help="the decimal mark")


def _whole(noun: str, low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(f"{text!r} is not a {noun} from {low} to {high}")
        return int(text)

    return parse
