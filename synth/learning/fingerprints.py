"""Short digests that stay the same whatever a task, or a program's variables, are called.

Users' learned files hold them, so what goes into a digest must never change.
"""

import hashlib
import json

from synth.base import types
from synth.base.task import Task, Value
from synth.base.terms import Apply, Literal, Name, Term, Var, subterms
from synth.domains.builtin import BUILT_IN


def fingerprint(thing: Term | Task) -> str:
    if not isinstance(thing, Task):
        return digest(list(map(_node, subterms(thing))))
    parts = [part for part in types.parts(thing.type) if isinstance(part, types.Constructed)]
    names = [str(part) if types.index_of(part) else part.name for part in parts]
    examples = [_data(*e.inputs, e.output) for e in thing.sample().examples]
    return digest([names, *thing.options.values(), examples])


def digest(content: object, length: int = 10) -> str:
    return hashlib.sha256(json.dumps(content, default=str).encode()).hexdigest()[:length]


def _node(term: Term) -> object:
    if isinstance(term, Var):
        return term.index
    if isinstance(term, Name):
        return term.name
    return _data(term.value) if isinstance(term, Literal) else isinstance(term, Apply)


def _data(*values: Value) -> list[object]:
    return [BUILT_IN.of(value).digest(value) for value in values]
