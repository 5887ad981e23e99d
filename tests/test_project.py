"""Promises that the project's own files make."""

import ast
import inspect
import re
import subprocess
import sys
import tomllib
from importlib.metadata import version
from importlib.util import resolve_name
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from hazardlab import core, plot
from hazardlab.tests.locations import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def pins(name):
    lines = (ROOT / name).read_text().splitlines()
    return [Requirement(line) for line in lines if not line.startswith(("#", "-e ."))]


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


SOURCE = [
    path
    for folder in ("benchmarks", "cli", "core", "pages", "tests", "ui")
    for path in (ROOT / folder).rglob("*.py")
] + list(ROOT.glob("*.py"))


def imports_of(path):
    """Each imported name in full, such as hazardlab.core.data.SurvivalData."""
    package = ".".join(["hazardlab", *path.relative_to(ROOT).parent.parts])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_everything_is_imported_as_hazardlab():
    folders = {path.relative_to(ROOT).parts[0].removesuffix(".py") for path in SOURCE}
    assert not [
        name for path in SOURCE for name in imports_of(path) if name.split(".")[0] in folders
    ]


@pytest.mark.parametrize(
    ("folder", "below"),
    [("core", set()), ("ui", {"core"}), ("pages", {"core", "ui"}), ("cli", {"core", "ui"})],
)
def test_imports_run_one_way(folder, below):
    for path in (ROOT / folder).rglob("*.py"):
        names = [name.split(".") for name in imports_of(path)]
        assert {name[1] for name in names if name[0] == "hazardlab"} <= {folder, *below}, path
        if folder == "core":
            assert not {name[0] for name in names} & {"streamlit", "starlette", "plotly"}, path


def test_no_lesson_imports_another():
    for path in (ROOT / "pages").glob("*/*.py"):
        lessons = {n.split(".")[2] for n in imports_of(path) if n.startswith("hazardlab.pages.")}
        assert lessons <= {path.parent.name}, path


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


@pytest.mark.parametrize(
    "function",
    [plot, *(each for name in core.__all__ if inspect.isfunction(each := getattr(core, name)))],
    ids=lambda function: function.__name__,
)
def test_a_public_function_documents_its_parameters_its_result_and_its_source(function):
    text = inspect.getdoc(function)
    described = re.findall(r"\w+", " ".join(re.findall(r"(?m)^([\w, ]+?)(?: : .*)?\n?$", text)))
    assert set(inspect.signature(function).parameters) - {"options"} <= set(described)
    assert "\nReturns\n" in text
    assert "\nReferences\n" in text or function is plot
