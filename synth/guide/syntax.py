"""A program as the network reads it: its syntax tree, with each variable linked to where it is bound."""

from collections.abc import Mapping

from synth.base.features import ALIKE, EQUAL, HOLDS, Features
from synth.base.terms import Literal, Name
from synth.guide.encoding import Packed
from synth.language.longform import Form, Function, Let

LET_BODY = ALIKE


def encode_program(program: Function, known_as: Mapping[str, str]) -> Packed:
    """`known_as` has the entries that the network knows by other names."""
    features = Features()

    def add(form: Form, binders: tuple[int, ...]) -> int:
        if isinstance(form, Function):
            node = features.add("function" if binders else "program")
            parameters = [features.add(f"parameter {at}") for at in range(len(form.parameters))]
            for child in (*parameters, add(form.body, (*binders, *parameters))):
                features.link(node, HOLDS, child)
        elif isinstance(form, Let):
            node, value = features.add("let"), add(form.value, binders)
            features.link(node, HOLDS, value)
            features.link(node, LET_BODY, add(form.body, (*binders, value)))
        elif isinstance(form.head, Literal):
            node = features.add(f"constant {form.type}", f"constant {form.head.value!r}")
        else:
            if isinstance(form.head, Name):
                node = features.add(f"entry {known_as.get(form.head.name, form.head.name)}")
            else:
                node = features.add("variable")
                features.link(binders[form.head], EQUAL, node)
            features.hold(node, [add(argument, binders) for argument in form.arguments])
        return node

    add(program, ())
    return Packed.of([features])
