"""A whole domain in one file: Boolean circuits.

synth solve examples/majority.yaml --plugin examples/circuits.py
"""

from synth import Domain, Primitive

CIRCUITS = Domain(
    "circuits",
    [
        Primitive("and", "bool -> bool -> bool", lambda p, q: p and q),
        Primitive("or", "bool -> bool -> bool", lambda p, q: p or q),
        Primitive("not", "bool -> bool", lambda p: not p),
    ],
)
