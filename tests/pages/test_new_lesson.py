"""The lesson that docs/architecture.md has as its example works as it is written."""

import importlib.util
import re
import sys
from dataclasses import replace

from hazardlab.tests.locations import ROOT
from hazardlab.ui.live.scene import to_json


def test_the_documented_lesson_draws_and_marks(tmp_path, monkeypatch):
    guide = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    files = re.findall(r"(?s)`pages/half_life/([\w.]+)`.*?```\w+\n(.*?)```", guide)
    for name, text in files:
        (tmp_path / name).write_text(text, encoding="utf-8")
    spec = importlib.util.spec_from_file_location("half_life", tmp_path / "__init__.py")
    page = importlib.util.module_from_spec(spec)
    monkeypatch.setitem(sys.modules, spec.name, page)
    spec.loader.exec_module(page)

    (panel,) = page.LESSON.panels
    swept = panel.draw(replace(panel.settings(), swept=page.RATE))
    assert "The median is <b>6.9 years</b>." in to_json({"blocks": swept})
    number, choice = page.LESSON.questions
    assert number.pose("rate:0.2").mark("3.47").right
    assert not choice.pose().mark("same").right
