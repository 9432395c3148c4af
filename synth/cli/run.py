"""`synth run`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from synth.base.errors import Place, SynthError, located, unknown
from synth.base.json_text import json_line, read_json
from synth.base.reader import Reader
from synth.base.task import Options
from synth.base.terms import names
from synth.base.written import Written
from synth.cli import models, options, table_options
from synth.cli.arguments import Answering, code_for_using, pick_fitted, pick_result, read_arguments
from synth.cli.terminal import DONE, UNSOLVED, complain, put
from synth.domains.builtin import BUILT_IN
from synth.formats.calls import Output, ProgramFailed, Runnable
from synth.formats.results import is_fitted
from synth.formats.sources import read_records, source_name
from synth.language.grammar import Grammar
from synth.language.syntax import parse_program
from synth.solving.catalog import DEFAULTS, Catalog

FORMATS = [format_ for kind in BUILT_IN.value_types for format_ in kind.formats]


@options.command(
    "synth solve tasks/hmm.yaml --json > hmm.json",
    """synth run hmm.json '["a","b","c","d"]'""",
    "synth run hmm.json '[a, b, c, d]' --format dot > hmm.dot",
    "synth run hmm.json --size xs=10",
    "synth run --program 'foldr unionC null' --grammar graphs --directed '[a, b, c]'",
    context_settings={"ignore_unknown_options": True},  # so that -5 can be an argument
)
@click.argument("words", metavar="[RESULT] [ARG]...", nargs=-1)
@options.result_name
@click.option("--program", metavar="TEXT", help="Run this program, in place of a RESULT.")
@options.grammar_for("The grammar of --program.")
@options.task_options("With --program")
@options.plugins
@click.option("--each", metavar="FILE", help="Run once for each line, which is a JSON array of arguments.")
@options.lines
@click.option("--format", "format_", type=click.Choice(["text", "json", *FORMATS]), help="[default: text]")
@table_options.filling
@options.min_confidence("With --csv: leave a less sure cell empty. With --lines: 0 allows a guess.")
@models.sizes
@models.function_library("For a fitted model: take its neural functions from this file.")
@click.option("--trace", is_flag=True, help="For a controller: show its tree of calls.")
@options.number(
    "--max-steps", f"For a controller: stop after so many steps.  [default: {models.MOST_STEPS:,}]"
)
@options.as_json
def run(
    words: Sequence[str],
    name: str | None,
    program: str | None,
    grammar: str | None,
    task_options: Options,
    plugins: tuple[str, ...],
    each: str | None,
    lines: str | None,
    format_: str | None,
    table: table_options.Table | None,
    min_confidence: float,
    as_json: bool,
    **for_models: Any,
) -> int:
    """Apply a result, or a program typed by hand, to arguments.

    RESULT is what `solve --json`, `fit` or `imitate train` wrote; JSON may come from -, standard input.
    Each ARG is JSON; plain names need no quotes, as in [a, b, c]. Where a graph is expected, an ARG may name
    a graph file. If the result is not solved, the exit code is 1.
    """
    _check_usage(words, program, grammar, task_options, each)
    if lines is not None and (each or table or format_ in FORMATS or len(words) > (program is None)):
        raise click.UsageError("--lines takes the place of arguments, --each, --csv and the graph formats")
    if lines == "-" and words == ("-",):
        raise click.UsageError("the result and --lines cannot both come from standard input")
    if table is not None and (each or format_ or as_json or len(words) > (program is None)):
        raise click.UsageError("--csv takes the place of arguments, --each, --format and --json")
    if table is not None and table.file == "-" and words == ("-",):
        raise click.UsageError("the result and --csv cannot both come from standard input")
    is_given = click.get_current_context().get_parameter_source("min_confidence") != ParameterSource.DEFAULT
    if is_given and min_confidence and (table is None or program is not None):
        raise click.UsageError(
            "--min-confidence needs a RESULT and --csv, since only cells have a confidence"
        )
    if as_json and format_ not in (None, "json"):
        raise click.UsageError(f"--json and --format {format_} disagree")
    format_ = "json" if as_json else format_ or "text"
    result, code = None, DONE
    if program is not None:
        with located(Place("--program")):
            its_grammar = _grammar_of(program, grammar, Catalog(plugins))
            runnable = Runnable.from_text(program, its_grammar, task_options)
    else:
        source, *words = words
        options.check_output(table.destination if table else None, [source])
        records = [] if _is_model_file(source) else list(read_records([source], "results"))
        if all(is_fitted(record.content) for record in records):
            if table is not None or lines or format_ in FORMATS:
                raise click.UsageError(
                    "--csv, --lines and the graph formats are for the results of `synth solve`"
                )
            if for_models["trace"] and each and format_ != "json":
                raise click.UsageError("with --each, --trace needs --json")
            with located(Place(source_name(source))):
                record = pick_fitted(records, name) if records else None
                request = models.Request(Path(source), record, format_ == "json", plugins, **for_models)
                answer, status = models.answering(request)
            return max(code_for_using("this result", status), _apply(answer, words, each, format_))
        with located(Place(source_name(source))):
            result = pick_result(records, name)
            runnable = Runnable.from_result(result, Catalog(plugins))
        code = code_for_using(f"`{result.name}`", result.status)
    sizes = for_models.pop("sizes")
    if any(for_models.values()):
        raise click.UsageError("--library, --trace and --max-steps are for what `fit` and `imitate` save")
    if sizes and (result is None or words or each or lines or table):
        raise click.UsageError(
            "--size needs a RESULT, and takes the place of arguments, --each, --lines and --csv"
        )
    if table is not None:
        from synth.cli.tables import fill_table
        from synth.formats.tables.vetting import Vetting

        columns = (result and result.columns) or {}
        if (column := table.column or columns.get("output")) is None:
            raise click.UsageError("name the column to fill in with --output, and those to read with --input")
        vetting = Vetting(result, runnable, min_confidence) if result and min_confidence else None
        return max(
            code, fill_table(table, runnable, table.inputs or columns.get("inputs", ()), column, vetting)
        )

    def applied(given: Sequence[Written], separator: str) -> str:
        if result and sizes:
            from synth.formats.resizing import arguments_at

            given = arguments_at(sizes, result.task, runnable)
        return _text(runnable(given), format_, separator)

    with runnable.room():
        if lines is None:
            return max(code, _apply(applied, words, each, format_))
        from synth.cli.lines import run_lines

        task = result.task if result and min_confidence else None
        return max(code, run_lines(runnable, lines, format_ == "json", task))


def _is_model_file(source: str) -> bool:
    if not Path(source).is_file():
        return False
    with Path(source).open("rb") as file:
        return file.read(2) == b"PK" or source.lower().endswith(".npz")


def _apply(answer: Answering, words: Sequence[str], each: str | None, format_: str) -> int:
    if each is not None:
        return _run_each(answer, each, format_)
    try:
        put(answer(read_arguments(words), "\n") + "\n")
    except ProgramFailed as failure:
        complain(str(failure))
        return UNSOLVED
    return DONE


def _check_usage(
    words: Sequence[str], program: str | None, grammar: str | None, task_options: Options, each: str | None
) -> None:
    for word in words:
        if re.fullmatch(r"--[a-z][\w=-]*", word):
            flags = [flag for option in run.params for flag in option.opts]
            raise click.UsageError(unknown("option", word, flags))
    if program is None and not words:
        raise click.UsageError("give a RESULT file, or --program TEXT")
    given = [name for name, value in {"grammar": grammar, **task_options}.items() if value]
    if program is None and given:
        raise click.UsageError(f"--{given[0]} goes with --program; a result carries its own")
    if each is not None and len(words) > (program is None):
        raise click.UsageError("give arguments or --each, not both")
    if each == "-" and words == ("-",):
        raise click.UsageError("the result and --each cannot both come from standard input")


def _grammar_of(program: str, asked: str | None, catalog: Catalog) -> Grammar:
    """Unless one is asked for, the built-in grammar that knows most of the program's names."""
    if asked is not None:
        return catalog.exactly(asked)
    mentioned = set(names(parse_program(program)))
    return min(map(catalog.exactly, DEFAULTS), key=lambda grammar: len(mentioned - grammar.entries.keys()))


def _run_each(answer: Answering, file: str, format_: str) -> int:
    from synth.cli.lines import each_line

    def answered(line: str, place: Place) -> str | None:
        if not line.strip():
            return None
        return answer(Reader(None).items(read_json(line, place), "a JSON array of arguments"), "; ")

    def failed(error: SynthError) -> str | None:
        return json_line({"error": error.cause}) if format_ == "json" else None if format_ in FORMATS else ""

    return each_line(file, answered, failed)


def _text(output: Output, format_: str, separator: str) -> str:
    return json_line(output.as_json()) if format_ == "json" else output.render(format_, separator)
