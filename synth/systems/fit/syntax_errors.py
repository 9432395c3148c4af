"""What to say of a `model` block that does not parse."""

import re

from lark import UnexpectedInput, UnexpectedToken

from synth.base.errors import unknown

LINE_WORDS = ("size", "param", "var", "input", "output", "function", "neural", "show")
LINE_WORDS_IN_BLOCKS = ("let", "print", "for", "if", "with")
MENDS = {
    "/": "write `//` to divide",
    "&": "write `and`",
    "|": "write `or`",
    "!": "write `not`",
    "=": "write `==` to compare",
}
SLIPS = {
    r"^\s*else\s+if\b": "write `elif`",
    r"^\s*print\s*\(": 'write `print "..."`, with no brackets',
    r"[-+*%^]=": "a cell is assigned only once; use an array with a cell for each step",
    r"\*\*": "there are no powers; multiply, or pick from a list as in `[1, 2, 4][i]`",
    r"[<>]=?[^<>=:]*[<>]": "join two comparisons with `and`",
    r"\w\[[^][]*,": "write a pair of brackets for each index, as in `a[i][j]`",
}


def describe_slip(error: UnexpectedInput, text: str) -> tuple[str, int]:
    lines = text.rstrip().split("\n")
    number = min(error.line, len(lines)) if error.line > 0 else len(lines)
    line = lines[number - 1]
    if isinstance(error, UnexpectedToken) and error.token.type == "_INDENT":
        return "this line is indented, and the one above does not end in `:`", error.token.end_line or number
    code = [line.partition("#")[0] for line in lines[:number]]
    opened: list[int] = []
    for earlier, written in enumerate(code[:-1], start=1):
        for bracket in re.findall(r"[][(){}]", re.sub(r'"[^"]*"', "", written)):
            opened = [*opened, earlier] if bracket in "[({" else opened[:-1]
    before, rest = line[: error.column - 1].split(), code[-1][error.column - 1 :].strip()
    found = (re.findall(r"^(?:[\w.]+|[<=>!]=)", rest) or [rest[:1]])[0]
    above = next((written.rstrip() for written in reversed(code[:-1]) if written.strip()), "")
    is_unindented = not before and above.endswith(":") and not _is_deeper(line, above)
    if is_unindented or (not found and code[-1].rstrip().endswith(":")):
        return "an indented block should start here", number
    if opened and not before:
        return "a bracket on this line is never closed", opened[0]
    if not found:
        lacks_colon = isinstance(error, UnexpectedToken) and "COLON" in error.expected
        return f"`{line.strip()[:60]}` ends too early" + "; is a `:` missing?" * lacks_colon, number
    if slips := [mend for pattern, mend in SLIPS.items() if re.search(pattern, code[-1])]:
        return f"unexpected `{found}` in `{line.strip()[:60]}`; {slips[0]}", number
    if len(before) == 1 and before[0].isidentifier() and found.isidentifier():
        if before[0] in LINE_WORDS and "NAME" not in getattr(error, "expected", ()):
            return f"`{before[0]}` goes at the top level of the model, outside any block", number
        if before[0] not in LINE_WORDS_IN_BLOCKS:
            return unknown("statement", before[0], (*LINE_WORDS, *LINE_WORDS_IN_BLOCKS)), number
    mend = f"; {MENDS[found]}" if found in MENDS else ""
    return f"unexpected `{found}` in `{line.strip()[:60]}`{mend}", number


def _is_deeper(line: str, other: str) -> bool:
    return len(line) - len(line.lstrip()) > len(other) - len(other.lstrip())
