"""A library as its entries, each with a sample and what it is built from."""

import string
from collections.abc import Iterator
from itertools import count, pairwise

from synth.base import types
from synth.base.errors import plural
from synth.base.task import Options
from synth.base.types import Type
from synth.domains.graphs.graph import Graph
from synth.domains.graphs.values import GRAPH
from synth.domains.numbers.values import BOOL, INT
from synth.domains.strings.values import STR
from synth.formats.calls import Output
from synth.language import combinators
from synth.language.cost import is_bare_at
from synth.language.evaluator import Evaluator
from synth.language.grammar import Entry, Grammar
from synth.language.printer import show_program
from synth.language.semantics import Semantics
from synth.language.terms import Literal, Name, Term, apply, names
from synth.pictures.plates import Panel, Plate
from synth.solving.catalog import label

NODE_NAMES = (*string.ascii_lowercase, *(f"n{number}" for number in range(27, 1000)))
SCALARS: dict[Type, tuple[object, ...]] = {
    INT: (3, 1, 4, 2, 5, 9, 2, 6),
    STR: ("Ada Lovelace", " ", "a", "Alan M. Turing", "1912-06-23"),
    BOOL: (True, False, False, True),
}


def library_plate(grammar: Grammar, options: Options) -> Plate:
    """Its definitions or, if it has none, its primitives."""
    own = [e for e in grammar.entries.values() if e.name not in combinators.DEFINITIONS]
    shown = [entry for entry in own if entry.body is not None] or own
    panels = [_panel(entry, shown, grammar, options) for entry in shown]
    return Plate(
        f"grammar {label(grammar)}",
        [plural(len(shown), "definition" if shown[:1] and shown[0].body else "primitive")],
        panels,
    )


def _panel(entry: Entry, shown: list[Entry], grammar: Grammar, options: Options) -> Panel:
    usual = GRAPH if grammar.speciality else INT
    type_ = types.substitute(entry.type, dict.fromkeys(types.variables(entry.type), usual))
    nodes, turns = count(1), count()
    arguments = [_sample(parameter, grammar, nodes, turns) for parameter in types.signature(type_)[0]]
    captions = [f"{entry.type}, weight {entry.weight:g}"]
    if entry.body is not None:
        parts = [other.name for other in shown if other.name in names(entry.body)]
        captions += [f"= {show_program(entry.body)}", f"built from {', '.join(parts) or 'primitives'}"]
    if None in arguments:
        return Panel(entry.name, None, captions)
    given = [argument for argument in arguments if argument is not None]
    semantics = Semantics(grammar, options)
    value = Evaluator(semantics).evaluate(apply(Name(entry.name), given))
    texts = [
        semantics[a.type].show(a.value, NODE_NAMES) if isinstance(a, Literal) else show_program(a)
        for a in given
    ]
    return Panel(
        " ".join([entry.name, *texts]), Output(value, NODE_NAMES, semantics.vocabulary.of(value)), captions
    )


def _sample(type_: Type, grammar: Grammar, nodes: Iterator[int], turns: Iterator[int]) -> Term | None:
    """None if there is no plain value of the type."""
    if not all(part in (INT, BOOL, STR, GRAPH) or types.element_of(part) for part in types.parts(type_)):
        fitting = [e for e in grammar.entries.values() if e.weight and is_bare_at(e.type, type_)]
        return Name(max(fitting, key=lambda entry: entry.weight).name) if fitting else None

    def value(type_: Type, depth: int) -> object:
        if (element := types.element_of(type_)) is not None:
            length = 5 if not depth and types.element_of(element) is None else 3
            return tuple(value(element, depth + 1) for _ in range(length if depth < 3 else 1))
        if type_ != GRAPH:
            return SCALARS[type_][next(turns) % len(SCALARS[type_])]
        path = [next(nodes) for _ in range(1 if depth else 3)]
        return Graph.of(path, pairwise(path))

    return Literal(value(type_, 0), type_)
