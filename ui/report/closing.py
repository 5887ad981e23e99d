"""The end of the report and of the page: the methods paragraph, and the two scripts."""

from html import escape

from hazardlab.core.analysis import Analysis
from hazardlab.ui.live import Block, Text

from .methods import methods_paragraph
from .remedies import Periods
from .scripts import python_script, r_script


def closing_blocks(
    analysis: Analysis, file_name: str, horizon: float, periods: Periods | None = None
) -> list[Block]:
    scripts = {
        "Python": python_script(analysis, file_name, horizon, periods),
        "R": r_script(analysis, file_name, horizon, periods),
    }
    return [
        Text(
            html="<h2>A draft of your methods</h2>"
            "<p>It says what was done to these data. Fill in what is in square brackets, which "
            "only you know.</p>"
            f"<blockquote><p>{escape(methods_paragraph(analysis, horizon, periods))}</p>"
            "</blockquote>"
        ),
        Text(
            html="<h2>Redo these numbers</h2>"
            f"<p>Each script reads {escape(file_name)} as it was read here, and prints the numbers "
            "above. Run it in the folder that holds that file. One click selects a whole script, "
            "for copying.</p>"
            + "".join(_script(language, code) for language, code in scripts.items())
        ),
    ]


def _script(language: str, code: str) -> str:
    """It scrolls, so it takes the keyboard's focus."""
    return (
        f'<h3>In {language}</h3><pre class="hl-script" tabindex="0" role="region" '
        f'aria-label="The {language} script"><code class="language-{language.lower()}">'
        f"{escape(code, quote=False)}</code></pre>"
    )
