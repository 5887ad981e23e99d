"""Values as source code. Whatever a text holds, it stays one string on one line."""

import re
from collections.abc import Iterable, Mapping

WIDTH = 80


def number(value: float) -> str:
    """With every digit, in a form that both languages read."""
    return repr(float(value)).removesuffix(".0")


def python(value: object) -> str:
    if isinstance(value, str):
        # Python's own escapes cover backslashes, and all that is invisible or ends a line.
        return '"' + "".join('\\"' if c == '"' else repr(c)[1:-1] for c in value) + '"'
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{python(k)}: {python(v)}" for k, v in value.items()) + "}"
    if isinstance(value, Iterable):
        return f"[{', '.join(map(python, value))}]"
    return number(value) if isinstance(value, float) else repr(value)


def r_text(text: str) -> str:
    """It is all ASCII, so that it means the same in any locale, and however the script is saved."""

    def escaped(found: re.Match[str]) -> str:
        code = ord(found[0])
        if found[0] in '"\\\t':
            return "\\" + found[0].replace("\t", "t")
        if code == 0 or 0xD800 <= code < 0xE000:  # which no string of R's can hold
            code = 0xFFFD
        return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"

    return '"' + re.sub(r'[^ -~]|["\\]', escaped, text) + '"'


def r_texts(texts: Iterable[str]) -> str:
    return r_vector(map(r_text, texts))


def r_vector(items: Iterable[str]) -> str:
    """Of items that are already code. A long one is broken between them."""
    listed = list(items)
    if len(listed) == 1:
        return listed[0]
    if sum(map(len, listed)) + 2 * len(listed) <= WIDTH - 25:
        return f"c({', '.join(listed)})"
    return f"c(\n{filled(listed, ', ')}\n)"


def filled(items: Iterable[str], between: str, indent: str = "  ") -> str:
    """As many on each line as fit."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1] + between + item) < WIDTH:
            lines[-1] += between + item
        else:
            lines.append(indent + item)
    return (between.rstrip() + "\n").join(lines)


def indented(code: str, by: str = "  ") -> str:
    return "\n".join(by + line if line else "" for line in code.split("\n"))
