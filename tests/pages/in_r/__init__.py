"""What each lesson's R script must print, in a module named after the lesson's folder.

`CASES` lists changes of settings to try, besides the defaults and the presets. `expected(settings)`
gives the page's own numbers under each label that the script prints. `TOLERANCE`, if there is one,
replaces the usual keyword arguments of `approx`, and `QUICK` has changes that speed up the Python.
"""

from hazardlab.ui.shell.code import combined


def settings_of(lesson, changes):
    """The settings of the whole page: its defaults, with these changes."""
    assert changes.keys() <= {each.key for panel in lesson.panels for each in panel.controls}
    return combined(
        *(
            panel.settings(**{c.key: changes[c.key] for c in panel.controls if c.key in changes})
            for panel in lesson.panels
        )
    )
