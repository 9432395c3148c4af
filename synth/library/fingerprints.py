"""Short digests that stay the same whatever a task, or a program's variables, are called."""

import hashlib

from synth.language.printer import show_program, show_value
from synth.language.task import Task
from synth.language.terms import Apply, Lambda, Term


def fingerprint(thing: Term | Task) -> str:
    if isinstance(thing, Task):
        examples = [show_value((*e.inputs, e.output)) for e in thing.sample().examples]
        text = f"{thing.type} {thing.directed} {examples}"
    else:
        text = show_program(_without_hints(thing))
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:10]


def _without_hints(term: Term) -> Term:
    if isinstance(term, Lambda):
        return Lambda(_without_hints(term.body))
    if isinstance(term, Apply):
        return Apply(_without_hints(term.function), _without_hints(term.argument))
    return term
