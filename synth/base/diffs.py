"""Where a list or text parts from the one that was expected."""

from collections.abc import Sequence

from synth.base.task import Value
from synth.language.printer import show_value

SHORT = 6  # two values this short need no diff
LONGEST = 2000
CONTEXT = 8
MOST_CHANGES = 6


def diff(expected: Value, got: Value, directed: bool, names: Sequence[str]) -> str | None:
    """Marked as `git diff --word-diff` does: [-missing-] and {+extra+}. None if it would not help."""
    from difflib import SequenceMatcher

    if type(expected) not in (str, tuple) or max(len(expected), len(got)) < SHORT:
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
        return show_value(part, names, directed)[1:-1]

    pieces, changes = ["..."] * bool(skipped), matcher.get_opcodes()
    for kind, start, stop, other_start, other_stop in changes[: 2 * MOST_CHANGES]:
        missing, extra = shown(expected[start:stop]), shown(got[other_start:other_stop])
        marked = f"[-{missing}-]" * bool(missing) + f"{{+{extra}+}}" * bool(extra)
        pieces.append(missing if kind == "equal" else marked)
    return ("" if isinstance(got, str) else ", ").join(pieces + ["..."] * (len(changes) > 2 * MOST_CHANGES))
