"""One task, to and from its written form."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from synth.base import types
from synth.base.errors import SynthError, located, plural, unknown
from synth.base.reader import Reader, node_numbers, numbered
from synth.base.task import Example, Task, Value, found_in
from synth.base.types import Type
from synth.base.written import Written
from synth.domains.graphs.drawing import Drawing
from synth.domains.guessing import Column, column_type, node_columns, outputs_are_graphs
from synth.language.json_values import to_json
from synth.language.syntax import parse_type
from synth.solving.catalog import is_path

FORMAT = 1
TASK_KEYS = ("name", "grammar", "type", "examples", "tests", "directed", "description", "format", "$schema")
MAX_INPUTS = 16
MAX_LISTS = 50  # one inside another

# Whether a task that names this grammar, or none, is thereby about graphs. None: that does not say.
AboutGraphs = Callable[[str | None], bool | None]


class _Pair(NamedTuple):
    label: str
    whole: Written
    inputs: list[Written]
    output: Written


def task_from(written: Written, source: str | None, default_name: str, about_graphs: AboutGraphs) -> Task:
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

    declared = _declared_type(reader, fields["type"]) if "type" in fields else None
    arity = len(examples[0].inputs if declared is None else types.signature(declared)[0])
    _check_arity(reader, [*examples, *tests], arity)
    notes: list[str] = []
    if declared is None or types.variables(declared):
        with located(reader.place(fields.get("grammar", written))):
            as_graphs = about_graphs(grammar)
        columns: list[Column] = list(zip(*([*pair.inputs, pair.output] for pair in examples), strict=True))
        if as_graphs is None:
            as_graphs = outputs_are_graphs(reader, columns, notes)
        declared = _inferred_type(reader, columns, as_graphs, declared, fields.get("type", written), notes)
        with located(reader.place(written)):
            check_task_type(declared)
        if types.GRAPH in types.parts(types.signature(declared)[1])[1:]:
            notes.append(
                "each output was read as a list of graphs; one graph is written `a -- b; b -- c`. "
                "Give the task a `type` if a list is meant"
            )

    read = [_read_pair(reader, pair, declared) for pair in (*examples, *tests)]
    has_graphs = types.GRAPH in types.parts(declared)
    directed = has_graphs and any(
        d.directed for values in read[: len(examples)] for d in found_in(values, Drawing)
    )
    if "directed" in fields:
        directed = reader.value(fields["directed"], types.BOOL, False)
    built = [
        _example(reader, pair, *values, directed) if has_graphs else Example(*values, line=pair.whole.line)
        for pair, values in zip((*examples, *tests), read, strict=True)
    ]
    name = reader.text(fields["name"], "a name") if "name" in fields else default_name
    place = reader.place(fields.get("grammar", written))
    shown, held_out = tuple(built[: len(examples)]), tuple(built[len(examples) :])
    return Task(name, declared, shown, held_out, grammar, directed, place, notes=tuple(notes))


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
    examples = [
        {
            "inputs": to_json(example.inputs, example.names, task.directed, is_input=True),
            "output": to_json(example.output, example.names, task.directed),
        }
        for example in task.examples
    ]
    return {
        "name": task.name,
        "grammar": task.grammar,
        "type": str(task.type),
        "directed": task.directed,
        "examples": examples,
    }


def check_task_type(type_: Type) -> None:
    parameters, result = types.signature(type_)
    if len(parameters) > MAX_INPUTS:
        raise SynthError(f"a task takes at most {MAX_INPUTS} inputs")
    if max(map(types.depth, (*parameters, result))) > MAX_LISTS + 1:
        raise SynthError(f"a value is nested more than {MAX_LISTS} deep")
    for part in (part for value in (*parameters, result) for part in types.parts(value)):
        if types.is_function(part):
            raise SynthError(f"a function cannot be written down as a value, and {type_} needs one")
        if isinstance(part, types.Constructed) and not part.arguments and part not in types.BUILT_IN:
            raise SynthError(unknown("type", part.name, map(str, types.BUILT_IN)))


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


def _declared_type(reader: Reader, written: Written) -> Type:
    with located(reader.place(written), "type"):
        type_ = parse_type(reader.text(written, "a type"))
        check_task_type(type_)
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


def _inferred_type(
    reader: Reader,
    columns: list[Column],
    as_graphs: bool,
    declared: Type | None,
    at: Written,
    notes: list[str],
) -> Type:
    """Where a declared type has variables, the examples say what they stand for."""
    unifier = types.Unifier()
    parameters, result = types.signature(unifier.instantiate(declared)) if declared else ((), None)
    slots = [*parameters, result] if result else [unifier.fresh() for _ in columns]
    of_nodes = node_columns(reader, columns) if as_graphs else [False] * len(columns)
    for slot, column, is_of_nodes in zip(slots, columns, of_nodes, strict=True):
        if types.variables(slot) and not unifier.unify(
            slot, unifier.instantiate(column_type(reader, column, is_of_nodes, notes))
        ):
            raise reader.error(f"the examples do not have the type {declared}", at)
    type_ = unifier.resolve(types.function(slots[:-1], slots[-1]))
    if as_graphs:
        return types.substitute(type_, dict.fromkeys(types.variables(type_), types.GRAPH))
    if types.variables(type_):
        raise reader.error(
            f"the examples show only that the type is {type_}; give the task a `type` without variables", at
        )
    return type_


def _read_pair(reader: Reader, pair: _Pair, type_: Type) -> tuple[tuple[Value, ...], Value]:
    parameters, result = types.signature(type_)
    with located(reader.place(pair.whole), pair.label):
        inputs = tuple(
            reader.value(item, parameter, True)
            for item, parameter in zip(pair.inputs, parameters, strict=True)
        )
        return inputs, reader.value(pair.output, result, False)


def _example(
    reader: Reader, pair: _Pair, inputs: tuple[Value, ...], output: Value, directed: bool
) -> Example:
    numbers = node_numbers(inputs)
    with located(reader.place(pair.whole), pair.label):
        inputs = numbered(inputs, numbers, directed)
    with located(reader.place(pair.output), pair.label):
        return Example(inputs, numbered(output, numbers, directed), tuple(numbers), pair.whole.line)
