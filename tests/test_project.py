"""Promises that the project's own files make."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def pins(name):
    lines = (ROOT / name).read_text().splitlines()
    return [Requirement(line) for line in lines if not line.startswith("#")]


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("requirements.txt", PROJECT["dependencies"]),
        ("requirements-dev.txt", PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]),
    ],
)
def test_requirements_pin_what_pyproject_asks_for(name, wanted):
    assert "://" not in (ROOT / name).read_text()
    assert {spec.operator for pin in pins(name) for spec in pin.specifier} == {"=="}
    for need in map(Requirement, wanted):
        versions = [
            spec.version for pin in pins(name) if pin.name == need.name for spec in pin.specifier
        ]
        assert versions, need
        assert all(version in need.specifier for version in versions), need


def test_streamlit_is_held_to_the_minor_version_that_is_tested():
    (need,) = (r for r in map(Requirement, PROJECT["dependencies"]) if r.name == "streamlit")
    major, minor, *_ = map(int, version("streamlit").split("."))
    assert [f"{major}.{minor + step}" in need.specifier for step in (-1, 0, 1)] == [0, 1, 0]


def test_defaults_are_private():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert config["server"]["address"] == config["browser"]["serverAddress"] == "localhost"
    assert config["browser"]["gatherUsageStats"] is False
    assert config["client"]["showErrorDetails"] == "none"


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("core", {"core", "ui", "pages", "streamlit", "starlette", "plotly"}),
        ("ui", {"pages"}),
        ("pages", {"pages"}),
    ],
)
def test_imports_run_one_way(folder, forbidden):
    for path in (ROOT / folder).rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        names = [n.module for n in nodes if isinstance(n, ast.ImportFrom) and n.level == 0]
        names += [alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names]
        assert not {*forbidden, "app", "cli", "analyse", "benchmarks"} & {
            name.split(".")[0] for name in names
        }, path


def test_a_bad_port_is_refused_in_a_line():
    command = [Path(sys.executable).with_name("hazardlab"), "serve", "--port", "99999"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 2
    assert "'99999' is not a port from 1 to 65535" in result.stderr


def test_the_command_reproduces_the_sources():
    command = [Path(sys.executable).with_name("hazardlab"), "reproduce"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert result.stdout.endswith("184 agree, 4 differ for the reasons given, 0 mismatch.\n")

    unlucky = subprocess.run([*command, "--repeats", "1"], capture_output=True, check=False)
    assert unlucky.returncode == 1
    assert re.search(rb"Elastic net: .* MISMATCH", unlucky.stdout)


@pytest.mark.parametrize("name", ["README.md", "docs/library.md"])
def test_the_python_in_the_docs_runs(name, capsys):
    text = (ROOT / name).read_text(encoding="utf-8")
    for example in re.findall(r"```python\n(.*?)```", text, flags=re.DOTALL):
        exec(example, {})
    assert capsys.readouterr().out
