"""SMT-LIB's operators on bit-vectors, under its names. packed.pyx has their compiled twins.

A type cannot add widths up, so a primitive that changes the width takes the new one from its first argument.
"""

from collections.abc import Callable

from synth.base.domain import Domain, Primitive
from synth.base.rules import Absorbs, Commutes, Inverts, Rule, Undoes
from synth.base.task import Failure
from synth.domains.bitvectors.values import BIT_VECTORS, BitVector


def wrapped(number: int, like: BitVector) -> BitVector:
    return BitVector(number % (1 << like.width), like.width)


def signed(x: BitVector) -> int:
    return x.number - (x.number >> x.width - 1 << x.width)


def bvudiv(x: BitVector, y: BitVector) -> BitVector:
    return wrapped(x.number // y.number if y.number else -1, x)


def bvurem(x: BitVector, y: BitVector) -> BitVector:
    return wrapped(x.number % y.number, x) if y.number else x


def bvsdiv(x: BitVector, y: BitVector) -> BitVector:
    size = abs(signed(x)) // abs(signed(y)) if y.number else -1
    return wrapped(-size if (signed(x) < 0) != (signed(y) < 0) else size, x)


def bvsrem(x: BitVector, y: BitVector) -> BitVector:
    size = abs(signed(x)) % abs(signed(y)) if y.number else abs(signed(x))
    return wrapped(-size if signed(x) < 0 else size, x)


def bvsmod(x: BitVector, y: BitVector) -> BitVector:
    return wrapped(signed(x) % signed(y), x) if y.number else x


def rotate_left(x: BitVector, places: int) -> BitVector:
    return wrapped(x.number << places % x.width | x.number >> -places % x.width, x)


def overflows(number: int, like: BitVector) -> bool:
    return signed(wrapped(number, like)) != number


def cofactor(product: BitVector, factor: BitVector) -> BitVector:
    """Of the numbers that multiply `factor` into `product`, the one nearest to zero."""
    twos = factor.number & -factor.number
    if not twos or product.number % twos:
        raise Failure("no number gives that product")
    width = product.width + 1 - twos.bit_length()
    number = product.number // twos * pow(factor.number // twos, -1, 1 << width) % (1 << width)
    return wrapped(signed(BitVector(number, width)), product)


def _binary(name: str, function: Callable[[BitVector, BitVector], BitVector], *rules: Rule) -> Primitive:
    return Primitive(name, "bv[a] -> bv[a] -> bv[a]", function, rules=rules)


def _test(name: str, function: Callable[[BitVector, BitVector], bool]) -> Primitive:
    return Primitive(name, "bv[a] -> bv[a] -> bool", function)


ONES, ZEROS = Absorbs(lambda x: x.number), Absorbs(lambda x: ~x.number % (1 << x.width))
PRIMITIVES = [
    Primitive("bvnot", "bv[a] -> bv[a]", lambda x: wrapped(~x.number, x), rules=[Inverts("bvnot")]),
    Primitive("bvneg", "bv[a] -> bv[a]", lambda x: wrapped(-x.number, x), rules=[Inverts("bvneg")]),
    _binary("bvand", lambda x, y: wrapped(x.number & y.number, x), Commutes(), ZEROS),
    _binary("bvor", lambda x, y: wrapped(x.number | y.number, x), Commutes(), ONES),
    _binary("bvxor", lambda x, y: wrapped(x.number ^ y.number, x), Commutes(), Undoes(1, "bvxor")),
    _binary("bvnand", lambda x, y: wrapped(~(x.number & y.number), x), Commutes()),
    _binary("bvnor", lambda x, y: wrapped(~(x.number | y.number), x), Commutes()),
    _binary("bvxnor", lambda x, y: wrapped(~(x.number ^ y.number), x), Commutes(), Undoes(1, "bvxnor")),
    _binary("bvadd", lambda x, y: wrapped(x.number + y.number, x), Commutes(), Undoes(1, "bvsub")),
    _binary(
        "bvsub",
        lambda x, y: wrapped(x.number - y.number, x),
        Undoes(1, "bvadd"),
        Undoes(0, "bvsub", value_first=False),
    ),
    _binary("bvmul", lambda x, y: wrapped(x.number * y.number, x), Commutes(), Undoes(1, "cofactor")),
    _binary("cofactor", cofactor),
    _binary("bvudiv", bvudiv),
    _binary("bvurem", bvurem),
    _binary("bvsdiv", bvsdiv),
    _binary("bvsrem", bvsrem),
    _binary("bvsmod", bvsmod),
    _binary("bvshl", lambda x, y: wrapped(x.number << min(y.number, x.width), x)),
    _binary("bvlshr", lambda x, y: wrapped(x.number >> y.number, x)),
    _binary("bvashr", lambda x, y: wrapped(signed(x) >> y.number, x)),
    _binary("rotateLeft", lambda x, y: rotate_left(x, y.number)),
    _binary("rotateRight", lambda x, y: rotate_left(x, -y.number)),
    _test("bvult", lambda x, y: x.number < y.number),
    _test("bvule", lambda x, y: x.number <= y.number),
    _test("bvslt", lambda x, y: signed(x) < signed(y)),
    _test("bvsle", lambda x, y: signed(x) <= signed(y)),
    _test("bvuaddo", lambda x, y: x.number + y.number >= 1 << x.width),
    _test("bvumulo", lambda x, y: x.number * y.number >= 1 << x.width),
    _test("bvsaddo", lambda x, y: overflows(signed(x) + signed(y), x)),
    _test("bvssubo", lambda x, y: overflows(signed(x) - signed(y), x)),
    _test("bvsmulo", lambda x, y: overflows(signed(x) * signed(y), x)),
    Primitive("resize", "bv[a] -> bv[b] -> bv[a]", lambda like, x: wrapped(x.number, like)),
    Primitive("resizeSigned", "bv[a] -> bv[b] -> bv[a]", lambda like, x: wrapped(signed(x), like)),
    Primitive("toBits", "bv[a] -> int -> bv[a]", lambda like, n: wrapped(n, like)),
    Primitive("unsigned", "bv[a] -> int", lambda x: x.number),
    Primitive("signed", "bv[a] -> int", signed),
]


def _twins() -> dict[str, object]:
    from synth.domains.bitvectors.packed import twins

    return twins()


BITVECTORS = Domain("bitvectors", PRIMITIVES, [BIT_VECTORS], twins=_twins)
