"""`hazardlab serve`: run the app with Streamlit."""

import argparse
from pathlib import Path

from streamlit.web import cli


def run(arguments: argparse.Namespace) -> None:
    given = {"address": arguments.host, "port": arguments.port}
    flags = [f"--server.{name}={value}" for name, value in given.items() if value]
    cli.main(["run", str(Path(__file__).parents[1] / "app.py"), *flags], prog_name="streamlit")
