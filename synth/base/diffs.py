"""Where a list or text parts from the one that was expected."""

from collections.abc import Callable
from difflib import SequenceMatcher

from synth.base.task import Value

SHORT = 6  # two values this short need no diff
LONGEST = 2000
CONTEXT = 8
MOST_CHANGES = 6


def diff(expected: Value, got: Value, show: Callable[[Value], str], separator: str) -> str | None:
    """Marked as `git diff --word-diff` does: [-missing-] and {+extra+}. None if it would not help."""

    if max(len(expected), len(got)) < SHORT:
        return None
    same = next((at for at, (a, b) in enumerate(zip(expected, got, strict=False)) if a != b), None)
    skipped = max(0, (min(len(expected), len(got)) if same is None else same) - CONTEXT)
    expected, got = (value[skipped : skipped + LONGEST] for value in (expected, got))
    matcher = SequenceMatcher(None, expected, got, autojunk=False)
    if matcher.ratio() < 0.4:
        return None

    def shown(part: Value) -> str:
        if len(part) > 2 * CONTEXT:
            return f"{shown(part[:CONTEXT])} ... {shown(part[-CONTEXT:])}"
        return show(part)

    pieces, changes = ["..."] * bool(skipped), matcher.get_opcodes()
    for kind, start, stop, other_start, other_stop in changes[: 2 * MOST_CHANGES]:
        missing, extra = shown(expected[start:stop]), shown(got[other_start:other_stop])
        marked = f"[-{missing}-]" * bool(missing) + f"{{+{extra}+}}" * bool(extra)
        pieces.append(missing if kind == "equal" else marked)
    return separator.join(pieces + ["..."] * (len(changes) > 2 * MOST_CHANGES))
