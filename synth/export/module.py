"""A program, its definitions and the helpers that they use, as the text of one module."""

import ast
import builtins
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from synth.base import types
from synth.base.errors import SynthError, located
from synth.base.json_text import from_plain
from synth.base.types import Type
from synth.base.writing import sealed
from synth.domains.graphs.values import GRAPH
from synth.export.excerpts import Script, mentioned, standalone
from synth.export.translation import MustInline, Translator, identifier
from synth.formats.calls import Runnable
from synth.formats.tasks import task_to_json
from synth.language import combinators
from synth.language.grammar import Entry, Grammar
from synth.language.longform import Call, Form, Function, NoLongForm, long_form, subforms
from synth.language.printer import show_definition, show_program
from synth.language.terms import Lambda, Name, Term
from synth.solving.catalog import Catalog
from synth.solving.result import Result

OWN_NAMES = ("solve", "program", "numbers")


def exported(result: Result, catalog: Catalog) -> str:
    """A plug-in's code may lean on more than its text shows, so then the module is tried on the examples."""
    runnable = Runnable.from_result(result, catalog)
    text = module_text(runnable, result.name, result.columns["inputs"] if result.columns else ())
    if result.plugins and result.fits and result.task and not result.given_up:
        rows = [example["inputs"] for example in task_to_json(result.task)["examples"]]
        wanted = [runnable([from_plain(value) for value in row]).as_json() for row in rows]
        trial = (
            f"__name__ = ''\n{text}\nimport sys\nsys.exit([solve(*row) for row in {rows!r}] != {wanted!r})"
        )
        with TemporaryDirectory() as folder:
            command = [sys.executable, "-I", "-S", "-"]
            done = subprocess.run(command, input=trial.encode(), capture_output=True, cwd=folder)
        if done.returncode:
            last = done.stderr.decode(errors="replace").strip().split("\n")[-1] or "it gives other values"
            raise SynthError(f"the plug-in's code does not work by itself, so it cannot be exported: {last}")
    return sealed(text.encode(), "python").decode()


def module_text(runnable: Runnable, title: str, columns: Sequence[str] = ()) -> str:
    """It has a function `solve`, which takes and gives JSON values."""
    runtime, inlined = Script(Path(__file__).with_name("runtime.py")), set(combinators.DEFINITIONS)
    while True:
        try:
            functions = list(_functions(runnable, inlined, {*runtime.names, *dir(builtins), *OWN_NAMES}))
            break
        except MustInline as awkward:
            inlined.add(awkward.name)
    functions.append('if __name__ == "__main__":\n    main(solve)')
    imports, helpers = runtime.excerpt(set().union(*(mentioned(ast.parse(text)) for text in functions)))
    setting = f"DIRECTED = {runnable.semantics.options['directed']}"
    helpers = [setting if text.startswith("DIRECTED =") else text for text in helpers]
    about = f"Written by synth for {title!r}. `solve` takes and gives JSON values."
    about += f"\n\nIts arguments are the columns {', '.join(map(repr, columns))}.\n" * bool(columns)
    heading = ast.unparse(ast.Module([ast.Expr(ast.Constant(about))], []))
    return "\n\n\n".join(["\n".join([heading, "", *imports]), *helpers, *functions]) + "\n"


def _functions(runnable: Runnable, inlined: set[str], taken: set[str]) -> Iterator[str]:
    grammar, type_ = runnable.grammar, runnable.type
    whole = _form(runnable.program, type_, grammar, inlined, None)
    forms, used = {}, set(_entries(whole))
    for entry in reversed(list(grammar.entries.values())):
        if entry.name in used and entry.body is not None:
            forms[entry.name] = _form(entry.body, entry.type, grammar, inlined, entry.name)
            used.update(_entries(forms[entry.name]))
    own = [e for e in grammar.entries.values() if e.name in used and (not e.meaning or e.meaning.plugin)]
    names = {}
    for entry in own:
        names[entry.name] = identifier([entry.name, f"{entry.name}_"], taken)
        taken.add(names[entry.name])
    translator = Translator(grammar, names, taken)
    for entry in own:
        if entry.body is None:
            yield _plugged(entry, names[entry.name])
        else:
            text = translator.function(entry.name, names[entry.name], forms[entry.name], _hints(entry.body))
            yield f"# {show_definition(entry.name, entry.body, str(entry.type))}\n{text}"
    has_graphs = GRAPH in types.parts(type_)
    text = translator.function(None, "program" if has_graphs else "solve", whole, _hints(runnable.program))
    yield f"# {show_program(runnable.program)} : {type_}\n{text}"
    if has_graphs:
        yield _with_named_nodes(type_, text)


def _form(term: Term, type_: Type, grammar: Grammar, inlined: set[str], entry: str | None) -> Function:
    try:
        return long_form(term, type_, grammar, inlined)
    except NoLongForm:
        used = [e.name for e in grammar.needed_by([term]) if e.body and e.name not in inlined]
        if entry or used:
            raise MustInline(entry or used[-1]) from None
        raise SynthError("this program keeps functions in a list, which cannot be exported") from None


def _entries(form: Form) -> Iterator[str]:
    return (
        part.head.name for part in subforms(form) if isinstance(part, Call) and isinstance(part.head, Name)
    )


def _depth(type_: Type) -> int:
    return sum(types.element_of(part) is not None for part in types.parts(type_))


def _hints(term: Term) -> list[str]:
    return [term.hint, *_hints(term.body)] if isinstance(term, Lambda) else []


def _with_named_nodes(type_: Type, program: str) -> str:
    (definition,) = ast.parse(program).body
    assert isinstance(definition, ast.FunctionDef)
    names, (parameters, result) = [a.arg for a in definition.args.args], types.signature(type_)
    arguments = (
        f"read_graphs({name}, {_depth(parameter)}, numbers)" if GRAPH in types.parts(parameter) else name
        for name, parameter in zip(names, parameters, strict=True)
    )
    value = f"program({', '.join(arguments)})"
    value = f"write_graphs({value}, numbers)" if GRAPH in types.parts(result) else value
    return f"def solve({', '.join(names)}):\n    numbers = {{}}\n    return {value}"


def _plugged(entry: Entry, name: str) -> str:
    """The plug-in's own code, inside a function so that its names clash with none of ours."""
    assert entry.meaning is not None
    with located(None, f"the plug-in's primitive `{entry.name}` cannot be exported"):
        if GRAPH in types.parts(entry.type):
            raise SynthError("it works on synth's own graphs")
        statements, function = standalone(entry.meaning.primitive.function)
    body = ast.parse(f"def {name}(): return {function}")
    assert isinstance(body.body[0], ast.FunctionDef)
    body.body[0].body[:0] = ast.parse("\n".join(statements)).body
    depth = _depth(types.signature(entry.type)[1])
    return f"# From the plug-in: {entry.name} : {entry.type}\n@plugged({depth})\n{ast.unparse(body)}"
