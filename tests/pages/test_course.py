"""What holds across the lessons: their questions, and the links in the teaching notes."""

import re
from collections import Counter
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from app import COURSE, TAUGHT
from core.exercises import load_questions

LESSONS = {lesson.path: lesson for lesson in COURSE}


def check_link(path, settings):
    panels = LESSONS[path].panels
    assert settings.keys() <= {control.key for panel in panels for control in panel.controls}, path
    assert not [fault for panel in panels for fault in panel.read(settings)[1]]


def test_each_lesson_has_two_to_four_questions_whose_links_set_its_controls():
    questions = load_questions().values()
    counts = Counter(question.lesson for question in questions)
    assert counts.keys() == {lesson.path for lesson in TAUGHT}
    assert set(counts.values()) <= {2, 3, 4}
    for question in questions:
        for posed in question.posings.values():
            check_link(question.lesson, posed.settings)


def test_every_link_in_the_teaching_notes_is_valid():
    notes = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
    links = [urlsplit(link) for link in re.findall(r"\((http://localhost:8501[^)]*)\)", notes)]
    assert len(links) > 20
    for link in links:
        settings = {key: value for key, value in parse_qsl(link.query) if key != "present"}
        check_link(link.path.strip("/"), settings)
