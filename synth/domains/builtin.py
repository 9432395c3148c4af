"""The built-in domains. A new one is added here, and nowhere else outside its folder."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from math import inf
from typing import Any, cast, get_args

from synth.base import types
from synth.base.declarations import Declarations, Variant, needed_for, reached
from synth.base.domain import Domain, Primitive
from synth.base.opaque import Opaque
from synth.base.tactics import Request, Rivals, Tactic
from synth.base.task import Example, Options, Value
from synth.base.terms import Term
from synth.base.types import Constructed, Type
from synth.base.values import ValueType
from synth.domains.algebraic.operators import algebraic
from synth.domains.algebraic.values import Tuples
from synth.domains.bitvectors.operators import BITVECTORS
from synth.domains.dates.operators import DATES, in_the_other_order
from synth.domains.dates.reading import beside_the_date
from synth.domains.decimals.operators import DECIMAL_NUMBERS
from synth.domains.graphs.operators import GRAPHS
from synth.domains.graphs.values import GRAPH
from synth.domains.json.operators import JSON_DATA
from synth.domains.json.values import JSON_VALUES
from synth.domains.lists.operators import LISTS
from synth.domains.lists.values import Lists
from synth.domains.numbers.operators import NUMBERS
from synth.domains.numbers.values import BOOLEANS, INTEGERS
from synth.domains.plates.operators import PLATES
from synth.domains.recursion.operators import recursion
from synth.domains.smtlib.operators import SMTLIB
from synth.domains.strings.operators import STRINGS
from synth.domains.strings.values import TEXTS


def _everyday(request: Request) -> Iterator[Term]:
    """It is loaded only for a task that gets so far, and by name, since it imports this file."""
    if request.output_type == GRAPH or request.bits_to_beat < inf:
        return iter(())
    return cast(Tactic, import_module("synth.domains.everyday.deducer").programs_for)(request)


def _everyday_rivals(request: Request, answer: Term) -> Iterator[Term]:
    if request.output_type == GRAPH:
        return iter(())
    return cast(Rivals, import_module("synth.domains.everyday.rivals").rivals_of)(request, answer)


EVERYDAY = Domain("everyday", [], tactics=[_everyday], rivals=[_everyday_rivals])
DOMAINS = (
    GRAPHS,
    LISTS,
    NUMBERS,
    JSON_DATA,
    DECIMAL_NUMBERS,
    DATES,
    STRINGS,
    BITVECTORS,
    SMTLIB,
    EVERYDAY,
    PLATES,
)
OPTIONS = [option for domain in DOMAINS for option in domain.options]
USUAL_OPTIONS = {option.name: False for option in OPTIONS}
PLAIN = TEXTS  # what a value is taken for, unless it is plainly something else
ANYTHING = JSON_VALUES  # for values that have no one type
SIMPLEST = INTEGERS  # where any type would do
TRUTH = BOOLEANS  # of a condition
MAP = "map"
NAMING = ("one", "many", "each")  # the primitives whose first argument is a name for their value
LOOPS = ("unfold", "until")
LOOKUP = "lookup"  # the primitive that a table of keys and outputs is written with
READS_WORDS = {"readDate", "readTime"}
passed_over = beside_the_date  # the parts of a cell that those do not read
read_otherwise = in_the_other_order  # a program, with the other reading of what a spelling leaves open
PARSERS = {"numberIn", *READS_WORDS}  # the primitives that read a whole cell, in any usual spelling
LAST_GRAMMAR = "lists"  # for a task whose types name no other
IF_ALGEBRAIC = {LAST_GRAMMAR: "algebraic", PLAIN.grammar: "mixed"}  # for declared types and tuples


class Vocabulary:
    """The built-in domains as they are under some options, with declared types and plug-ins' beside them."""

    def __init__(self, options: Options, plugins: Iterable[Domain], declarations: Declarations) -> None:
        self.options, self.declarations = options, declarations
        self.algebraic = algebraic(declarations, self.__getitem__)
        self.domains = [domain.variant(options) if domain.variant else domain for domain in DOMAINS]
        self.domains += [self.algebraic, recursion(lambda type_: self[type_].holds is Variant)]
        self.primitives: Mapping[str, Primitive] = {p.name: p for d in self.domains for p in d.primitives}
        self.value_types = [each for domain in (*self.domains, *plugins) for each in domain.types]
        self._by_type: dict[Type, ValueType] = {each.type: each for each in self.value_types}
        self.families = {each.name: each for each in self.value_types if types.variables(each.type)}
        self._by_class = {c: t for t in reversed(self.value_types) for c in get_args(t.holds) or [t.holds]}

    def __getitem__(self, type_: Type) -> ValueType:
        """A type that no domain describes is opaque."""
        if type_ not in self._by_type:
            if (element := types.element_of(type_)) is not None:
                self._by_type[type_] = Lists.of(self[element])
            elif members := types.members_of(type_):
                self._by_type[type_] = Tuples.holding(*map(self.__getitem__, members))
            elif (sort := types.sort_of(type_)) != type_:
                self._by_type[type_] = self[sort]
            elif isinstance(type_, Constructed) and type_.arguments and type_.name in self.families:
                family, index = self.families[type_.name], types.index_of(type_)
                self._by_type[type_] = family.at(index) if index else family
            else:
                self._by_type[type_] = ValueType(str(type_))
        return self._by_type[type_]

    def of(self, value: Value) -> ValueType:
        """The type of a value, as far as the value shows it."""
        if type(value) is tuple:
            items = map(self.of, value)
            first = next(items, None) or self[UNKNOWN]
            return Lists.of(first if _is_known(first.type) else max([first, *items], key=_how_known))
        if type(value) is Variant:
            if value.tag.type is None:
                return Tuples.holding(*map(self.of, value.fields))
            is_ours = value.tag.declarations is self.declarations
            return (self if is_ours else vocabulary(self.options, (), value.tag.declarations))[value.tag.type]
        if type(value) is Opaque:
            return self[Constructed(value.type_name)]
        kind = self._by_class.get(type(value)) or self._by_class.get(type(value).__base__)
        return (kind or self[UNKNOWN]).of(value)

    def can_show(self, value: Value) -> bool:
        """Not if it has a function in it, or a value that only programs make, such as a plate's rule."""
        if type(value) in (tuple, Variant):
            return all(map(self.can_show, value if type(value) is tuple else value.fields))
        return not callable(value) and self.of(value).type != UNKNOWN

    def inputs_to_json(self, example: Example) -> list[Any]:
        return [self.of(value).to_json(value, example.names, is_input=True) for value in example.inputs]

    @property
    def readable(self) -> list[ValueType]:
        return [each for each in self.value_types if each.is_readable]


UNKNOWN = Constructed("?")  # of the items of an empty list


def _is_known(type_: Type) -> bool:
    return UNKNOWN not in types.parts(type_)


def _how_known(kind: ValueType) -> tuple[bool, int]:
    return _is_known(kind.type), types.size(kind.type)


def vocabulary(
    options: Options = USUAL_OPTIONS, plugins: Iterable[Domain] = (), declarations: Declarations = ()
) -> Vocabulary:
    with_types = tuple(domain for domain in plugins if domain.types)
    return _vocabulary(tuple(options.items()), with_types, declarations)


@cache
def _vocabulary(
    options: tuple[tuple[str, object], ...], plugins: tuple[Domain, ...], declarations: Declarations
) -> Vocabulary:
    return Vocabulary(dict(options), plugins, declarations)


BUILT_IN = vocabulary({})  # for what no option changes


def size(*values: Value) -> int:
    """Roughly how many parts they have."""
    return sum(BUILT_IN.of(value).size(value) for value in values)


def bulk(*values: Value) -> float:
    """At most 1 if the kernel can hold each."""
    return max((BUILT_IN.of(value).bulk(value) for value in values), default=0)


@cache
def twins(words: Vocabulary = BUILT_IN) -> Mapping[str, object] | None:
    """None if synth was installed without a C compiler."""
    try:
        return {name: twin for domain in words.domains for name, twin in domain.twins().items()}
    except ImportError:
        return None


def home_grammar(type_: Type, declarations: Declarations = ()) -> str:
    """The built-in grammar for tasks of a type."""
    parts = reached([type_], declarations)
    kinds = (kind for kind in BUILT_IN.value_types if kind.is_among(parts))
    name = next(filter(None, (kind.grammar for kind in kinds)), LAST_GRAMMAR)
    return IF_ALGEBRAIC.get(name, name) if is_algebraic(type_, declarations) else name


def is_algebraic(type_: Type, declarations: Declarations) -> bool:
    """Whether it mentions a declared type or a tuple."""
    return bool(needed_for([type_], declarations)) or any(map(types.members_of, types.parts(type_)))
