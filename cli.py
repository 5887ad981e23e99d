"""The `hazardlab` command. Each subcommand imports what it needs, so that --help is instant."""

import argparse
import io
import sys
from collections.abc import Callable
from pathlib import Path

_INTERRUPTED = 130


def main() -> None:
    arguments = _parser().parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # results hold signs that a code page may lack
    try:
        arguments.run(arguments)
    except (ValueError, OSError) as error:
        sys.exit(f"hazardlab: {error}")
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hazardlab", description="An interactive course on why hazard ratios mislead."
    )
    parser.set_defaults(run=_serve, host=None, port=None)
    commands = parser.add_subparsers(title="commands")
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
    reproduce.set_defaults(run=_reproduce)
    option = reproduce.add_argument
    option("--repeats", type=_whole("count", 1, 10_000), help="of cross-validation (default: 100)")
    option("--seed", type=seed, help="for the folds (default: 1)")

    simulate = commands.add_parser(
        "simulate",
        help="run one of the paper's simulation studies",
        description="Print how often each method selects each covariate. An interrupted run "
        "resumes when the same command is given again.",
    )
    simulate.set_defaults(run=_simulate)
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
    return parser


def _whole(noun: str, low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(f"{text!r} is not a {noun} from {low} to {high}")
        return int(text)

    return parse


def _serve(arguments: argparse.Namespace) -> None:
    from streamlit.web import cli

    given = {"address": arguments.host, "port": arguments.port}
    flags = [f"--server.{name}={value}" for name, value in given.items() if value]
    cli.main(["run", str(Path(__file__).with_name("app.py")), *flags], prog_name="streamlit")


def _reproduce(arguments: argparse.Namespace) -> None:
    from hazardlab.core.reproduce import reproduce
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)  # the matrices are too small to gain from more
    given = {"repeats": arguments.repeats, "seed": arguments.seed}
    options = {name: value for name, value in given.items() if value is not None}
    sys.exit(1 if reproduce(sys.stdout, **options) else 0)


def _simulate(arguments: argparse.Namespace) -> None:
    from hazardlab.core.simulation.command import Study, simulate

    simulate(
        Study(arguments.model, arguments.seed, arguments.repeats),
        arguments.replicates,
        jobs=arguments.jobs or -1,
        scheduler=arguments.scheduler,
        out=arguments.out,
    )
