"""A user's own primitives, written in Python."""

import importlib.util
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from inspect import signature
from itertools import filterfalse
from pathlib import Path
from types import FrameType
from typing import Any

from synth.base import types
from synth.base.errors import Place, SynthError, located, plural, some_of
from synth.base.task import Value
from synth.base.types import Type
from synth.domains.graphs.graph import Graph
from synth.domains.numbers.operators import bounded
from synth.kernel.steps import MAX_ARITY
from synth.language.evaluator import Failure, Raised
from synth.language.grammar import Entry, Grammar, Meaning, new_grammar
from synth.language.syntax import is_name, parse_type

ENTRY_POINT_GROUP = "synth.plugins"
MODULE_PREFIX = "synth_plugin_"
PYTHON_TYPES: dict[Type, type] = {types.INT: int, types.BOOL: bool, types.STR: str, types.GRAPH: Graph}


@dataclass(frozen=True)
class Primitive:
    """One operation. `function` takes all the arguments at once, and must depend on nothing else."""

    name: str
    type: str
    function: Callable[..., Value]
    weight: float = 1.0


@dataclass(frozen=True)
class Domain:
    """A named set of primitives. Its name can be used wherever a grammar's can."""

    name: str
    primitives: Sequence[Primitive]


def load_plugin(path: Path) -> list[Domain]:
    domains = [value for value in plugin_values(path) if isinstance(value, Domain)]
    if not domains:
        raise SynthError("the plug-in defines no domain; add `DOMAIN = synth.Domain(...)`", Place(str(path)))
    return domains


def plugin_values(path: Path) -> list[Any]:
    """Run a Python file, and collect what it defines."""
    spec = importlib.util.spec_from_file_location(MODULE_PREFIX + path.stem, path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise SynthError("a plug-in is a Python file, and there is none here", Place(str(path)))
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    try:
        sys.path.append(str(path.resolve().parent))  # so that it can import its neighbours
        with redirect_stdout(sys.stderr):
            spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == spec.origin
        ]
        line = frames[-1].lineno if frames else getattr(error, "lineno", None)
        raise SynthError(
            f"the plug-in raised {type(error).__name__}: {error}", Place(str(path), line)
        ) from None
    return list(vars(module).values())


def installed(group: str, name: str) -> Any:
    """What an installed package offers under that name, or None."""
    from importlib.metadata import entry_points

    for entry_point in entry_points(group=group, name=name):
        try:
            return entry_point.load()
        except Exception as error:
            raise SynthError(
                f"the installed plug-in `{name}` raised {type(error).__name__}: {error}"
            ) from None
    return None


def installed_domain(name: str) -> Domain | None:
    domain = installed(ENTRY_POINT_GROUP, name)
    if domain is not None and not (isinstance(domain, Domain) and domain.name == name):
        raise SynthError(f"the entry point `{name}` must be a synth.Domain of that name")
    return domain


def as_grammar(domain: Domain) -> Grammar:
    entries: dict[str, Entry] = {}
    for primitive in domain.primitives:
        if not isinstance(primitive, Primitive):
            raise SynthError(f"domain `{domain.name}` lists {primitive!r}, which is not a synth.Primitive")
        with located(None, f"primitive `{primitive.name}` of domain `{domain.name}`"):
            if primitive.name in entries:
                raise SynthError("it is listed twice")
            entries[primitive.name] = _entry(primitive, domain.name)
    return new_grammar(domain.name, entries.values())


def stranded_primitives(grammar: Grammar) -> Iterator[str]:
    """A misspelt type counts as the user's own, and leaves its primitives with nothing to join."""
    takes, gives, taken = {}, {}, set[str]()
    for entry in grammar.entries.values():
        parameters, result = types.signature(entry.type)
        takes[entry.name] = _own_types(filterfalse(types.is_function, parameters))
        gives[entry.name] = _own_types([result, *filter(types.is_function, parameters)])
        taken |= _own_types(parameters)
    made: set[str] = set()
    while more := {own for name in takes if takes[name] <= made for own in gives[name]} - made:
        made |= more
    hint = "the built-in types are int, bool, str, graph and list"
    for own in sorted(taken - made):
        names = some_of([f"`{name}`" for name in takes if own in takes[name]], 3)
        yield f"search cannot call {names}: nothing makes the type `{own}` from the inputs; {hint}"
    for own in sorted(made - taken):
        names = some_of([f"`{name}`" for name in gives if own in gives[name]], 3)
        yield f"nothing takes the type `{own}`, which comes from {names}; {hint}"


def _own_types(given: Iterable[Type]) -> set[str]:
    parts = (types.sort_of(part) for type_ in given for part in types.parts(type_))
    bases = (part for part in parts if isinstance(part, types.Constructed) and not part.arguments)
    return {base.name for base in bases if base not in types.BUILT_IN}


def _entry(primitive: Primitive, domain: str) -> Entry:
    type_ = parse_type(primitive.type)
    arity = len(types.signature(type_)[0])
    if not is_name(primitive.name):
        raise SynthError("a name is letters, digits and `_`, and is not a word of the language")
    for part in types.parts(type_):
        if part not in types.BUILT_IN and str(part).lower() in map(str, types.BUILT_IN):
            raise SynthError(f"the type `{part}` is written `{str(part).lower()}`")
    if not 0 <= primitive.weight <= 1e9:
        raise SynthError("a weight is between 0 and 1e9")
    if arity > MAX_ARITY:
        raise SynthError(f"a primitive takes at most {MAX_ARITY} arguments")
    try:
        signature(primitive.function).bind(*range(arity))
    except TypeError:
        raise SynthError(
            f"its type is {type_}, so it needs a function of {plural(arity, 'argument')}"
        ) from None
    except ValueError:  # some functions written in C do not say what they take
        pass
    guarded = [_guarded(primitive, type_, directed) for directed in (True, False)]
    meaning = Meaning(primitive.name, guarded[0], guarded[1], domain, source=primitive.function)
    return Entry(primitive.name, type_, primitive.weight, meaning)


def _guarded(primitive: Primitive, type_: Type, directed: bool) -> Callable[..., Value]:
    parameters, result = types.signature(type_)

    def call_plugin(*arguments: Value) -> Value:
        try:
            given = [_outward(value, p, directed) for value, p in zip(arguments, parameters, strict=True)]
            with redirect_stdout(sys.stderr):  # standard output is for results
                return _inward(primitive.function(*given), result, directed)
        except Failure:
            raise
        except (Exception, SystemExit) as error:
            raise Raised(f"`{primitive.name}` raised {type(error).__name__}: {error}") from None

    return call_plugin


def running_primitive(frame: FrameType) -> str | None:
    """The plug-in's primitive that a frame is inside, if any."""
    calls = (outer for outer, _ in traceback.walk_stack(frame) if outer.f_code.co_name == "call_plugin")
    return next((call.f_locals["primitive"].name for call in calls), None)


def _outward(value: Value, type_: Type, directed: bool) -> Value:
    """Plug-ins get lists, each a fresh copy that they are free to change."""
    if types.is_function(type_):
        parameters, result = types.signature(type_)

        def call(*given: Value) -> Value:
            arguments = [_inward(item, p, directed) for item, p in zip(given, parameters, strict=True)]
            return _outward(value(*arguments), result, directed)

        return call
    element = types.element_of(type_)
    return value if element is None else [_outward(item, element, directed) for item in value]


def _inward(value: Value, type_: Type, directed: bool) -> Value:
    element = types.element_of(type_)
    if element is not None and isinstance(value, list | tuple | range):
        return tuple(_inward(item, element, directed) for item in value)
    if element is not None or value is None or type(value) is not PYTHON_TYPES.get(type_, type(value)):
        raise TypeError(f"it returned {value!r:.40}, which is not of type {type_}")
    if isinstance(value, Graph):
        if min(value.observed, value.latent) < 0 or value != Graph.of(value.nodes(), value.edges):
            raise TypeError("it returned a graph with a self-loop or a loose edge; build it with Graph.of")
        return value if directed else value.undirected()
    if type(value) is str:
        value.encode()  # half of a surrogate pair could not be written
    hash(value)  # search compares values by hash
    return bounded(value) if type(value) is int else value
