"""The type of a task that does not give one. A value is text unless it is plainly something else."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from synth.base import types
from synth.base.errors import Place, SynthError
from synth.base.reader import Reader, describe
from synth.base.types import Type
from synth.base.written import Written
from synth.domains.graphs.drawing import Drawing
from synth.domains.graphs.formats.files import FOREIGN_SUFFIXES, READABLE, holds_a_graph
from synth.language.syntax import parse_graph

SCALARS: dict[type, Type] = {bool: types.BOOL, int: types.INT, str: types.STR}
SAY_SO = "give the task a `type` if that is not meant"

Column = Sequence[Written]  # one input, or the output, of every example


def column_type(reader: Reader, column: Column, as_graphs: bool, notes: list[str]) -> Type:
    """It holds a variable if the values are all empty lists."""
    lists = [written for written in column if type(written.value) is list]
    if lists and len(lists) < len(column):
        odd = next(written for written in column if (type(written.value) is list) != (column[0] is lists[0]))
        raise _mixture(reader, odd, "lists" if column[0] is lists[0] else "not lists")
    if lists:
        items = [item for written in lists for item in written.value]
        return types.list_of(column_type(reader, items, as_graphs, notes))
    if not column:
        return types.Variable(0)
    if as_graphs or any(isinstance(written.value, dict | Drawing) for written in column):
        return types.GRAPH
    return _scalar_type(reader, column, notes)


def _scalar_type(reader: Reader, column: Column, notes: list[str]) -> Type:
    kinds = {type(written.value) for written in column}
    # As an integer, `007` or `+5` would not come back as it was typed.
    code = next((w for w in column if w.is_bare and type(w.value) is int and w.text != str(w.value)), None)
    if code or str in kinds:
        others = [written for written in column if type(written.value) is not str]
        if all(written.is_bare and written.text for written in others):
            if others:
                why = "it is not a plain integer" if code else "it stands beside text"
                notes.append(f"{_mention(code or others[0])} was read as text, since {why}; {SAY_SO}")
            return types.STR
    for written in column if len(kinds) > 1 or not kinds <= SCALARS.keys() else ():
        if type(written.value) not in SCALARS:
            cause = f"{describe(written)} is not an integer, a boolean or text; quote it to make it text"
            raise reader.error(cause, written)
        if type(written.value) is not type(column[0].value):
            raise _mixture(reader, written, f"of type {SCALARS[type(column[0].value)]}")
    return SCALARS[kinds.pop()]


def _mixture(reader: Reader, odd: Written, others: str) -> SynthError:
    return reader.error(
        f"{describe(odd)} stands where other values are {others}; mend it, or give the task a `type`", odd
    )


def _mention(written: Written) -> str:
    return describe(written) + (f" on line {written.line}" if written.line else "")


def node_columns(reader: Reader, columns: Sequence[Column]) -> list[bool]:
    """In a task about graphs, which columns hold graphs. Integers do only if they are the names of nodes."""
    *inputs, outputs = every = [_leaves(column) for column in columns]
    if not any(map(_are_integers, every)):
        return [True] * len(columns)
    given, named = [_node_names(reader, each, True) for each in inputs], _node_names(reader, outputs, False)

    def is_of_nodes(at: int, leaves: Column) -> bool:
        if not _are_integers(leaves):
            return True
        if at == len(inputs):
            return named <= set().union(*given)
        others = [names for other, names in enumerate(given) if other != at]
        is_list = isinstance(columns[at][0].value, list)
        return bool(given[at] & (named if is_list else named.difference(*others)))

    return [is_of_nodes(at, leaves) for at, leaves in enumerate(every)]


def _are_integers(leaves: Column) -> bool:
    return bool(leaves) and all(type(leaf.value) is int and leaf.text == str(leaf.value) for leaf in leaves)


def _node_names(reader: Reader, leaves: Column, is_input: bool) -> set[str]:
    names: set[str] = set()
    for leaf in leaves:
        with suppress(SynthError):  # it is reported when the values are read
            names.update(node.name for node in reader.drawing(leaf, is_input, True).nodes if not node.latent)
    return names


def outputs_are_graphs(reader: Reader, columns: Sequence[Column], notes: list[str]) -> bool:
    leaves = _leaves(columns[-1])
    if any(isinstance(leaf.value, dict | Drawing) for leaf in leaves):
        return True
    texts = [leaf for leaf in leaves if isinstance(leaf.value, str)]
    files = [reader.graph_file(leaf) for leaf in texts]
    if any(file and holds_a_graph(file) for file in files):
        return True
    if files and all(files):  # the task may be about file names
        notes.append(f"the outputs were read as text, since there is no graph file `{files[0]}`")
    inputs = [written for column in columns[:-1] for written in column]
    _refuse_foreign_files(reader, texts, inputs)
    if not any(re.search("--|->|<-", leaf.value) for leaf in texts):
        return False
    try:
        drawings = tuple(parse_graph(leaf.text or "", Place("line", leaf.line)) for leaf in leaves)
    except SynthError as error:
        where = f" on line {error.place.line}" if error.place and error.place.line else ""
        notes.append(f"the outputs were read as text, since one{where} is not a graph: {error.cause}")
        return False
    nodes = [node for drawing in drawings for node in drawing.nodes]
    given = _node_names(reader, _leaves(inputs), True)
    stranger = next((node for node in nodes if not node.latent and node.name not in given), None)
    # Where all else looks like a graph, a name that is not in the input is a slip, and is reported as one.
    is_spaced = not any(re.search(r"\S(--|->)|(--|->)\S", leaf.value) for leaf in texts)
    has_lists = any(isinstance(written.value, list) for written in inputs)
    if stranger and not ((is_spaced and has_lists) or any(node.latent for node in nodes)):
        notes.append(f"the outputs were read as text, since `{stranger}` is not a node of an input; {SAY_SO}")
        return False
    return any(drawing.edges for drawing in drawings)


def _refuse_foreign_files(reader: Reader, outputs: Column, inputs: Column) -> None:
    """Unless its name is made from an input, such a file is meant for what is in it."""
    for leaf in outputs:
        if leaf.value.lower().endswith(FOREIGN_SUFFIXES) and reader.is_a_file(leaf.value):
            stem = Path(leaf.value).stem
            if not any(stem in re.split(r"[\s./\\]", given.text or "") for given in _leaves(inputs)):
                cause = f"`{leaf.value}` cannot be read; {READABLE}. For the name as text, give a `type`"
                raise reader.error(cause, leaf)


def _leaves(column: Iterable[Written]) -> list[Written]:
    leaves: list[Written] = []
    for written in column:
        if type(written.value) is list:
            leaves += _leaves(written.value)
        else:
            leaves.append(written)
    return leaves
