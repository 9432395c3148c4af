"""A program as the network reads it: its syntax tree, with each variable linked to where it is bound."""

from collections.abc import Mapping

from synth.guide.picture import ALIKE, EQUAL, HOLDS, NEXT, Picture
from synth.language.longform import Form, Function, Let
from synth.language.terms import Literal, Name

LET_BODY = ALIKE


def syntax_picture(program: Function, known_as: Mapping[str, str]) -> Picture:
    """`known_as` has the entries that the network knows by other names."""
    picture = Picture()

    def draw(form: Form, binders: tuple[int, ...]) -> int:
        if isinstance(form, Function):
            node = picture.add("function" if binders else "program")
            parameters = [picture.add(f"parameter {at}") for at in range(len(form.parameters))]
            for child in (*parameters, draw(form.body, (*binders, *parameters))):
                picture.link(node, HOLDS, child)
        elif isinstance(form, Let):
            node, value = picture.add("let"), draw(form.value, binders)
            picture.link(node, HOLDS, value)
            picture.link(node, LET_BODY, draw(form.body, (*binders, value)))
        elif isinstance(form.head, Literal):
            node = picture.add(f"constant {form.type}", f"constant {form.head.value!r}")
        else:
            if isinstance(form.head, Name):
                node = picture.add(f"entry {known_as.get(form.head.name, form.head.name)}")
            else:
                node = picture.add("variable")
                picture.link(binders[form.head], EQUAL, node)
            arguments = [draw(argument, binders) for argument in form.arguments]
            for at, argument in enumerate(arguments):
                picture.link(node, HOLDS, argument)
                if at:
                    picture.link(arguments[at - 1], NEXT, argument)
        return node

    draw(program, ())
    return picture
