"""One task, to and from its written form."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from synth.base import types
from synth.base.declarations import Declarations, needed_for, show_declarations
from synth.base.domain import Domain
from synth.base.errors import SynthError, located, plural, unknown
from synth.base.reader import Reader
from synth.base.task import MAX_INPUTS, Example, Task
from synth.base.types import Constructed, Type
from synth.base.values import Column, Context
from synth.base.written import Written
from synth.domains.builtin import USUAL_OPTIONS, Vocabulary, vocabulary
from synth.domains.guessing import Guesser, check_spelling
from synth.language.declaring import check_declarations, clashing
from synth.language.syntax import parse_declarations, parse_type
from synth.solving.catalog import is_path
from synth.solving.grammar_choice import Expected

FORMAT = 1
TASK_KEYS = (
    "name",
    "grammar",
    "types",
    "type",
    "examples",
    "tests",
    *USUAL_OPTIONS,
    "description",
    "format",
    "$schema",
)
MAX_LISTS = 50  # one inside another

Expecting = Callable[[str | None], Expected]  # from the grammar that a task names, if it does


class _Pair(NamedTuple):
    label: str
    whole: Written
    inputs: list[Written]
    output: Written


def task_from(written: Written, source: str | None, default_name: str, expecting: Expecting) -> Task:
    reader = Reader(source)
    if isinstance(written.value, dict) and {"status", "program"} <= written.value.keys():
        raise reader.error("this is a result, not a task; `synth run` applies it", written)
    if _is_model_data(written):
        raise reader.error("this is a model's data, not a task; `synth fit` takes it", written)
    if is_no_task(written):
        raise reader.error(
            "this is not a task, which has `examples`; a task's `output` can name a graph file", written
        )
    fields = reader.fields(written, "a task, which is a mapping with `examples`", TASK_KEYS)
    fields = {key: value for key, value in fields.items() if (value.value, value.text) != (None, None)}
    reader.check_format(fields, "task", FORMAT)
    examples, tests = (_pairs(reader, fields.get(key), key[:-1]) for key in ("examples", "tests"))
    if not examples:
        raise reader.error(
            "the task has no examples; list some under `examples`, each with `input` and `output`", written
        )
    grammar = reader.text(fields["grammar"], "a grammar's name") if "grammar" in fields else None
    if grammar is not None and is_path(grammar) and source is not None:
        grammar = str(Path(source).parent / grammar)

    place, notes = reader.place(fields.get("grammar", written)), list[str]()
    with located(place):
        expected = expecting(grammar)
    declarations = _declarations(reader, fields.get("types"), expected)
    type_ = _declared_type(reader, fields["type"], expected, declarations) if "type" in fields else None
    arity = len(examples[0].inputs if type_ is None else types.signature(type_)[0])
    _check_arity(reader, [*examples, *tests], arity)
    if type_ is None or types.variables(type_):
        with located(reader.place(fields.get("type", written))):
            guessed = _guessed_type(reader, examples, expected, type_, declarations, notes)
            check_task_type(guessed, None)
            _check_tests(reader, tests, guessed if type_ is None else None)
        type_ = guessed

    implied: dict[str, Any] = {}
    given = {key: reader.truth(fields[key]) for key in USUAL_OPTIONS if key in fields}
    plugins, declarations = expected.plugins or (), needed_for([type_], declarations)
    shown = _examples(reader, examples, type_, vocabulary(given, plugins, declarations), implied)
    words = vocabulary(options := USUAL_OPTIONS | given | implied, plugins, declarations)
    if implied:
        shown = _examples(reader, examples, type_, words, {})
    name = reader.text(fields["name"], "a name") if "name" in fields else default_name
    held_out = _examples(reader, tests, type_, words, {})
    return Task(name, type_, shown, held_out, grammar, options, place, declarations, notes=tuple(notes))


def _is_model_data(written: object) -> bool:
    fields = written.value if isinstance(written, Written) else None
    if not (isinstance(fields, dict) and "sizes" in fields and "examples" in fields):
        return False
    examples = fields["examples"].value
    first = examples[0].value if isinstance(examples, list) and examples else None
    return isinstance(first, dict) and first.keys().isdisjoint(("input", "inputs"))


def is_no_task(written: object) -> bool:
    """Whether it is a graph, a JSON Schema or a model's data, which may lie beside task files."""
    fields = written.value if isinstance(written, Written) else None
    if _is_model_data(written):
        return True
    if not isinstance(fields, dict) or "examples" in map(str.lower, fields):
        return False
    return "nodes" in fields or "edges" in fields or "json-schema.org" in str(fields.get("$schema"))


def task_to_json(task: Task) -> dict[str, Any]:
    """All but the tests."""
    words = vocabulary(task.options, (), task.declarations)
    examples = [
        {"inputs": words.inputs_to_json(e), "output": words[task.output_type].to_json(e.output, e.names)}
        for e in task.examples
    ]
    return {
        "name": task.name,
        "grammar": task.grammar,
        **({"types": show_declarations(task.declarations)} if task.declarations else {}),
        "type": str(task.type),
        **task.options,
        "examples": examples,
    }


def check_task_type(type_: Type, plugins: Sequence[Domain] | None, declarations: Declarations = ()) -> None:
    """With no `plugins`, any name passes for a type."""
    parameters, result = types.signature(type_)
    if len(parameters) > MAX_INPUTS:
        raise SynthError(f"a task takes at most {MAX_INPUTS} inputs")
    if max(map(types.depth, (*parameters, result))) > MAX_LISTS + 1:
        raise SynthError(f"a value is nested more than {MAX_LISTS} deep")
    for part in (part for value in (*parameters, result) for part in types.parts(value)):
        if types.is_function(part):
            raise SynthError(f"a function cannot be written down as a value, and {type_} needs one")
    words = vocabulary({}, plugins or (), declarations)
    for member in (member for part in types.parts(type_) for member in types.members_of(part)):
        if words[member].leaf.read:
            raise SynthError(f"a task's tuple cannot hold values of a plug-in's type, as {type_} would")
    known = [f"{kind.name}[N]" if kind.name in words.families else kind.name for kind in words.readable]
    for leaf in types.leaves(type_) if plugins is not None else ():
        if str(leaf) not in known and not (isinstance(leaf, Constructed) and leaf.arguments):
            hint = "declare it under `types`, or as a synth.ValueType in a file for --plugin FILE.py"
            raise SynthError(f"{unknown('type', str(leaf), known)} ({hint})")


def _pairs(reader: Reader, written: Written | None, kind: str) -> list[_Pair]:
    pairs = []
    for number, item in enumerate(
        [] if written is None else reader.items(written, f"a list of {kind}s"), start=1
    ):
        with located(None, f"{kind} {number}"):
            fields = reader.fields(item, "a mapping with `input` and `output`", ("input", "inputs", "output"))
            if "output" not in fields or ("input" in fields) == ("inputs" in fields):
                raise reader.error("it needs `output`, and either `input` or `inputs`", item)
            inputs = (
                [fields["input"]]
                if "input" in fields
                else reader.items(fields["inputs"], "a list of arguments")
            )
        pairs.append(_Pair(f"{kind} {number}", item, inputs, fields["output"]))
    return pairs


def _declarations(reader: Reader, written: Written | None, expected: Expected) -> Declarations:
    """The task's own, and those of its grammar that they leave in force."""
    known = expected.grammar.declarations if expected.grammar and expected.is_named else ()
    if written is None:
        return known
    with located(reader.place(written), "types"):
        lines = written.value if type(written.value) is list else [written]
        own = parse_declarations("\n".join(reader.text(line, "`NAME = CONSTRUCTORS`") for line in lines))
        lost = clashing(known, own)
        whole = (*(each for each in known if each not in (*lost, *own)), *own)
        check_declarations(whole)
    return whole


def _declared_type(reader: Reader, written: Written, expected: Expected, declarations: Declarations) -> Type:
    with located(reader.place(written), "type"):
        type_ = parse_type(reader.text(written, "a type"))
        check_task_type(type_, expected.plugins, declarations)
    return type_


def _check_arity(reader: Reader, pairs: list[_Pair], arity: int) -> None:
    for pair in pairs:
        if len(pair.inputs) > MAX_INPUTS:
            cause = f"a task takes at most {MAX_INPUTS} inputs"
        elif len(pair.inputs) != arity:
            cause = f"it has {plural(len(pair.inputs), 'input')}, but the task takes {arity}"
        else:
            continue
        hint = "`input` holds one argument, and `inputs` a list of them"
        raise reader.error(f"{pair.label}: {cause}; {hint}", pair.whole)


def _guessed_type(
    reader: Reader,
    pairs: list[_Pair],
    expected: Expected,
    declared: Type | None,
    declarations: Declarations,
    notes: list[str],
) -> Type:
    columns: list[Column] = list(zip(*([*pair.inputs, pair.output] for pair in pairs), strict=True))
    mentioned = expected.grammar.base_types if expected.grammar else None
    own = [
        kind for domain in expected.plugins or () for kind in domain.types if kind.type in (mentioned or ())
    ]
    algebraic = vocabulary({}, (), declarations).algebraic.types
    return Guesser(reader, notes, mentioned, expected.is_named, own, algebraic).task_type(columns, declared)


def _check_tests(reader: Reader, tests: list[_Pair], guessed: Type | None) -> None:
    """The examples alone settle the type, and must not thereby turn a test's `007` into 7."""
    if guessed is not None:
        parameters, result = types.signature(guessed)
        for test in tests:
            for written, type_ in zip((*test.inputs, test.output), (*parameters, result), strict=True):
                check_spelling(reader, written, type_)


def _examples(
    reader: Reader, pairs: list[_Pair], type_: Type, words: Vocabulary, implied: dict[str, Any]
) -> tuple[Example, ...]:
    parameters, result = types.signature(type_)
    kinds, examples = [words[parameter] for parameter in parameters], []
    for pair in pairs:
        numbers: dict[str, int] = {}
        with located(reader.place(pair.whole), pair.label):
            context = Context(reader, numbers, implied, is_input=True)
            inputs = tuple([kind.parse(item, context) for kind, item in zip(kinds, pair.inputs, strict=True)])
            output = words[result].parse(pair.output, Context(reader, numbers, implied, is_input=False))
        examples.append(Example(inputs, output, tuple(numbers), pair.whole.line))
    return tuple(examples)
