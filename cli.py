"""The `hazardlab` command."""

import argparse
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="hazardlab", description="An interactive course on why hazard ratios mislead."
    )
    parser.set_defaults(host=None, port=None)
    commands = parser.add_subparsers(title="commands")
    serve = commands.add_parser("serve", help="serve the lessons (the default)")
    serve.add_argument(
        "--host", help="address to listen on (default: localhost, this machine only)"
    )
    serve.add_argument("--port", type=_port, help="port (default: the first free one from 8501)")
    arguments = parser.parse_args()
    _serve(arguments.host, arguments.port)


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 1 to 65535")
    return int(text)


def _serve(host: str | None, port: int | None) -> None:
    from streamlit.web import cli  # slow to import, and --help does not need it

    given = {"address": host, "port": port}
    flags = [f"--server.{name}={value}" for name, value in given.items() if value]
    cli.main(["run", str(Path(__file__).with_name("app.py")), *flags], prog_name="streamlit")
