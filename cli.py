"""The `hazardlab` command."""

import argparse
import io
import sys
from collections.abc import Callable
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="hazardlab", description="An interactive course on why hazard ratios mislead."
    )
    parser.set_defaults(run=_serve, host=None, port=None)
    commands = parser.add_subparsers(title="commands")
    serve = commands.add_parser("serve", help="serve the lessons (the default)")
    serve.add_argument(
        "--host", help="address to listen on (default: localhost, this machine only)"
    )
    serve.add_argument(
        "--port", type=_whole("port", 1, 65535), help="port (default: the first free one from 8501)"
    )
    reproduce = commands.add_parser(
        "reproduce",
        help="recompute the published figures, and compare",
        description="Recompute every published figure that needs no simulation, and print it "
        "beside the printed one. The exit status is 1 if any differs without a known reason.",
    )
    reproduce.add_argument(
        "--repeats", type=_whole("count", 1, 10_000), help="of cross-validation (default: 100)"
    )
    reproduce.add_argument(
        "--seed", type=_whole("seed", 0, 2**32 - 1), help="for the folds (default: 1)"
    )
    reproduce.set_defaults(run=_reproduce)
    arguments = parser.parse_args()
    arguments.run(arguments)


def _whole(noun: str, low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(f"{text!r} is not a {noun} from {low} to {high}")
        return int(text)

    return parse


def _serve(arguments: argparse.Namespace) -> None:
    from streamlit.web import cli  # slow to import, and --help does not need it

    given = {"address": arguments.host, "port": arguments.port}
    flags = [f"--server.{name}={value}" for name, value in given.items() if value]
    cli.main(["run", str(Path(__file__).with_name("app.py")), *flags], prog_name="streamlit")


def _reproduce(arguments: argparse.Namespace) -> None:
    from hazardlab.core.reproduce import reproduce
    from threadpoolctl import threadpool_limits

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # terms hold signs that a code page may lack
    threadpool_limits(1)  # the matrices are too small to gain from more
    given = {"repeats": arguments.repeats, "seed": arguments.seed}
    options = {name: value for name, value in given.items() if value is not None}
    sys.exit(1 if reproduce(sys.stdout, **options) else 0)
