"""A plug-in with a type of its own: exact fractions, written as "3/4"."""

import operator
from fractions import Fraction

import synth
from synth import Primitive, rules

TWO = "ratio -> ratio -> ratio"

RATIOS = synth.Domain(
    "ratios",
    [
        Primitive("one", "ratio", lambda: Fraction(1)),
        Primitive("invert", "ratio -> ratio", lambda a: 1 / a),
        # Given a sum and one part, `minus` gives the other, so search looks that part up.
        Primitive("plus", TWO, operator.add, rules=[rules.Commutes(), rules.Undoes(1, "minus")]),
        Primitive("minus", TWO, operator.sub),
        Primitive("times", TWO, operator.mul, rules=[rules.Commutes()]),
    ],
    types=[synth.ValueType("ratio", read=Fraction, write=str)],
)
